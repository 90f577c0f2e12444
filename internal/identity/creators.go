package identity

import (
	"github.com/jackc/pgx/v5"

	"github.com/countersign-portal/countersign/internal/platform/database"
)

// holdCreator refuses a caller whose access has ended since they were authenticated, and keeps an offboarding waiting
// until tx ends, so that it misses no key.
func holdCreator(tx *database.Tx, caller Caller) error {
	tx.Defer(database.ShareReleaseLock)
	switch {
	case caller.Person != nil:
		return HoldPerson(tx, caller.Person.PersonID)
	case caller.Key != nil:
		working, err := collect(tx, pgx.RowTo[bool], `SELECT true FROM client_keys WHERE id = $1 AND `+keyWorks, caller.Key.ID)
		if err == nil && len(working) == 0 {
			return ErrBadBearer
		}
		return err
	default:
		return tx.Flush()
	}
}

// recordKeyPeople notes whom a new key is fixed to, and who may know its secret: the caller, or everyone behind the
// caller's key.
func recordKeyPeople(tx *database.Tx, caller Caller, keyID string) {
	var personID, parentID *string
	switch {
	case caller.Person != nil:
		personID = &caller.Person.PersonID
	case caller.Key != nil:
		parentID = &caller.Key.ID
	}
	tx.Defer(`UPDATE client_keys SET person_id = active_holder(on_behalf_of),
		creators = array_remove((SELECT creators || person_id FROM client_keys WHERE id = $3) || $2::uuid, NULL) WHERE id = $1`,
		keyID, personID, parentID)
}

// inheritKeyPeople keeps a rotated key with its person, even if its address has passed on, and with its creators.
func inheritKeyPeople(tx *database.Tx, oldID, successorID string) {
	tx.Defer(`UPDATE client_keys successor SET person_id = coalesce(rotated.person_id, successor.person_id),
			creators = ARRAY(SELECT DISTINCT unnest(rotated.creators || successor.creators))
		FROM client_keys rotated WHERE rotated.id = $1 AND successor.id = $2`, oldID, successorID)
}
