package audit

import (
	"encoding/json"
	"fmt"

	"github.com/countersign-portal/countersign/internal/platform/database"
)

// Subscriber acts on an event inside its transaction, as by queueing a job. It runs on the gate's hot path,
// so it returns at once for types that it has no use for.
type Subscriber func(*database.Tx, Event) error

// Log writes events. Its zero value is ready to use.
type Log struct{ subscribers []Subscriber }

// Subscribe adds a subscriber. Call it before serving.
func (l *Log) Subscribe(subscriber Subscriber) { l.subscribers = append(l.subscribers, subscriber) }

// Emit records event in tx, so that the change and its record commit together or not at all.
func (l *Log) Emit(tx *database.Tx, event Event) error {
	payload, err := json.Marshal(event.Payload)
	if err != nil {
		return fmt.Errorf("encode %s: %w", event.Type, err)
	}
	tx.Defer(`INSERT INTO events (type, actor_kind, actor_id, actor_name, client_id, approval_id, tool, payload)
		VALUES ($1, $2, nullif($3, '')::uuid, $4, nullif($5, '')::uuid, nullif($6, '')::uuid, $7, $8)`,
		string(event.Type), string(event.Actor.Kind), event.Actor.ID, event.Actor.Name,
		event.Payload.ClientID, event.Payload.ApprovalID, event.Payload.Tool, payload)
	return l.Publish(tx, event)
}

// Publish hands the subscribers an event that has been recorded.
func (l *Log) Publish(tx *database.Tx, event Event) error {
	for _, subscriber := range l.subscribers {
		if err := subscriber(tx, event); err != nil {
			return fmt.Errorf("act on %s: %w", event.Type, err)
		}
	}
	return nil
}
