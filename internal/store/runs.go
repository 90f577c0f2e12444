package store

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

// CancelRun keeps the client's attempts out, marks the run as canceled and lists its open approvals.
// first is false if it had been canceled before.
func CancelRun(tx *database.Tx, clientID, runID string) (first bool, open []string, err error) {
	var batch pgx.Batch
	batch.Queue(database.ShareReleaseLock+", "+holdClient("$1"), clientID)
	batch.Queue(`INSERT INTO canceled_runs (client_id, run_id) VALUES ($1, $2) ON CONFLICT DO NOTHING`, clientID, runID).
		Exec(func(tag pgconn.CommandTag) error {
			first = tag.RowsAffected() == 1
			return nil
		})
	batch.Queue(`SELECT a.id::text FROM approval_tags t JOIN approvals a USING (number)
		WHERE t.tag = $2 AND a.client_id = $1 AND a.settled_at IS NULL`, clientID, runTag+runID).
		Query(func(rows pgx.Rows) (err error) {
			open, err = pgx.CollectRows(rows, pgx.RowTo[string])
			return err
		})
	err = tx.Send(&batch)
	return first, open, err
}

// RunServesOthers reports whether a run has any request that was not made on this person's behalf.
func RunServesOthers(tx *database.Tx, clientID, runID, personID, onBehalfOf string) (found bool, err error) {
	err = tx.Query().Raw(`SELECT EXISTS (SELECT FROM approval_tags run JOIN approvals a USING (number)
		WHERE run.tag = ? AND a.client_id = ?
			AND NOT coalesce(a.for_person_id = ?, EXISTS (SELECT FROM approval_tags t WHERE t.number = a.number AND t.tag = ?)))`,
		runTag+runID, clientID, orNull(personID), forTag+approval.FoldEmail(onBehalfOf)).Scan(&found).Error
	return found, err
}

// ClientID finds a client by name, in any case. It is empty if there is none.
func ClientID(ctx context.Context, db *database.DB, name string) (id string, err error) {
	err = db.Query(ctx).Table("clients").Select("id").Where("lower(name) = lower(?)", name).Scan(&id).Error
	return id, err
}
