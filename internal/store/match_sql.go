package store

import (
	"fmt"
	"strings"
)

// match is one condition of a list. Given SQL for an approval's number, it returns SQL for the highest number at or
// below it that meets the condition, or null. That is one step in an index, however many approvals meet it.
type match func(atMost string) string

// statement collects the parameters of SQL that is being put together.
type statement struct{ args []any }

func (s *statement) param(value any) string {
	s.args = append(s.args, value)
	return fmt.Sprintf("$%d", len(s.args))
}

// equal needs an index on (column, number). The row comparison makes the planner use it, whatever its statistics say.
func (s *statement) equal(table, column string, anyOf ...string) match {
	params := make([]string, len(anyOf))
	for i, value := range anyOf {
		params[i] = s.param(value)
	}
	return func(atMost string) string {
		steps := []string{"NULL::bigint"}
		for _, value := range params {
			steps = append(steps, fmt.Sprintf(`(SELECT number FROM (
				SELECT %[2]s, number FROM %[1]s WHERE %[2]s IS NOT NULL AND (%[2]s, number) <= (%[3]s, %[4]s)
				ORDER BY %[2]s DESC, number DESC LIMIT 1
			) nearest WHERE %[2]s = %[3]s)`, table, column, value, atMost))
		}
		return "greatest(" + strings.Join(steps, ", ") + ")"
	}
}

func (s *statement) tagged(anyOf ...string) match { return s.equal("approval_tags", "tag", anyOf...) }

// madeFor matches nothing for an empty ID.
func (s *statement) madeFor(personID string) match {
	if personID == "" {
		return s.equal("approvals", "for_person_id")
	}
	return s.equal("approvals", "for_person_id", personID)
}

func either(first, second match) match {
	return func(atMost string) string { return "greatest(" + first(atMost) + ", " + second(atMost) + ")" }
}

func (s *statement) hasID(id string) match {
	value := s.param(id)
	return func(atMost string) string {
		return fmt.Sprintf("(SELECT CASE WHEN number <= %s THEN number END FROM approvals WHERE id = %s)", atMost, value)
	}
}

func anyApproval(atMost string) string {
	return "(SELECT number FROM approvals WHERE number <= " + atMost + " ORDER BY number DESC LIMIT 1)"
}

// holdsFor is a condition on one number.
func (m match) holdsFor(number string) string { return m(number) + " = " + number }

// newestMatching selects, newest first, the numbers below before that meet every match. Each step skips to the
// lowest of the matches' answers, so the cost depends on the rarest match. Rows are computed only as they are fetched.
func newestMatching(matches []match, before string) string {
	answers := make([]string, len(matches))
	for i, m := range matches {
		answers[i] = "(" + m("walk.number - walk.agreed::integer") + ")"
	}
	return `WITH RECURSIVE walk (number, agreed) AS (
			SELECT ` + before + `::bigint - 1, false
			UNION ALL
			SELECT step.* FROM walk, LATERAL (
				SELECT min(answer), min(answer) = max(answer) FROM (VALUES ` + strings.Join(answers, ", ") + `) answers (answer)
				HAVING count(answer) = count(*)) step)
		SELECT number FROM walk WHERE agreed`
}
