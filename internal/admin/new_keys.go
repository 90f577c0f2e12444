package admin

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/credential"
	"github.com/countersign-portal/countersign/internal/lifecycle"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/policy"
)

// CreateKey adds a key to a client, which it creates if new. Admins only.
func (s *Service) CreateKey(ctx context.Context, caller identity.Caller, request credential.NewKey) (credential.IssuedKey, error) {
	if err := cmp.Or(caller.RequireAdmin(), request.Check()); err != nil {
		return credential.IssuedKey{}, err
	}
	ch := &keyCreation{Client: request.Client, Admin: request.Admin, OnBehalfOf: request.OnBehalfOf, Scopes: request.Scopes, keyEnd: keyEndOf(request.End)}
	if err := s.makeChange(ctx, caller, createKeyTool, ch); err != nil {
		return credential.IssuedKey{}, err
	}
	return ch.issued, nil
}

// RotateKey issues a key with the same rights as another, and ends that one after the overlap. Admins only.
func (s *Service) RotateKey(ctx context.Context, caller identity.Caller, rotation credential.KeyRotation) (credential.IssuedKey, error) {
	if err := caller.RequireAdmin(); err != nil {
		return credential.IssuedKey{}, err
	}
	ch := &keyRotation{KeyID: rotation.KeyID, OverlapSeconds: rotation.Overlap.Seconds(), keyEnd: keyEndOf(rotation.End)}
	if err := s.makeChange(ctx, caller, rotateKeyTool, ch); err != nil {
		return credential.IssuedKey{}, err
	}
	return ch.issued, nil
}

// CollectKey gives the author of a change the secret of the key that it made, once. They must still be an admin.
func (s *Service) CollectKey(ctx context.Context, caller identity.Caller, approvalID string) (issued credential.IssuedKey, err error) {
	if err := caller.RequireAdmin(); err != nil {
		return issued, err
	}
	found, err := s.lifecycle.Read(ctx, approvalID)
	if err != nil {
		return issued, err
	}
	if !lifecycle.IsAuthor(caller, found.Approval) {
		return issued, problem.New(problem.Forbidden, "Only the person or the key that proposed a change may collect its key.")
	}
	err = s.people.Change(ctx, func(c *identity.Change) (err error) {
		issued, err = s.credentials.Collect(c, caller, found.Approval.ID)
		return err
	})
	if err != nil {
		return credential.IssuedKey{}, err
	}
	return issued, nil
}

// keyEnd is a credential.End among a change's arguments. A lifetime runs from when the change is applied.
type keyEnd struct {
	ExpiresAt       *time.Time `json:"expires_at,omitzero"`
	LifetimeSeconds float64    `json:"lifetime_seconds,omitzero"`
}

func keyEndOf(end credential.End) keyEnd { return keyEnd{end.ExpiresAt, end.Lifetime.Seconds()} }

func (e keyEnd) end() credential.End {
	return credential.End{ExpiresAt: e.ExpiresAt, Lifetime: inSeconds(e.LifetimeSeconds)}
}

func inSeconds(seconds float64) time.Duration { return time.Duration(seconds * float64(time.Second)) }

// describe says when the key would end. It would end at fallback if no end is given.
func (e keyEnd) describe(fallback *time.Time) string {
	switch at := cmp.Or(e.ExpiresAt, fallback); {
	case e.LifetimeSeconds > 0:
		return "It would work for " + policy.FormatDuration(e.end().Lifetime) + "."
	case at != nil:
		return "It would work until " + approval.Stamp(*at) + "."
	default:
		return "It would never expire."
	}
}

// describeKey names a key by its rights, and says what they let its holder do.
func describeKey(key credential.Key) (name, rights string) {
	name, rights = "a key", "It could make calls as this client"
	switch {
	case len(key.Scopes) > 0:
		return "a key with the scope " + key.Scopes.String(), "It could do nothing beyond that scope."
	case key.Admin:
		name, rights = "an admin key", "It could use every admin route, and make calls as this client"
	}
	if key.OnBehalfOf != "" {
		return name, rights + ", for " + key.OnBehalfOf + "."
	}
	return name, rights + ", for anyone."
}

