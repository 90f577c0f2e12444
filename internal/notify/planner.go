package notify

import (
	"context"
	"slices"

	"github.com/google/uuid"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

// occasion is why a request's messages are being planned.
type occasion string

const (
	// routed is when a request opens, gets new rules or comes to await more people. Its reminder is queued then.
	routed       occasion = "routed"
	changed      occasion = "changed"
	deadlineNear occasion = "deadline near"
)

// planner queues and runs the jobs of one channel.
type planner struct {
	Description
	hub     *Hub
	channel Channel

	planTask Task[occasion]
	// sendTask takes a message's ID.
	sendTask Task[string]
}

func newPlanner(hub *Hub, description Description, channel Channel) *planner {
	p := &planner{Description: description, hub: hub, channel: channel}
	queue := hub.NewQueue(QueueConfig{Name: p.Name, Label: p.Label, Workers: p.Workers})
	p.planTask = Define(queue, "plan", p.planMessages)
	p.sendTask = Define(queue, "send", p.send)
	hub.Subscribe(p.onEvent)
	if teller, ok := channel.(RestoreTeller); ok {
		planRestores(queue, teller)
	}
	if teller, ok := channel.(KeyExpiryTeller); ok {
		planKeyExpiries(queue, teller)
	}
	if teller, ok := channel.(PasskeyTeller); ok {
		planPasskeyNews(queue, teller)
	}
	return p
}

// onEvent runs in the event's transaction, so it only queues. It does so whether or not a message exists yet, since
// one may be sent while that transaction is still open.
func (p *planner) onEvent(tx *database.Tx, event audit.Event) error {
	why := changed
	switch event.Type {
	case audit.RequireApproval, audit.Rerouted:
		why = routed
	case audit.Decided, audit.Escalated, audit.Overridden, audit.Granted, audit.Denied, audit.Expired, audit.Canceled, audit.Stale:
	case audit.Consumed, audit.OutcomeReported, audit.DenialLifted:
		// These call for no new message.
		if !updates(p.channel) {
			return nil
		}
	case audit.Commented:
		if !p.Threads {
			return nil
		}
	default:
		return nil
	}
	if event.Payload.ApprovalID == "" {
		return nil
	}
	return p.planTask.Queue(tx, Job[occasion]{ApprovalID: event.Payload.ApprovalID, Args: why})
}

// planMessages records the messages that a request calls for, and queues a job for each that is to be sent or
// updated. Each has its own job, so one that fails holds up no other.
func (p *planner) planMessages(ctx context.Context, job Job[occasion]) error {
	a, err := p.hub.Approval(ctx, job.ApprovalID)
	if err != nil {
		return err
	}
	people, err := p.hub.peopleConcerned(ctx, a, p.channel.Room(a) == "" || len(a.Progress().EscalatedTo()) > 0)
	if err != nil {
		return err
	}
	wanted := p.keys(a, people, job.Args == deadlineNear)
	return p.hub.Transact(ctx, func(tx *database.Tx) error {
		known, added, err := p.record(tx, a, wanted)
		if err != nil {
			return err
		}
		toSend := idsOf(added, messageRow.due)
		if updates(p.channel) {
			toSend = idsOf(known, messageRow.due)
		}
		if err := p.queueSummaries(tx, known); err != nil {
			return err
		}
		if err := p.queueSending(tx, a.ID, toSend...); err != nil || a.Status != approval.Pending {
			return err
		}
		// Whoever is no longer awaited gets a new message if they are awaited again.
		outdated := idsOf(known, func(m messageRow) bool { return m.Key.Purpose == Ask && !m.Closed && !slices.Contains(wanted, m.Key) })
		if err := p.close(tx, a.ID, outdated...); err != nil || job.Args != routed {
			return err
		}
		return p.queueReminder(tx, a)
	})
}

// record stores the wanted messages that are new. It returns all of the request's messages, and those that it added.
func (p *planner) record(tx *database.Tx, a *approval.Approval, wanted []messageKey) (known, added []messageRow, err error) {
	tx.Defer(lockMessagesOfClient, p.Name+a.ClientID)
	if known, err = messagesOf(tx, a.ID, p.Name); err != nil {
		return nil, nil, err
	}
	rows, err := p.limitFlood(tx, a, known, wanted)
	if err != nil {
		return nil, nil, err
	}
	comments, err := p.commentKeys(tx, a.ID, slices.Concat(known, rows))
	if err != nil {
		return nil, nil, err
	}
	for _, key := range comments {
		rows = append(rows, p.newRow(a.ID, key))
	}
	added, err = addMessages(tx, rows)
	return append(known, added...), added, err
}

func (p *planner) newRow(approvalID string, key messageKey) messageRow {
	return messageRow{ID: uuid.NewString(), ApprovalID: approvalID, Channel: p.Name, Key: key}
}

func (p *planner) keys(a *approval.Approval, people []Recipient, remind bool) (keys []messageKey) {
	for _, m := range plan(p.channel, a, people, remind) {
		keys = append(keys, keyOf(p.channel, m))
	}
	return keys
}

func (p *planner) queueSending(tx *database.Tx, approvalID string, messageIDs ...string) error {
	jobs := make([]Job[string], len(messageIDs))
	for i, id := range messageIDs {
		jobs[i] = Job[string]{ApprovalID: approvalID, Args: id}
	}
	return p.sendTask.Queue(tx, jobs...)
}

// close closes messages, and plans once more in case the request has changed again since it was read.
func (p *planner) close(tx *database.Tx, approvalID string, messageIDs ...string) error {
	if len(messageIDs) == 0 {
		return nil
	}
	if err := tx.Query().Model(&messageRow{}).Where("id IN ?", messageIDs).Update("closed", true).Error; err != nil {
		return err
	}
	return p.planTask.Queue(tx, Job[occasion]{ApprovalID: approvalID, Args: changed})
}

func (p *planner) queueReminder(tx *database.Tx, a *approval.Approval) error {
	now, err := tx.Now()
	due := reminderTime(a)
	if err != nil || !due.After(now) || a.ExpiresAt.Sub(due) < p.MinReminderNotice {
		return err
	}
	return p.planTask.Queue(tx, Job[occasion]{ApprovalID: a.ID, Args: deadlineNear, Delay: due.Sub(now)})
}
