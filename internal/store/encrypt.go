package store

import (
	"encoding/hex"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/secret"
)

// A row's ordinary columns hold the masked form of its content. Where that differs from the original, the column
// "encrypted" holds the original, bound to its table by one of these purposes and to its row by the row's key.
const (
	approvalContent  secret.Purpose = "approval"
	memberContent    secret.Purpose = "batch member"
	executionContent secret.Purpose = "execution"
)

const hashPurpose secret.Purpose = "operation hash"

var errNoDataKeys = errors.New("storing a masked value needs PORTAL_SECRET_KEY")

// KeyedHash stands in for the hash of a call that has anything masked. It differs by client and person, so nobody
// can confirm a guess by making the guessed call with a key of their own.
func KeyedHash(keys *secret.Keyring, origin approval.Origin, hash string) (string, error) {
	if keys == nil {
		return "", errNoDataKeys
	}
	// The ID and the hash have fixed lengths, so the parts cannot run together.
	return hex.EncodeToString(keys.MAC(hashPurpose, []byte(origin.ClientID+hash+origin.FoldedOnBehalfOf()))), nil
}

// originalCall holds strings, so that the canonical bytes come back exactly.
type originalCall struct {
	Arguments     string `json:"arguments,omitzero"`
	Preconditions string `json:"preconditions,omitzero"`
}

func originalOf(call approval.Call) originalCall {
	return originalCall{string(call.Arguments), string(call.Preconditions)}
}

func (o originalCall) restore(call *approval.Call) {
	call.Arguments, call.Preconditions = action.JSON(o.Arguments), action.JSON(o.Preconditions)
}

func encrypt[T any](keys *secret.Keyring, purpose secret.Purpose, row string, original T) ([]byte, error) {
	if keys == nil {
		return nil, errNoDataKeys
	}
	plain, err := json.Marshal(original)
	if err != nil {
		return nil, fmt.Errorf("encrypt the content of %s %s: %w", purpose, row, err)
	}
	return keys.Encrypt(purpose, plain, row), nil
}

// decrypt fails without keys, and for a value that was altered, moved from another row, or written under a lost key.
func decrypt[T any](keys *secret.Keyring, purpose secret.Purpose, row string, encrypted []byte) (original T, ok bool) {
	if keys == nil {
		return original, false
	}
	plain, err := keys.Decrypt(purpose, encrypted, row)
	ok = err == nil && json.Unmarshal(plain, &original) == nil
	return original, ok
}