const onlyAuthorCollects = "Only the author of this change could collect its secret."

// issue makes a key, which is left for its author to collect if the change was approved. Without an approval, a key
// that has an end cannot get round it by making an admin or policy key that lasts longer.
func (c *changing) issue(makeKey func() (credential.IssuedKey, error)) (issued credential.IssuedKey, err error) {
	var latestEnd *time.Time
	if c.caller.Key != nil && c.approvalID == "" && !c.rehearsal {
		if latestEnd, err = credential.ChosenEnd(c.tx, c.caller.Key.ID); err != nil {
			return issued, err
		}
	}
	switch issued, err = makeKey(); {
	case err != nil:
	case c.approvalID != "":
		err = credential.AwaitCollection(c.tx, issued.ID, c.approvalID)
	case latestEnd != nil && (issued.Admin || slices.Contains(issued.Scopes, identity.PolicyScope)) &&
		(issued.ExpiresAt == nil || issued.ExpiresAt.After(*latestEnd)):
		err = problem.New(problem.Forbidden, "This key ends at %s, so it cannot make an admin or policy key that lasts longer. "+
			"Give the new key an earlier end, or make it while signed in.", approval.Stamp(*latestEnd))
	}
	return issued, err
}

type keyCreation struct {
	Client     string          `json:"client"`
	Admin      bool            `json:"admin"`
	OnBehalfOf string          `json:"on_behalf_of,omitzero"`
	Scopes     identity.Scopes `json:"scopes,omitempty"`
	keyEnd

	issued credential.IssuedKey
}

func (k *keyCreation) plan(c *changing) (plan, error) {
	holder, err := identity.ActiveHolder(c.tx, k.OnBehalfOf)
	name, rights := describeKey(credential.Key{Admin: k.Admin, OnBehalfOf: k.OnBehalfOf, Scopes: k.Scopes})
	return plan{
		title: fmt.Sprintf("Create %s for %s", name, k.Client), basis: map[string]action.JSON{"person_id": textValue(holder)},
		forecast: []string{rights, k.describe(nil), onlyAuthorCollects},
	}, err
}

func (k *keyCreation) apply(c *changing) (_ string, err error) {
	request := credential.NewKey{Client: k.Client, Admin: k.Admin, OnBehalfOf: k.OnBehalfOf, Scopes: k.Scopes, End: k.end()}
	k.issued, err = c.issue(func() (credential.IssuedKey, error) { return c.credentials.AddKey(c.identity, c.caller, request) })
	return k.issued.ID, err
}

type keyRotation struct {
	KeyID          string  `json:"key_id"`
	OverlapSeconds float64 `json:"overlap_seconds"`
	keyEnd

	issued credential.IssuedKey
}

func (k *keyRotation) plan(c *changing) (plan, error) {
	old, err := credential.ReadKey(c.tx, k.KeyID)
	if err != nil {
		return plan{}, err
	}
	k.KeyID = old.ID
	overlap := "The old key would stop working at once."
	if k.OverlapSeconds > 0 {
		overlap = "The old key would work for up to " + policy.FormatDuration(inSeconds(k.OverlapSeconds)) + " more."
	} else if c.caller.Key != nil && c.caller.Key.ID == old.ID {
		return plan{}, problem.New(problem.Invalid, "This key must collect its successor once that is approved, so give it an overlap.")
	}
	name, rights := describeKey(old.Key)
	return plan{
		title: fmt.Sprintf("Rotate %s of %s", name, old.Client), basis: map[string]action.JSON{"expires_at": timeValue(old.ExpiresAt)},
		forecast: []string{"A new key would replace " + old.Prefix + "…. " + rights, k.describe(old.ExpiresAt), overlap, onlyAuthorCollects},
	}, nil
}

func (k *keyRotation) apply(c *changing) (_ string, err error) {
	rotation := credential.KeyRotation{KeyID: k.KeyID, Overlap: inSeconds(k.OverlapSeconds), End: k.end()}
	k.issued, err = c.issue(func() (credential.IssuedKey, error) { return c.credentials.Rotate(c.identity, c.caller, rotation) })
	return k.issued.ID, err
}
