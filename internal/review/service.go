// Package review is what approvers do: list and read approvals, decide, cancel, reveal masked values, settle outcomes
// and read the audit feed. Clients read and cancel their own approvals here too. Each method checks its caller, and
// masks every approval that it returns.
package review

import (
	"context"
	"time"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/passkey"
	"github.com/countersign-portal/countersign/internal/lifecycle"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/store"
)

// Service is safe for concurrent use.
type Service struct {
	db        *database.DB
	lifecycle *lifecycle.Service
	people    *identity.People
	passkeys  *passkey.Passkeys
	changes   Changes
	decided   func(status approval.Status, took time.Duration)
}

// New returns a service that calls decided whenever a vote has settled a request.
func New(db *database.DB, approvals *lifecycle.Service, people *identity.People, passkeys *passkey.Passkeys, changes Changes,
	decided func(status approval.Status, took time.Duration),
) *Service {
	return &Service{db: db, lifecycle: approvals, people: people, passkeys: passkeys, changes: changes, decided: decided}
}

// modify applies a caller's change to one approval. If apply refuses, it must not have written anything;
// deadlines and re-routing that Lock recorded are still committed.
func (s *Service) modify(ctx context.Context, caller identity.Caller, id string, holdClient bool, apply func(lifecycle.Locked, *approval.Approval) error) (*approval.Approval, error) {
	var result *approval.Approval
	err := s.withFreshGroups(ctx, caller, func(groupsMaxAge time.Duration) error {
		var refusal error
		selection := store.Selection{IDs: []string{id}, HoldClient: holdClient, PersonID: personID(caller), GroupsMaxAge: groupsMaxAge}
		err := s.lifecycle.Transact(ctx, func(tx *database.Tx) error {
			c, err := s.lifecycle.Lock(s.lifecycle.Writer(tx, caller.Actor()), selection)
			if err != nil {
				return err
			}
			if len(c.Approvals) == 0 {
				return store.ErrNoApproval
			}
			result = c.Approvals[0]
			if refusal = apply(c, result); refusal == nil && c.Err() == nil {
				return store.LoadMembers(tx, result)
			}
			return c.Err()
		})
		if err != nil {
			return err
		}
		return refusal
	})
	if err != nil {
		return nil, err
	}
	return shownTo(caller, result), nil
}
