package identity

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

// HoldPerson refuses someone who has been suspended or deactivated since they were authenticated, and keeps a suspension waiting
// until tx ends. Whatever gives a person a credential calls it, so that none can slip past an offboarding.
func HoldPerson(tx *database.Tx, personID string) error {
	held, err := collect(tx, pgx.RowToStructByPos[struct{ Deactivated, Suspended, Offboarded bool }],
		`SELECT deactivated_at IS NOT NULL, suspended_at IS NOT NULL, offboarded_at IS NOT NULL FROM people WHERE id = $1 FOR SHARE`, personID)
	switch {
	case err != nil:
		return err
	case len(held) > 0 && held[0].Offboarded:
		return errOffboarded
	case len(held) == 0 || held[0].Suspended:
		return errSuspended
	case held[0].Deactivated:
		return errDeactivated
	default:
		return nil
	}
}

// SetSuspended takes away, or gives back, all of a person's authority. Suspending ends their sessions; their tokens
// only lie dormant. Only an admin may.
func (d *Directory) SetSuspended(ctx context.Context, caller Caller, personID string, suspended bool) error {
	return d.administer(ctx, caller, "person", personID, func(tx *database.Tx, id string) error {
		suspend := func(account string) error {
			_, err := d.setSuspended(tx, caller, account, suspended)
			return err
		}
		if !suspended {
			// Another account may only have claimed the address, so each is reinstated by name.
			return suspend(id)
		}
		return eachAccount(tx, id, suspend)
	})
}

// eachAccount visits the other accounts that the directory takes for the same person, and then the named one.
func eachAccount(tx *database.Tx, id string, visit func(id string) error) error {
	others, err := collect(tx, pgx.RowTo[string], `SELECT id::text FROM people
		WHERE id <> $1 AND scim_user_id = (SELECT scim_user_id FROM people WHERE id = $1) ORDER BY 1`, id)
	if err != nil {
		return err
	}
	for _, account := range append(others, id) {
		if err := visit(account); err != nil {
			return err
		}
	}
	return nil
}

// setSuspended returns the person as they were before.
func (d *Directory) setSuspended(tx *database.Tx, caller Caller, id string, suspended bool) (Leaver, error) {
	if suspended && caller.Person != nil && caller.Person.PersonID == id {
		return Leaver{}, problem.New(problem.Conflict, "You cannot suspend or offboard yourself. Ask another admin.")
	}
	if err := tx.Query().Exec(`SELECT FROM people WHERE id = ? FOR NO KEY UPDATE`, id).Error; err != nil {
		return Leaver{}, fmt.Errorf("lock a person: %w", err)
	}
	person, err := readLeaver(tx, id)
	if err != nil || person.Suspended == suspended {
		return person, err
	}
	tx.Defer(`UPDATE people SET suspended_at = CASE WHEN $2 THEN portal_now() END, offboarded_at = NULL WHERE id = $1`, id, suspended)
	kind := PersonReinstated
	if suspended {
		kind = PersonSuspended
		tx.Defer(`DELETE FROM sessions WHERE person_id = $1`, id)
	}
	return person, d.emit(tx, kind, caller.Actor(), map[string]string{"person_id": id, "email": person.Email})
}
