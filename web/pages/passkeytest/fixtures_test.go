// Package passkeytest tests passkeys, from the pages to the audit log.
package passkeytest

import (
	"bytes"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/audit/chain"
	"github.com/countersign-portal/countersign/internal/identity/passkey"
	"github.com/countersign-portal/countersign/internal/testkit/device"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

const deskPolicy = `
default: {require: [{role: lead}], decide_within: 1h, use_within: 1h}
rules:
  - name: small
    tool: refund
    when: arguments.amount <= 100
    require: [{role: lead}]
    editable: [/amount]
  - name: refunds
    tool: refund
    require: [{role: lead}]
    step_up: passkey
    decide_within: 1h
    use_within: 1h
    override_role: owner
    editable: [/amount]
    redact: [/card]
    remember: {same: [arguments.order]}
    allow_scope: true
`

func refund(order string, amount int) string {
	return fmt.Sprintf(`{"tool":"refund","run_id":"run_1","arguments":{"order":%q,"amount":%d}}`, order, amount)
}

// desk is a portal at localhost, with an agent and a lead who may also override.
type desk struct {
	*portaltest.Portal
	t          *testing.T
	agent, sam portaltest.Caller
}

func openDesk(t *testing.T) desk {
	t.Helper()
	t.Parallel()
	p := portaltest.StartAtLocalhost(t)
	p.Publish(deskPolicy)
	return desk{Portal: p, t: t, agent: p.Client("agent"), sam: p.Approver("sam", "lead", "owner")}
}

func decisions(id string) string { return "/approvals/" + id + "/decisions" }

// form is a request's decision form. More fields come as names and values in turn.
func (d desk) form(id, decision string, more ...string) url.Values {
	a := d.Admin.Approval(id)
	form := url.Values{"operation_hash": {a.OperationHash}, "decision": {decision}, "reason": {"Checked"}, "confirmed": {"yes"}}
	if a.Remember != nil {
		form.Set("remember_version", a.Remember.Version)
	}
	for i := 0; i < len(more); i += 2 {
		form.Set(more[i], more[i+1])
	}
	return form
}

func (d desk) approve(key *device.Device, id string) {
	d.t.Helper()
	key.PostSigned(decisions(id), d.form(id, "approve")).Want(http.StatusSeeOther)
}

var previewed = regexp.MustCompile(`name="reviewed" value="(\w+)"`)

// amendment previews a new amount, and returns the form that commits it.
func (d desk) amendment(key *device.Device, id, amount string) (path string, form url.Values) {
	d.t.Helper()
	path, form = "/approvals/"+id+"/amend", d.form(id, "", "/amount", amount, "do", "preview")
	form.Set("reviewed", previewed.FindStringSubmatch(key.Post(path, form).Want(http.StatusOK).Body)[1])
	form.Set("do", "amend")
	return path, form
}

func (d desk) status(id string) client.Status { return d.Admin.Approval(id).Status }

func (d desk) idOf(who portaltest.Caller) string {
	return portaltest.Decode[client.Me](who.Get("/api/v1/me")).Person.ID
}

func (d desk) passkeysOf(who portaltest.Caller) client.PasskeyList {
	return portaltest.Decode[client.PasskeyList](who.Get("/api/v1/people/me/passkeys").Want(http.StatusOK))
}

func refused(t *testing.T, reply portaltest.Reply, why string) {
	t.Helper()
	require.Contains(t, reply.Want(http.StatusForbidden).Body, why)
}

// entries verifies an export of the audit log, and returns its events.
func (d desk) entries() (entries []chain.Entry) {
	d.t.Helper()
	require.NoError(d.t, d.Chain.Seal(d.t.Context()))
	var export bytes.Buffer
	_, err := chain.Export(d.t.Context(), d.SQL, &export)
	require.NoError(d.t, err)
	_, err = chain.VerifyExport(d.t.Context(), &export, chain.Trust{Keys: []chain.Key{d.Chain.PublicKey()}, Check: func(e *chain.Entry) error {
		entries = append(entries, *e)
		return nil
	}})
	require.NoError(d.t, err)
	return entries
}

// signedVotes counts the signatures that hold, up to the first that does not.
func signedVotes(entries []chain.Entry) (int, error) {
	var auditor passkey.Auditor
	for _, e := range entries {
		if _, err := auditor.Read(&e); err != nil {
			return auditor.Signed, err
		}
	}
	return auditor.Signed, nil
}

func (d desk) requireSignedVotes(want int) {
	d.t.Helper()
	count, err := signedVotes(d.entries())
	require.NoError(d.t, err)
	require.Equal(d.t, want, count)
}
