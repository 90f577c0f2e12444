// Package approval holds the rules of an approval's life: who may decide, when it is granted, and whether a
// call is released. It does no I/O: the gate loads the facts under lock and stores the result.
package approval

import (
	"time"

	"github.com/countersign-portal/countersign/internal/platform/problem"
)

// Status is where an approval stands. Only Pending and Granted ever change.
type Status string

// The statuses of an approval.
const (
	Pending  Status = "pending"
	Granted  Status = "granted"
	Consumed Status = "consumed"
	Denied   Status = "denied"
	Expired  Status = "expired"
	Canceled Status = "canceled"
	Stale    Status = "stale"
)

// Statuses lists every status in the order of an approval's life.
var Statuses = []Status{Pending, Granted, Consumed, Denied, Expired, Canceled, Stale}

// Open reports whether an approval in this status can still change.
func (s Status) Open() bool { return s == Pending || s == Granted }

// Approval is a request and all that has happened to it.
type Approval struct {
	Request
	ID string
	// Number orders approvals by when they were opened.
	Number int64
	// PersonID is the person that the request is for. It is empty if its on_behalf_of is not known to be anyone's.
	PersonID    string
	Status      Status
	Requirement Requirement
	// Amends is the request that an approver edited into this one, and AmendedTo the one that this was edited into.
	Amends, AmendedTo string
	// Remembered is the scope that was granted with this request, and RememberedFrom the request that this scope came with.
	Remembered, RememberedFrom string
	// Preview stands in for the arguments in a brief list. See UntitledPreview.
	Preview string
	// SubjectKey is the Key of its call's Subject.
	SubjectKey string
	// Replaces is the earlier approval of the same call, if there was one.
	Replaces    string
	RequestedAt time.Time
	// ExpiresAt is the deadline of the present state, or of the last open one.
	ExpiresAt time.Time
	// DecidedAt is when it was granted or denied, and SettledAt when it stopped being open.
	DecidedAt, SettledAt *time.Time
	// DeniedUntil is when its denial stops refusing the call. Lifting the denial clears it.
	DeniedUntil *time.Time
	// DenialLapsed says that DeniedUntil had passed when the approval was read. It is for display only.
	DenialLapsed bool
	// ErasedAt is when retention erased its arguments, and all that may repeat them.
	ErasedAt *time.Time
	// Unreadable says that its masked values could not be decrypted, so it holds masks in their place.
	Unreadable  bool
	StaleReason problem.Code
	// Note says why it went stale, or who canceled it and why.
	Note string
	Used Usage
	// MemberCount is the size of a batch, whose Members are loaded only where they are needed.
	MemberCount int
	Decisions   []Decision
	Executions  []Execution
	// Deciders holds the authority that its voters had when it was read. Progress needs it while the approval is pending.
	Deciders Authorities
	// ReadAt is when it was read. It is zero in a list.
	ReadAt time.Time
	// LimitsReadAt is set if Requirement.Limits has been worked out afresh for a reader.
	LimitsReadAt *time.Time
}

// Open makes a pending approval.
func Open(id string, request Request, requirement Requirement, now time.Time) *Approval {
	wait := request.TTL
	if wait == 0 {
		wait = request.deadline(requirement.DecideWithin)
	}
	return &Approval{
		Request: request, ID: id, Status: Pending, Requirement: requirement, RequestedAt: now, ExpiresAt: now.Add(wait),
		MemberCount: len(request.Members), Used: Usage{OpenMembers: len(request.Members)},
	}
}

// Overdue reports whether the deadline has passed without that being recorded yet.
func (a *Approval) Overdue(now time.Time) bool { return a.Status.Open() && !now.Before(a.ExpiresAt) }

// Lapse expires an overdue approval and reports whether it did.
func (a *Approval) Lapse(now time.Time) bool {
	if !a.Overdue(now) {
		return false
	}
	a.settle(Expired, a.ExpiresAt)
	return true
}

// Cancel withdraws an open approval.
func (a *Approval) Cancel(note string, now time.Time) {
	a.Note = note
	a.settle(Canceled, now)
}

// Void makes an open approval stale because someone who approved it has been offboarded. Unlike the loss of a role,
// that holds under decision_time too: the account itself may have been in the wrong hands.
func (a *Approval) Void(approver string, now time.Time) {
	a.makeStale(refuse(AuthorityRevoked, "%s, who approved this request, has been offboarded.", approver), now)
}

// VoidForKey makes an open approval stale because the key that asked for it, or a later rotation of that key, has been
// revoked. Whoever had the key may have written the request.
func (a *Approval) VoidForKey(now time.Time) {
	a.makeStale(refuse(KeyRevoked, "The client key behind this request has been revoked."), now)
}

// VoidForRename makes an open approval stale because the policy may treat its client differently under a new name.
func (a *Approval) VoidForRename(now time.Time) {
	a.makeStale(refuse(PolicyChanged, "The client behind this request has been renamed, so it must ask again."), now)
}

// DenialStands reports whether this approval's denial still refuses the call.
func (a *Approval) DenialStands(now time.Time) bool {
	return a.DeniedUntil != nil && now.Before(*a.DeniedUntil)
}

func (a *Approval) grant(now time.Time) {
	a.Status, a.DecidedAt = Granted, &now
	a.ExpiresAt = now.Add(a.deadline(a.Requirement.UseWithin))
	if limit := a.RequestedAt.Add(a.TTL); a.TTL > 0 && limit.Before(a.ExpiresAt) {
		a.ExpiresAt = limit
	}
}

func (a *Approval) deny(now time.Time) {
	a.DecidedAt, a.DeniedUntil = &now, new(now.Add(a.Requirement.DenyFor))
	a.settle(Denied, now)
}

func (a *Approval) makeStale(why *Refusal, now time.Time) {
	a.StaleReason, a.Note = why.Code, why.Cause
	a.settle(Stale, now)
}

func (a *Approval) settle(status Status, at time.Time) { a.Status, a.SettledAt = status, &at }
