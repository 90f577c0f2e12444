package model

import (
	"cmp"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/device"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

// stepUps says which of a policy's rules take a passkey.
type stepUps struct{ small, large, fallback bool }

func (p policy) with(s stepUps) policy {
	p.small.stepUp, p.large.stepUp = s.small && p.small.effect == ask, s.large && p.large.effect == ask
	p.fallback.stepUp = s.fallback
	return p
}

func (r rule) accepts(v vote) bool { return v.signed || !r.stepUp }

func (a *approval) takesPasskey() bool {
	return slices.ContainsFunc(a.quorums(), func(r rule) bool { return r.stepUp })
}

// signer performs the votes that a passkey signs, on the request's page, and leaves the rest to its driver.
type signer struct {
	*driver
	devices map[string]*device.Device
}

func startSigner(t *testing.T) signer {
	s := signer{driveFrom(t, portaltest.StartAtLocalhost(t), 1), map[string]*device.Device{}}
	for _, person := range people {
		s.devices[person] = device.Added(t, s.replicas[0].Person(person, person))
	}
	return s
}

func (s signer) perform(o operation) reply {
	portal, key := s.replicas[0], s.devices[o.person]
	if !o.signed {
		return s.driver.perform(0, o)
	}
	if key.Owner.Get("/api/v1/me").Status != http.StatusOK {
		// The clock has moved past the end of their session.
		key.Owner = portal.Person(o.person, o.person)
	}
	a := portal.Admin.Approval(s.id(o.approval))
	path, form := "/approvals/"+a.ApprovalID+"/decisions", url.Values{
		"operation_hash": {a.OperationHash}, "decision": {string(o.choice)}, "reason": {"because"}, "confirmed": {"yes"},
	}
	if o.remember {
		if form.Set("decision", "remember"); a.Remember != nil {
			form.Set("remember_version", a.Remember.Version)
		}
	}
	if key.AskOptions(path, form).Status != http.StatusOK {
		// A page gives no code. The API refuses the same vote for the same cause, since it asks for a passkey last.
		return s.driver.perform(0, o)
	}
	if sent := key.PostSigned(path, form); sent.Status != http.StatusSeeOther {
		return reply{http: sent.Status}
	}
	return read(portal.Admin.Get("/api/v1/approvals/"+a.ApprovalID), s.shown)
}

// The generator's own stream is left alone, so that the other tests' seeds go on reaching what they do.
func TestSequencesWithPasskeysAgreeWithTheModel(t *testing.T) {
	t.Parallel()
	portal, random, reached := startSigner(t), rand.New(rand.NewPCG(0, 0)), map[string]bool{}
	half := func() bool { return random.IntN(2) == 0 }
	compare(t, 0, func(o *operation, before world) reply {
		switch {
		case o.verb == doPublish:
			o.stepUps = stepUps{half(), half(), half()}
		case o.verb == doDecide && (o.choice == client.Approve || o.choice == client.Override):
			o.signed = random.IntN(10) < 6
		}
		seen := portal.perform(*o)
		if a := before.approval(cmp.Or(seen.approval, o.approval)); a.takesPasskey() {
			reached["refused"] = reached["refused"] || seen.code == client.CodeStepUpRequired
			reached["released"] = reached["released"] || seen.execution != ""
		}
		return seen
	})
	assert.Equal(t, map[string]bool{"refused": true, "released": true}, reached)
}
