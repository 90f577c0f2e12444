package client

import (
	"context"
	"net/http"
	"net/url"
	"time"
)

// Passkey is a device with which a person signs decisions.
type Passkey struct {
	ID         string    `json:"id" doc:"What audit events call passkey_id."`
	Name       string    `json:"name" doc:"What its owner calls it."`
	CreatedAt  time.Time `json:"created_at" doc:"When it was added."`
	LastUsedAt time.Time `json:"last_used_at,omitzero" doc:"When it last signed."`
}

// PasskeyList is one person's passkeys.
type PasskeyList struct {
	Items      []Passkey `json:"items" doc:"The person's passkeys, oldest first."`
	NeedsReset bool      `json:"needs_reset" doc:"They have removed their last passkey, so only an admin's reset lets them add another."`
}

// Assertion is a passkey's signature of a vote. Where it could confirm a guess at a masked value, it has only PasskeyID,
// unless the reader is an admin, an auditor or the client that asked.
type Assertion struct {
	PasskeyID         string    `json:"passkey_id" doc:"The passkey that signed. Its public key is in its passkey_added event. Where the other fields could confirm a guess at a masked value, only admins, auditors and the client that asked get them."`
	Statement         Statement `json:"statement,omitzero" doc:"What was signed. Its SHA-256 in RFC 8785 form is the WebAuthn challenge."`
	AuthenticatorData string    `json:"authenticator_data,omitzero" doc:"WebAuthn's authenticatorData, from the device, in base64url."`
	ClientDataJSON    string    `json:"client_data_json,omitzero" doc:"WebAuthn's clientDataJSON, from the browser, in base64url."`
	Signature         string    `json:"signature,omitzero" doc:"The device's signature, in base64url."`
}

// Statement is all that a passkey signs about a vote.
type Statement struct {
	Format               string `json:"format" doc:"Names this layout: countersign vote 1."`
	Nonce                string `json:"nonce" doc:"Random, and accepted once."`
	PersonID             string `json:"person_id" doc:"The voter."`
	ApprovalID           string `json:"approval_id" doc:"The request that was voted on."`
	Verdict              Choice `json:"verdict" enum:"approve,deny,amend,override" doc:"What the voter chose."`
	OperationHash        string `json:"operation_hash" doc:"The request's hash, keyed if anything is masked."`
	ContentHash          string `json:"content_hash" doc:"A digest of the masked request, with its preconditions, members and bounds."`
	AmendedOperationHash string `json:"amended_operation_hash,omitzero" doc:"With amend, the operation_hash of the edited call."`
	AmendedContentHash   string `json:"amended_content_hash,omitzero" doc:"With amend, the content_hash of the edited call."`
	Remember             string `json:"remember,omitzero" doc:"The bounds that the voter chose to remember, in words."`
	RememberVersion      string `json:"remember_version,omitzero" doc:"The version of that offer."`
}

func passkeysPath(personID string) string { return "/people/" + url.PathEscape(personID) + "/passkeys" }

// Passkeys lists a person's passkeys. The ID "me" is the caller, and anyone else's takes an admin.
func (c *Client) Passkeys(ctx context.Context, personID string) (PasskeyList, error) {
	return send[PasskeyList](ctx, c, request{method: http.MethodGet, path: passkeysPath(personID)})
}

// RemovePasskey stops one passkey from signing. Only its owner or an admin may.
func (c *Client) RemovePasskey(ctx context.Context, personID, passkeyID string) error {
	_, err := send[nothing](ctx, c, request{method: http.MethodDelete, path: passkeysPath(personID) + "/" + url.PathEscape(passkeyID)})
	return err
}

// ResetPasskeys removes all of another person's passkeys, and lets them add a first one again. Admins only.
func (c *Client) ResetPasskeys(ctx context.Context, personID string) error {
	_, err := send[nothing](ctx, c, request{method: http.MethodPost, path: passkeysPath(personID) + "/reset"})
	return err
}
