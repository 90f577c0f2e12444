package store

import (
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/lazy"
)

// A group's statements are made from those of a single attempt, in facts_sql.go and locks_sql.go.

var argumentName = lazy.Regexp(`@\w+`)

// forEachAttempt turns a query of one attempt into a query of a group, whose rows are in the attempts' order. Each
// argument becomes a list of text. Ahead of the query's own columns comes first, which may use call.place.
func forEachAttempt(first, query string) string {
	columns := []string{"generate_subscripts(@client_id::text[], 1) - 1 AS place"}
	query = argumentName().ReplaceAllStringFunc(strings.ReplaceAll(query, "@hashes", "ARRAY[@hash]"), func(argument string) string {
		name, value := argument[1:], "unnest("+argument+"::text[])"
		switch name {
		case "groups_max_age":
			return argument
		case "client_id", "key_id", "approval_id":
			value += "::uuid"
		}
		if column := value + " AS " + name; !slices.Contains(columns, column) {
			columns = append(columns, column)
		}
		return "call." + name
	})
	// OFFSET 0 has the query planned as it is for a single attempt.
	return `SELECT ` + first + `found.* FROM (SELECT ` + strings.Join(columns, ", ") + `) call, LATERAL (` + query + ` OFFSET 0) found ORDER BY call.place`
}

type groupReads struct{ lockCalls, lockApprovals, approvals, histories string }

var groupReadsOf = database.Memoized(func(shape attemptShape) groupReads {
	return groupReads{
		lockCalls: forEachAttempt("", tryLockCall),
		lockApprovals: forEachAttempt("", `SELECT (SELECT a.id::text FROM approvals a WHERE `+isAttemptsApproval(shape)+`
			AND require_original_tables() FOR NO KEY UPDATE SKIP LOCKED)`),
		approvals: forEachAttempt("call.place, ", attemptsApprovalSQL(shape)),
		histories: forEachAttempt("", callHistorySQL(shape)),
	}
})

// queueGroupReads takes the attempts of one shape.
func queueGroupReads(batch *pgx.Batch, shape attemptShape, found []*groupedFacts, groupsMaxAge time.Duration) {
	reads, args := groupReadsOf(shape), database.Args{"groups_max_age": groupsMaxAge}
	list := func(of func(*GroupedAttempt) string) []string {
		values := make([]string, len(found))
		for i, f := range found {
			values[i] = of(f.member)
		}
		return values
	}
	for name, of := range attemptArguments {
		args[name] = list(func(member *GroupedAttempt) string { return of(member.Attempt) })
	}
	args["subject_key"] = list(func(member *GroupedAttempt) string { return member.Facts.Match.Subject.Key })
	args["subject_source"] = list(func(member *GroupedAttempt) string { return member.Facts.Match.Subject.Source })
	queueForEach := func(query string, scan func(*groupedFacts, pgx.Row) error) {
		batch.Queue(query, args).Query(func(rows pgx.Rows) (err error) {
			for i := 0; err == nil && rows.Next(); i++ {
				err = scan(found[i], rows)
			}
			return err
		})
	}
	if !shape.withoutLocks {
		queueForEach(reads.lockCalls, func(f *groupedFacts, row pgx.Row) error { return row.Scan(&f.lockedCall) })
		queueForEach(reads.lockApprovals, func(f *groupedFacts, row pgx.Row) error { return row.Scan(&f.lockedID) })
		batch.Queue(reads.approvals, args).Query(func(rows pgx.Rows) error {
			approvals, err := pgx.CollectRows(rows, pgx.RowToAddrOfStructByNameLax[struct {
				Place int
				attemptsApproval
			}])
			for _, a := range approvals {
				found[a.Place].approval = &a.attemptsApproval
			}
			return err
		})
	}
	queueForEach(reads.histories, func(f *groupedFacts, row pgx.Row) error { return f.history.scan(row) })
}

// spendGrants is UpdateState for single approvals that have just been consumed.
func spendGrants(tx *database.Tx, spent []*approval.Approval) {
	if len(spent) == 0 {
		return
	}
	ids, settledAt := make([]string, len(spent)), make([]*time.Time, len(spent))
	for i, a := range spent {
		ids[i], settledAt[i] = a.ID, a.SettledAt
	}
	tx.Defer(`UPDATE approvals a SET status = CASE WHEN status = 'granted' THEN 'consumed' END, used_count = used_count + 1,
		settled_at = ($2::timestamptz[])[array_position($1::uuid[], id)] WHERE id = ANY ($1::uuid[])`, ids, settledAt)
}
