package admin

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/credential"
	"github.com/countersign-portal/countersign/internal/identity/passkey"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

// Reinstate gives a suspended or offboarded person their authority back. Admins only.
func (s *Service) Reinstate(ctx context.Context, caller identity.Caller, personID string) error {
	if err := caller.RequireAdmin(); err != nil {
		return err
	}
	return s.makeChange(ctx, caller, reinstateTool, &reinstatement{PersonID: personID})
}

type reinstatement struct {
	PersonID string `json:"person_id"`
}

func (r *reinstatement) plan(c *changing) (plan, error) {
	account, err := identity.ReadAccount(c.tx.Query(), r.PersonID)
	if err != nil {
		return plan{}, err
	}
	r.PersonID = account.ID
	who := account.Actor().Name
	return plan{
		narrows: account.SuspendedAt == nil, title: "Reinstate " + who,
		basis:    map[string]action.JSON{"suspended_at": timeValue(account.SuspendedAt), "offboarded_at": timeValue(account.OffboardedAt)},
		forecast: []string{who + " could sign in again, with every role that their groups and address are mapped to, and calls could be made for them."},
	}, nil
}

func (r *reinstatement) apply(c *changing) (string, error) {
	return "", c.identity.Reinstate(c.caller, r.PersonID)
}

// ResetPasskeys removes all of a person's passkeys, and lets them add a first one again. Admins only.
func (s *Service) ResetPasskeys(ctx context.Context, caller identity.Caller, personID string) error {
	if err := caller.RequireAdmin(); err != nil {
		return err
	}
	return s.makeChange(ctx, caller, resetPasskeysTool, &passkeyReset{PersonID: personID})
}

type passkeyReset struct {
	PersonID string `json:"person_id"`
}

func (r *passkeyReset) plan(c *changing) (plan, error) {
	account, err := identity.ReadAccount(c.tx.Query(), r.PersonID)
	if err != nil {
		return plan{}, err
	}
	r.PersonID = account.ID
	latest, err := passkey.LatestAdded(c.tx, account.ID)
	who := account.Actor().Name
	return plan{
		title: "Reset the passkeys of " + who, basis: map[string]action.JSON{"latest_added_at": timeValue(latest)},
		forecast: []string{"Their passkeys would stop working, and whoever next signs in as " + who + " could add one."},
	}, err
}

func (r *passkeyReset) apply(c *changing) (string, error) {
	account, badAccount := identity.ReadAccount(c.tx.Query(), r.PersonID)
	behind, badCaller := credential.PeopleBehind(c.tx, c.caller)
	if err := cmp.Or(badAccount, badCaller); err != nil {
		return "", err
	}
	if slices.Contains(behind, account.ID) {
		// Otherwise an admin's stolen session could replace their passkey.
		return "", problem.New(problem.Conflict, "You cannot reset your own passkeys, even with a key. Ask another admin.")
	}
	return "", c.config.Passkeys.Reset(c.tx, c.caller, r.PersonID)
}

// MatchChatByEmail lets a person whose link to a chat service was removed be found there by their address again.
// Only that person or an admin may.
func (s *Service) MatchChatByEmail(ctx context.Context, caller identity.Caller, service, personID string) error {
	personID, err := caller.SelfOrAdmin(personID)
	if err != nil {
		return err
	}
	return s.makeChange(ctx, caller, matchChatTool, &chatMatch{Service: service, PersonID: personID})
}

type chatMatch struct {
	Service  string `json:"service"`
	PersonID string `json:"person_id"`
}

func (m *chatMatch) plan(c *changing) (plan, error) {
	account, err := identity.ReadAccount(c.tx.Query(), m.PersonID)
	who := account.Actor().Name
	return plan{
		// People may link their own accounts, which gives nobody else a vote.
		narrows: c.caller.Person != nil && c.caller.Person.PersonID == m.PersonID,
		title:   fmt.Sprintf("Link the %s account of %s by email", m.Service, who), basis: map[string]action.JSON{"email": action.String(account.Email)},
		forecast: []string{fmt.Sprintf("Whoever has the %s account with the address %s could decide as %s.", m.Service, account.Email, who)},
	}, err
}

func (m *chatMatch) apply(c *changing) (string, error) {
	return "", c.config.MatchChatByEmail(c.tx, c.caller, m.Service, m.PersonID)
}
