package identity

import (
	"context"
	"database/sql"
	"strconv"

	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

// PersonOffboarded is written each time a person is offboarded, with the ID in the detail "person_id".
const PersonOffboarded audit.Type = "person_offboarded"

// Leaver is a person who is to be offboarded, and the credentials that they have.
type Leaver struct {
	ID, Name, Email  string
	Suspended        bool
	Sessions, Tokens int
	// Keys are the working client keys that are fixed to them, and the admin keys that they created.
	Keys []NamedKey `gorm:"-"`
}

// leaversKey picks the keys that end with a person. An old key may be fixed to a bare name, such as "dana".
// chr(64) is the @, which gorm would take for the start of an argument.
const leaversKey = `(admin AND @person = ANY (creators) OR coalesce(person_id, last_holder(on_behalf_of)) = @person
	OR lower(on_behalf_of) IN (SELECT split_part(address, chr(64), 1) FROM person_addresses WHERE person_id = @person AND verified))`

func readLeaver(tx *database.Tx, id string) (leaver Leaver, err error) {
	found := tx.Query().Raw(`SELECT id, name, email, suspended_at IS NOT NULL AS suspended,
			(SELECT count(*) FROM sessions WHERE person_id = p.id AND expires_at > portal_now()) AS sessions,
			(SELECT count(*) FROM personal_tokens WHERE person_id = p.id AND expires_at > portal_now()) AS tokens
		FROM people p WHERE id = ?`, id).Scan(&leaver)
	if err := requireRow(found, "person"); err != nil {
		return Leaver{}, err
	}
	err = tx.Query().Raw(namedKeys+`WHERE `+leaversKey+` AND `+keyWorks+` ORDER BY created_at`, sql.Named("person", id)).Scan(&leaver.Keys).Error
	return leaver, err
}

// PreviewOffboarding visits each account that Offboard would, in the same order, and changes nothing. Only an admin may ask.
func (d *Directory) PreviewOffboarding(tx *database.Tx, caller Caller, personID string, visit func(Leaver) error) error {
	if err := caller.RequireAdmin(); err != nil {
		return err
	}
	id, err := parseID("person", personID)
	if err != nil {
		return err
	}
	return eachAccount(tx, id, func(account string) error {
		leaver, err := readLeaver(tx, account)
		if err != nil {
			return err
		}
		return visit(leaver)
	})
}

// Offboard suspends a person and ends their credentials for good. In the same transaction, while no release can be
// judged, endApprovals does the gate's part for each of their accounts. It may be repeated. Only an admin may.
func (d *Directory) Offboard(ctx context.Context, caller Caller, personID string, endApprovals func(*database.Tx, Leaver) error) error {
	return d.administer(ctx, caller, "person", personID, func(tx *database.Tx, id string) error {
		return eachAccount(tx, id, func(account string) error { return d.offboard(tx, caller, account, endApprovals) })
	})
}

func (d *Directory) offboard(tx *database.Tx, caller Caller, id string, endApprovals func(*database.Tx, Leaver) error) error {
	leaver, err := d.setSuspended(tx, caller, id, true)
	if err != nil {
		return err
	}
	tx.Defer(`UPDATE people SET offboarded_at = coalesce(offboarded_at, portal_now()) WHERE id = $1`, id)
	tx.Defer(`DELETE FROM personal_tokens WHERE person_id = $1`, id)
	for _, key := range leaver.Keys {
		if err := d.revokeKey(tx, caller, key); err != nil {
			return err
		}
	}
	if err := endApprovals(tx, leaver); err != nil {
		return err
	}
	err = d.emit(tx, PersonOffboarded, caller.Actor(), map[string]string{
		"person_id": id, "email": leaver.Email, "sessions_ended": strconv.Itoa(leaver.Sessions), "tokens_revoked": strconv.Itoa(leaver.Tokens),
	})
	if err != nil {
		return err
	}
	// The person's next account must find these keys and approvals ended.
	return tx.Flush()
}
