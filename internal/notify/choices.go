package notify

import (
	"context"
	"strconv"

	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

// ChoicesChanged is written when a person turns their own notifications on or off.
const ChoicesChanged audit.Type = "notification_choices_changed"

var errPeopleOnly = problem.New(problem.Forbidden, "Only a person has notifications; a client key has none.")

// Choices is how a person wants to be told. Both start on.
type Choices struct{ Email, DirectMessages bool }

// Choices returns the caller's own choices.
func (h *Hub) Choices(ctx context.Context, caller identity.Caller) (chosen Choices, err error) {
	if caller.Person == nil {
		return chosen, errPeopleOnly
	}
	chosen = Choices{Email: true, DirectMessages: true}
	err = h.config.DB.Query(ctx).Raw(`SELECT email, direct_messages FROM notification_choices WHERE person_id = ?`,
		caller.Person.PersonID).Scan(&chosen).Error
	return chosen, err
}

// Choose changes the caller's own choices, for messages already queued too. A nil one stays as it is.
func (h *Hub) Choose(ctx context.Context, caller identity.Caller, email, directMessages *bool) (chosen Choices, err error) {
	if caller.Person == nil {
		return chosen, errPeopleOnly
	}
	err = h.config.DB.Transact(ctx, func(tx *database.Tx) error {
		err := tx.Query().Raw(`INSERT INTO notification_choices AS c VALUES (?, coalesce(?, true), coalesce(?, true))
			ON CONFLICT (person_id) DO UPDATE SET email = coalesce(?, c.email), direct_messages = coalesce(?, c.direct_messages)
			RETURNING email, direct_messages`, caller.Person.PersonID, email, directMessages, email, directMessages).Scan(&chosen).Error
		if err != nil {
			return err
		}
		return h.Emit(tx, audit.Event{Type: ChoicesChanged, Actor: caller.Actor(), Payload: audit.Payload{Details: map[string]string{
			"email": strconv.FormatBool(chosen.Email), "direct_messages": strconv.FormatBool(chosen.DirectMessages),
		}}})
	})
	return chosen, err
}

// Channels names the channels that are set up. Any caller may know.
func (h *Hub) Channels() (names []string) {
	for _, queue := range h.queues {
		names = append(names, queue.channel.Name)
	}
	return names
}

// TestResult is what became of one channel's test message.
type TestResult struct {
	Channel string
	Sent    bool
	// Detail says why it was not sent.
	Detail string
}

// SendTest sends the caller a message through each channel that reaches people, whatever they have turned off.
func (h *Hub) SendTest(ctx context.Context, caller identity.Caller) (results []TestResult, err error) {
	chosen, err := h.Choices(ctx, caller)
	if err != nil {
		return nil, err
	}
	for _, queue := range h.queues {
		if queue.channel.Test == nil {
			continue
		}
		sending, cancel := context.WithTimeout(ctx, JobTimeout)
		err := queue.channel.Test(sending, Recipient{Authority: *caller.Person, Wants: chosen})
		cancel()
		result := TestResult{Channel: queue.channel.Name, Sent: err == nil}
		if _, known := problem.From(err); known || err != nil && caller.Admin {
			result.Detail = ErrorText(err)
		} else if err != nil {
			result.Detail = "It could not be sent. An admin who sends a test is told why."
		}
		results = append(results, result)
	}
	return results, h.recordTests(ctx, caller, results)
}
