// Package notify tells people and programs about approvals, through jobs that commit with the change itself.
//
// A channel plugs in while the app is assembled, before Run:
//
//	queue := hub.Join(notify.Channel{Name: "chat", Workers: 4, Test: c.sendTest})
//	post := notify.Define(queue, "post", c.post) // c.post is a func(context.Context, notify.Job[Args]) error
//	hub.Subscribe(func(tx *database.Tx, event audit.Event) error {
//		if event.Type != audit.RequireApproval {
//			return nil
//		}
//		return post.Queue(tx, notify.Job[Args]{ApprovalID: event.Payload.ApprovalID})
//	})
//
// A subscriber runs on the gate's hot path, so it only queues; Task.QueueIf makes that depend on the database
// without a round trip. A job holds IDs, never arguments. It runs at least once, in no fixed order and on any
// replica, so it reads how things stand now with Hub.Approval, Hub.Eligible and Hub.Person. It reaches its own
// tables through Hub.Transact, and makes its network calls outside that.
//
// A job's error is retried with backoff unless it is Permanent; RetryAfter names the wait. Admins read these
// errors, so they hold no secret.
package notify

import (
	"context"
	"log/slog"

	"golang.org/x/sync/semaphore"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/secret"
	"github.com/countersign-portal/countersign/internal/review"
)

// However many jobs are running, they leave the rest of the pool to the gate.
const maxConnections = 3

// Config is what a hub is built on.
type Config struct {
	// URL is the portal's public address.
	URL     string
	DB      *database.DB
	Events  *audit.Log
	Keys    *secret.Keyring
	Reviews *review.Service
	People  *identity.People
	Log     *slog.Logger
}

// Hub works the channels' queues.
type Hub struct {
	Links Links

	config      Config
	queues      []*Queue
	connections *semaphore.Weighted
	// whyBlocked is the SQL of every call to Block.
	whyBlocked clause.Expr
}

// New returns a hub with no channel.
func New(config Config) *Hub {
	return &Hub{
		Links: Links{URL: config.URL, Keys: config.Keys}, config: config,
		connections: semaphore.NewWeighted(maxConnections), whyBlocked: gorm.Expr("NULL::text"),
	}
}

// Channel is one way of telling people or programs.
type Channel struct {
	// Name, in lower case, also names the channel's queue.
	Name string
	// Workers is how many of its jobs one replica runs at once.
	Workers int
	// Test, if set, sends a person a test message at once. Only a *problem.Error is shown to people other than admins.
	Test func(context.Context, Recipient) error
}

// Join gives a channel a queue of its own, so that it holds up no other when it stalls.
func (h *Hub) Join(channel Channel) *Queue {
	queue := &Queue{channel: channel, tasks: map[string]work{}}
	h.queues = append(h.queues, queue)
	return queue
}

// Subscribe calls subscriber with each audit event, inside the event's transaction.
func (h *Hub) Subscribe(subscriber audit.Subscriber) { h.config.Events.Subscribe(subscriber) }

// Emit records an audit event.
func (h *Hub) Emit(tx *database.Tx, event audit.Event) error { return h.config.Events.Emit(tx, event) }

// Transact runs a transaction within the jobs' share of the pool. work must not call the hub's readers.
func (h *Hub) Transact(ctx context.Context, work func(*database.Tx) error) error {
	return h.withConnection(ctx, func() error { return h.config.DB.Transact(ctx, work) })
}

func (h *Hub) withConnection(ctx context.Context, use func() error) error {
	if err := h.connections.Acquire(ctx, 1); err != nil {
		return err
	}
	defer h.connections.Release(1)
	return use()
}
