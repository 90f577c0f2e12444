package credential

import (
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

// CallerOfKey is the holder of the key with this ID, and whether that key works now.
func CallerOfKey(tx *database.Tx, keyID string) (caller identity.Caller, works bool, err error) {
	key, err := ReadKey(tx, keyID)
	held := &identity.ClientKey{ID: key.ID, ClientID: key.ClientID, ClientName: key.Client, OnBehalfOf: key.OnBehalfOf, Scopes: key.Scopes}
	return identity.Caller{Key: held, Admin: key.Admin}, key.Active, err
}

// PeopleBehind lists the IDs of those who must not approve what the caller proposes.
func PeopleBehind(tx *database.Tx, caller identity.Caller) ([]string, error) {
	return peopleBehind(tx, caller)
}
