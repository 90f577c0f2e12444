package notify

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

// Retried is written when an admin sends a failed notification again.
const Retried audit.Type = "notification_retried"

const (
	failuresPerPage = 100
	// A job is discarded, with no setback, when it has crashed its worker too often.
	hasFailed = `(state = 'discarded' OR state <> 'completed' AND metadata -> 'setback' IS NOT NULL)`
)

var errNoFailure = problem.New(problem.NotFound, "No failed notification has this ID. It may have been sent since, or be on its way.")

// Failure is a notification that has not got through.
type Failure struct {
	ID, Channel, Task, ApprovalID, Error string
	Attempts                             int
	QueuedAt, FailedAt                   time.Time
	// Client is the name of the client that made the request, and Event is what a webhook was to report.
	Client string
	Event  audit.Type
	// Blocked says why a retry would send nothing now, and is otherwise empty.
	Blocked string
	// NextAttemptAt is nil once the portal has given up.
	NextAttemptAt *time.Time
}

// Failures returns a page of failures, newest first, and the next page's cursor if there is one. Admins only.
func (h *Hub) Failures(ctx context.Context, caller identity.Caller, cursor string) (page []Failure, next string, err error) {
	if err := caller.RequireAdmin(); err != nil {
		return nil, "", err
	}
	query := h.config.DB.Query(ctx).Table("river_job j").Where(hasFailed).Order("j.id DESC").Limit(failuresPerPage+1).Select(`
		id::text AS id, queue AS channel, args ->> 'task' AS task, coalesce(args ->> 'approval_id', '') AS approval_id,
		coalesce(metadata #>> '{setback,error}', errors[cardinality(errors)] ->> 'error') AS error,
		coalesce((metadata #>> '{setback,attempts}')::int, attempt) AS attempts, created_at AS queued_at,
		coalesce((metadata #>> '{setback,at}')::timestamptz, finalized_at) AS failed_at,
		CASE WHEN finalized_at IS NULL THEN scheduled_at END AS next_attempt_at,
		coalesce((SELECT c.name FROM approvals a JOIN clients c ON c.id = a.client_id WHERE a.id = (j.args ->> 'approval_id')::uuid), '') AS client,
		coalesce(args #>> '{args,type}', '') AS event, coalesce(?, '') AS blocked`, h.whyBlocked)
	if cursor != "" {
		before, err := strconv.ParseInt(cursor, 10, 64)
		if err != nil {
			return nil, "", problem.New(problem.Invalid, "cursor must be the next_cursor of an earlier page.")
		}
		query = query.Where("j.id < ?", before)
	}
	if err := query.Scan(&page).Error; err != nil {
		return nil, "", fmt.Errorf("list failed notifications: %w", err)
	}
	if len(page) > failuresPerPage {
		page, next = page[:failuresPerPage], page[failuresPerPage-1].ID
	}
	return page, next, nil
}

// Retry sends a failed notification again now, or refuses with the reason why it is blocked. Admins only.
func (h *Hub) Retry(ctx context.Context, caller identity.Caller, id string) error {
	if err := caller.RequireAdmin(); err != nil {
		return err
	}
	number, err := strconv.ParseInt(id, 10, 64)
	if err != nil {
		return errNoFailure
	}
	count, err := h.retry(ctx, caller, id, "id = ?", number)
	if err != nil || count > 0 {
		return err
	}
	var why string
	err = h.config.DB.Query(ctx).Table("river_job j").Select("coalesce(?, '')", h.whyBlocked).Where(hasFailed).Where("j.id = ?", number).Scan(&why).Error
	switch {
	case err != nil:
		return fmt.Errorf("find why a notification was not retried: %w", err)
	case why == "":
		return errNoFailure
	default:
		return problem.New(problem.Conflict, "Nothing was sent. %s", why)
	}
}

// RetryAll sends every failed notification that is not blocked again now, and counts them. Admins only.
func (h *Hub) RetryAll(ctx context.Context, caller identity.Caller) (int, error) {
	if err := caller.RequireAdmin(); err != nil {
		return 0, err
	}
	return h.retry(ctx, caller, "all", "true")
}

func (h *Hub) retry(ctx context.Context, caller identity.Caller, which, condition string, values ...any) (count int, err error) {
	err = h.config.DB.Transact(ctx, func(tx *database.Tx) error {
		err := tx.Query().Raw(`WITH retried AS (
				UPDATE river_job j SET state = 'available', scheduled_at = now(), finalized_at = NULL, attempt = 0, metadata = metadata - 'setback'
				WHERE state <> 'running' AND `+hasFailed+` AND `+condition+` AND ? IS NULL RETURNING queue)
			SELECT count(`+wakeWorkers+`::text) FROM retried`, append(values, h.whyBlocked)...).Scan(&count).Error
		if err != nil || count == 0 {
			return err
		}
		return h.Emit(tx, audit.Event{Type: Retried, Actor: caller.Actor(), Payload: audit.Payload{
			Details: map[string]string{"notification": which, "count": strconv.Itoa(count)},
		}})
	})
	return count, err
}
