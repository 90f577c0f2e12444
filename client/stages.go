package client

import "time"

// Stage is one step on the path of a request whose rule has stages or an escalation.
type Stage struct {
	State       string       `json:"state" enum:"complete,current,later,unfinished" doc:"How far the stage has got. It is unfinished if the request closed, or was overridden, before its seats were filled."`
	Require     []Seat       `json:"require" doc:"The seats that this stage asks for."`
	Missing     []Seat       `json:"missing" doc:"Those that are still empty."`
	Escalations []Escalation `json:"escalations,omitzero" doc:"Its escalations that have passed, and those that still could. Only a batch or a held call can have several."`
}

// Escalation lets holders of a role fill the seats of a stage that has waited.
type Escalation struct {
	To           string    `json:"to" doc:"The role whose holders may each fill one seat, but never the requester's."`
	AfterSeconds int       `json:"after_seconds" doc:"How long a stage waits first."`
	At           time.Time `json:"at,omitzero" doc:"When that wait ends. Given only for the current stage."`
	Passed       bool      `json:"passed,omitzero" doc:"The stage has escalated."`
}
