package audit

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/countersign-portal/countersign/internal/platform/database"
)

// Subscriber acts on an event inside its transaction, as by queueing a job. It runs on the gate's hot path,
// so it returns at once for types that it has no use for.
type Subscriber func(*database.Tx, Event) error

// Log writes events. Its zero value is ready to use.
type Log struct{ subscribers []Subscriber }

// Subscribe adds a subscriber. Call it before serving.
func (l *Log) Subscribe(subscriber Subscriber) { l.subscribers = append(l.subscribers, subscriber) }

// Row is a row of the table events.
type Row struct {
	ID         int64     `gorm:"<-:false;autoIncrement:false"`
	OccurredAt time.Time `gorm:"<-:false"`
	Type       Type
	ActorKind  string
	ActorID    *string `gorm:"type:uuid"`
	ActorName  string
	// ClientID, ApprovalID and Tool repeat the payload's, for searching.
	ClientID   *string `gorm:"type:uuid"`
	ApprovalID *string `gorm:"type:uuid"`
	Tool       string
	Payload    string `gorm:"type:json"`
}

// TableName is for gorm.
func (Row) TableName() string { return "events" }

var insertRows = database.Inserter[Row]()

func record(tx *database.Tx, events []Event) error {
	rows := make([]*Row, len(events))
	for i, event := range events {
		payload, err := json.Marshal(event.Payload)
		if err != nil {
			return fmt.Errorf("encode %s: %w", event.Type, err)
		}
		rows[i] = &Row{
			Type: event.Type, ActorKind: string(event.Actor.Kind), ActorID: orNull(event.Actor.ID), ActorName: event.Actor.Name,
			ClientID: orNull(event.Payload.ClientID), ApprovalID: orNull(event.Payload.ApprovalID), Tool: event.Payload.Tool, Payload: string(payload),
		}
	}
	tx.DeferStatement(insertRows(rows...))
	return nil
}

func orNull(id string) *string {
	if id == "" {
		return nil
	}
	return &id
}

// Emit records one or more events in tx, so that a change and its record commit together or not at all.
func (l *Log) Emit(tx *database.Tx, events ...Event) error {
	err := record(tx, events)
	for i := 0; err == nil && i < len(events); i++ {
		err = l.Publish(tx, events[i])
	}
	return err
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
