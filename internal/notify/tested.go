package notify

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

// Tested is written when a test message gets through.
const Tested audit.Type = "notification_tested"

// LastTest is when a test message last got through a channel. SentAt is nil if none has.
type LastTest struct {
	Channel string
	SentAt  *time.Time
}

// AnySent reports whether a test message has got through some channel.
func AnySent(tests []LastTest) bool {
	return slices.ContainsFunc(tests, func(test LastTest) bool { return test.SentAt != nil })
}

// LastTests has an entry for each channel that is set up and reaches people. Admins only.
func (h *Hub) LastTests(ctx context.Context, caller identity.Caller) (tests []LastTest, err error) {
	if err := caller.RequireAdmin(); err != nil {
		return nil, err
	}
	for _, queue := range h.queues {
		if queue.channel.Test == nil {
			continue
		}
		test := LastTest{Channel: queue.channel.Name}
		err := h.config.DB.Pool().QueryRow(ctx, `SELECT max(sent_at) FROM notification_tests WHERE channel = $1`, test.Channel).Scan(&test.SentAt)
		if err != nil {
			return nil, fmt.Errorf("read the last test notification: %w", err)
		}
		tests = append(tests, test)
	}
	return tests, nil
}

func (h *Hub) recordTests(ctx context.Context, caller identity.Caller, results []TestResult) error {
	return h.config.DB.Transact(ctx, func(tx *database.Tx) error {
		for _, result := range results {
			if !result.Sent {
				continue
			}
			tx.Defer(`INSERT INTO notification_tests VALUES ($1, portal_now()) ON CONFLICT (channel) DO UPDATE SET sent_at = excluded.sent_at`, result.Channel)
			if err := h.Emit(tx, audit.Event{Type: Tested, Actor: caller.Actor(), Payload: audit.Payload{Channel: result.Channel}}); err != nil {
				return err
			}
		}
		return nil
	})
}
