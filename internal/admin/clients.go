package admin

import (
	"context"
	"strings"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/credential"
	"github.com/countersign-portal/countersign/internal/lifecycle"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/store"
)

// Rename asks for a client's name to be changed.
type Rename struct {
	ClientID, Name string
	// AcceptedUnder is the version of the policy under which the admin has read and accepted the Effects, or 0.
	AcceptedUnder int
}

// Renaming is what a rename does. Pauses, observations, denials, holds, keys and the webhook go by the client's ID, and
// its default profile stays, so only the policy can tell the difference.
type Renaming struct {
	From, To      string
	PolicyVersion int
	// Effects says how the policy could treat the client differently. If there are any, its open approvals go stale.
	Effects []string
	// Open is the client's open approvals.
	Open   []string
	client credential.Client
}

// PreviewRename says what RenameClient would do, and changes nothing. Admins only.
func (s *Service) PreviewRename(ctx context.Context, caller identity.Caller, rename Rename) (renaming Renaming, err error) {
	err = s.lifecycle.Transact(ctx, func(tx *database.Tx) (err error) {
		renaming, err = s.planRename(tx, caller, rename)
		return err
	})
	return renaming, err
}

// RenameClient changes a client's name. It refuses one that has Effects, unless they were accepted under the policy that is
// still in force. Admins only.
func (s *Service) RenameClient(ctx context.Context, caller identity.Caller, rename Rename) (renaming Renaming, err error) {
	if err := caller.RequireAdmin(); err != nil {
		return renaming, err
	}
	err = s.people.TakeAway(ctx, func(c *identity.Change) (err error) {
		if renaming, err = s.planRename(c.Tx, caller, rename); err != nil || renaming.From == renaming.To {
			return err
		}
		details := map[string]string{}
		if effects := strings.Join(renaming.Effects, " "); effects != "" {
			if rename.AcceptedUnder != renaming.PolicyVersion {
				return problem.New(problem.Conflict, "Nothing was renamed, because the policy depends on this client's name. %s Change the policy first, or accept this for policy version %d.",
					effects, renaming.PolicyVersion)
			}
			details["accepted"] = effects
		}
		if err := s.credentials.Rename(c, caller, renaming.client, renaming.To, details); err != nil {
			return err
		}
		return s.renameInOpen(s.lifecycle.Writer(c.Tx, caller.Actor()), renaming)
	})
	return renaming, err
}

func (s *Service) planRename(tx *database.Tx, caller identity.Caller, rename Rename) (r Renaming, err error) {
	if r.client, r.To, err = s.credentials.CheckRename(tx, caller, rename.ClientID, rename.Name); err != nil {
		return Renaming{}, err
	}
	versioned, err := s.policyInForce(tx)
	if err != nil {
		return Renaming{}, err
	}
	if r.From, r.PolicyVersion = r.client.Name, versioned.Version; r.From != r.To {
		r.Effects = versioned.Policy.RenameEffects(r.From, r.To)
	}
	r.Open, err = store.OpenOfClient(tx, r.client.ID)
	return r, err
}

// renameInOpen always ends remembered approvals, because the name is part of the key by which calls find them.
func (s *Service) renameInOpen(out *lifecycle.Writer, renaming Renaming) error {
	var kept []string
	_, err := s.lifecycle.EachOpen(out, renaming.Open, func(c lifecycle.Locked, a *approval.Approval) error {
		if was := a.Status; len(renaming.Effects) > 0 || a.RememberedFrom != "" {
			a.VoidForRename(c.Now)
			c.Transition(a, was)
		} else {
			kept = append(kept, a.ID)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return store.RenameClientIn(out.Tx, kept, renaming.To)
}

// RetireClient revokes a client's keys and voids its open approvals, for good: all or nothing. Admins only.
func (s *Service) RetireClient(ctx context.Context, caller identity.Caller, clientID string) error {
	return s.credentials.RetireClient(ctx, caller, clientID, func(tx *database.Tx, client credential.Client) error {
		open, err := store.OpenOfClient(tx, client.ID)
		if err == nil {
			_, err = s.lifecycle.EachOpen(s.lifecycle.Writer(tx, caller.Actor()), open, voidForKey)
		}
		return err
	})
}
