package evidence_test

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

func (d desk) feed(reader portaltest.Caller) portaltest.Reply {
	require.NoError(d.t, d.Chain.Seal(d.t.Context()))
	return reader.Get("/api/v1/events").Want(http.StatusOK)
}

// readings is each answer in which an approver could find a request's votes.
func (d desk) readings(reader portaltest.Caller, id string) map[string]string {
	path := "/approvals/" + id
	answers := map[string]string{"feed": d.feed(reader).Body}
	for _, path := range []string{path, path + "/evidence", "/api/v1/approvals", "/api/v1" + path, "/api/v1" + path + "/review", "/api/v1" + path + "/evidence"} {
		answers[path] = reader.Get(path).Want(http.StatusOK).Body
	}
	return answers
}

func TestAnApproverGetsNoDigestFromBeforeAMask(t *testing.T) {
	const call = `"tool":"pay","arguments":{"pin":"7391","account":"` + card + `"}`
	for name, test := range map[string]struct{ redactedFirst, request string }{
		"plain hash": {"/other", `{` + call + `}`},
		"keyed hash": {"/pin", `{` + call + `}`},
		"batch":      {"/other", `{"kind":"batch","members":[{"action_id":"a",` + call + `}]}`},
	} {
		t.Run(name, func(t *testing.T) {
			d := openDesk(t)
			sam := d.sam.Owner
			d.Publish("default: {require: [{role: lead, count: 2}], redact: [" + test.redactedFirst + "]}")
			id := d.agent.Ask(test.request).Want(http.StatusCreated).Approval().ApprovalID
			d.sign(d.sam, id, "approve")
			signed := d.Admin.Approval(id).Decisions[0].Assertion
			before := portaltest.Decode[client.EventList](d.feed(sam)).Items
			vote := before[len(before)-1]
			require.Equal(t, signed, vote.Payload.Assertion)
			require.Contains(t, sam.Get("/api/v1/approvals").Body, signed.Signature, "nothing is withheld until more is masked")
			telling := []string{card, d.agent.Approval(id).OperationHash, vote.Hash, signed.Statement.ContentHash, signed.Signature, signed.ClientDataJSON}

			d.Publish("default: {require: [{role: lead, count: 2}], redact: [/pin, /account]}")
			answers := d.readings(sam, id)
			answers["reveal"] = sam.Post("/api/v1/approvals/"+id+"/reveal", "").Want(http.StatusOK).Body
			for where, answer := range answers {
				for _, text := range telling {
					require.NotContains(t, answer, text, where)
				}
			}
			shown := sam.Approval(id)
			require.Equal(t, &client.Assertion{PasskeyID: signed.PasskeyID}, shown.Decisions[0].Assertion)
			for _, event := range portaltest.Decode[client.EventList](d.feed(sam)).Items {
				require.Equal(t, shown.OperationHash, event.Payload.OperationHash, event.Type)
			}

			require.Equal(t, signed, d.Admin.Approval(id).Decisions[0].Assertion)
			require.Contains(t, portaltest.Decode[client.EventList](d.feed(d.Admin)).Items, vote)
			require.Contains(t, d.Admin.Get("/api/v1/events/export").Body, signed.Signature)
			require.NoError(t, d.checkExport(d.download(sam, "/approvals/"+id)))
		})
	}
}

func TestWhatWasMaskedFromTheStartWithholdsNothing(t *testing.T) {
	d := openDesk(t)
	id := d.paidOut()
	require.Equal(t, d.Admin.Approval(id).Decisions, d.sam.Owner.Approval(id).Decisions)
	seen := portaltest.Decode[client.EventList](d.feed(d.sam.Owner)).Items
	require.NotEmpty(t, seen)
	require.Subset(t, portaltest.Decode[client.EventList](d.feed(d.Admin)).Items, seen)
}

func TestAnOriginalGivesNoDigestOfItsAmendment(t *testing.T) {
	d := openDesk(t)
	d.Publish("default: {require: [{role: lead, count: 2}], editable: [/amount]}")
	id := d.agent.Open(refund)
	form := url.Values{"operation_hash": {d.Admin.Approval(id).OperationHash}, "/amount": {"400"}, "do": {"preview"}}
	preview := d.sam.Post("/approvals/"+id+"/amend", form).Want(http.StatusOK).Body
	form.Set("reviewed", regexp.MustCompile(`name="reviewed" value="([^"]+)"`).FindStringSubmatch(preview)[1])
	form.Set("do", "amend")
	d.sam.PostSigned("/approvals/"+id+"/amend", form).Want(http.StatusSeeOther)
	amendment := d.Admin.Approval(d.Admin.Approval(id).AmendedTo)
	require.Equal(t, amendment.Decisions, d.sam.Owner.Approval(amendment.ApprovalID).Decisions)
	for _, event := range portaltest.Decode[client.EventList](d.feed(d.sam.Owner)).Items {
		require.NotEmpty(t, event.Hash, "nothing is masked yet")
	}

	d.Publish("default: {require: [{role: lead, count: 2}], redact: [/amount]}")
	for _, id := range []string{id, amendment.ApprovalID} {
		for where, answer := range d.readings(d.sam.Owner, id) {
			require.NotContains(t, answer, amendment.OperationHash, where)
			require.NotContains(t, answer, amendment.Decisions[0].Assertion.Signature, where)
		}
		require.True(t, verify(t, d.download(d.sam.Owner, "/approvals/"+id), d.Chain.PublicKey()).Holds())
	}
}

func TestAnApproversFeedOfLargeMaskedCallsComesInParts(t *testing.T) {
	const calls = 10
	d := openDesk(t)
	d.Publish("default: {require: [{role: lead}], redact: [/pin]}")
	for n := range calls {
		d.agent.Open(fmt.Sprintf(`{"tool":"pay","arguments":{"pin":"7391","n":%d,"text":%q}}`, n, strings.Repeat(" ", 1_000_000)))
	}
	first := portaltest.Decode[client.EventList](d.feed(d.sam.Owner))
	require.True(t, first.More)
	rest := portaltest.Decode[client.EventList](d.sam.Owner.Get(fmt.Sprint("/api/v1/events?after=", first.NextAfter)).Want(http.StatusOK))
	require.False(t, rest.More)
	require.Equal(t, []int{calls - 1, 1}, []int{len(first.Items), len(rest.Items)})
}
