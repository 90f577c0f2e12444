package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/policy"
)

// needs words all that an approval asks for, as "1 lead, then 2 finance".
func needs(a client.Approval) string {
	var stages [][]client.Seat
	for _, stage := range a.Stages {
		stages = append(stages, stage.Require)
	}
	return seatsInOrder(stages, a.Require)
}

// seatsInOrder words the stages if there are any, and otherwise all the seats.
func seatsInOrder(stages [][]client.Seat, all []client.Seat) string {
	if len(stages) == 0 {
		return seats(all)
	}
	parts := make([]string, len(stages))
	for i, stage := range stages {
		parts[i] = seats(stage)
	}
	return strings.Join(parts, ", then ")
}

func stageRows(a client.Approval) (rows [][]string) {
	for i, stage := range a.Stages {
		notes := []string{stage.State}
		if stage.State == "current" {
			notes = []string{"waiting for " + seats(stage.Missing)}
		}
		for _, e := range stage.Escalations {
			notes = append(notes, escalation(e))
		}
		rows = append(rows, []string{fmt.Sprint(i + 1), seats(stage.Require), strings.Join(notes, "; ")})
	}
	return rows
}

func escalation(e client.Escalation) string {
	switch {
	case e.Passed:
		return "escalated to " + e.To
	case !e.At.IsZero():
		return "escalates to " + e.To + " at " + stamp(e.At)
	default:
		return "escalates to " + e.To + " after " + policy.FormatDuration(time.Duration(e.AfterSeconds)*time.Second)
	}
}
