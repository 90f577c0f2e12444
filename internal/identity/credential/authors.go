package credential

import (
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/internal/input"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

// CallerOfKey is the holder of the key with this ID, and whether that key works now.
func CallerOfKey(tx *database.Tx, keyID string) (caller identity.Caller, works bool, err error) {
	key, err := ReadKey(tx, keyID)
	held := &identity.ClientKey{ID: key.ID, ClientID: key.ClientID, ClientName: key.Client, OnBehalfOf: key.OnBehalfOf, Scopes: key.Scopes}
	return identity.Caller{Key: held, Admin: key.Admin}, key.Active, err
}

// MadeBy names the caller as the maker of a key or of a change, and lists the people behind them.
func MadeBy(tx *database.Tx, caller identity.Caller) (name string, people []string, err error) {
	if name = caller.Actor().Name; caller.Key != nil {
		name = "a key of " + name
	}
	people, err = PeopleBehind(tx, caller)
	return name, people, err
}

// PeopleBehind lists the caller, or everyone who may know the caller's key. It refuses a caller whose access has ended
// since they were authenticated.
func PeopleBehind(tx *database.Tx, caller identity.Caller) ([]string, error) {
	switch {
	case caller.Person != nil:
		return []string{caller.Person.PersonID}, identity.HoldPerson(tx, caller.Person.PersonID)
	case caller.Key != nil:
		var key Key
		err := tx.Query().Where("id = ?", caller.Key.ID).Where(keyWorks).Take(&key).Error
		if key.PersonID != nil {
			key.Creators = append(key.Creators, *key.PersonID)
		}
		return key.Creators, input.IfMissing(err, ErrBadBearer)
	default:
		return nil, nil
	}
}
