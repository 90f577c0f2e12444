// Package report searches the audit log and sums it up, for admins and auditors.
package report

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"

	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

// Reports reads sealed events, and keeps the summaries that make that quick.
type Reports struct{ DB *database.DB }

// Event is a sealed event. Its payload names its client wherever it has one.
type Event struct {
	audit.Event
	Seq        int64
	OccurredAt time.Time
	Hash       string

	// requestedAt and wasDecided come from the approval, for an event that ends its wait or its life.
	requestedAt *time.Time
	wasDecided  bool
}

// Approvers lists everyone who voted for the request that this event grants. Its actor is only the last of them.
func (e Event) Approvers() []string {
	if e.Type != audit.Granted {
		return nil
	}
	return slices.Sorted(maps.Keys(e.Payload.Details))
}

// read returns the events with these numbers, in the order given.
func (r *Reports) read(ctx context.Context, seqs []int64) ([]Event, error) {
	// OFFSET 0 keeps each step a lookup by key, whatever the planner believes about the tables' sizes.
	rows, _ := r.DB.Pool().Query(ctx, `SELECT wanted.seq, encode(s.hash, 'hex'), e.occurred_at, e.type, e.actor_kind,
			coalesce(e.actor_id::text, ''), e.actor_name, e.payload, coalesce(c.name, ''), a.requested_at, a.decided_at IS NOT NULL
		FROM unnest($1::bigint[]) WITH ORDINALITY wanted (seq, place)
			CROSS JOIN LATERAL (SELECT event_id, hash FROM event_seals WHERE seq = wanted.seq OFFSET 0) s
			CROSS JOIN LATERAL (SELECT * FROM events WHERE id = s.event_id OFFSET 0) e
			LEFT JOIN LATERAL (SELECT name FROM clients WHERE id = e.client_id OFFSET 0) c ON true
			LEFT JOIN LATERAL (SELECT requested_at, decided_at FROM approvals WHERE id = e.approval_id AND e.type = ANY ($2) OFFSET 0) a ON true
		ORDER BY wanted.place`, seqs, []string{string(audit.Granted), string(audit.Denied), string(audit.Expired)})
	events, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (e Event, err error) {
		var (
			payload []byte
			client  string
		)
		err = row.Scan(&e.Seq, &e.Hash, &e.OccurredAt, (*string)(&e.Type), (*string)(&e.Actor.Kind),
			&e.Actor.ID, &e.Actor.Name, &payload, &client, &e.requestedAt, &e.wasDecided)
		// Only tampering leaves a payload unreadable. That is for the verifier to report, and must not hide other events.
		_ = json.Unmarshal(payload, &e.Payload)
		e.OccurredAt, e.Payload.Client = e.OccurredAt.UTC(), cmp.Or(e.Payload.Client, client, e.Payload.Details["client"])
		return e, err
	})
	if err != nil {
		return nil, fmt.Errorf("read audit events: %w", err)
	}
	return events, nil
}
