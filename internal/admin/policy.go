package admin

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"strconv"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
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

// Publish makes source the policy, ends the grants that it breaks and re-routes pending requests. Admins only.
// If replaces is not 0, it must be the current version, or the problem is VersionConflict.
// A bad policy's error also unwraps to policy.Errors.
func (s *Service) Publish(ctx context.Context, caller identity.Caller, source []byte, replaces int) (version int, err error) {
	return s.publish(ctx, caller, source, replaces, map[string]string{})
}

// RollBack publishes an earlier version's text as the next version. replaces is as for Publish. Admins only.
func (s *Service) RollBack(ctx context.Context, caller identity.Caller, to, replaces int) (version int, err error) {
	if err := caller.RequireEditsPolicy(); err != nil {
		return 0, err
	}
	earlier, err := s.Policy(ctx, caller, to)
	if err != nil {
		return 0, err
	}
	if to == 0 {
		return 0, problem.New(problem.Invalid, "version is missing: name the one to go back to.")
	}
	return s.publish(ctx, caller, []byte(earlier.Source), replaces, map[string]string{"restores": strconv.Itoa(to)})
}

func (s *Service) publish(ctx context.Context, caller identity.Caller, source []byte, replaces int, details map[string]string) (version int, err error) {
	if err := caller.RequireEditsPolicy(); err != nil {
		return 0, err
	}
	details["sha256"] = fmt.Sprintf("%x", sha256.Sum256(source))
	compiled, err := s.compileDraft(source)
	if err != nil {
		return 0, err
	}
	// Requests must meet the outgoing policy first. Doing that now keeps the work out of the transaction, which holds
	// up every release. The transaction does whatever is left, and reports any failure.
	_ = s.lifecycle.ReroutePending(ctx)
	// This has no time limit of its own, so that a policy can be published however many grants there are.
	err = s.db.Transact(ctx, func(tx *database.Tx) error {
		if err := tx.HoldReleases(); err != nil {
			return err
		}
		current, err := store.ReadPolicy(tx.Query(), 0)
		if err != nil {
			return err
		}
		if replaces != 0 && replaces != current.Version {
			return problem.New(problem.VersionConflict, "The policy is now at version %d, published by %s; this edit started from version %d.",
				current.Version, current.PublishedBy, replaces)
		}
		version = current.Version + 1
		out := s.lifecycle.Writer(tx, caller.Actor())
		out.Emit(audit.PolicyPublished, audit.Payload{PolicyVersion: version, Details: details})
		// Do this before the insert. Otherwise Lock would cache the new version while the transaction can still roll back.
		if err := s.lifecycle.EndGrantsBrokenUnder(tx, approval.VersionedPolicy{Version: version, Policy: compiled}); err != nil {
			return err
		}
		if err := store.InsertPolicy(tx, &store.Policy{Version: version, Source: string(source), PublishedBy: out.Actor.Name}); err != nil {
			return err
		}
		return out.Err()
	})
	if err != nil {
		return 0, err
	}
	// The policy is already in force. A request that is missed here is re-routed when it is next locked.
	if err := s.lifecycle.ReroutePending(ctx); err != nil {
		s.config.Log.Warn("could not re-route every pending request; the sweeper will", "error", err)
	}
	return version, nil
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
