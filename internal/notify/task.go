package notify

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/countersign-portal/countersign/internal/platform/database"
)

// Queue is a channel's tasks.
type Queue struct {
	channel Channel
	tasks   map[string]work
}

type work func(context.Context, envelope) error

// Job is one piece of work.
type Job[Args any] struct {
	// ApprovalID is what the job is about, if anything.
	ApprovalID string
	Args       Args
	// Delay holds the job back when it is queued.
	Delay time.Duration
}

// envelope is every job as River sees it. With one kind, a replica that lacks a channel still rescues its jobs
// instead of discarding them.
type envelope struct {
	Task       string          `json:"task"`
	ApprovalID string          `json:"approval_id,omitempty"`
	Args       json.RawMessage `json:"args"`
}

const jobKind = "notification"

func (envelope) Kind() string { return jobKind }

// Task queues jobs of one sort.
type Task[Args any] struct{ queue, name string }

// Define adds a task to a queue. Admins see its name, and Args travels as JSON.
func Define[Args any](queue *Queue, name string, do func(context.Context, Job[Args]) error) Task[Args] {
	queue.tasks[name] = func(ctx context.Context, stored envelope) error {
		job := Job[Args]{ApprovalID: stored.ApprovalID}
		if err := json.Unmarshal(stored.Args, &job.Args); err != nil {
			return Permanent(err)
		}
		return do(ctx, job)
	}
	return Task[Args]{queue: queue.channel.Name, name: name}
}

// Queue adds a job that runs once tx commits. It costs no round trip, and works under Unlocked too.
func (t Task[Args]) Queue(tx *database.Tx, job Job[Args]) error { return t.QueueIf(tx, job, "true") }

// wakeWorkers is River's own signal that the queue named in this row has work.
const wakeWorkers = `pg_notify(current_schema() || '.river_insert', json_build_object('queue', queue)::text)`

// QueueIf is Queue where an SQL condition, such as EXISTS (… WHERE id = $1), holds just before the commit.
func (t Task[Args]) QueueIf(tx *database.Tx, job Job[Args], condition string, values ...any) error {
	args, err := json.Marshal(job.Args)
	if err != nil {
		return fmt.Errorf("encode a job for %s: %w", t.name, err)
	}
	stored, err := json.Marshal(envelope{Task: t.name, ApprovalID: job.ApprovalID, Args: args})
	if err != nil {
		return fmt.Errorf("encode a job for %s: %w", t.name, err)
	}
	n := len(values)
	tx.Defer(fmt.Sprintf(`WITH queued AS (
			INSERT INTO river_job (kind, queue, args, scheduled_at)
			SELECT '%s', $%d::text, $%d::jsonb, now() + $%d::interval WHERE %s RETURNING queue)
		SELECT %s FROM queued`, jobKind, n+1, n+2, n+3, condition, wakeWorkers),
		append(values[:n:n], t.queue, stored, job.Delay)...)
	return nil
}
