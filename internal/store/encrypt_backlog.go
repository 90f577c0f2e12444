package store

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
	"gorm.io/gorm/clause"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/policy"
)

const (
	// A row may hold a megabyte.
	backlogChunk          = 100
	backlogReportInterval = 10 * time.Second
)

// encryptionBacklog is a table whose rows after AfterID may still hold masked values in the clear.
type encryptionBacklog struct {
	Table   string `gorm:"column:table_name;primaryKey"`
	AfterID string
}

// EncryptBacklog encrypts the masked values of rows that were stored before there were data keys, and returns once
// none is left. Each chunk commits with its progress, so a start that is cut short resumes, and replicas take turns.
func EncryptBacklog(ctx context.Context, db *database.DB, log *slog.Logger) error {
	var (
		redacts    = redactsByVersion{}
		reportedAt time.Time
	)
	for more := true; more; {
		err := db.Transact(ctx, func(tx *database.Tx) error {
			// Approvals sort first, and must: an execution's hash is keyed if its approval's is.
			var backlogs []encryptionBacklog
			err := tx.Query().Clauses(clause.Locking{Strength: clause.LockingStrengthUpdate}).Order("table_name").Find(&backlogs).Error
			if more = len(backlogs) > 0; err != nil || !more {
				return err
			}
			if time.Since(reportedAt) > backlogReportInterval {
				log.Info("encrypting the masked values of existing calls", "table", backlogs[0].Table, "after_id", backlogs[0].AfterID)
				reportedAt = time.Now()
			}
			return backlogs[0].advance(tx, redacts)
		})
		if err != nil {
			return fmt.Errorf("encrypt existing calls: %w", err)
		}
	}
	return nil
}

func (b encryptionBacklog) advance(tx *database.Tx, redacts redactsByVersion) (err error) {
	var lastID string
	if b.Table == "approvals" {
		lastID, err = encryptApprovalsAfter(tx, b.AfterID)
	} else {
		lastID, err = encryptExecutionsAfter(tx, b.AfterID, redacts)
	}
	switch {
	case err != nil:
		return err
	case lastID == "":
		return tx.Query().Delete(&b).Error
	default:
		return tx.Query().Model(&b).Update("after_id", lastID).Error
	}
}

func encryptApprovalsAfter(tx *database.Tx, afterID string) (lastID string, err error) {
	approvals, err := readApprovals(tx, "a.id > $1 ORDER BY a.id LIMIT $2", afterID, backlogChunk)
	if err != nil {
		return "", err
	}
	for _, a := range approvals {
		if err := encryptExisting(tx, a); err != nil {
			return "", err
		}
		// A transaction that sends nothing for long is ended by the database.
		if err := tx.Flush(); err != nil {
			return "", err
		}
		lastID = a.ID
	}
	return lastID, nil
}

func encryptExisting(tx *database.Tx, a *approval.Approval) error {
	if err := LoadMembers(tx, a); err != nil || a.Unreadable {
		return err
	}
	// What was erased may have been masked, and its hash would still confirm a guess.
	if a.ErasedAt != nil && len(a.Requirement.Redact) > 0 {
		if err := keyHash(tx, a.Origin, &a.Call); err != nil {
			return err
		}
	}
	stored, err := encryptApproval(tx, a)
	if err != nil {
		return err
	}
	maskReasons(tx, a, stored.Approval)
	if a.KeyedHash == "" {
		return nil
	}
	if a.ErasedAt != nil {
		stored.encrypted = nil
	}
	updateContent(tx, a, stored)
	tx.Defer(`UPDATE approvals SET terms = $2 WHERE id = $1`, a.ID, toJSON(stored.Requirement))
	tx.Defer(`DELETE FROM approval_tags WHERE number = $1 AND starts_with(tag || '', $2)`, a.Number, wordTag)
	tx.Defer(`INSERT INTO approval_tags SELECT unnest($2::text[]), $1`, a.Number, prefixed(wordTag, wordsOf(stored.Approval)))
	return nil
}

