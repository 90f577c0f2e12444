package passkeytest

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/audit/chain"
	"github.com/countersign-portal/countersign/internal/identity/passkey"
	"github.com/countersign-portal/countersign/internal/testkit/device"
)

// Whoever has the portal's secret key can sign any chain, so these forgeries are checked without it.
func TestAForgedVoteFailsItsPasskeyCheck(t *testing.T) {
	d := openDesk(t)
	key, id, other := device.Added(t, d.sam), d.agent.Open(refund("a", 500)), d.agent.Open(refund("b", 500))
	d.approve(key, id)
	key.PostSigned(d.amendment(key, other, "400")).Want(http.StatusSeeOther)
	d.Admin.Post("/api/v1/people/"+d.idOf(d.sam)+"/passkeys/reset", "").Want(http.StatusNoContent)
	hash, otherHash, amendment := d.Admin.Approval(id).OperationHash, d.Admin.Approval(other).OperationHash, d.Admin.Approval(other).AmendedTo

	d.Advance(3 * time.Hour)
	require.NoError(t, d.Lifecycle.CatchUp(t.Context(), id, amendment))
	require.NoError(t, d.Lifecycle.Erase(t.Context(), time.Hour))
	require.NotZero(t, d.Admin.Approval(id).ErasedAt)
	d.requireSignedVotes(3)

	honest := d.entries()
	find := func(kind, approvalID string) int {
		return slices.IndexFunc(honest, func(e chain.Entry) bool { return e.Type == kind && e.ApprovalID == approvalID })
	}
	vote, carried, added := find("decision_recorded", id), find("decision_recorded", amendment), find("passkey_added", "")
	rewritten := func(at int, from, to string, times int) []chain.Entry {
		forged := slices.Clone(honest)
		forged[at].Payload = []byte(strings.Replace(string(honest[at].Payload), from, to, times))
		return forged
	}
	byAnother := slices.Clone(honest)
	byAnother[vote].Actor.ID = id
	partial := passkey.Auditor{Partial: true}
	for _, e := range honest[added+1:] {
		_, err := partial.Read(&e)
		require.NoError(t, err)
	}
	require.Equal(t, [2]int{0, 3}, [2]int{partial.Signed, partial.Unchecked}, "a partial export lacks the passkey, and must say so")
	for name, c := range map[string]struct {
		forged []chain.Entry
		why    string
	}{
		"another call":                       {rewritten(vote, hash, otherHash, 1), "a different decision"},
		"another call, in the statement too": {rewritten(vote, hash, otherHash, -1), "challenge"},
		"another request":                    {rewritten(vote, id, other, -1), "challenge"},
		"another verdict":                    {rewritten(vote, `"approve"`, `"override"`, -1), "challenge"},
		"not the amendment":                  {rewritten(carried, amendment, id, -1), "a different decision"},
		"another site":                       {rewritten(added, "localhost", "example.com", 1), "another site"},
		"another voter":                      {byAnother, "no such passkey"},
		"never added":                        {slices.Delete(slices.Clone(honest), added, added+1), "no such passkey"},
		"after the reset":                    {append(slices.Delete(slices.Clone(honest), vote, vote+1), honest[vote]), "no such passkey"},
		"twice":                              {slices.Insert(slices.Clone(honest), vote, honest[vote]), "same signature"},
	} {
		_, err := signedVotes(c.forged)
		require.ErrorContains(t, err, c.why, name)
	}
}
