package model

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

const fourEyes = "changes: {require: [{role: security, count: 2}]}\n"

var (
	securityHolders = []string{"ana", "bo", "cy"}
	// personBehind has each author of changes. The key is one that Ana made.
	personBehind = map[string]string{"ana": "ana", "bo": "bo", "key": "ana"}
)

// A proposal makes a key for a client, or else publishes a policy. Both would show if they were applied twice.
type proposal struct{ author, client, policy string }

type change struct {
	proposal
	status    client.Status
	approvers []string
}

// administration is the model of admins' changes under fourEyes.
type administration struct {
	changes       []*change
	version, keys int
}

// propose returns the index of the change that waits, or -1 if its denial stands.
func (m *administration) propose(p proposal) int {
	for i, c := range m.changes {
		switch {
		case c.proposal == p && c.status == client.StatusPending:
			return i
		case c.proposal == p && c.status == client.StatusDenied:
			return -1
		}
	}
	m.changes = append(m.changes, &change{proposal: p, status: client.StatusPending})
	return len(m.changes) - 1
}

func (m *administration) vote(c *change, person string, choice client.Choice) {
	switch {
	case c.status != client.StatusPending || !slices.Contains(securityHolders, person) || person == personBehind[c.author]:
	case choice == client.Deny:
		c.status = client.StatusDenied
	case !slices.Contains(c.approvers, person):
		if c.approvers = append(c.approvers, person); len(c.approvers) == 2 {
			m.apply(c)
		}
	}
}

func (m *administration) apply(c *change) {
	if c.status = client.StatusConsumed; c.client != "" {
		m.keys++
		return
	}
	m.version++
	for _, other := range m.changes {
		if other.policy != "" && other.status == client.StatusPending {
			other.status = client.StatusStale
		}
	}
}

func (m *administration) cancel(c *change) {
	if c.status == client.StatusPending {
		c.status = client.StatusCanceled
	}
}

func (p proposal) send(author portaltest.Caller) portaltest.Reply {
	if p.client != "" {
		return author.Post("/api/v1/keys", encode(client.NewKey{Client: p.client}))
	}
	return author.Do(http.MethodPut, "/api/v1/policy", p.policy)
}

func TestAdminsChangesAgreeWithTheModel(t *testing.T) {
	t.Parallel()
	eachSeed(t, func(t *testing.T, seed int) {
		const steps = 100
		portal, random := portaltest.Start(t), rand.New(rand.NewPCG(uint64(seed), 0))
		pick := func(names ...string) string { return names[random.IntN(len(names))] }
		callers := map[string]portaltest.Caller{
			"cy": portal.Approver("cy", "security"), "di": portal.Person("di", portaltest.AdminGroup),
			"ana": portal.Person("ana", portaltest.AdminGroup, "security"), "bo": portal.Person("bo", portaltest.AdminGroup, "security"),
		}
		key := portal.Nobody()
		key.Bearer = portaltest.Decode[client.IssuedKey](callers["ana"].Post("/api/v1/keys", `{"client":"ci","admin":true}`)).Key
		callers["key"] = key
		model := administration{version: portal.Publish(fourEyes), keys: portal.Count("client_keys")}

		var ids []string
		for step := range steps {
			if roll := random.IntN(20); roll < 4 || len(ids) == 0 {
				p := proposal{author: pick("ana", "bo", "key"), client: pick("", "", "a", "b")}
				if p.client == "" {
					p.policy = fmt.Sprint(fourEyes, "# ", step)
				}
				t.Logf("%d: propose %+v", step, p)
				if answer, at := p.send(callers[p.author]), model.propose(p); at < 0 {
					answer.Problem(http.StatusForbidden, client.CodeDenied)
				} else if id := portaltest.Decode[client.PendingChange](answer.Want(http.StatusAccepted)).ApprovalID; at < len(ids) {
					require.Equal(t, ids[at], id)
				} else {
					ids = append(ids, id)
				}
			} else {
				at := max(0, len(ids)-1-random.IntN(3))
				c, person, choice := model.changes[at], pick("ana", "bo", "cy", "ana", "bo", "cy", "di"), client.Approve
				if roll == 4 {
					choice = client.Deny
				}
				var answer portaltest.Reply
				if roll == 5 {
					t.Logf("%d: cancel change %d", step, at)
					answer = callers[c.author].Post("/api/v1/approvals/"+ids[at]+"/cancel", "{}")
					model.cancel(c)
				} else {
					t.Logf("%d: %s by %s on change %d", step, choice, person, at)
					answer = callers[person].Decide(ids[at], choice, "")
					model.vote(c, person, choice)
				}
				require.Less(t, answer.Status, http.StatusInternalServerError, answer.Body)
				require.Equal(t, c.status, portal.Admin.Approval(ids[at]).Status)
			}
			require.Equal(t, []int{model.version, model.keys}, []int{portal.Count("policies"), portal.Count("client_keys")})
		}
		for at, c := range model.changes {
			require.Equal(t, c.status, portal.Admin.Approval(ids[at]).Status, "change %d", at)
		}
		if seed < defaultSeeds {
			require.NotNil(t, last(model.changes, func(c *change) bool { return c.status == client.StatusConsumed }), "no change was applied")
		}
	})
}
