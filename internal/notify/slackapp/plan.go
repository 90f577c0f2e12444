package slackapp

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/notify"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

// occasion is why an approval's messages are being looked at.
type occasion string

const (
	opened       occasion = "opened"
	changed      occasion = "changed"
	deadlineNear occasion = "deadline near"
)

// onEvent queues whether or not a card exists yet: one may be posted while this transaction is still open.
func (s *App) onEvent(tx *database.Tx, event audit.Event) error {
	job := notify.Job[occasion]{ApprovalID: event.Payload.ApprovalID, Args: changed}
	switch event.Type {
	case audit.RequireApproval:
		job.Args = opened
	case audit.Decided, audit.Overridden, audit.Granted, audit.Denied, audit.Consumed, audit.Expired, audit.Canceled,
		audit.Stale, audit.Rerouted, audit.OutcomeReported, audit.DenialLifted:
	default:
		return nil
	}
	if job.ApprovalID == "" {
		return nil
	}
	return s.plan.Queue(tx, job)
}

// planMessages records the messages that an approval calls for, and has each of its messages brought up to date.
// Each has a job of its own, so one that fails holds up no other.
func (s *App) planMessages(ctx context.Context, job notify.Job[occasion]) error {
	a, err := s.Hub.Approval(ctx, job.ApprovalID)
	if err != nil {
		return err
	}
	wanted, err := s.wantedFor(ctx, a, job.Args)
	if err != nil {
		return err
	}
	return s.Hub.Transact(ctx, func(tx *database.Tx) error {
		known, err := messagesOf(tx, a.ID)
		if err != nil {
			return err
		}
		for _, m := range known {
			if !slices.Contains(wanted, m.Address) {
				wanted = append(wanted, m.Address)
			}
		}
		for _, at := range wanted {
			tx.Defer(`INSERT INTO slack_messages (approval_id, purpose, audience) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, a.ID, at.Purpose, at.Audience)
			if err := s.show.Queue(tx, notify.Job[address]{ApprovalID: a.ID, Args: at}); err != nil {
				return err
			}
		}
		if job.Args == opened && a.Status == approval.Pending {
			return s.queueReminder(tx, a)
		}
		return nil
	})
}

func (s *App) queueReminder(tx *database.Tx, a *approval.Approval) error {
	now, err := tx.Now()
	if delay := notify.ReminderTime(a).Sub(now); err == nil && delay > 0 {
		return s.plan.Queue(tx, notify.Job[occasion]{ApprovalID: a.ID, Args: deadlineNear, Delay: delay})
	}
	return err
}

func (s *App) channelFor(a *approval.Approval) string {
	return cmp.Or(a.Requirement.SlackChannel, s.config.Channel)
}

func (s *App) wantedFor(ctx context.Context, a *approval.Approval, why occasion) (wanted []address, err error) {
	add := func(as purpose, channel string, people func() ([]notify.Recipient, error)) {
		if channel != "" {
			wanted = append(wanted, address{Purpose: as, Audience: channel})
			return
		}
		found, failure := people()
		err = errors.Join(err, failure)
		for _, person := range found {
			if person.Wants.DirectMessages {
				wanted = append(wanted, address{Purpose: as, Audience: personPrefix + person.PersonID})
			}
		}
	}
	eligible := func() ([]notify.Recipient, error) { return s.Hub.Eligible(ctx, a) }
	if a.Status == approval.Pending {
		add(asCard, s.channelFor(a), eligible)
		if why == deadlineNear {
			add(asReminder, s.channelFor(a), eligible)
		}
		return wanted, err
	}
	add(asResult, "", func() ([]notify.Recipient, error) { return s.Hub.Beneficiaries(ctx, a) })
	if slices.ContainsFunc(a.Decisions, func(d approval.Decision) bool { return d.Choice == approval.Override }) {
		add(asOverride, s.channelFor(a), func() ([]notify.Recipient, error) { return s.Hub.Holders(ctx, a.Requirement.Roles()) })
	}
	return wanted, err
}
