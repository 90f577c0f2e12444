package store

import (
	"fmt"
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
)

type awaitedRow struct {
	Awaited    string
	ExpiresAt  time.Time
	Number     int64
	OnBehalfOf string
	Voters     []string `gorm:"type:text[]"`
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

func insertAwaited(tx *database.Tx, a *approval.Approval) {
	progress := a.Progress()
	tx.Defer(`INSERT INTO awaited_votes (awaited, expires_at, number, on_behalf_of, voters)
		SELECT unnest(@keys::text[]), expires_at, number, @on_behalf_of, coalesce(@voters::text[], '{}') FROM approvals WHERE id = @id`,
		database.Args{"id": a.ID, "keys": awaitedKeys(a, progress), "on_behalf_of": strings.ToLower(a.OnBehalfOf), "voters": progress.Voters()})
}

func deleteAwaited(tx *database.Tx, a *approval.Approval) {
	tx.Defer(`DELETE FROM awaited_votes WHERE number = @number`, database.Args{"number": a.Number})
}

// UpdateAwaited stores whose vote a locked, pending request awaits now. It reports whether that includes a role or a
// person that it did not await before.
func UpdateAwaited(tx *database.Tx, a *approval.Approval) (asksMore bool, err error) {
	var before []string
	if err := tx.Query().Model(&awaitedRow{}).Where("number = ?", a.Number).Pluck("awaited", &before).Error; err != nil {
		return false, fmt.Errorf("read whose vote is awaited: %w", err)
	}
	deleteAwaited(tx, a)
	insertAwaited(tx, a)
	return slices.ContainsFunc(awaitedKeys(a, a.Progress()), func(key string) bool { return !slices.Contains(before, key) }), nil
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
		ELSE true END`}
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
