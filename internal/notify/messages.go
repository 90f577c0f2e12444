package notify

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
	"gorm.io/gorm/clause"

	"github.com/countersign-portal/countersign/internal/platform/database"
)

const (
	personPrefix = "person:"
	strayPrefix  = "stray:"
	// A lease outlasts the job that holds it.
	leaseTime   = jobTimeout + 5*time.Second
	saveTimeout = 5 * time.Second
)

// messageKey tells apart a request's open messages on one channel.
type messageKey struct {
	Purpose Purpose
	// Audience is personPrefix and a person's ID, or a room.
	Audience string
	// Version differs where the same audience has to be sent a new message for the same purpose.
	Version string
}

func (k messageKey) personID() (string, bool) { return strings.CutPrefix(k.Audience, personPrefix) }

// edited reports whether such a message is kept current. A comment and a turn each tell of one moment.
func (k messageKey) edited() bool { return k.Purpose != Comment && k.Purpose != Turn }

// messageRow is a message that has been sent, or is to be.
type messageRow struct {
	ID, ApprovalID, Channel string
	Key                     messageKey `gorm:"embedded"`
	// Closed says that the message no longer counts as having told its audience. If it was sent, it is still updated.
	Closed  bool
	Receipt Receipt `gorm:"embedded"`
	// Whoever holds the lease is the only one sending or updating the message.
	Lease      *string
	LeaseUntil *time.Time
	// ClientID and CountedAt are set on an audience's first message about a request, which counts toward a flood.
	ClientID  *string
	CountedAt *time.Time
	// SummaryID is the summary that is sent in this message's place. Such a message is closed from the start.
	SummaryID *string
	// Queued says that a job for this summary has yet to start.
	Queued bool
}

func (messageRow) TableName() string { return "notification_messages" }

func (m messageRow) sent() bool { return m.Receipt.Ref != "" }

// due reports whether a change to its request calls for a job for this message. Summaries are queued apart.
func (m messageRow) due() bool {
	if !m.Key.edited() {
		return !m.sent()
	}
	return m.Key.Purpose != Summary && (m.sent() || !m.Closed)
}

// stray reports whether the message came from Adopt, so that its audience is not known.
func (m messageRow) stray() bool { return strings.HasPrefix(m.Key.Audience, strayPrefix) }

func idsOf(rows []messageRow, keep func(messageRow) bool) (ids []string) {
	for _, row := range rows {
		if keep(row) {
			ids = append(ids, row.ID)
		}
	}
	return ids
}

func messagesOf(tx *database.Tx, approvalID, channel string) (rows []messageRow, err error) {
	err = tx.Query().Where("approval_id = ? AND channel = ?", approvalID, channel).Find(&rows).Error
	return rows, err
}

// addMessages records the messages that have no open row yet, and returns them.
func addMessages(tx *database.Tx, rows []messageRow) (added []messageRow, err error) {
	// A statement takes at most 65,535 values.
	for batch := range slices.Chunk(rows, 1000) {
		if err := tx.Query().Clauses(clause.OnConflict{DoNothing: true}).Create(batch).Error; err != nil {
			return nil, err
		}
		var inserted []messageRow
		all := idsOf(batch, func(messageRow) bool { return true })
		if err := tx.Query().Find(&inserted, "id IN ?", all).Error; err != nil {
			return nil, err
		}
		added = append(added, inserted...)
	}
	return added, nil
}

// lease takes a message's lease and returns the message, or returns ErrBusy. The message has no ID if it is gone.
// The stored row forgets what is shown, in case the job dies between changing the message and saying so.
func (h *Hub) lease(ctx context.Context, id string) (row messageRow, err error) {
	err = h.Transact(ctx, func(tx *database.Tx) error {
		if err := tx.Query().Clauses(clause.Locking{Strength: clause.LockingStrengthUpdate}).Find(&row, "id = ?", id).Error; err != nil || row.ID == "" {
			return err
		}
		now, err := tx.Now()
		if err != nil {
			return err
		} else if row.LeaseUntil != nil && row.LeaseUntil.After(now) {
			return ErrBusy
		}
		row.Lease, row.LeaseUntil = new(uuid.NewString()), new(now.Add(leaseTime))
		return tx.Query().Select("shown", "queued", "lease", "lease_until").Updates(&messageRow{ID: id, Lease: row.Lease, LeaseUntil: row.LeaseUntil}).Error
	})
	return row, err
}

// saveReceipt gives up the lease. It runs even during a shutdown: forgetting a message would mean sending it twice.
func (h *Hub) saveReceipt(ctx context.Context, row messageRow) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), saveTimeout)
	defer cancel()
	return h.Transact(ctx, func(tx *database.Tx) error {
		return tx.Query().Select("ref", "shown", "lease", "lease_until").Where("lease = ?", row.Lease).
			Updates(&messageRow{ID: row.ID, Receipt: row.Receipt}).Error
	})
}

// Adopt starts updating a message that asks for a vote, unless the hub knows its ref already. A service can post a
// message and still answer with an error, and the channel then learns of it only when someone uses it.
func (h *Hub) Adopt(ctx context.Context, channel, approvalID, ref string) error {
	p := h.channels[slices.IndexFunc(h.channels, func(p *planner) bool { return p.Name == channel })]
	return h.Transact(ctx, func(tx *database.Tx) error {
		known, err := messagesOf(tx, approvalID, channel)
		if err != nil || slices.ContainsFunc(known, func(m messageRow) bool { return m.Receipt.Ref == ref }) {
			return err
		}
		row := messageRow{
			ID: uuid.NewString(), ApprovalID: approvalID, Channel: channel,
			Key: messageKey{Purpose: Ask, Audience: strayPrefix + ref}, Closed: true, Receipt: Receipt{Ref: ref},
		}
		if err := tx.Query().Create(&row).Error; err != nil {
			return err
		}
		return p.queueSending(tx, approvalID, row.ID)
	})
}
