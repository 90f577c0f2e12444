package passkey

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-webauthn/webauthn/protocol"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/audit/chain"
	"github.com/countersign-portal/countersign/internal/platform/visible"
)

// Vote is an event that records a decision.
type Vote struct {
	chain.Entry
	Payload audit.Payload
	// AddedIn is the event that added the passkey which signed it. It is 0 if none signed.
	AddedIn int64
}

// Auditor checks the passkeys' signatures in audit events, and needs nothing else. Its zero value is ready to use.
type Auditor struct {
	// Signed counts the votes whose signatures it has checked.
	Signed int
	// Partial says that the events start after the first. Unchecked then counts the votes whose passkeys they do not hold.
	Partial   bool
	Unchecked int
	keys      map[string]addedKey
	// amends has the original of each amendment.
	amends map[string]string
	// used has each nonce with its event's decision, since one signature makes an amendment and approves the edited call.
	used map[[2]string]bool
}

type addedKey struct {
	seq                       int64
	personID, host, publicKey string
}

// Read takes events in order. It returns a vote if the event is one, and a *chain.Break if its signature does not hold.
func (a *Auditor) Read(e *chain.Entry) (*Vote, error) {
	kind := audit.Type(e.Type)
	if !slices.Contains([]audit.Type{Added, Removed, WereReset, audit.Amended, audit.Decided, audit.Overridden}, kind) {
		return nil, nil
	}
	if a.keys == nil {
		a.keys, a.amends, a.used = map[string]addedKey{}, map[string]string{}, map[[2]string]bool{}
	}
	vote := &Vote{Entry: *e}
	if err := json.Unmarshal(e.Payload, &vote.Payload); err != nil {
		return nil, doesNotHold(e, err)
	}
	switch details := vote.Payload.Details; kind {
	case Added:
		a.keys[details["passkey_id"]] = addedKey{e.Seq, details["person_id"], details["rp_id"], details["public_key"]}
	case audit.Amended:
		a.amends[details["amended_to"]] = vote.Payload.ApprovalID
	case Removed:
		delete(a.keys, details["passkey_id"])
	case WereReset:
		for id, key := range a.keys {
			if key.personID == details["person_id"] {
				delete(a.keys, id)
			}
		}
	default:
		if err := a.check(vote); err != nil {
			return nil, doesNotHold(e, err)
		}
		return vote, nil
	}
	return nil, nil
}

func doesNotHold(e *chain.Entry, cause error) error {
	return &chain.Break{Seq: e.Seq, Why: fmt.Sprintf("event %d fails its passkey check: %.300s", e.Seq, visible.Line(cause.Error()))}
}

func (a *Auditor) check(vote *Vote) error {
	assertion := vote.Payload.Assertion
	if assertion == nil {
		return nil
	}
	key, use := a.keys[assertion.PasskeyID], [2]string{assertion.Statement.Nonce, vote.Payload.Decision}
	switch {
	case key.seq == 0 && a.Partial:
		a.Unchecked++
		return nil
	case key.seq == 0 || key.personID != vote.Actor.ID:
		return errors.New("the voter had no such passkey at that point")
	case !a.agree(vote, assertion.Statement):
		return errors.New("the passkey signed a different decision")
	case a.used[use]:
		return errors.New("an earlier vote has the same signature")
	}
	if err := key.verify(assertion); err != nil {
		return err
	}
	a.used[use], vote.AddedIn = true, key.seq
	a.Signed++
	return nil
}

func (a *Auditor) agree(v *Vote, s approval.Statement) bool {
	p := v.Payload
	if s.Format != approval.StatementFormat || s.PersonID != v.Actor.ID || s.Remember != p.Details["remember"] {
		return false
	}
	if s.Verdict == approval.Amend && p.Decision == string(approval.Approve) {
		return s.ApprovalID == a.amends[p.ApprovalID] && s.AmendedOperationHash == p.OperationHash
	}
	return string(s.Verdict) == p.Decision && s.ApprovalID == p.ApprovalID && s.OperationHash == p.OperationHash
}

func (k addedKey) verify(assertion *approval.Assertion) error {
	var failures []error
	decode := func(text string) []byte {
		decoded, err := base64URL.DecodeString(text)
		failures = append(failures, err)
		return decoded
	}
	publicKey := decode(k.publicKey)
	// The answer's own ID is not signed, and nothing reads it here.
	answer := protocol.CredentialAssertionResponse{}
	answer.RawID, answer.Type = []byte(assertion.PasskeyID), string(protocol.PublicKeyCredentialType)
	answer.ID = answer.RawID.String()
	answer.AssertionResponse.ClientDataJSON = decode(assertion.ClientDataJSON)
	answer.AssertionResponse.AuthenticatorData, answer.AssertionResponse.Signature = decode(assertion.AuthenticatorData), decode(assertion.Signature)
	challenge, err := assertion.Statement.Challenge()
	if err = errors.Join(append(failures, err)...); err != nil {
		return err
	}
	signed, err := answer.Parse()
	if err != nil {
		return err
	}
	// A passkey is bound to a host name, so the portal's port may have changed since it was added.
	signedAt := siteAt(signed.Response.CollectedClientData.Origin)
	if signedAt.host != k.host {
		return errors.New("the passkey was used at another site")
	}
	return signedAt.checkSignature(signed, challenge, publicKey)
}

// String says, on one line, who decided what, and whether a passkey signed it.
func (v *Vote) String() string {
	signed := "no passkey signed it"
	if v.Payload.Assertion != nil {
		signed = "its passkey is not in this part of the log, so its signature was not checked"
	}
	if v.AddedIn != 0 {
		signed = fmt.Sprintf("signed by their passkey %s, added in event %d", v.Payload.Assertion.PasskeyID, v.AddedIn)
	}
	return visible.Line(fmt.Sprintf("Event %d: %s chose %s as %s for operation_hash %s; %s.",
		v.Seq, v.Actor.Name, v.Payload.Decision, v.Payload.Role, v.Payload.OperationHash, signed))
}
