package approval

import (
	"cmp"
	"slices"
	"time"

	"github.com/countersign-portal/countersign/internal/platform/problem"
)

// Outcome is what became of a released call.
type Outcome string

// The outcomes. The last three are final, and none makes the approval usable again.
const (
	Unreported   Outcome = "unreported"
	InFlight     Outcome = "in_flight"
	Unknown      Outcome = "unknown"
	Succeeded    Outcome = "succeeded"
	Failed       Outcome = "failed"
	NotSubmitted Outcome = "not_submitted"
)

// Outcomes lists every outcome.
var Outcomes = []Outcome{Unreported, InFlight, Unknown, Succeeded, Failed, NotSubmitted}

// ReplayWindow is how long a caller that lost a release's reply can fetch it again.
const ReplayWindow = time.Minute

// Final reports whether the outcome can no longer change.
func (o Outcome) Final() bool { return o == Succeeded || o == Failed || o == NotSubmitted }

// Execution is one release of a call.
type Execution struct {
	ID string `json:"id"`
	// ApprovalID is empty for a call that a rule allowed.
	ApprovalID string `json:"approval_id"`
	// Rule is the rule that allowed such a call. It is read only for lists of executions.
	Rule string `json:"-"`
	// Subject is the call's. Observed says that a person would have been asked, but for its client being observed.
	Subject  Subject `json:"-"`
	Observed bool    `json:"observed,omitzero"`
	// Audience is the target that its receipt is for, if it has one. The client may have used that receipt whatever it
	// reports, so while ReceiptStands, the release keeps its keys and its amounts.
	Audience      string `json:"audience,omitzero"`
	ReceiptStands bool   `json:"receipt_stands,omitzero"`
	// PersonID is whom the call is made for, if they are known. Only a new execution has it.
	PersonID string `json:"-"`
	// Slot is the part of the approval that it spent.
	Slot          string `json:"slot"`
	ActionID      string `json:"action_id"`
	ClientID      string `json:"client_id"`
	Tool          string `json:"tool"`
	OperationHash string `json:"operation_hash"`
	KeyedHash     string `json:"keyed_hash"`
	OnBehalfOf    string `json:"on_behalf_of"`
	RunID         string `json:"run_id"`
	TraceID       string `json:"trace_id,omitzero"`
	// TargetDigest stands for the preconditions that it was released with.
	TargetDigest  string     `json:"target_digest"`
	PolicyVersion int        `json:"policy_version"`
	Status        Outcome    `json:"status"`
	Reference     string     `json:"reference"`
	Detail        string     `json:"detail"`
	ReleasedAt    time.Time  `json:"released_at"`
	ReportBy      *time.Time `json:"report_by"`
	ReportedAt    *time.Time `json:"reported_at"`
	ReportedBy    string     `json:"reported_by"`
}

// Unsettled reports whether the outcome holds back the same call until someone settles it.
func (o Outcome) Unsettled() bool { return o == Unknown || o == InFlight }

// OutcomeUnknown reports whether any call released under the approval has the outcome Unknown.
func (a *Approval) OutcomeUnknown() bool {
	return slices.ContainsFunc(a.Executions, func(e Execution) bool { return e.Status == Unknown })
}

// Report is an outcome as it is submitted.
type Report struct {
	Status    Outcome
	Reference string
	Detail    string
	// ByPerson is false for a report that was made with a key.
	ByPerson bool
}

// Check refuses a report that is not well formed.
func (r Report) Check() error {
	if !r.Status.Final() && r.Status != InFlight && r.Status != Unknown {
		return invalid("status must be succeeded, failed, not_submitted, in_flight or unknown.")
	}
	return cmp.Or(CheckText("reference", r.Reference, MaxNameBytes), CheckText("detail", r.Detail, MaxReasonBytes))
}

// Overdue reports whether the time to report has run out without that being recorded yet.
func (e *Execution) Overdue(now time.Time) bool {
	return e.Status == Unreported && e.ReportBy != nil && !now.Before(*e.ReportBy)
}

// Lapse makes an overdue execution unknown and reports whether it did.
func (e *Execution) Lapse(now time.Time) bool {
	if !e.Overdue(now) {
		return false
	}
	e.Status, e.ReportedAt, e.Detail = Unknown, e.ReportBy, "No outcome was reported in time."
	return true
}

// GaveBack reports whether the release's amounts no longer count toward limits.
func (e *Execution) GaveBack() bool { return e.Status == NotSubmitted && !e.ReceiptStands }

// Record applies a report and says whether that changed anything.
func (e *Execution) Record(report Report, by string, now time.Time) (bool, error) {
	switch {
	case e.ReceiptStands && report.ByPerson && report.Status == NotSubmitted && e.Status != Succeeded:
		// This may follow a final outcome. Otherwise nobody could give back what a client had reported on first.
		e.ReceiptStands = false
	case e.Status == report.Status && (e.Status.Final() || e.Reference == report.Reference && e.Detail == report.Detail):
		return false, nil
	case e.Status.Final():
		return false, problem.New(problem.Conflict, "The outcome is already recorded as %s, which is final.", e.Status)
	}
	e.Status, e.Reference, e.Detail = report.Status, cmp.Or(report.Reference, e.Reference), report.Detail
	e.ReportedAt, e.ReportedBy = &now, by
	return true, nil
}
