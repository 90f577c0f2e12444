package admin

import (
	"cmp"
	"context"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/policy"
	"github.com/countersign-portal/countersign/internal/store"
)

// A key with the scope policy may do all that an admin may with policies.

const historyPageSize = 50

// PolicyVersion is a policy as it was published.
type PolicyVersion = store.Policy

// Policy returns a version of the policy, or the current one for version 0. Admins and auditors only.
func (s *Service) Policy(ctx context.Context, caller identity.Caller, version int) (PolicyVersion, error) {
	if err := caller.RequireReadsPolicy(); err != nil {
		return PolicyVersion{}, err
	}
	return store.ReadPolicy(s.db.Query(ctx), version)
}

// PolicyHistory returns a page of versions without their sources, newest first. The cursor is 0 for the first page,
// and next is 0 after the last. Admins and auditors only.
func (s *Service) PolicyHistory(ctx context.Context, caller identity.Caller, cursor int) (page []PolicyVersion, next int, err error) {
	if err := caller.RequireReadsPolicy(); err != nil {
		return nil, 0, err
	}
	page, err = store.ListPolicies(s.db.Query(ctx), cursor, historyPageSize+1)
	if len(page) > historyPageSize {
		page, next = page[:historyPageSize], page[historyPageSize-1].Version
	}
	return page, next, err
}

// PolicyPair returns two versions to compare. With 0, to is the current version and from the one before to.
// The first version is compared with itself. Admins and auditors only.
func (s *Service) PolicyPair(ctx context.Context, caller identity.Caller, from, to int) (before, after PolicyVersion, err error) {
	if after, err = s.Policy(ctx, caller, to); err != nil {
		return before, after, err
	}
	before, err = s.Policy(ctx, caller, cmp.Or(from, max(after.Version-1, 1)))
	return before, after, err
}

// currentPolicy is for admins' views of the policy, which lock nothing.
func (s *Service) currentPolicy(ctx context.Context, caller identity.Caller) (versioned approval.VersionedPolicy, err error) {
	if err := caller.RequireEditsPolicy(); err != nil {
		return versioned, err
	}
	err = s.lifecycle.Transact(ctx, func(tx *database.Tx) (err error) {
		versioned, err = s.policyInForce(tx)
		return err
	})
	return versioned, err
}

func (s *Service) policyInForce(tx *database.Tx) (approval.VersionedPolicy, error) {
	latest, err := store.ListPolicies(tx.Query(), 0, 1)
	if err != nil {
		return approval.VersionedPolicy{}, err
	}
	return s.lifecycle.Policy(tx, latest[0].Version)
}

func (s *Service) compileDraft(source []byte) (*policy.Policy, error) {
	if err := approval.CheckText("The policy", string(source), policy.MaxSourceBytes); err != nil {
		return nil, problem.New(problem.InvalidPolicy, "%s Save it as UTF-8 text.", err)
	}
	compiled, err := s.parseDraft(source)
	if err != nil {
		return nil, draftError{problem.New(problem.InvalidPolicy, "%s", err), err}
	}
	return compiled, nil
}

// draftError unwraps both to a problem, for the message, and to policy.Errors, for the lines at fault.
type draftError struct {
	message *problem.Error
	lines   error
}

func (e draftError) Error() string   { return e.message.Detail }
func (e draftError) Unwrap() []error { return []error{e.message, e.lines} }
