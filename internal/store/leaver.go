package store

import (
	"database/sql"
	"fmt"

	"github.com/countersign-portal/countersign/internal/platform/database"
)

// OpenOfPerson finds the open approvals that were asked for on a person's behalf, or for an address that they
// were the last to have, and the others that carry their decision. It reads only open approvals, so the length of the history does not matter.
func OpenOfPerson(tx *database.Tx, personID string) (requested, approved []string, err error) {
	var found []struct {
		ID        string
		Requested bool
	}
	err = tx.Query().Raw(`WITH open AS MATERIALIZED (
			SELECT id, number, coalesce(for_person_id = @person, on_behalf_of <> '' AND last_holder(on_behalf_of) = @person, false) AS requested
			FROM approvals WHERE settled_at IS NULL AND expires_at > (SELECT portal_now()))
		SELECT id, requested FROM open
		WHERE requested OR (SELECT true FROM decisions WHERE approval_id = open.id AND person_id = @person LIMIT 1) ORDER BY number`,
		sql.Named("person", personID)).Scan(&found).Error
	if err != nil {
		return nil, nil, fmt.Errorf("find a person's open approvals: %w", err)
	}
	for _, a := range found {
		if a.Requested {
			requested = append(requested, a.ID)
		} else {
			approved = append(approved, a.ID)
		}
	}
	return requested, approved, nil
}
