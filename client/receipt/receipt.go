// Package receipt lets a target check that a Countersign portal released the very call that it has been sent.
// It imports only the standard library.
package receipt

import (
	"context"
	"crypto/ed25519"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"
)

// Header is the HTTP header that carries a receipt to a target, by convention.
const Header = "Countersign-Receipt"

// The reasons for which a receipt is refused. Any other error means that it could not be checked.
var (
	ErrMissing  = errors.New("the call has no receipt")
	ErrInvalid  = errors.New("the receipt is not signed with one of the portal's keys")
	ErrIssuer   = errors.New("the receipt is from another portal")
	ErrAudience = errors.New("the receipt is for another target")
	ErrExpired  = errors.New("the receipt has expired")
	ErrChanged  = errors.New("the call is not the one that the receipt is for")
	ErrRepeated = errors.New("the receipt has already been used")
)

// Basis says why a call was released.
type Basis string

// The bases.
const (
	// ByRule means that a rule allowed the call.
	ByRule Basis = "rule"
	// ByApproval means that people approved this call, alone or in a batch.
	ByApproval Basis = "approval"
	// ByScope means that people approved bounds that the call is within, as a scope or a remembered approval.
	ByScope Basis = "scope"
	// Observed means that people would have been asked, if the client were not being observed.
	Observed Basis = "observed"
)

// Claims is what a receipt says.
type Claims struct {
	Issuer      string `json:"iss"`
	Audience    string `json:"aud"`
	ExecutionID string `json:"jti"`
	// Expires is in seconds since 1970.
	Expires        int64           `json:"exp"`
	Basis          Basis           `json:"basis"`
	Client         string          `json:"client"`
	ClientProfile  string          `json:"client_profile"`
	Tool           string          `json:"tool"`
	ToolVersion    string          `json:"tool_version"`
	OnBehalfOf     string          `json:"on_behalf_of"`
	IdempotencyKey string          `json:"idempotency_key"`
	OperationHash  string          `json:"operation_hash"`
	Preconditions  json.RawMessage `json:"preconditions"`
	PolicyVersion  int             `json:"policy_version"`
	ApprovalID     string          `json:"approval_id"`
	Approvers      []string        `json:"approvers"`
}

// Store remembers the receipts that a target has accepted. All of the target's replicas must share it.
type Store interface {
	// Use records a receipt's jti, and reports whether it is new. Of any calls with one jti, only one may get true.
	// The record may be deleted once every replica's clock is well past expires.
	Use(ctx context.Context, jti string, expires time.Time) (first bool, err error)
}

// Verifier checks receipts for one target. Every field but Now is required.
type Verifier struct {
	// Issuer is the portal's URL. Audience is the name that the policy gives this target.
	Issuer, Audience string
	Keys             Keys
	Store            Store
	// Now defaults to [time.Now].
	Now func() time.Time
}

// Verify uses up a receipt for the call that the target is about to run. Run the call only if the error is nil.
// A receipt that is refused is not used up, and no error quotes it.
func (v Verifier) Verify(ctx context.Context, receipt, tool string, arguments json.RawMessage) (Claims, error) {
	if v.Issuer == "" || v.Audience == "" || v.Keys == nil || v.Store == nil {
		return Claims{}, errors.New("a receipt.Verifier needs an Issuer, an Audience, Keys and a Store")
	}
	claims, err := v.signedClaims(ctx, receipt)
	if err != nil {
		return Claims{}, err
	}
	if err := v.check(claims, tool, arguments); err != nil {
		return Claims{}, err
	}
	switch first, err := v.Store.Use(ctx, claims.ExecutionID, time.Unix(claims.Expires, 0)); {
	case err != nil:
		return Claims{}, fmt.Errorf("record the receipt's use: %w", err)
	case !first:
		return Claims{}, ErrRepeated
	}
	return claims, nil
}

func (v Verifier) check(claims Claims, tool string, arguments json.RawMessage) error {
	now := time.Now
	if v.Now != nil {
		now = v.Now
	}
	switch {
	case claims.Issuer != strings.TrimRight(v.Issuer, "/"):
		return ErrIssuer
	case claims.Audience != v.Audience:
		return ErrAudience
	case now().Unix() >= claims.Expires:
		return ErrExpired
	}
	switch hash, err := OperationHash(claims.ClientProfile, tool, arguments); {
	case err != nil:
		return fmt.Errorf("%w: %w", ErrChanged, err)
	case hash != claims.OperationHash:
		return ErrChanged
	}
	return nil
}

const algorithm = "EdDSA"

type header struct {
	Algorithm string `json:"alg"`
	KeyID     string `json:"kid"`
}

func (v Verifier) signedClaims(ctx context.Context, receipt string) (Claims, error) {
	if receipt == "" {
		return Claims{}, ErrMissing
	}
	var head header
	parts := strings.SplitN(receipt, ".", 4)
	// The base64 decoder would skip a line break.
	if len(parts) != 3 || strings.ContainsAny(receipt, "\r\n") || !decode(parts[0], &head) || head.Algorithm != algorithm {
		return Claims{}, ErrInvalid
	}
	key, err := v.Keys.Find(ctx, head.KeyID)
	if err != nil {
		return Claims{}, err
	}
	signature, err := base64.RawURLEncoding.DecodeString(parts[2])
	if err != nil || len(key) != ed25519.PublicKeySize || !ed25519.Verify(key, []byte(parts[0]+"."+parts[1]), signature) {
		return Claims{}, ErrInvalid
	}
	var claims Claims
	if !decode(parts[1], &claims) || claims.ExecutionID == "" {
		return Claims{}, ErrInvalid
	}
	return claims, nil
}

// Sign makes a receipt, as the portal does. A target can use it in its own tests.
func Sign(key ed25519.PrivateKey, claims Claims) (string, error) {
	payload, err := json.Marshal(claims)
	if err != nil {
		return "", fmt.Errorf("encode a receipt: %w", err)
	}
	head, _ := json.Marshal(header{algorithm, NewKey(key.Public().(ed25519.PublicKey)).ID}) // Strings always encode.
	signed := encode(head) + "." + encode(payload)
	return signed + "." + encode(ed25519.Sign(key, []byte(signed))), nil
}

func encode(data []byte) string { return base64.RawURLEncoding.EncodeToString(data) }

func decode[Part header | Claims](text string, into *Part) bool {
	data, err := base64.RawURLEncoding.DecodeString(text)
	return err == nil && json.Unmarshal(data, into) == nil
}
