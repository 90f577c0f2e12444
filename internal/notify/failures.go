package notify

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

// Retried is written when an admin sends a failed notification again.
const Retried audit.Type = "notification_retried"

const failuresPerPage = 100

var errNoFailure = problem.New(problem.NotFound, "No failed notification has this ID. It may have been sent since, or be on its way.")

// Failure is a notification that has not got through.
type Failure struct {
	ID, Task, ApprovalID, Error string
	// Channel is the channel's name, and Label its name on pages.
	Channel, Label     string
	Attempts           int
	QueuedAt, FailedAt time.Time
	// Client is the name of the client that made the request, and Event is what a webhook was to report.
	Client string
	Event  audit.Type
	// Blocked says why a retry would send nothing now, and is otherwise empty.
	Blocked string
	// NextAttemptAt is nil once the portal has given up.
	NextAttemptAt *time.Time
}

// adminRetry is stored as a job's output when an admin retries it. River keeps the job's errors, but those from
// before no longer count: the job leaves the list of failures, and its backoff and its three days start again.
type adminRetry struct {
	ErrorsBefore int `json:"errors_before"`
}

// recentErrors lists a job's errors since it was queued or an admin last retried it.
func recentErrors(job *rivertype.JobRow) []rivertype.AttemptError {
	var retry adminRetry
	_ = json.Unmarshal(job.Output(), &retry) // A job that was never retried has no output.
	return job.Errors[min(retry.ErrorsBefore, len(job.Errors)):]
}

// failedJobs selects the unfinished jobs that have recentErrors, newest first.
func failedJobs() *river.JobListParams {
	return river.NewJobListParams().OrderBy(river.JobListOrderByID, river.SortOrderDesc).
		Where("state <> 'completed' AND cardinality(errors) > coalesce((metadata #>> '{output,errors_before}')::int, 0)")
}

func argsOf(job *rivertype.JobRow) (args jobArgs) {
	_ = json.Unmarshal(job.EncodedArgs, &args) // Arguments that cannot be read are shown as empty.
	return args
}

func (h *Hub) listJobs(ctx context.Context, params *river.JobListParams) ([]*rivertype.JobRow, error) {
	client, err := h.river()
	if err != nil {
		return nil, err
	}
	list, err := client.JobList(ctx, params)
	if err != nil {
		return nil, fmt.Errorf("list failed notifications: %w", err)
	}
	return list.Jobs, nil
}

func olderThan(id int64, params *river.JobListParams) *river.JobListParams {
	return params.Where("id < @before", river.NamedArgs{"before": id})
}

// Failures returns a page of failures, newest first, and the next page's cursor if there is one. Admins only.
func (h *Hub) Failures(ctx context.Context, caller identity.Caller, cursor string) (page []Failure, next string, err error) {
	if err := caller.RequireAdmin(); err != nil {
		return nil, "", err
	}
	params := failedJobs().First(failuresPerPage + 1)
	if cursor != "" {
		before, err := strconv.ParseInt(cursor, 10, 64)
		if err != nil {
			return nil, "", problem.New(problem.Invalid, "cursor must be the next_cursor of an earlier page.")
		}
		params = olderThan(before, params)
	}
	jobs, err := h.listJobs(ctx, params)
	if err != nil {
		return nil, "", err
	}
	if len(jobs) > failuresPerPage {
		jobs, next = jobs[:failuresPerPage], strconv.FormatInt(jobs[failuresPerPage-1].ID, 10)
	}
	page = make([]Failure, len(jobs))
	for i, job := range jobs {
		if page[i], err = h.describeFailure(ctx, job); err != nil {
			return nil, "", err
		}
	}
	return page, next, h.nameClients(ctx, page)
}

func (h *Hub) describeFailure(ctx context.Context, job *rivertype.JobRow) (failure Failure, err error) {
	args, failed := argsOf(job), recentErrors(job)
	var reported struct{ Type audit.Type }
	_ = json.Unmarshal(args.Args, &reported) // Only a webhook's job names an event.
	last := failed[len(failed)-1]
	failure = Failure{
		ID: strconv.FormatInt(job.ID, 10), Channel: job.Queue, Label: h.label(job.Queue), Task: args.Task, ApprovalID: args.ApprovalID,
		Event: reported.Type, Error: last.Error, Attempts: len(failed), QueuedAt: job.CreatedAt, FailedAt: last.At,
	}
	if job.FinalizedAt == nil {
		failure.NextAttemptAt = &job.ScheduledAt
	}
	failure.Blocked, err = h.whyBlocked(ctx, job)
	return failure, err
}

