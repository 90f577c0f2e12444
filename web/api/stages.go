package api

import (
	"time"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/policy"
)

// showPath adds the stages to an approval that has them, and to each decision the stage that it was cast in.
func showPath(shown *client.Approval, a *approval.Approval) {
	if !a.Requirement.HasPath() {
		return
	}
	shown.Stages = convertAll(a.Progress().Path(), showStage)
	for i, decision := range a.Decisions {
		shown.Decisions[i].Stage = decision.Stage + 1
	}
}

func showStage(stage approval.StageProgress) client.Stage {
	return client.Stage{
		State: string(stage.State), Require: convertAll(stage.Require, showSeat), Missing: convertAll(stage.Missing, showSeat),
		Escalations: convertAll(stage.Escalations, func(e approval.Escalation) client.Escalation {
			shown := showEscalation(e.Escalation)
			shown.At, shown.Passed = e.At.UTC(), e.Passed
			return shown
		}),
	}
}

func showEscalation(e policy.Escalation) client.Escalation {
	return client.Escalation{To: e.To, AfterSeconds: int(e.After / time.Second)}
}

// showStageSeats is empty where there is only one stage.
func showStageSeats(stages [][]policy.Seat) [][]client.Seat {
	if len(stages) < 2 {
		return nil
	}
	return convertAll(stages, func(seats []policy.Seat) []client.Seat { return convertAll(seats, showSeat) })
}
