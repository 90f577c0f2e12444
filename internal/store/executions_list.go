package store

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"
	"gorm.io/gorm"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

// ExecutionFilter narrows a list of executions. Empty fields narrow nothing.
type ExecutionFilter struct {
	Status                approval.Outcome
	Tool, RunID, ClientID string
	// Involving keeps the executions under approvals that name one of the person's roles or were asked on their behalf.
	Involving *approval.Authority
	// OrAllowed adds to those the calls that a rule allowed.
	OrAllowed bool
	Cursor    string
	Limit     int
}

// ListedExecution is an execution as it is stored, and so masked.
type ListedExecution struct {
	approval.Execution
	// Client is the client's name.
	Client string
	// Arguments is empty where an approval holds them, and once they are erased.
	Arguments action.JSON
}

// Cursor continues a list after this execution.
func (e ListedExecution) Cursor() string { return fmt.Sprintf("%d_%s", e.ReleasedAt.UnixMicro(), e.ID) }

// executionOfClient is an execution with its client's name.
type executionOfClient struct {
	Row    executionRow `gorm:"embedded"`
	Client string
}

// ListExecutions returns up to filter.Limit executions, newest first.
func ListExecutions(tx *database.Tx, filter ExecutionFilter) ([]ListedExecution, error) {
	query, err := filter.narrow(tx.Query().Table("executions e"))
	if err != nil {
		return nil, err
	}
	var rows []executionOfClient
	err = query.Select(executionColumns + `, (SELECT name FROM clients WHERE id = e.client_id) AS client`).
		Order("e.released_at DESC, e.id DESC").Limit(filter.Limit).Find(&rows).Error
	if err != nil {
		return nil, fmt.Errorf("list executions: %w", err)
	}
	listed := make([]ListedExecution, len(rows))
	for i, found := range rows {
		listed[i] = ListedExecution{Execution: *found.Row.execution(), Client: found.Client, Arguments: action.JSON(found.Row.Arguments)}
	}
	return listed, nil
}

func (f ExecutionFilter) narrow(query *gorm.DB) (*gorm.DB, error) {
	if f.Cursor != "" {
		at, id, _ := strings.Cut(f.Cursor, "_")
		micros, badTime := strconv.ParseUint(at, 10, 56)
		parsed, badID := uuid.Parse(id)
		if badTime != nil || badID != nil {
			return nil, errBadCursor
		}
		query = query.Where("(e.released_at, e.id) < (?, ?)", time.UnixMicro(int64(micros)), parsed.String())
	}
	for _, equal := range [][2]string{{"e.tool", f.Tool}, {"e.run_id", f.RunID}, {"e.client_id", f.ClientID}, {"e.status", string(f.Status)}} {
		if equal[1] != "" {
			query = query.Where(equal[0]+" = ?", equal[1])
		}
	}
	if f.Status == approval.Unknown {
		// Spelled out, so that a prepared plan can use the index of unknown outcomes, which every inbox reads.
		query = query.Where("e.status = 'unknown'")
	}
	if person := f.Involving; person != nil {
		query = query.Where(`CASE WHEN e.approval_id IS NULL THEN ? ELSE EXISTS (
			SELECT FROM approvals a WHERE a.id = e.approval_id AND (a.for_person_id::text = ? OR EXISTS (
				SELECT FROM approval_tags t WHERE t.number = a.number AND t.tag IN ?))) END`, f.OrAllowed, person.RequesterID(), roleTagsOf(person))
	}
	return query, nil
}

var errBadCursor = problem.New(problem.Invalid, "cursor is not one that this list gave out.")

// ArgumentsOf reads, by execution ID, the masked arguments of calls that were released under a scope.
func ArgumentsOf(tx *database.Tx, executionIDs []string) (map[string]action.JSON, error) {
	var rows []executionRow
	if err := tx.Query().Select("id", "arguments").Where("id IN ?", executionIDs).Find(&rows).Error; err != nil {
		return nil, fmt.Errorf("read released calls: %w", err)
	}
	arguments := make(map[string]action.JSON, len(rows))
	for _, row := range rows {
		arguments[row.ID] = action.JSON(row.Arguments)
	}
	return arguments, nil
}
