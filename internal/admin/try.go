package admin

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/lifecycle"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/policy"
	"github.com/countersign-portal/countersign/internal/store"
)

// Trial is what would become of a sample call.
type Trial struct {
	approval.Forecast
	// Masked says that totals or denials were left out, or read with masks, because they rest on masked values.
	Masked bool
}

// Try says what a draft, or with nil the current policy, would do with a new call that came with one of its client's
// keys. Expressions read at as now, unless it is zero. Totals and holds are the present ones. It stores nothing. Admins only.
func (s *Service) Try(ctx context.Context, caller identity.Caller, draft []byte, call *approval.Attempt, at time.Time) (Trial, error) {
	current, err := s.currentPolicy(ctx, caller)
	facts := approval.Facts{Policy: current}
	if err == nil && draft != nil {
		facts.Policy, err = s.draftAfter(current, draft)
	}
	if err = cmp.Or(err, approval.CheckText("client", call.Client, approval.MaxNameBytes)); err != nil {
		return Trial{}, err
	}
	keys, err := store.CallingKeys(s.db.Query(ctx))
	if err != nil {
		return Trial{}, err
	}
	key, err := keyFor(call, keys)
	if err == nil {
		err = lifecycle.BindToKey(call, identity.Caller{Key: key})
	}
	if refused, _ := problem.From(err); problem.Is(err, problem.Forbidden) {
		return Trial{Forecast: approval.Forecast{Effect: policy.Deny, Refusal: &approval.Refusal{Code: refused.Code, Cause: refused.Detail}}}, nil
	}
	if err != nil {
		return Trial{}, err
	}
	if facts.Requester, err = store.ReadBeneficiary(s.db.Query(ctx), call); err != nil {
		return Trial{}, err
	}
	present, err := s.db.Now(ctx)
	if err != nil {
		return Trial{}, err
	}
	if facts.Now = at; at.IsZero() {
		facts.Now = present
	}
	facts.Match = store.KeyedMatch(s.db.DataKeys(), facts.Policy.Match(&call.Request, facts.Now))
	masked, err := s.readTotalsAndHolds(ctx, call, current.Policy.Redact(), present, &facts)
	return Trial{Forecast: approval.Foresee(call.Request, call.RequireApproval, facts), Masked: masked}, err
}

// readTotalsAndHolds fills in the present totals and denials. A trial leaves no event and its author writes the
// expressions, so it must confirm no guess at a masked value: it gets no total whose key is masked, and denials only masked.
func (s *Service) readTotalsAndHolds(ctx context.Context, call *approval.Attempt, redact []string, present time.Time, facts *approval.Facts) (masked bool, err error) {
	unmaskedParts := store.KeyedMatch(s.db.DataKeys(), facts.Policy.Match(call.Masked(redact), facts.Now))
	// With no subject in the match, every standing denial of the tool is read.
	read := approval.Facts{Now: present, Match: approval.RuleMatch{MayBeHeld: facts.Match.MayBeHeld && call.ClientID != ""}}
	read.Match.Charges = keep(facts.Match.Charges, func(charge approval.Charge) bool {
		return slices.ContainsFunc(unmaskedParts.Charges, func(other approval.Charge) bool { return other.Total == charge.Total })
	})
	masked = len(read.Match.Charges) < len(facts.Match.Charges)
	if err := s.lifecycle.Transact(ctx, func(tx *database.Tx) error { return store.ReadMatchFacts(tx, call, &read) }); err != nil {
		return false, err
	}
	facts.Totals = read.Totals
	for _, denied := range read.Denials {
		if denied = denied.Masked(); denied.HoldsMask() {
			denied.SubjectKey, masked = "", true
		}
		// It stands now, so it must stand at the time that is tried too.
		denied.DeniedUntil = new(facts.Now.Add(denied.DeniedUntil.Sub(present)))
		facts.Denials = append(facts.Denials, denied)
	}
	return masked, nil
}

// keyFor picks the key that a sample call would come with. A client that has none yet gets one that is fixed to nobody.
func keyFor(call *approval.Attempt, all []store.CallingKey) (*identity.ClientKey, error) {
	var keys []*identity.ClientKey
	for _, key := range all {
		if strings.EqualFold(key.Client, strings.TrimSpace(call.Client)) {
			keys = append(keys, asClientKey(key))
		}
	}
	if len(keys) == 0 {
		return &identity.ClientKey{ClientName: call.Client}, nil
	}
	named, _ := approval.BareAddress(call.OnBehalfOf)
	for _, suits := range []func(*identity.ClientKey) bool{
		func(key *identity.ClientKey) bool { return named != "" && key.ActsFor(named) },
		func(key *identity.ClientKey) bool { return key.OnBehalfOf == "" },
	} {
		if at := slices.IndexFunc(keys, suits); at >= 0 {
			return keys[at], nil
		}
	}
	if named == "" && slices.ContainsFunc(keys, func(key *identity.ClientKey) bool { return !key.ActsFor(keys[0].OnBehalfOf) }) {
		return nil, problem.New(problem.Invalid, "The keys of the client %q are fixed to different people. Give on_behalf_of to choose one.", keys[0].ClientName)
	}
	return keys[0], nil
}

func asClientKey(key store.CallingKey) *identity.ClientKey {
	shown := &identity.ClientKey{ClientID: key.ClientID, ClientName: key.Client, DefaultProfile: key.DefaultProfile, OnBehalfOf: key.OnBehalfOf}
	if person := key.Person; person != nil {
		if shown.PersonID = person.PersonID; person.EmailVerified {
			shown.PersonEmail = approval.FoldEmail(person.Email)
		}
	}
	return shown
}
