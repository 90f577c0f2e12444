package admin

import (
	"context"
	"fmt"
	"strings"

	"github.com/countersign-portal/countersign/internal/action"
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
	ch := &clientRename{ClientID: rename.ClientID, Name: rename.Name, AcceptedUnder: rename.AcceptedUnder}
	err = s.makeChange(ctx, caller, renameClientTool, ch)
	return ch.renaming, err
}

// clientRename waits even if the policy in force cannot tell the names apart, since one that is being proposed might.
type clientRename struct {
	ClientID      string `json:"client_id"`
	Name          string `json:"name"`
	AcceptedUnder int    `json:"accept_policy_version,omitzero"`

	renaming Renaming
}

func (r *clientRename) read(c *changing) (err error) {
	r.renaming, err = c.planRename(c.tx, c.caller, Rename{ClientID: r.ClientID, Name: r.Name})
	return err
}

func (r *clientRename) plan(c *changing) (plan, error) {
	err := r.read(c)
	renaming, basis := r.renaming, underPolicy(c.policyVersion)
	basis["name"] = action.String(renaming.From)
	forecast := renaming.Effects
	if len(forecast) == 0 {
		forecast = []string{"The policy in force treats both names alike."}
	}
	return plan{
		narrows: renaming.From == renaming.To, title: fmt.Sprintf("Rename the client %s to %s", renaming.From, renaming.To), basis: basis, forecast: forecast,
	}, err
}

func (r *clientRename) apply(c *changing) (string, error) {
	if err := r.read(c); err != nil || r.renaming.From == r.renaming.To {
		return "", err
	}
	renaming, details := r.renaming, map[string]string{}
	if effects := strings.Join(renaming.Effects, " "); effects != "" {
		if r.AcceptedUnder != renaming.PolicyVersion {
			return "", problem.New(problem.Conflict, "Nothing was renamed, because the policy depends on this client's name. %s Change the policy first, or accept this for policy version %d.",
				effects, renaming.PolicyVersion)
		}
		details["accepted"] = effects
	}
	if err := c.credentials.Rename(c.identity, c.caller, renaming.client, renaming.To, details); err != nil {
		return "", err
	}
	return "", c.renameInOpen(c.out, renaming)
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
