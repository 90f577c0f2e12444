package notify

import (
	"fmt"
	"slices"
	"strings"

	"github.com/countersign-portal/countersign/internal/approval"
)

// turnEnd follows the turn at the start of a message's version.
const turnEnd = "\x1f"

// turnOf names the present turn for a message's version, so that its audience is told of each. It is empty for the
// first. A room has a turn for each escalation too, which is no news to a person who is awaited already.
func turnOf(m Message) string {
	progress := m.Approval.Progress()
	var escalated []string
	if m.Person == nil {
		escalated = progress.EscalatedTo()
	}
	if progress.Stage() == 0 && len(escalated) == 0 {
		return ""
	}
	return fmt.Sprint(progress.Stage(), escalated, turnEnd)
}

func (k messageKey) turn() string {
	if turn, _, found := strings.Cut(k.Version, turnEnd); found {
		return turn
	}
	return ""
}

func (r Recipient) holdsAny(roles []string) bool {
	return slices.ContainsFunc(r.HeldRoles, func(h approval.HeldRole) bool { return slices.Contains(roles, h.Role) })
}

// startsTurn reports whether a message asks for a vote in a later turn, of which its audience has not heard.
func (k messageKey) startsTurn(known []messageRow) bool {
	return k.Purpose == Ask && k.turn() != "" && !slices.ContainsFunc(known, func(row messageRow) bool {
		return row.Key.Audience == k.Audience && row.Key.turn() == k.turn()
	})
}
