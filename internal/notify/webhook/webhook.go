// Package webhook wakes a client's paused workers, with calls in the Standard Webhooks format.
package webhook

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/notify"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/secret"
)

const (
	channelName = "webhook"
	workers     = 16
	// A target that hangs can tie up only this many workers for long. Its other jobs step aside after turnPatience.
	workersPerTarget = 4
	turnPatience     = 250 * time.Millisecond
)

var errDisabled = errors.New("the webhook is disabled because its target answered 410 Gone")

// Webhooks keeps each client's target, and calls it.
type Webhooks struct {
	hub   *notify.Hub
	keys  *secret.Keyring
	http  *http.Client
	call  notify.Task[message]
	turns sync.Map // From a client's ID to its *semaphore.Weighted.
}

// message is what stays the same on every attempt.
type message struct {
	ID       string     `json:"id"`
	Type     audit.Type `json:"type"`
	At       time.Time  `json:"at"`
	ClientID string     `json:"client_id"`
}

func newMessage(kind audit.Type, clientID string) message {
	return message{ID: "msg_" + rand.Text(), Type: kind, At: time.Now().UTC(), ClientID: clientID}
}

// Join adds webhooks to a hub.
func Join(hub *notify.Hub, keys *secret.Keyring) *Webhooks {
	w := &Webhooks{hub: hub, keys: keys, http: &http.Client{
		Timeout: callTimeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	w.call = notify.Define(hub.Join(notify.Channel{Name: channelName, Workers: workers}), "call", w.deliver)
	hub.Block(channelName, whyBlocked)
	hub.Subscribe(w.onEvent)
	return w
}

// onEvent passes on what a client could not know without asking. Requests and releases are its own doing.
func (w *Webhooks) onEvent(tx *database.Tx, event audit.Event) error {
	switch event.Type {
	case audit.Granted, audit.Denied, audit.Expired, audit.Canceled, audit.Stale, audit.DenialLifted:
		job := notify.Job[message]{ApprovalID: event.Payload.ApprovalID, Args: newMessage(event.Type, event.Payload.ClientID)}
		return w.call.QueueIf(tx, job, `EXISTS (SELECT FROM webhooks WHERE client_id = $1 AND disabled_at IS NULL)`, event.Payload.ClientID)
	default:
		return nil
	}
}

func (w *Webhooks) deliver(ctx context.Context, job notify.Job[message]) error {
	done, err := w.takeTurn(ctx, job.Args.ClientID)
	if err != nil {
		return err
	}
	defer done()
	targets, err := w.find(ctx, "w.client_id = ?", job.Args.ClientID)
	if err != nil || len(targets) == 0 {
		return err
	}
	target := targets[0]
	if target.DisabledAt != nil {
		return notify.Permanent(errDisabled)
	}
	a, err := w.hub.ClientsApproval(ctx, job.Args.ClientID, job.ApprovalID)
	if err != nil {
		return err
	}
	body, err := w.encode(job.Args, a)
	if err != nil {
		return notify.Permanent(err)
	}
	if err = w.postAndRecord(ctx, target, job.Args.ID, body); !errors.Is(err, errGone) {
		return err
	}
	if err := w.disable(ctx, target.Webhook); err != nil {
		return err
	}
	return notify.Permanent(errDisabled)
}

func (w *Webhooks) takeTurn(ctx context.Context, clientID string) (done func(), err error) {
	stored, _ := w.turns.LoadOrStore(clientID, semaphore.NewWeighted(workersPerTarget))
	turns := stored.(*semaphore.Weighted)
	waiting, cancel := context.WithTimeout(ctx, turnPatience)
	defer cancel()
	if turns.Acquire(waiting, 1) != nil {
		return nil, notify.ErrBusy
	}
	return func() { turns.Release(1) }, nil
}

func (w *Webhooks) encode(m message, a *approval.Approval) ([]byte, error) {
	body, err := json.Marshal(client.WebhookEvent{Type: string(m.Type), Timestamp: m.At, Data: client.WebhookApproval{
		ApprovalID: a.ID, ApprovalURL: w.hub.Links.Page(a.ID), Kind: client.Kind(a.Kind), Status: client.Status(a.Status),
		StaleReason: client.Code(a.StaleReason), Summary: a.Summary(), Client: a.Client, Tool: a.Tool, OperationHash: a.ShownHash(),
		OnBehalfOf: a.OnBehalfOf, RunID: a.RunID, OperationKey: a.OperationKey, ExpiresAt: a.ExpiresAt.UTC(),
	}})
	if err != nil || a.Metadata == "" {
		return body, err
	}
	// An encoder would respace the metadata, so it goes in as the bytes that came.
	return fmt.Appendf(body[:len(body)-len("}}")], `,"metadata":%s}}`, a.Metadata), nil
}
