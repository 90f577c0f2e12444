package notify

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/countersign-portal/countersign/internal/platform/database"
)

// QueueConfig describes a queue. Each channel has its own, so that one that stalls holds up no other.
type QueueConfig struct {
	// Name is in lower case. Label is the name on pages.
	Name, Label string
	// Workers is how many of its jobs one replica runs at once.
	Workers int
	// Backoff may be left out, for the one that channels have.
	Backoff Backoff
}

// Queue is a queue and the tasks defined on it.
type Queue struct {
	QueueConfig
	hub   *Hub
	tasks map[string]func(context.Context, jobArgs) error
	// blockers holds, by task, the functions given to BlockedBy.
	blockers map[string]func(context.Context, jobArgs) (string, error)
}

// NewQueue adds a queue for work that is not planned for people, such as webhooks. Add makes a channel's queue.
func (h *Hub) NewQueue(config QueueConfig) *Queue {
	config.Backoff = cmp.Or(config.Backoff, channelBackoff)
	h.queues[config.Name] = &Queue{
		QueueConfig: config, hub: h,
		tasks:    map[string]func(context.Context, jobArgs) error{},
		blockers: map[string]func(context.Context, jobArgs) (string, error){},
	}
	return h.queues[config.Name]
}

// Job is one piece of work.
type Job[Args any] struct {
	// ApprovalID is the request that the job is about, if any.
	ApprovalID string
	Args       Args
	// Delay is how long after it is queued the job becomes due.
	Delay time.Duration
}

// jobArgs is every job as River stores it. River discards an interrupted job whose kind it does not know, so with one
// kind a replica that lacks a channel cannot lose that channel's jobs.
type jobArgs struct {
	Task       string          `json:"task"`
	ApprovalID string          `json:"approval_id,omitempty"`
	Args       json.RawMessage `json:"args"`
	// retryAfter carries the wait that a service asked for from Work to NextRetry, which is not given the error.
	retryAfter time.Duration
}

func (jobArgs) Kind() string { return "notification" }

func decodeJob[Args any](stored jobArgs) (Job[Args], error) {
	job := Job[Args]{ApprovalID: stored.ApprovalID}
	err := json.Unmarshal(stored.Args, &job.Args)
	return job, err
}

// Task queues jobs of one sort.
type Task[Args any] struct {
	queue *Queue
	name  string
}

// Define adds a task to a queue. Admins see its name, and Args is stored as JSON.
func Define[Args any](queue *Queue, name string, do func(context.Context, Job[Args]) error) Task[Args] {
	queue.tasks[name] = func(ctx context.Context, stored jobArgs) error {
		job, err := decodeJob[Args](stored)
		if err != nil {
			return Permanent(err)
		}
		return do(ctx, job)
	}
	return Task[Args]{queue: queue, name: name}
}

// BlockedBy sets the function that tells an admin why retrying a failed job would send nothing now. It returns "" if
// the job can be sent.
func (t Task[Args]) BlockedBy(why func(context.Context, Job[Args]) (string, error)) {
	t.queue.blockers[t.name] = func(ctx context.Context, stored jobArgs) (string, error) {
		job, err := decodeJob[Args](stored)
		if err != nil {
			return "", err
		}
		return why(ctx, job)
	}
}

// Queue adds jobs that run once tx commits.
func (t Task[Args]) Queue(tx *database.Tx, jobs ...Job[Args]) error {
	client, err := t.queue.hub.river()
	if err != nil || len(jobs) == 0 {
		return err
	}
	inserts := make([]river.InsertManyParams, len(jobs))
	for i, job := range jobs {
		args, err := json.Marshal(job.Args)
		if err != nil {
			return fmt.Errorf("encode a job for %s: %w", t.name, err)
		}
		options := &river.InsertOpts{Queue: t.queue.Name}
		if job.Delay > 0 {
			options.ScheduledAt = time.Now().Add(job.Delay)
		}
		inserts[i] = river.InsertManyParams{Args: jobArgs{Task: t.name, ApprovalID: job.ApprovalID, Args: args}, InsertOpts: options}
	}
	_, err = client.InsertManyTx(tx.Context(), tx.SQL(), inserts)
	return err
}

// RetryWaiting ends the backoff of the jobs whose arguments have this value in a JSON field.
func (t Task[Args]) RetryWaiting(tx *database.Tx, field, value string) error {
	client, err := t.queue.hub.river()
	if err != nil {
		return err
	}
	waiting, err := client.JobListTx(tx.Context(), tx.SQL(), river.NewJobListParams().Queues(t.queue.Name).First(maxListedJobs).
		States(rivertype.JobStateRetryable).Where("args -> 'args' ->> @field = @value", river.NamedArgs{"field": field, "value": value}))
	for i := 0; err == nil && i < len(waiting.Jobs); i++ {
		_, err = client.JobRetryTx(tx.Context(), tx.SQL(), waiting.Jobs[i].ID)
	}
	return err
}