// maskReasons stores an approval's note and its votes' reasons masked, as new ones are. Refusals quote them as stored.
func maskReasons(tx *database.Tx, a, masked *approval.Approval) {
	if masked.Note != a.Note {
		tx.Defer(`UPDATE approvals SET note = $2 WHERE id = $1`, a.ID, masked.Note)
	}
	for i, decision := range masked.Decisions {
		if decision.Reason != a.Decisions[i].Reason {
			tx.Defer(`UPDATE decisions SET reason = $3 WHERE approval_id = $1 AND person_id = $2`, a.ID, decision.PersonID, decision.Reason)
		}
	}
}

// existingExecution is an execution with what its approval, if it has one, says about masking.
type existingExecution struct {
	executionRow
	terms        approval.Requirement
	underSecrets bool
}

func encryptExecutionsAfter(tx *database.Tx, afterID string, redacts redactsByVersion) (lastID string, err error) {
	var (
		found []existingExecution
		batch pgx.Batch
	)
	batch.Queue(`SELECT `+executionColumns+`, a.terms, coalesce(a.keyed_hash <> '', false)
		FROM executions e LEFT JOIN approvals a ON a.id = e.approval_id WHERE e.id > $1 ORDER BY e.id LIMIT $2`, afterID, backlogChunk).
		Query(func(rows pgx.Rows) (err error) {
			found, err = pgx.CollectRows(rows, func(row pgx.CollectableRow) (e existingExecution, err error) {
				err = row.Scan(e.fields(fromJSON(&e.terms), &e.underSecrets)...)
				return e, err
			})
			return err
		})
	if err := tx.Send(&batch); err != nil {
		return "", err
	}
	for _, e := range found {
		if err := e.encrypt(tx, redacts); err != nil {
			return "", err
		}
		lastID = e.ID
	}
	return lastID, nil
}

func (e existingExecution) encrypt(tx *database.Tx, redacts redactsByVersion) (err error) {
	if e.encrypted != nil {
		return nil
	}
	// The row does not say which rule allowed the call, nor hold all that matching it again would need.
	if e.redact, err = redacts.of(tx, e.PolicyVersion); err != nil {
		return err
	}
	e.redact = append(e.terms.Redact, e.redact...)
	call := approval.Request{Call: e.call}
	erasedSecrets := e.erased && e.ApprovalID == "" && len(e.redact) > 0
	if e.underSecrets || erasedSecrets || !call.SameContent(call.Masked(e.redact)) {
		if e.KeyedHash, err = KeyedHash(tx, approval.Origin{ClientID: e.ClientID, OnBehalfOf: e.OnBehalfOf}, e.OperationHash); err != nil {
			return err
		}
	}
	under, err := secretsUnder(tx, &e.Execution)
	if err != nil {
		return err
	}
	stored, err := e.masked(tx.DataKeys(), under)
	if err != nil || e.KeyedHash == "" && stored.encrypted == nil && stored.Reference == e.Reference {
		return err
	}
	tx.Defer(`UPDATE executions SET arguments = $2, preconditions = $3, reference = $4, detail = $5, encrypted = $6, keyed_hash = $7
		WHERE id = $1`,
		e.ID, string(stored.call.Arguments), string(stored.call.Preconditions), stored.Reference, stored.Detail, stored.encrypted, e.KeyedHash)
	return tx.Flush()
}

// redactsByVersion remembers the redact pointers of each policy version, since compiling one is slow.
type redactsByVersion map[int][]string

func (r redactsByVersion) of(tx *database.Tx, version int) ([]string, error) {
	if redact, known := r[version]; known {
		return redact, nil
	}
	published, err := ReadPolicy(tx.Query(), version)
	if err != nil {
		return nil, err
	}
	compiled, err := policy.Parse([]byte(published.Source))
	if err != nil {
		return nil, fmt.Errorf("compile policy version %d: %w", version, err)
	}
	r[version] = compiled.Redact()
	return r[version], nil
}
