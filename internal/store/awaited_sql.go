package store

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/policy"
)

// The table awaited_votes holds what approval.Progress awaits of each pending request, so that an index finds a
// person's inbox. These are the prefixes of its keys.
const (
	awaitedRole = "role:"
	// awaitedRequester is followed by the address, because the portal may learn only later whose that is.
	awaitedRequester = "requester:"
	awaitedPerson    = "person:"
	// awaitedEscalation is in nobody's inbox. It marks an escalation, so that each is announced once.
	awaitedEscalation = "escalation:"
)

type awaitedRow struct {
	Awaited    string
	ExpiresAt  time.Time
	Number     int64
	OnBehalfOf string
	Voters     []string `gorm:"type:text[]"`
	// AwaitedFrom is set on a row that an escalation brings in, until that is announced.
	AwaitedFrom *time.Time
}

func (awaitedRow) TableName() string { return "awaited_votes" }

func awaitedKeys(a *approval.Approval, progress approval.Progress) []string {
	keys := prefixed(awaitedPerson, progress.AskedAgain())
	for _, role := range progress.AwaitedRoles() {
		if role == policy.RequesterRole {
			keys = append(keys, awaitedRequester+strings.ToLower(a.OnBehalfOf))
		} else {
			keys = append(keys, awaitedRole+role)
		}
	}
	return keys
}

func escalationKey(e approval.Escalation) string {
	return fmt.Sprintf("%s%d:%s", awaitedEscalation, e.Stage, e.To)
}

// awaitedSchedule gives each key that is awaited now, with nil, and each that an escalation will bring in, with its time.
func awaitedSchedule(a *approval.Approval) map[string]*time.Time {
	progress, schedule := a.Progress(), map[string]*time.Time{}
	add := func(from *time.Time, keys ...string) {
		for _, key := range keys {
			if _, sooner := schedule[key]; !sooner {
				schedule[key] = from
			}
		}
	}
	add(nil, awaitedKeys(a, progress)...)
	for _, e := range progress.PresentEscalations() {
		if e.Passed {
			add(nil, escalationKey(e))
		} else {
			add(&e.At, append(awaitedKeys(a, a.ProgressAt(a.Deciders, e.At)), escalationKey(e))...)
		}
	}
	return schedule
}

func insertAwaited(tx *database.Tx, a *approval.Approval) {
	schedule := awaitedSchedule(a)
	keys := slices.Sorted(maps.Keys(schedule))
	times := make([]*time.Time, len(keys))
	for i, key := range keys {
		times[i] = schedule[key]
	}
	tx.Defer(`INSERT INTO awaited_votes (awaited, awaited_from, expires_at, number, on_behalf_of, voters)
		SELECT unnest(@keys::text[]), unnest(@times::timestamptz[]), expires_at, number, @on_behalf_of, coalesce(@voters::text[], '{}')
		FROM approvals WHERE id = @id`,
		database.Args{"id": a.ID, "keys": keys, "times": times, "on_behalf_of": strings.ToLower(a.OnBehalfOf), "voters": a.Progress().Voters()})
}

func deleteAwaited(tx *database.Tx, a *approval.Approval) {
	tx.Defer(`DELETE FROM awaited_votes WHERE number = @number`, database.Args{"number": a.Number})
}

// AwaitedChange is what is new in whose vote a request awaits.
type AwaitedChange struct {
	// AsksMore says that it awaits a role or a person that it did not await before.
	AsksMore bool
	// Escalations is those that have passed since it was last stored.
	Escalations []approval.Escalation
}

// UpdateAwaited stores whose vote a locked, pending request awaits now.
func UpdateAwaited(tx *database.Tx, a *approval.Approval) (change AwaitedChange, err error) {
	var before []string
	if err := tx.Query().Model(&awaitedRow{}).Where("number = ? AND awaited_from IS NULL", a.Number).Pluck("awaited", &before).Error; err != nil {
		return change, fmt.Errorf("read whose vote is awaited: %w", err)
	}
	deleteAwaited(tx, a)
	insertAwaited(tx, a)
	progress := a.Progress()
	change.AsksMore = slices.ContainsFunc(awaitedKeys(a, progress), func(key string) bool { return !slices.Contains(before, key) })
	change.Escalations = slices.DeleteFunc(progress.PresentEscalations(), func(e approval.Escalation) bool {
		return !e.Passed || slices.Contains(before, escalationKey(e))
	})
	return change, nil
}

// Escalated lists the pending requests that have escalated without that being announced yet.
func Escalated(ctx context.Context, db *database.DB, limit int) (ids []string, err error) {
	due := db.Query(ctx).Model(&awaitedRow{}).Select("number").
		Where("awaited_from <= (SELECT portal_now()) AND starts_with(awaited, ?)", awaitedEscalation).Order("awaited_from").Limit(limit)
	err = db.Query(ctx).Table("approvals").Where("number = ANY (ARRAY(?))", due).Pluck("id", &ids).Error
	return ids, err
}

// awaiting selects the numbers of the first requests after a cursor that await a person and meet every match, soonest
// deadline first. It reads at most one page for each of the person's keys, besides the rows that it leaves out.
func (s *statement) awaiting(person *approval.Authority, matches []match, deadline time.Time, number int64, limit string) string {
	keys := slices.Concat(prefixed(awaitedRole, person.Roles()), prefixed(awaitedRequester, person.EveryAddress()), []string{awaitedPerson + person.PersonID})
	notVoted := `NOT w.voters && ` + s.param(append(person.EveryAddress(), person.PersonID)) + `::text[]`
	isTheirs := `(SELECT for_person_id IS NOT NULL AND for_person_id IS NOT DISTINCT FROM ` + s.param(orNull(person.RequesterID())) +
		`::uuid FROM approvals WHERE number = w.number)`
	conditions := []string{`CASE
		WHEN starts_with(key, '` + awaitedRole + `') THEN ` + notVoted + ` AND w.on_behalf_of <> ALL (` + s.param(person.Aliases()) + `::text[])
		WHEN starts_with(key, '` + awaitedRequester + `') THEN ` + notVoted + ` AND ` + isTheirs + `
		ELSE true END`, `(w.awaited_from IS NULL OR w.awaited_from <= (SELECT portal_now()))`}
	for _, m := range matches {
		conditions = append(conditions, m.holdsFor("w.number"))
	}
	// coalesce hides the conditions from the planner. It would think them rare, and test every row before sorting.
	return `SELECT number FROM (
		SELECT DISTINCT found.* FROM unnest(` + s.param(keys) + `::text[]) key, LATERAL (
			SELECT w.expires_at, w.number FROM awaited_votes w
			WHERE w.awaited = key COLLATE "C" AND (w.expires_at, w.number) > (` + s.param(deadline) + `, ` + s.param(number) + `)
				AND coalesce(` + strings.Join(conditions, " AND ") + `, false)
			ORDER BY w.expires_at, w.number` + limit + `) found
		ORDER BY expires_at, number` + limit + `) page`
}
