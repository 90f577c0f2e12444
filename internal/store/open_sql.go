package store

import (
	"database/sql"
	"fmt"

	"github.com/countersign-portal/countersign/internal/platform/database"
)

// OpenOfKeys finds, for each key, the open approvals that it or the keys that it replaced asked for. An approval that
// is too old to name its key counts for every key that could have asked for it: one that existed, and is fixed to nobody
// or to an address that occurs in its on_behalf_of.
func OpenOfKeys(tx *database.Tx, keyIDs []string) (map[string][]string, error) {
	var found []struct{ KeyID, ApprovalID string }
	err := tx.Query().Raw(`WITH RECURSIVE lineage AS (
			SELECT id AS latest_id, id FROM client_keys WHERE id IN @keys
			UNION SELECT lineage.latest_id, k.id FROM lineage JOIN client_keys k ON k.successor_id = lineage.id),
		open AS MATERIALIZED (
			SELECT id, number, client_id, key_id, on_behalf_of, requested_at
			FROM approvals WHERE settled_at IS NULL AND expires_at > (SELECT portal_now()))
		SELECT DISTINCT latest_id AS key_id, a.id AS approval_id, a.number
		FROM lineage JOIN client_keys k USING (id) CROSS JOIN open a
		WHERE a.key_id = k.id OR a.key_id IS NULL AND a.client_id = k.client_id AND k.created_at <= a.requested_at
			AND strpos(lower(a.on_behalf_of), lower(k.on_behalf_of)) > 0
		ORDER BY a.number`, sql.Named("keys", keyIDs)).Scan(&found).Error
	if err != nil {
		return nil, fmt.Errorf("find the open approvals of keys: %w", err)
	}
	open := map[string][]string{}
	for _, row := range found {
		open[row.KeyID] = append(open[row.KeyID], row.ApprovalID)
	}
	return open, nil
}

// OpenOfPerson finds the open approvals that were asked for on a person's behalf, or for an address that they
// were the last to have, and the others that carry their decision.
// It reads only open approvals, so the length of the history does not matter.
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
