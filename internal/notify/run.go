package notify

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/rivertype"
)

const (
	jobTimeout = 25 * time.Second
	// River looks for the jobs of a killed replica every 30 seconds, and takes those that are this old.
	rescueAfter  = jobTimeout + 5*time.Second
	stopTimeout  = 3 * time.Second
	keepFailures = 30 * 24 * time.Hour
	// Jobs are given up by age, so this is more attempts than any backoff makes in that time.
	maxAttempts = 10_000
	// River announces at most one insert to a queue in this time, and the others wait for its poll of once a second.
	fetchCooldown = 5 * time.Millisecond
	// River lists no more than this at once.
	maxListedJobs = 10_000
)

type riverClient = river.Client[*sql.Tx]

func (h *Hub) newRiverClient() (*riverClient, error) {
	w := &worker{hub: h}
	workers, queues := river.NewWorkers(), map[string]river.QueueConfig{}
	river.AddWorker(workers, w)
	for name, queue := range h.queues {
		queues[name] = river.QueueConfig{MaxWorkers: queue.Workers}
	}
	return river.NewClient(riverdatabasesql.NewWithPgxListener(h.config.DB.SQL(), h.config.DB.Pool()), &river.Config{
		Workers: workers, Queues: queues, ErrorHandler: w, MaxAttempts: maxAttempts, Logger: slog.New(warningsOnly{h.config.Log.Handler()}),
		FetchCooldown: fetchCooldown, JobTimeout: jobTimeout, RescueStuckJobsAfter: rescueAfter, SoftStopTimeout: stopTimeout,
		CompletedJobRetentionPeriod: time.Hour, CancelledJobRetentionPeriod: keepFailures, DiscardedJobRetentionPeriod: keepFailures,
	})
}

// Run works the queues until ctx ends. A job that is cut short then is run again by the next replica.
func (h *Hub) Run(ctx context.Context) {
	for {
		if err := h.runRiver(ctx); err != nil && ctx.Err() == nil {
			h.config.Log.Warn("could not start sending notifications; will keep trying", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Second):
		}
	}
}

func (h *Hub) runRiver(ctx context.Context) error {
	client, err := h.river()
	if err != nil {
		return err
	}
	if err := client.Start(ctx); err != nil {
		return err
	}
	<-client.Stopped()
	return nil
}

// worker runs every job for River, and tells it when to retry one and when to give up.
type worker struct {
	river.WorkerDefaults[jobArgs]
	hub *Hub
}

func (w *worker) Work(ctx context.Context, job *river.Job[jobArgs]) error {
	do, known := w.hub.queues[job.Queue].tasks[job.Args.Task]
	if !known {
		return fmt.Errorf("this version of the portal has no task %q", job.Args.Task)
	}
	err := do(ctx, job.Args)
	if err == nil {
		return nil
	}
	if postponed, ok := errors.AsType[postponedError](err); ok {
		return river.JobSnooze(postponed.wait)
	}
	// The portal is stopping, which is no failure of the job.
	if errors.Is(ctx.Err(), context.Canceled) {
		return river.JobSnooze(time.Second)
	}
	if asked, ok := errors.AsType[retryAfterError](err); ok {
		job.Args.retryAfter = asked.wait
	}
	return storedError{err}
}

// storedError gives River a text that is safe to store and show.
type storedError struct{ cause error }

func (e storedError) Error() string { return ErrorText(e.cause) }
func (e storedError) Unwrap() error { return e.cause }

func (w *worker) NextRetry(job *river.Job[jobArgs]) time.Time {
	backoff := channelBackoff
	// A replica also reschedules the interrupted jobs of channels that it lacks.
	if queue, known := w.hub.queues[job.Queue]; known {
		backoff = queue.Backoff
	}
	return time.Now().Add(max(backoff.Wait(len(recentErrors(job.JobRow))+1), job.Args.retryAfter))
}

func (w *worker) HandleError(_ context.Context, job *rivertype.JobRow, err error) *river.ErrorHandlerResult {
	earlier := recentErrors(job)
	stop := givesUp(earlier, err, time.Now())
	if stop || len(earlier) == 0 {
		args := argsOf(job)
		w.hub.config.Log.Warn("could not send a notification", "channel", job.Queue, "task", args.Task,
			"approval_id", args.ApprovalID, "will_retry", !stop, "error", err.Error())
	}
	return &river.ErrorHandlerResult{SetCancelled: stop}
}

func (w *worker) HandlePanic(ctx context.Context, job *rivertype.JobRow, value any, _ string) *river.ErrorHandlerResult {
	return w.HandleError(ctx, job, Permanent(storedError{fmt.Errorf("panic: %v", value)}))
}

// givesUp reports whether a job that has just failed, after these earlier errors, is not worth trying again.
func givesUp(earlier []rivertype.AttemptError, err error, now time.Time) bool {
	_, permanent := errors.AsType[permanentError](err)
	return permanent || len(earlier) > 0 && now.Sub(earlier[0].At) >= giveUpAfter
}

// warningsOnly drops River's log lines below the level of a warning.
type warningsOnly struct{ slog.Handler }

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, level)
}
