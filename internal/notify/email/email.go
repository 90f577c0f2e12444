// Package email tells people about approvals over SMTP. An event queues an announcement, which chooses the
// people and queues a message for each, so that one bad address holds up nobody else.
package email

import (
	"context"
	netmail "net/mail"
	"time"

	"github.com/countersign-portal/countersign/internal/admin/restore"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/notify"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

const (
	workers = 4
	// A reminder with less time left than this would come too late to act on.
	shortestNotice = time.Minute
)

// occasion is why a person is written to. They get one message of each for an approval.
type occasion string

// Besides these, each result is an occasion named after its status.
const (
	asked      occasion = "asked"
	reminded   occasion = "reminded"
	overridden occasion = "overridden"
)

// resultOf counts a release as its grant: the person is told once that it was approved.
func resultOf(status approval.Status) occasion {
	if status == approval.Consumed {
		status = approval.Granted
	}
	return occasion(status)
}

type addressed struct {
	Occasion occasion `json:"occasion"`
	PersonID string   `json:"person_id"`
}

type channel struct {
	hub          *notify.Hub
	server       Server
	from         *netmail.Address
	announcement notify.Task[occasion]
	message      notify.Task[addressed]
	// restoreAnnouncement takes the ID of a restore.
	restoreAnnouncement notify.Task[string]
	restoreMessage      notify.Task[restoreNotice]
}

// Join adds email to a hub.
func Join(hub *notify.Hub, server Server, from *netmail.Address) {
	c := &channel{hub: hub, server: server, from: from}
	queue := hub.Join(notify.Channel{Name: "email", Workers: workers, Test: c.sendTest})
	c.announcement = notify.Define(queue, "choose recipients", c.announce)
	c.message = notify.Define(queue, "send", c.send)
	c.restoreAnnouncement = notify.Define(queue, "choose admins to tell of a restore", c.announceRestore)
	c.restoreMessage = notify.Define(queue, "tell of a restore", c.sendRestore)
	hub.Subscribe(c.onEvent)
}

func (c *channel) onEvent(tx *database.Tx, event audit.Event) error {
	job := notify.Job[occasion]{ApprovalID: event.Payload.ApprovalID}
	switch event.Type {
	case audit.RequireApproval, audit.Rerouted:
		job.Args = asked
	case restore.Noticed:
		return c.restoreAnnouncement.Queue(tx, notify.Job[string]{Args: event.Payload.Details["restore"]})
	case audit.Overridden:
		job.Args = overridden
	case audit.Granted, audit.Denied, audit.Expired, audit.Canceled, audit.Stale:
		if event.Payload.OnBehalfOf == "" {
			return nil
		}
		job.Args = resultOf(approval.Status(event.Payload.Status))
	default:
		return nil
	}
	return c.announcement.Queue(tx, job)
}

func (c *channel) announce(ctx context.Context, job notify.Job[occasion]) error {
	a, err := c.hub.Approval(ctx, job.ApprovalID)
	if err != nil {
		return err
	}
	people, err := c.audience(ctx, a, job.Args)
	if err != nil {
		return err
	}
	var ids []string
	for _, person := range people {
		if job.Args.concerns(person, a) {
			ids = append(ids, person.PersonID)
		}
	}
	return c.hub.Transact(ctx, func(tx *database.Tx) error {
		if job.Args == asked && a.Status == approval.Pending {
			if err := c.queueReminder(tx, a); err != nil {
				return err
			}
		}
		return c.queueMessages(tx, a.ID, job.Args, ids)
	})
}

func (c *channel) audience(ctx context.Context, a *approval.Approval, why occasion) ([]notify.Recipient, error) {
	switch why {
	case asked, reminded:
		return c.hub.Eligible(ctx, a)
	case overridden:
		return c.hub.Holders(ctx, a.Requirement.Roles())
	default:
		return c.hub.Beneficiaries(ctx, a)
	}
}

// concerns reports whether a message is due to this person as things stand. It is asked again before sending.
func (why occasion) concerns(person notify.Recipient, a *approval.Approval) bool {
	if !person.Wants.Email || person.Email == "" {
		return false
	}
	switch why {
	case asked, reminded:
		return person.Awaited(a)
	case overridden:
		own := a.DecisionBy(person.PersonID)
		return person.HoldsRoleIn(a) && !a.IsFor(person.Authority) && (own == nil || own.Choice != approval.Override)
	default:
		return a.IsFor(person.Authority) && why == resultOf(a.Status)
	}
}

func (c *channel) queueReminder(tx *database.Tx, a *approval.Approval) error {
	now, err := tx.Now()
	due := notify.ReminderTime(a)
	notice, delay := a.ExpiresAt.Sub(due), due.Sub(now)
	if err != nil || notice < shortestNotice || delay <= 0 {
		return err
	}
	return c.announcement.Queue(tx, notify.Job[occasion]{ApprovalID: a.ID, Args: reminded, Delay: delay})
}

func (c *channel) queueMessages(tx *database.Tx, approvalID string, why occasion, personIDs []string) error {
	var first []string
	err := tx.Query().Raw(`INSERT INTO emails (approval_id, person_id, occasion) SELECT ?, id, ? FROM people WHERE id IN ? ORDER BY id
		ON CONFLICT DO NOTHING RETURNING person_id`, approvalID, why, personIDs).Scan(&first).Error
	for i := 0; i < len(first) && err == nil; i++ {
		err = c.message.Queue(tx, notify.Job[addressed]{ApprovalID: approvalID, Args: addressed{why, first[i]}})
	}
	return err
}
