package approval

import "time"

// Facts is all that the store knows that bears on one attempt, read under its locks.
type Facts struct {
	Now    time.Time
	Policy VersionedPolicy
	// Match is what the policy says of the attempt's call.
	Match RuleMatch
	// NewID is for the approval or execution that the attempt may make.
	NewID       string
	RunCanceled bool
	Requester   Requester
	// Approval is the one that Replay spent; else the one named by ID or operation key; else the call's latest.
	Approval *Approval
	// People holds the authority of those who decided Approval.
	People Authorities
	// SlotTaken says that Approval has already released this call.
	SlotTaken bool
	// Denial is a denied approval that still refuses the call.
	Denial *Approval
	// Replay is the release that an earlier attempt with this Attempt-Id got.
	Replay *Execution
	// Spent is a release that has used up the idempotency key, or an operation key that no approval holds.
	Spent *Execution
	// Unsettled is a release of the same operation that is in flight, unknown or overdue.
	Unsettled *Execution
	// Totals has those that Match would be charged to.
	Totals Totals
	// Denials is the client's standing denials that may hold the call. A batch has its members.
	Denials []*Approval
	// Amended is set if an approver has amended the call.
	Amended *Amended
	// Remembered is a live remembered approval that has Match's RememberKey, with its Deciders.
	Remembered *Approval
	// Pauses is those in force for the client and the person.
	Pauses []Pause
	// Observing says that the client is being observed.
	Observing bool
	// AuthorLost says that the author of a change could no longer make it.
	AuthorLost bool
}

// Result is the kind of a judgement.
type Result string

// The results. Every attempt ends in one of the first five, but for an Ask, which may also end in ShowApproval.
const (
	// ReleaseCall lets the call run.
	ReleaseCall Result = "release"
	// OpenRequest makes a new pending approval.
	OpenRequest Result = "open"
	// WaitForVotes points to an approval that is already pending.
	WaitForVotes Result = "wait"
	// RefuseCall says that the call may not run, and that waiting will not change that.
	RefuseCall Result = "refuse"
	// ReadyToRelease takes the place of ReleaseCall for an attempt with NoRelease.
	ReadyToRelease Result = "ready"
	// ShowApproval answers an Ask with an approval that is no longer pending.
	ShowApproval Result = "show"
	// ConfirmRoles is no answer yet: read the groups of the people in Refresh again, and then judge again.
	ConfirmRoles Result = "confirm roles"
)

// Judgement is the answer to an attempt, and the changes to store with it.
type Judgement struct {
	Result Result
	// Release is set for ReleaseCall. It must be stored, unless Replayed says that an earlier attempt made it.
	Release  *Execution
	Replayed bool
	// Refusal is set for RefuseCall and ReadyToRelease, and for a pending request unless the attempt was an Ask.
	Refusal *Refusal
	// Approval is the one that the answer is about, if any. For OpenRequest it is new, and must be stored.
	Approval *Approval
	// Approvers names the people whose votes a release rests on.
	Approvers []string
	// Previous says why the approval that a new one replaces could not serve.
	Previous *Refusal
	// Refresh is set for ConfirmRoles.
	Refresh []string
	Changes Changes
}

// Changes holds the new state of each stored thing that a judgement changes. The others are nil.
type Changes struct {
	// Approval is Facts.Approval after it expired, went stale, or had a part spent or made stale.
	Approval *Approval
	// Remembered is Facts.Remembered after it was spent from, expired or went stale.
	Remembered *Approval
	// Member is the batch member that was released or went stale.
	Member *Member
	// Unsettled is Facts.Unsettled after its time to report ran out.
	Unsettled *Execution
}
