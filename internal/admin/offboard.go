package admin

import (
	"cmp"
	"context"
	"slices"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/credential"
	"github.com/countersign-portal/countersign/internal/lifecycle"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/store"
)

// Offboarding is all that offboarding a person ends, over all their accounts, besides their chat accounts.
type Offboarding struct {
	// Active says that one of the accounts was not suspended yet.
	Active           bool
	Sessions, Tokens int
	// Keys are the working client keys that are fixed to them, and the admin keys that they created.
	Keys []credential.NamedKey
	// Canceled holds the IDs of open approvals that were asked for on the person's behalf.
	Canceled []string
	// Voided holds the IDs of the other open approvals that they approved, or that Keys asked for. These go stale, so they can be asked for again.
	Voided []string
}

// add adds what one account holds. A key or an approval that two accounts share is counted once.
func (o *Offboarding) add(account credential.Leaver, canceled, voided []string) {
	counted := map[string]bool{}
	for _, id := range slices.Concat(o.Canceled, o.Voided) {
		counted[id] = true
	}
	for _, key := range o.Keys {
		counted[key.ID] = true
	}
	o.Active = o.Active || !account.Suspended
	o.Sessions += account.Sessions
	o.Tokens += account.Tokens
	o.Keys = append(o.Keys, keep(account.Keys, func(key credential.NamedKey) bool { return !counted[key.ID] })...)
	o.Canceled = append(o.Canceled, keep(canceled, func(id string) bool { return !counted[id] })...)
	o.Voided = append(o.Voided, keep(voided, func(id string) bool { return !counted[id] })...)
}

// addVoided adds those approvals that are not counted yet.
func (o *Offboarding) addVoided(ids []string) { o.add(credential.Leaver{Suspended: true}, nil, ids) }

// PreviewOffboarding says what Offboard would end now. Admins only.
func (s *Service) PreviewOffboarding(ctx context.Context, caller identity.Caller, personID string) (preview Offboarding, err error) {
	err = s.lifecycle.Transact(ctx, func(tx *database.Tx) error {
		return s.credentials.PreviewOffboarding(tx, caller, personID, func(leaver credential.Leaver) error {
			requested, approved, err := store.OpenOfPerson(tx, leaver.ID)
			if err != nil {
				return err
			}
			preview.add(leaver, requested, approved)
			askedWithKeys, err := openOfKeys(tx, leaver.Keys)
			preview.addVoided(askedWithKeys)
			return err
		})
	})
	return preview, err
}

// Offboard suspends a person and ends their credentials and open approvals, all or nothing. Reinstating them brings
// none of it back. It has no time limit of its own, so that it succeeds however much the person holds. Admins only.
func (s *Service) Offboard(ctx context.Context, caller identity.Caller, personID string) (Offboarding, error) {
	var ended Offboarding
	err := s.credentials.Offboard(ctx, caller, personID, func(tx *database.Tx, leaver credential.Leaver) error {
		requested, approved, err := store.OpenOfPerson(tx, leaver.ID)
		if err != nil {
			return err
		}
		out, who := s.lifecycle.Writer(tx, caller.Actor()), cmp.Or(leaver.Email, leaver.Name)
		canceled, err := s.lifecycle.EachOpen(out, requested, func(c lifecycle.Locked, a *approval.Approval) error {
			c.Cancel(a, "this request", "it was made for "+who+", who has been offboarded")
			return nil
		})
		if err != nil {
			return err
		}
		voided, err := s.lifecycle.EachOpen(out, approved, func(c lifecycle.Locked, a *approval.Approval) error {
			was := a.Status
			a.Void(who, c.Now)
			c.Transition(a, was)
			return nil
		})
		if err != nil {
			return err
		}
		ended.add(leaver, canceled, voided)
		askedWithKeys, err := s.voidOpenOfKeys(out, leaver.Keys)
		ended.addVoided(askedWithKeys)
		return err
	})
	if err != nil {
		return Offboarding{}, err
	}
	return ended, nil
}
