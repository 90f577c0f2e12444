package identity

import (
	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/countersign-portal/countersign/internal/platform/database"
)

// A user reaches people in two ways. One person, who must have proved the address, gets the user's groups; until
// there is one, a stand-in with no issuer does. And every account that so much as claims the address is bound by the
// user's deactivation and departures, which can only take authority away. All of this runs while releases are held.

// signedInAs is the person who last proved an address and whom no user binds, or "".
func signedInAs(tx *database.Tx, address string) (string, error) {
	found, err := collect(tx, pgx.RowTo[string], `SELECT id::text FROM people
		WHERE verified_email = $1 AND issuer <> '' AND scim_user_id IS NULL ORDER BY signed_in_at DESC LIMIT 1`, address)
	if len(found) == 0 {
		return "", err
	}
	return found[0], err
}

func addStandIn(tx *database.Tx) (personID string) {
	personID = uuid.NewString()
	tx.Defer(`INSERT INTO people (id, issuer, subject) VALUES ($1, '', $2)`, personID, personID)
	return personID
}

// bindPeople brings everyone that a user reaches into line with it.
func bindPeople(tx *database.Tx, user User) {
	tx.Defer(`UPDATE people SET scim_user_id = $1 WHERE id = $2 OR scim_user_id IS NULL AND issuer <> '' AND lower(email) = lower(nullif($3, ''))`,
		user.ID, user.personID, user.Email)
	tx.Defer(`UPDATE people SET name = coalesce(nullif($2, ''), $3), email = $4, verified_email = nullif($4, '') WHERE id = $1 AND issuer = ''`,
		user.personID, user.Name, user.UserName, user.Email)
	// Slack goes by an address only while it is one person's.
	tx.Defer(`UPDATE people p SET verified_email = NULL WHERE verified_email = $1 AND issuer = ''
		AND NOT EXISTS (SELECT FROM scim_users WHERE person_id = p.id AND active)
		AND EXISTS (SELECT FROM people other WHERE other.verified_email = $1 AND other.id <> p.id)`, user.Email)
	applyActivity(tx, user)
}

func applyActivity(tx *database.Tx, user User) {
	tx.Defer(`UPDATE people SET deactivated_at = CASE WHEN NOT $2 THEN portal_now() END WHERE scim_user_id = $1 AND $2 = (deactivated_at IS NOT NULL)`,
		user.ID, user.Active)
	if !user.Active {
		tx.Defer(`DELETE FROM sessions WHERE person_id IN (SELECT id FROM people WHERE scim_user_id = $1)`, user.ID)
	}
}

// replaceStandIn is for a user whose address has become that of someone who has signed in.
func (d *Directory) replaceStandIn(tx *database.Tx, user *User) error {
	personID, err := signedInAs(tx, user.Email)
	if err != nil || personID == "" {
		return err
	}
	if standIn, err := isStandIn(tx, user.personID); err != nil || !standIn {
		return err
	}
	return d.handOver(tx, user, personID)
}

func isStandIn(tx *database.Tx, personID string) (bool, error) {
	found, err := collect(tx, pgx.RowTo[bool], `SELECT true FROM people WHERE id = $1 AND issuer = ''`, personID)
	return len(found) > 0, err
}

// handOver makes a person the one who gets a user's groups. The caller then binds them.
func (d *Directory) handOver(tx *database.Tx, user *User, personID string) error {
	left, err := collect(tx, scanUser, `SELECT `+userColumns+` FROM scim_users WHERE person_id = $1`, personID)
	if err != nil {
		return err
	}
	for _, other := range left {
		other.personID = addStandIn(tx)
		tx.Defer(`UPDATE scim_users SET person_id = $2 WHERE id = $1`, other.ID, other.personID)
		bindPeople(tx, other)
	}
	tx.Defer(`UPDATE scim_users SET person_id = $2 WHERE id = $1`, user.ID, personID)
	// The last holder's suspension was meant for this person. A stand-in's row stays, unlisted and with no authority, since it may have voted.
	tx.Defer(`UPDATE people SET suspended_at = coalesce(suspended_at, (SELECT suspended_at FROM people WHERE id = $1)),
		offboarded_at = coalesce(offboarded_at, (SELECT offboarded_at FROM people WHERE id = $1)) WHERE id = $2`,
		user.personID, personID)
	tx.Defer(`DELETE FROM slack_links WHERE person_id = (SELECT id FROM people WHERE id = $1 AND issuer = '')`, user.personID)
	tx.Defer(`UPDATE people SET deactivated_at = portal_now(), verified_email = NULL, scim_user_id = NULL WHERE id = $1 AND issuer = ''`, user.personID)
	user.personID = personID
	return d.emitUser(tx, UserMatched, *user)
}

// adoptStandIn lets a first sign-in become the stand-in for its address, so that what that did in Slack stays theirs.
func (d *Directory) adoptStandIn(tx *database.Tx, subject string, told facts) {
	tx.Defer(`UPDATE people SET issuer = $1, subject = $2
		WHERE issuer = '' AND id = (SELECT person_id FROM scim_users WHERE email = $3 AND email <> '' AND active)
			AND NOT EXISTS (SELECT FROM people WHERE issuer = $1 AND subject = $2)`, d.issuer, subject, told.verifiedEmail)
}

// matchUser ties a person to the user with the address that the provider has just given. Of several accounts that
// prove one address, the latest gets the groups.
func (d *Directory) matchUser(tx *database.Tx, personID string, told facts) error {
	found, err := collect(tx, scanUser, `SELECT `+userColumns+` FROM scim_users
		WHERE lower(email) = lower($1) AND email <> '' ORDER BY active DESC, deleted, modified_at DESC LIMIT 1`, told.email)
	if err != nil || len(found) == 0 || found[0].personID == personID {
		return err
	}
	user := found[0]
	if !user.Active || user.Email != told.verifiedEmail {
		tx.Defer(`UPDATE people SET scim_user_id = $2 WHERE id = $1 AND scim_user_id IS NULL`, personID, user.ID)
		applyActivity(tx, user)
		return nil
	}
	if err := d.handOver(tx, &user, personID); err != nil {
		return err
	}
	bindPeople(tx, user)
	return nil
}