func (h *Hub) nameClients(ctx context.Context, page []Failure) error {
	var ids []string
	for _, failure := range page {
		if failure.ApprovalID != "" {
			ids = append(ids, failure.ApprovalID)
		}
	}
	var rows []struct{ ID, Name string }
	err := h.config.DB.Query(ctx).Table("approvals a").Select("a.id, c.name").
		Joins("JOIN clients c ON c.id = a.client_id").Where("a.id IN ?", ids).Find(&rows).Error
	names := map[string]string{}
	for _, row := range rows {
		names[row.ID] = row.Name
	}
	for i := range page {
		page[i].Client = names[page[i].ApprovalID]
	}
	return err
}

func (h *Hub) channelNamed(name string) (ChannelState, bool) {
	i := slices.IndexFunc(h.described, func(c ChannelState) bool { return c.Name == name })
	if i < 0 {
		return ChannelState{}, false
	}
	return h.described[i], true
}

func (h *Hub) label(name string) string {
	if channel, known := h.channelNamed(name); known {
		return channel.Label
	}
	if queue, known := h.queues[name]; known {
		return queue.Label
	}
	return name
}

// whyBlocked says why retrying a job would send nothing now, or returns "".
func (h *Hub) whyBlocked(ctx context.Context, job *rivertype.JobRow) (string, error) {
	if channel, known := h.channelNamed(job.Queue); known && !channel.On {
		return fmt.Sprintf("%s is off. %s, restart the portal, then retry.", channel.Label, strings.ReplaceAll(channel.Setup, "`", "")), nil
	}
	args := argsOf(job)
	if queue, known := h.queues[job.Queue]; known && queue.blockers[args.Task] != nil {
		return queue.blockers[args.Task](ctx, args)
	}
	return "", nil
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
	jobs, err := h.listJobs(ctx, failedJobs().IDs(number))
	if err != nil {
		return err
	} else if len(jobs) == 0 || jobs[0].State == rivertype.JobStateRunning {
		return errNoFailure
	}
	if why, err := h.whyBlocked(ctx, jobs[0]); err != nil {
		return err
	} else if why != "" {
		return problem.New(problem.Conflict, "Nothing was sent. %s", why)
	}
	return h.retry(ctx, caller, id, []int64{number})
}

// RetryAll sends every failed notification that is not blocked again now, and counts them. Admins only.
func (h *Hub) RetryAll(ctx context.Context, caller identity.Caller) (int, error) {
	if err := caller.RequireAdmin(); err != nil {
		return 0, err
	}
	var sendable []int64
	for params := failedJobs(); ; {
		jobs, err := h.listJobs(ctx, params.First(failuresPerPage))
		if err != nil {
			return 0, err
		}
		for _, job := range jobs {
			if why, err := h.whyBlocked(ctx, job); err != nil {
				return 0, err
			} else if why == "" && job.State != rivertype.JobStateRunning {
				sendable = append(sendable, job.ID)
			}
		}
		if len(jobs) < failuresPerPage {
			return len(sendable), h.retry(ctx, caller, "all", sendable)
		}
		params = olderThan(jobs[len(jobs)-1].ID, failedJobs())
	}
}

func (h *Hub) retry(ctx context.Context, caller identity.Caller, which string, ids []int64) error {
	client, err := h.river()
	if err != nil || len(ids) == 0 {
		return err
	}
	return h.config.DB.Transact(ctx, func(tx *database.Tx) error {
		for _, id := range ids {
			job, err := client.JobRetryTx(ctx, tx.SQL(), id)
			if err != nil {
				return err
			}
			if _, err := client.JobUpdateTx(ctx, tx.SQL(), id, &river.JobUpdateParams{Output: adminRetry{ErrorsBefore: len(job.Errors)}}); err != nil {
				return err
			}
		}
		return h.Emit(tx, audit.Event{Type: Retried, Actor: caller.Actor(), Payload: audit.Payload{
			Details: map[string]string{"notification": which, "count": strconv.Itoa(len(ids))},
		}})
	})
}
