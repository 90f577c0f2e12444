package notify

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"

	"github.com/countersign-portal/countersign/internal/platform/visible"
)

const (
	// JobTimeout is how long a job may run.
	JobTimeout = 25 * time.Second
	// River looks for the jobs of a killed replica every 30 seconds, and takes those that are this old.
	rescueAfter   = JobTimeout + 5*time.Second
	stopPatience  = 3 * time.Second
	keepFailures  = 30 * 24 * time.Hour
	maxErrorRunes = 500
)

// Run works the queues until ctx ends. A job that is cut short then is run again by the next replica.
func (h *Hub) Run(ctx context.Context) {
	for len(h.queues) > 0 {
		if err := h.work(ctx); err != nil && ctx.Err() == nil {
			h.config.Log.Warn("could not start sending notifications; will keep trying", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Second):
		}
	}
}

func (h *Hub) work(ctx context.Context) error {
	workers, queues := river.NewWorkers(), map[string]river.QueueConfig{}
	river.AddWorker(workers, river.WorkFunc(h.attempt))
	for _, queue := range h.queues {
		queues[queue.channel.Name] = river.QueueConfig{MaxWorkers: queue.channel.Workers}
	}
	client, err := river.NewClient(riverdatabasesql.NewWithPgxListener(h.config.DB.SQL(), h.config.DB.Pool()), &river.Config{
		Workers: workers, Queues: queues, Logger: slog.New(warningsOnly{h.config.Log.Handler()}),
		FetchCooldown: 20 * time.Millisecond, JobTimeout: JobTimeout, RescueStuckJobsAfter: rescueAfter, SoftStopTimeout: stopPatience,
		CompletedJobRetentionPeriod: time.Hour, CancelledJobRetentionPeriod: keepFailures, DiscardedJobRetentionPeriod: keepFailures,
	})
	if err != nil {
		return err
	}
	if err := client.Start(ctx); err != nil {
		return err
	}
	<-client.Stopped()
	return nil
}

// attempt runs a job once. It retries by snoozing, so River's count of attempts is left to crashes.
func (h *Hub) attempt(ctx context.Context, job *river.Job[envelope]) error {
	err := h.dispatch(ctx, job)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, ErrBusy), errors.Is(ctx.Err(), context.Canceled):
		return river.JobSnooze(time.Second)
	}
	var metadata struct {
		Setback setback `json:"setback"`
	}
	if err := json.Unmarshal(job.Metadata, &metadata); err != nil {
		return err
	}
	failed := metadata.Setback
	wait, again := failed.record(err, time.Now())
	if err := river.MetadataSet(ctx, "setback", failed); err != nil {
		return err
	}
	if !again || failed.Attempts == 1 {
		h.config.Log.Warn("could not send a notification", "channel", job.Queue, "task", job.Args.Task,
			"approval_id", job.Args.ApprovalID, "will_retry", again, "error", failed.Error)
	}
	if !again {
		return river.JobCancel(errors.New(failed.Error))
	}
	return river.JobSnooze(wait)
}

func (h *Hub) dispatch(ctx context.Context, job *river.Job[envelope]) error {
	queue := h.queues[slices.IndexFunc(h.queues, func(q *Queue) bool { return q.channel.Name == job.Queue })]
	do, known := queue.tasks[job.Args.Task]
	if !known {
		return fmt.Errorf("this version of the portal has no task %q", job.Args.Task)
	}
	return do(ctx, job.Args)
}

// ErrorText makes what another server said safe to store and show.
func ErrorText(err error) string {
	return visible.Line(fmt.Sprintf("%.*s", maxErrorRunes, err.Error()))
}

// warningsOnly drops River's running commentary.
type warningsOnly struct{ slog.Handler }

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, level)
}
