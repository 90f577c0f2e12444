package admin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/credential"
	"github.com/countersign-portal/countersign/internal/lifecycle"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/store"
)

var byChanges = audit.System("changes")

// ApplyChanges applies every change that has been granted. A grant is stored, so no crash can lose one, and any number
// of replicas may call this at once.
func (s *Service) ApplyChanges(ctx context.Context) error {
	ids, err := store.GrantedChanges(s.db.Query(ctx))
	for _, id := range ids {
		err = errors.Join(err, s.ApplyChange(ctx, id))
	}
	return err
}

// ApplyChange applies a granted change in the transaction that spends its approval, or makes it stale. If it returns an
// error, the change is still granted.
func (s *Service) ApplyChange(ctx context.Context, id string) error {
	started := time.Now()
	found, err := s.lifecycle.Read(ctx, id)
	if err != nil || !found.Approval.IsChange() || found.Approval.Status != approval.Granted {
		return err
	}
	a := found.Approval
	kind, known := changeKinds[a.Tool]
	if !known || a.Unreadable {
		return fmt.Errorf("this portal cannot read the change %s", a.ID)
	}
	ch := kind.empty()
	if err := json.Unmarshal([]byte(a.Arguments), ch, json.RejectUnknownMembers(true)); err != nil {
		return fmt.Errorf("read the change %s: %w", a.ID, err)
	}
	authorConfirmed, err := s.confirmPeople(ctx, a)
	if err != nil {
		return err
	}
	err = s.transact(ctx, kind.locks, identity.Caller{}, func(c *changing) error {
		return c.spend(a.ID, ch, authorConfirmed, s.lifecycle.FreshSince(started))
	})
	if refusal, refused := errors.AsType[impossible](err); refused {
		return s.voidChange(ctx, a.ID, refusal.Error())
	}
	if err == nil && a.Tool == publishPolicyTool {
		s.rerouteAfterPublishing(ctx)
	}
	return err
}

// confirmPeople has the provider asked about a change's approvers and author, where their groups are stale. That must
// happen outside any transaction. It reports whether the author is a key, or is confirmed as an admin.
func (s *Service) confirmPeople(ctx context.Context, a *approval.Approval) (bool, error) {
	for _, decision := range a.Decisions {
		// The judge says whether the other approvers are enough.
		if err := s.people.Refresh(ctx, decision.PersonID); err != nil && !problem.Is(err, problem.AuthorityUnverified) {
			return false, err
		}
	}
	if a.KeyID != "" {
		return true, nil
	}
	author, err := s.people.CallerOf(ctx, a.PersonID)
	if problem.Is(err, problem.Unauthenticated) {
		return false, nil
	}
	return author.Admin, err
}

var errUnconfirmed = errors.New("the provider has not confirmed the roles of a change's author or approvers")

// impossible says why a granted change can no longer be made.
type impossible struct{ error }

// ifImpossible tells a refusal, which trying again would not cure, from a fault.
func ifImpossible(err error) error {
	if refusal, refused := problem.From(err); refused && refusal.Code.Status() < http.StatusInternalServerError {
		return impossible{refusal}
	}
	return err
}

// spend has the judge check a change, and applies it as its author if the judge releases it.
func (c *changing) spend(id string, ch change, authorConfirmed bool, groupsMaxAge time.Duration) error {
	locked, facts, err := c.lockChange(c.lifecycle.Writer(c.tx, byChanges), groupsMaxAge, id)
	if err != nil || facts.Approval.Status != approval.Granted {
		return err
	}
	c.approvalID, c.now, c.policyVersion = id, facts.Now, facts.Policy.Version
	basis := facts.Approval.Preconditions
	switch stands, err := c.actAsAuthor(facts.Approval); {
	case err != nil:
		return err
	case !stands:
		facts.AuthorLost = true
	case !authorConfirmed:
		return errUnconfirmed
	default:
		planned, err := ch.plan(c)
		if err != nil {
			return ifImpossible(err)
		}
		if basis, err = canonical(planned.basis); err != nil {
			return err
		}
	}
	switch attempt, judgement := approval.JudgeChange(basis, facts); judgement.Result {
	case approval.ReleaseCall:
		return c.release(locked.Writer, ch, attempt, judgement)
	case approval.RefuseCall:
		locked.Transition(judgement.Changes.Approval, approval.Granted)
		return locked.Err()
	default:
		return errUnconfirmed
	}
}

// actAsAuthor reports whether a change's author could still make it. A key's rights never change while it works.
func (c *changing) actAsAuthor(a *approval.Approval) (stands bool, err error) {
	var author identity.Caller
	if a.KeyID != "" {
		author, stands, err = credential.CallerOfKey(c.tx, a.KeyID)
	} else {
		author, err = c.people.AuthorOf(c.tx, a.PersonID)
		stands = author.Admin
	}
	c.actAs(author)
	return stands, err
}

// release spends the approval first, so that a change which ends other grants does not end its own.
func (c *changing) release(out *lifecycle.Writer, ch change, attempt *approval.Attempt, judgement approval.Judgement) error {
	spent, execution := judgement.Changes.Approval, judgement.Release
	execution.KeyedHash = spent.KeyedHash
	store.UpdateState(c.tx, spent, approval.Granted)
	if err := store.InsertExecution(c.tx, execution, attempt, spent, nil); err != nil {
		return err
	}
	payload := lifecycle.PayloadOf(spent)
	payload.ExecutionID = execution.ID
	out.Emit(audit.Consumed, payload)
	reference, err := ch.apply(c)
	if err != nil {
		return ifImpossible(err)
	}
	_, err = out.Report(execution, approval.Report{Status: approval.Succeeded, Reference: reference}, c.now)
	return cmp.Or(err, out.Err())
}

func (s *Service) voidChange(ctx context.Context, id, cause string) error {
	return s.lifecycle.Transact(ctx, func(tx *database.Tx) error {
		_, err := s.lifecycle.EachOpen(s.lifecycle.Writer(tx, byChanges), []string{id}, func(c lifecycle.Locked, a *approval.Approval) error {
			was := a.Status
			a.VoidChange(cause, c.Now)
			c.Transition(a, was)
			return nil
		})
		return err
	})
}
