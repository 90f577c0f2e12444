package evidence_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/audit/chain"
	"github.com/countersign-portal/countersign/internal/evidence"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

// maskedLater opens a request, has a vote on it signed, and then masks its account. It returns the file from before.
func (d desk) maskedLater(redactedFirst string) (path string, before *evidence.Report) {
	d.Publish("default: {require: [{role: lead, count: 2}], redact: [" + redactedFirst + "]}")
	id := d.agent.Open(`{"tool":"pay","arguments":{"pin":"7391","account":"` + card + `"}}`)
	d.sign(d.sam, id, "approve")
	before = verify(d.t, d.download(d.Admin, "/approvals/"+id), d.Chain.PublicKey())
	d.Publish("default: {require: [{role: lead, count: 2}], redact: [/pin, /account]}")
	return "/approvals/" + id, before
}

func (d desk) checkExport(file string) error {
	export := d.Admin.Get("/api/v1/events/export").Body
	return verify(d.t, file, d.Chain.PublicKey()).CheckExport(d.t.Context(), strings.NewReader(export), []chain.Key{d.Chain.PublicKey()})
}

func TestWhatALaterPolicyMasksIsMaskedInEventsToo(t *testing.T) {
	d := openDesk(t)
	path, _ := d.maskedLater("/other")
	d.holds(d.Admin, path, "Audit chain, Call, Releases")
	for _, who := range []portaltest.Caller{d.Admin, d.sam.Owner} {
		file := d.download(who, path)
		require.NotContains(t, file, card)
		require.NoError(t, d.checkExport(file))
		for from, to := range map[string]string{
			`"role":"lead"`: `"role":"owner"`, `"decision":"approve"`: `"decision":"deny"`, `"name":"sam@`: `"name":"fin@`,
		} {
			require.Contains(t, file, from)
			require.ErrorContains(t, d.checkExport(strings.ReplaceAll(file, from, to)), "differs from the export's")
		}
	}
}

func TestOnlyAuditorsGetHashesThatConfirmAGuess(t *testing.T) {
	for name, redactedFirst := range map[string]string{"plain hash": "/other", "keyed hash": "/pin"} {
		t.Run(name, func(t *testing.T) {
			d := openDesk(t)
			path, before := d.maskedLater(redactedFirst)
			vote := before.VoteOf(before.File.Decisions[0])
			telling := []string{vote.Assertion.Statement.ContentHash, vote.Assertion.Signature, vote.Assertion.ClientDataJSON}
			if !before.File.Masked {
				telling = append(telling, before.File.OperationHash)
			}
			for _, e := range verify(t, d.download(d.Admin, path), d.Chain.PublicKey()).Events {
				if e.Seq >= vote.Seq {
					telling = append(telling, e.Hash.String())
				}
			}
			for _, who := range []portaltest.Caller{d.agent, d.sam.Owner} {
				require.Nil(t, d.holds(who, path, "Audit chain, Passkeys, Call, Policy, Releases").Checkpoint)
				file := d.download(who, path)
				for _, hash := range telling {
					require.NotContains(t, file, hash)
				}
			}
			page := d.sam.Owner.Get(path + "/evidence").Body
			require.Contains(t, page, "Only admins and auditors get this signature")
			require.NotContains(t, page, vote.Hash.String())
		})
	}
}

func TestAFileCarriesTheCheckpointOverItsLastEvent(t *testing.T) {
	d := openDesk(t)
	file := d.holds(d.Admin, "/approvals/"+d.agent.Open(refund), "Passkeys, Releases")
	file.Checkpoint.Seq++
	var edited bytes.Buffer
	require.NoError(t, evidence.Write(&edited, file))
	require.Equal(t, "Signature, Audit chain", namesOf(verify(t, edited.String(), d.Chain.PublicKey()), evidence.Failed))
	require.Error(t, d.checkExport(edited.String()))
}
