package store

import (
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

// What surrounds an approval is read up to these limits, so that it costs the same however long the history is.
const (
	MaxRelated = 5
	MaxHolders = 8
	// Denials are sought among this many of a run's latest requests.
	runWindow = 1000
	// A long timeline keeps this many events from each end.
	timelineEnd = 50
)

// Surroundings is what bears on an approval from outside it. None of it is masked or checked against a reader.
type Surroundings struct {
	// Deciders is the present authority of those who have voted.
	Deciders approval.Authorities
	// Holders has up to MaxHolders+1 people for each role that a pending approval asks for.
	Holders []Holder
	// Releases is up to MaxRelated+1 releases of the same operations under anything else, newest first.
	Releases []approval.Execution
	// DenialIDs is the run's latest denied requests for the same tools.
	DenialIDs []string
	Timeline  []Happening
}

// Holder is a person who holds a role.
type Holder struct{ Role, PersonID, Name, Email string }

// Happening is one of an approval's audit events.
type Happening struct {
	audit.Event
	At time.Time
	// AfterGap says that events before this one are left out.
	AfterGap bool
}

const (
	// jsonb has one entry for a person who both approved and overrode.
	readDeciders = `SELECT jsonb_object_agg(person_id, authority_of(person_id, $2)) FROM decisions WHERE approval_id = $1`

	readHolders = `SELECT asked.role, holder.* FROM unnest($1::text[]) asked (role), LATERAL (
		SELECT p.id::text, p.name, p.email FROM people p
		WHERE p.id IN (SELECT holders_of(ARRAY[asked.role])) AND ($2 = '' OR NOT EXISTS (
			SELECT FROM unnest(addresses_of(p.id) || lower(p.name)) had WHERE lower($2) IN (had, split_part(had, '@', 1))))
		ORDER BY p.signed_in_at DESC NULLS LAST, p.id LIMIT $3) holder`

	readOtherReleases = `SELECT json_agg(execution_json(latest.e) ORDER BY (latest.e).released_at DESC) FROM (
		SELECT found.e FROM (SELECT DISTINCT unnest($1::text[]) AS hash) operation, LATERAL (
			SELECT e FROM executions e WHERE e.operation_hash = operation.hash COLLATE "C" AND e.client_id = $2
				AND e.approval_id IS DISTINCT FROM $3 AND e.released_at <= coalesce($4::timestamptz, 'infinity')
			ORDER BY e.released_at DESC LIMIT $5) found
		ORDER BY (found.e).released_at DESC LIMIT $5) latest`

	// OFFSET 0 keeps the planner from starting at every denial there has ever been.
	readRunDenials = `SELECT denied.id::text FROM (SELECT number FROM approval_tags WHERE tag = $1 ORDER BY number DESC LIMIT $2) run, LATERAL (
			SELECT a.id FROM approvals a WHERE a.number = run.number AND a.status = 'denied' AND a.client_id = $3 AND a.id <> $4
				AND EXISTS (SELECT FROM approval_tags t WHERE t.number = a.number AND t.tag = ANY ($5)) OFFSET 0) denied
		ORDER BY run.number DESC LIMIT $6`

	readTimeline = `SELECT type, actor_kind, actor_name, payload, occurred_at FROM events WHERE id = ANY (
			ARRAY(SELECT id FROM events WHERE approval_id = $1 ORDER BY id LIMIT $2 + 1) ||
			ARRAY(SELECT id FROM events WHERE approval_id = $1 ORDER BY id DESC LIMIT $2))
		ORDER BY id`
)

// ReadSurroundings takes one round trip. A batch must have its members loaded.
func ReadSurroundings(tx *database.Tx, a *approval.Approval, groupsMaxAge time.Duration) (Surroundings, error) {
	var (
		found Surroundings
		batch pgx.Batch
	)
	batch.Queue(readDeciders, a.ID, groupsMaxAge).QueryRow(func(row pgx.Row) error { return row.Scan(fromJSON(&found.Deciders)) })
	batch.Queue(readOtherReleases, a.Hashes(), a.ClientID, a.ID, a.SettledAt, MaxRelated+1).
		QueryRow(func(row pgx.Row) error { return row.Scan(fromJSON(&found.Releases)) })
	batch.Queue(readTimeline, a.ID, timelineEnd).Query(func(rows pgx.Rows) (err error) {
		found.Timeline, err = pgx.CollectRows(rows, func(row pgx.CollectableRow) (h Happening, err error) {
			err = row.Scan(&h.Type, &h.Actor.Kind, &h.Actor.Name, fromJSON(&h.Payload), &h.At)
			return h, err
		})
		return err
	})
	if a.Status == approval.Pending {
		batch.Queue(readHolders, a.Requirement.Roles(), a.FoldedOnBehalfOf(), MaxHolders+1).Query(func(rows pgx.Rows) (err error) {
			found.Holders, err = pgx.CollectRows(rows, pgx.RowToStructByPos[Holder])
			return err
		})
	}
	if a.RunID != "" {
		batch.Queue(readRunDenials, runTag+a.RunID, runWindow, a.ClientID, a.ID, prefixed(toolTag, a.Tools()), MaxRelated).
			Query(func(rows pgx.Rows) (err error) {
				found.DenialIDs, err = pgx.CollectRows(rows, pgx.RowTo[string])
				return err
			})
	}
	if err := tx.Send(&batch); err != nil {
		return found, fmt.Errorf("read an approval's surroundings: %w", err)
	}
	// The one extra event shows that the two ends do not meet.
	if len(found.Timeline) > 2*timelineEnd {
		found.Timeline = append(found.Timeline[:timelineEnd], found.Timeline[timelineEnd+1:]...)
		found.Timeline[timelineEnd].AfterGap = true
	}
	return found, nil
}
