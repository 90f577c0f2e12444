// Package audittest_test tests the audit log, retention, key rotation and restores on a whole portal.
package audittest_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/identity/credential"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

// feed seals what has happened, and reads all that the caller may see of it.
func feed(t *testing.T, p *portaltest.Portal, reader portaltest.Caller) (events []client.Event) {
	t.Helper()
	require.NoError(t, p.Chain.Seal(t.Context()))
	for page := (client.EventList{More: true}); page.More; {
		page = portaltest.Decode[client.EventList](reader.Get(fmt.Sprint("/api/v1/events?after=", page.NextAfter)).Want(http.StatusOK))
		events = append(events, page.Items...)
	}
	return events
}

func TestAReaderMissesNothingUnderConcurrentWriters(t *testing.T) {
	t.Parallel()
	const writers, each = 8, 40
	p := portaltest.Start(t)
	other := p.Replica()
	p.Publish("default: {effect: allow}")
	agent := p.Client("agent")
	var writing errgroup.Group
	for w := range writers {
		writing.Go(func() error {
			replica := []*portaltest.Portal{p, other}[w%2]
			for i := range each {
				if reply := agent.At(replica.Address).Check(fmt.Sprintf(`{"tool":"read","run_id":"%d-%d"}`, w, i)); reply.Status != http.StatusOK {
					return fmt.Errorf("check: %v", reply)
				}
			}
			return replica.Chain.Seal(t.Context())
		})
	}
	written := make(chan error, 1)
	go func() { written <- writing.Wait() }()

	reader, err := client.New(p.URL, p.Admin.Bearer, client.WithHTTPClient(p.Admin.HTTP))
	require.NoError(t, err)
	runs, seen := map[string]bool{}, int64(0)
	for page, last := (client.EventList{}), false; page.More || !last; {
		last = len(written) > 0
		// Sealing between the writers' commits is what would make a reader skip.
		require.NoError(t, p.Chain.Seal(t.Context()))
		page, err = reader.Events(t.Context(), page.NextAfter, 7)
		require.NoError(t, err)
		for _, event := range page.Items {
			seen++
			require.Equal(t, seen, event.Seq)
			if event.Type == "tool_call_allowed" {
				runs[event.Payload.RunID] = true
			}
		}
	}
	require.NoError(t, <-written)
	require.Len(t, runs, writers*each)
	require.EqualValues(t, p.Count("events"), seen)
	whole, err := verify(t, other)
	require.NoError(t, err)
	require.Equal(t, seen, whole.Seq)
}

func TestEachReaderGetsOnlyWhatTheyMaySee(t *testing.T) {
	t.Parallel()
	p := portaltest.Start(t)
	p.Publish("default: {require: [{role: finance}]}\nrules: [{name: deploys, tool: deploy, require: [{role: ops}]}]")
	payments, deploys := p.Client("payments"), p.Client("deploys")
	forDana := p.Key(credential.NewKey{Client: "payments", OnBehalfOf: "dana@example.com"})
	danas := payments.Open(`{"tool":"pay","on_behalf_of":"Dana@example.com"}`)
	nobodys, deploy := payments.Open(`{"tool":"pay"}`), deploys.Open(`{"tool":"deploy"}`)
	// More events than one read looks at lie between the first three and the last.
	_, err := p.SQL.Pool().Exec(t.Context(), `INSERT INTO events (type, actor_kind, actor_name, tool, payload)
		SELECT 'filler', 'system', 'test', '', '{}' FROM generate_series(1, 21000)`)
	require.NoError(t, err)
	late := forDana.Open(`{"tool":"deploy"}`)

	for name, c := range map[string]struct {
		reader portaltest.Caller
		sees   []string
	}{
		"client":    {payments, []string{danas, nobodys, late}},
		"fixed key": {forDana, []string{danas, late}},
		"approver":  {p.Approver("omar", "ops"), []string{deploy, late}},
		"requester": {p.Person("dana"), []string{danas, late}},
		"stranger":  {p.Person("sam"), nil},
	} {
		var saw []string
		for _, event := range feed(t, p, c.reader) {
			saw = append(saw, event.Payload.ApprovalID)
		}
		require.Equal(t, c.sees, saw, name)
	}
	first := portaltest.Decode[client.EventList](p.Approver("ada", "auditor").Get("/api/v1/events?limit=1").Want(http.StatusOK))
	require.Equal(t, "client_key_created", first.Items[0].Type)
	for _, query := range []string{"after=-1", "after=x", "after=9223372036854775807", "limit=1001"} {
		payments.Get("/api/v1/events?" + query).Want(http.StatusUnprocessableEntity)
	}
}
