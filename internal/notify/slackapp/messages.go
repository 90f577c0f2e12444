package slackapp

import (
	"context"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/countersign-portal/countersign/internal/notify"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

type purpose string

const (
	asCard     purpose = "card"
	asReminder purpose = "reminder"
	asResult   purpose = "result"
	asOverride purpose = "override"
)

const (
	personPrefix = "person:"
	strayPrefix  = "stray:"
	// A lease outlasts the job that holds it.
	leaseTime   = notify.JobTimeout + 5*time.Second
	saveTimeout = 5 * time.Second
)

// address names one of an approval's messages.
type address struct {
	Purpose  purpose `json:"purpose"`
	Audience string  `json:"audience"`
}

func (a address) person() (id string, direct bool) {
	return strings.CutPrefix(a.Audience, personPrefix)
}

// message is a row of slack_messages.
type message struct {
	ApprovalID  string
	Address     address `gorm:"embedded"`
	Channel, TS string
	Shown       string
	Lease       string
}

func (m *message) posted() bool { return m.TS != "" }

func messagesOf(tx *database.Tx, approvalID string) (found []message, err error) {
	err = tx.Query().Raw(`SELECT purpose, audience, channel, ts FROM slack_messages WHERE approval_id = ?`, approvalID).Scan(&found).Error
	return found, err
}

// claim takes a message's lease, or returns ErrBusy. The row forgets what is shown, in case release never comes.
func (s *App) claim(ctx context.Context, approvalID string, at address) (*message, error) {
	m := &message{ApprovalID: approvalID, Address: at, Lease: uuid.NewString()}
	return m, s.Hub.Transact(ctx, func(tx *database.Tx) error {
		var row struct {
			Channel, TS, Shown string
			Held               bool
		}
		found := tx.Query().Raw(`SELECT channel, ts, shown, (lease_until > portal_now()) IS TRUE AS held FROM slack_messages
			WHERE approval_id = ? AND purpose = ? AND audience = ? FOR UPDATE`, approvalID, at.Purpose, at.Audience).Scan(&row)
		if row.Held {
			return notify.ErrBusy
		}
		m.Channel, m.TS, m.Shown = row.Channel, row.TS, row.Shown
		tx.Defer(`UPDATE slack_messages SET shown = '', lease = $4, lease_until = portal_now() + $5
			WHERE approval_id = $1 AND purpose = $2 AND audience = $3`, approvalID, at.Purpose, at.Audience, m.Lease, leaseTime)
		return found.Error
	})
}

// release records where a message is, even during a shutdown: forgetting a post would mean posting it twice.
func (s *App) release(ctx context.Context, m *message) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), saveTimeout)
	defer cancel()
	return s.Hub.Transact(ctx, func(tx *database.Tx) error {
		tx.Defer(`UPDATE slack_messages SET channel = $5, ts = $6, shown = $7, lease = NULL, lease_until = NULL
			WHERE approval_id = $1 AND purpose = $2 AND audience = $3 AND lease = $4`,
			m.ApprovalID, m.Address.Purpose, m.Address.Audience, m.Lease, m.Channel, m.TS, m.Shown)
		return nil
	})
}

// adopt starts keeping a card up to date that Slack posted without saying so, as it can when a call fails.
func (s *App) adopt(ctx context.Context, approvalID, channel, ts string) error {
	at := address{Purpose: asCard, Audience: strayPrefix + channel + ":" + ts}
	return s.Hub.Transact(ctx, func(tx *database.Tx) error {
		added := tx.Query().Exec(`INSERT INTO slack_messages (approval_id, purpose, audience, channel, ts) SELECT ?, ?, ?, ?, ?
			WHERE NOT EXISTS (SELECT FROM slack_messages WHERE approval_id = ? AND channel = ? AND ts = ?) ON CONFLICT DO NOTHING`,
			approvalID, at.Purpose, at.Audience, channel, ts, approvalID, channel, ts)
		if added.Error != nil || added.RowsAffected == 0 {
			return added.Error
		}
		return s.show.Queue(tx, notify.Job[address]{ApprovalID: approvalID, Args: at})
	})
}
