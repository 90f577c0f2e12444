package store

import (
	"fmt"
	"time"

	"gorm.io/gorm"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

// recentCalls is how many executions a list goes through in order of time before it turns to the index.
const recentCalls = 10_000

const newestReleaseFirst = "e.released_at DESC, e.id DESC"

var listedColumns = columnsOf[executionRow]("e", "arguments", "preconditions", "encrypted") +
	`, coalesce((SELECT name FROM clients WHERE id = e.client_id), '` + approval.ChangeClient + `') AS client`

// ListedExecution is an execution as it is stored, and so masked.
type ListedExecution struct {
	approval.Execution
	// Client is the client's name.
	Client string
	// Arguments is empty once they are erased.
	Arguments action.JSON
}

// Cursor continues a list after this execution.
func (e ListedExecution) Cursor() string { return CallCursor(e.ReleasedAt, e.ID) }

// executionOfClient is an execution with its client's name.
type executionOfClient struct {
	Row    executionRow `gorm:"embedded"`
	Client string
}

// ListExecutions returns up to filter.Limit executions, newest first.
func ListExecutions(tx *database.Tx, filter CallFilter) ([]ListedExecution, error) {
	afterCursor, err := filter.afterCursor("released_at")
	if err != nil {
		return nil, err
	}
	ids, err := filter.executionIDs(tx, func() *gorm.DB { return afterCursor(tx.Query().Table("executions e")) })
	if err != nil {
		return nil, fmt.Errorf("find executions: %w", err)
	}
	if len(ids) == 0 {
		return nil, nil
	}
	arguments := contentOfExecution("arguments")
	if filter.Brief {
		arguments = fmt.Sprintf("substr(%s, 1, %d)", arguments, previewLength)
	}
	var rows []executionOfClient
	err = tx.Query().Table("executions e").Select(listedColumns+", "+arguments+" AS arguments").
		Where("e.id IN ?", ids).Order(newestReleaseFirst).Find(&rows).Error
	if err != nil {
		return nil, fmt.Errorf("list executions: %w", err)
	}
	listed := make([]ListedExecution, len(rows))
	for i, found := range rows {
		listed[i] = ListedExecution{Execution: *found.Row.execution(), Client: found.Client, Arguments: action.JSON(found.Row.Arguments)}
	}
	return listed, nil
}

// executionIDs picks a page from among the executions after the cursor.
//
// Reading in order of time is quick if many calls match, and the index, which has no order, is quick if few do. The
// planner cannot tell which is so for a word or a tag. So the recent calls are read in order, and the index is used only
// if they do not fill the page.
func (f CallFilter) executionIDs(tx *database.Tx, candidates func() *gorm.DB) (ids []string, err error) {
	pick := func(from *gorm.DB) error {
		return from.Order(newestReleaseFirst).Limit(f.Limit).Pluck("e.id", &ids).Error
	}
	if f.ID != "" || f.Status == approval.Unknown {
		// Each of these has an index of its own.
		err = pick(f.matchExecutions(candidates()))
		return ids, err
	}
	recent := tx.Query().Table(fmt.Sprintf("(? FETCH FIRST %d ROWS WITH TIES) e", recentCalls), candidates().Order("e.released_at DESC"))
	if err := pick(f.matchExecutions(recent)); err != nil || len(ids) == f.Limit {
		return ids, err
	}
	var older []time.Time
	err = candidates().Order("e.released_at DESC").Offset(recentCalls).Limit(1).Pluck("e.released_at", &older).Error
	if err != nil || len(older) == 0 {
		return ids, err
	}
	// OFFSET 0 hides the order and the limit, for which the planner would go on reading in order of time.
	err = pick(tx.Query().Table("(? OFFSET 0) e", f.matchExecutions(candidates()).Select("e.id, e.released_at")))
	return ids, err
}

// contentOfExecution is SQL for the masked arguments or preconditions of "executions e". A single approval and a batch
// hold those of their executions.
func contentOfExecution(column string) string { return approvedOr(column, "e."+column) }

// approvedOr is SQL for a column of the batch member or single approval that "executions e" released, or else for fallback.
func approvedOr(column, fallback string) string {
	return fmt.Sprintf(`coalesce((SELECT m.%[1]s FROM batch_members m WHERE m.approval_id = e.approval_id AND m.action_id = e.slot),
		(SELECT a.%[1]s FROM approvals a WHERE a.id = e.approval_id AND a.kind = 'call'), %[2]s)`, column, fallback)
}

// ReleasedRequest returns the masked call that an execution released.
func ReleasedRequest(tx *database.Tx, executionID string) (*approval.Request, error) {
	var found struct {
		Row           executionRow `gorm:"embedded"`
		ArgumentOrder action.Order
	}
	columns := fmt.Sprintf("%s, %s AS arguments, %s AS preconditions, %s AS argument_order", columnsOf[executionRow]("e", "arguments", "preconditions"),
		contentOfExecution("arguments"), contentOfExecution("preconditions"), approvedOr("argument_order", "''"))
	if err := tx.Query().Table("executions e").Select(columns).Where("e.id = ?", executionID).Take(&found).Error; err != nil {
		return nil, fmt.Errorf("read a released call: %w", err)
	}
	request := found.Row.request()
	request.Order = found.ArgumentOrder
	return request, nil
}

// ApprovalsOf reads, by ID, the approvals that executions were released under. They are as in a brief list: see Filter.
func ApprovalsOf(tx *database.Tx, executions []ListedExecution) (map[string]*approval.Approval, error) {
	var ids []string
	for _, e := range executions {
		if e.ApprovalID != "" {
			ids = append(ids, e.ApprovalID)
		}
	}
	if len(ids) == 0 {
		return nil, nil
	}
	var rows []approvalRow
	if err := tx.Query().Table("approvals a").Select(briefColumns).Where("a.id IN ?", ids).Find(&rows).Error; err != nil {
		return nil, fmt.Errorf("read the approvals of executions: %w", err)
	}
	approvals := make(map[string]*approval.Approval, len(rows))
	for i := range rows {
		approvals[rows[i].ID] = rows[i].masked()
	}
	return approvals, nil
}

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
