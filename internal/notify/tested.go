package notify

import (
	"context"
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm/clause"

	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

// Tested is written when a test message gets through.
const Tested audit.Type = "notification_tested"

// TestResult is what became of one channel's test message.
type TestResult struct {
	// Channel is the channel's name, and Label its name on pages.
	Channel, Label string
	Sent           bool
	// Detail says why it was not sent.
	Detail string
}

// LastTest is when a test message last got through a channel. SentAt is nil if none has.
type LastTest struct {
	Channel string `gorm:"primaryKey"`
	Label   string `gorm:"-"`
	SentAt  *time.Time
}

// TableName names the table for gorm.
func (LastTest) TableName() string { return "notification_tests" }

// AnySent reports whether a test message has got through some channel.
func AnySent(tests []LastTest) bool {
	return slices.ContainsFunc(tests, func(test LastTest) bool { return test.SentAt != nil })
}

// SendTest sends the caller a message through each channel, whatever they have turned off. A channel that reaches
// only rooms is tested only for an admin, since everyone in the room sees the message.
func (h *Hub) SendTest(ctx context.Context, caller identity.Caller) (results []TestResult, err error) {
	chosen, err := h.Choices(ctx, caller)
	if err != nil {
		return nil, err
	}
	for _, p := range h.channels {
		if p.Choice == "" && !caller.Admin {
			continue
		}
		sending, cancel := context.WithTimeout(ctx, jobTimeout)
		err := p.channel.Test(sending, Recipient{Authority: *caller.Person, Wants: chosen})
		cancel()
		result := TestResult{Channel: p.Name, Label: p.Label, Sent: err == nil}
		if _, known := problem.From(err); known || err != nil && caller.Admin {
			result.Detail = ErrorText(err)
		} else if err != nil {
			result.Detail = "It could not be sent. An admin who sends a test is told why."
		}
		results = append(results, result)
	}
	return results, h.recordTests(ctx, caller, results)
}

func (h *Hub) recordTests(ctx context.Context, caller identity.Caller, results []TestResult) error {
	return h.config.DB.Transact(ctx, func(tx *database.Tx) error {
		now, err := tx.Now()
		if err != nil {
			return err
		}
		for _, result := range results {
			if !result.Sent {
				continue
			}
			if err := tx.Query().Clauses(clause.OnConflict{UpdateAll: true}).Create(&LastTest{Channel: result.Channel, SentAt: &now}).Error; err != nil {
				return err
			}
			if err := h.Emit(tx, audit.Event{Type: Tested, Actor: caller.Actor(), Payload: audit.Payload{Channel: result.Channel}}); err != nil {
				return err
			}
		}
		return nil
	})
}

// LastTests has an entry for each channel that is set up. Admins only.
func (h *Hub) LastTests(ctx context.Context, caller identity.Caller) (tests []LastTest, err error) {
	if err := caller.RequireAdmin(); err != nil {
		return nil, err
	}
	var stored []LastTest
	if err := h.config.DB.Query(ctx).Find(&stored).Error; err != nil {
		return nil, fmt.Errorf("read the last test notifications: %w", err)
	}
	for _, p := range h.channels {
		test := LastTest{Channel: p.Name, Label: p.Label}
		if i := slices.IndexFunc(stored, func(s LastTest) bool { return s.Channel == p.Name }); i >= 0 {
			test.SentAt = stored[i].SentAt
		}
		tests = append(tests, test)
	}
	return tests, nil
}
