package gate

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/policy"
	"github.com/countersign-portal/countersign/internal/problem"
	"github.com/countersign-portal/countersign/internal/store"
)

const (
	defaultReplayed = 500
	maxReplayed     = 5000
	// maxForecast bounds the open approvals of one status that are judged again.
	maxForecast = 10_000
	maxListed   = 200
	maxExamples = 3
	// A costly policy ends a forecast early, with what it has, well before a client gives up.
	forecastBudget = 10 * time.Second
)

// Shift is how a draft would change what happens to a call or an open approval.
type Shift string

// The shifts.
const (
	Unchanged        Shift = ""
	NowAllowed       Shift = "allowed"
	NowNeedsApproval Shift = "needs_approval"
	NowRerouted      Shift = "rerouted"
	NowDenied        Shift = "denied"
	// NowRefused is a refusal that no rule asked for, such as a condition that fails.
	NowRefused Shift = "refused"
	NowStale   Shift = "stale"
	// NowGranted is a pending request whose votes would be enough.
	NowGranted Shift = "granted"
)

// Simulation is what publishing a draft would change. It holds no call's arguments.
type Simulation struct {
	// Against is the version in force, which the draft was compared with.
	Against     int
	Calls, Open Tally
	// CallShifts and OpenShifts hold up to maxListed entries. The tallies count them all.
	CallShifts []CallShift
	OpenShifts []OpenShift
	// Understaffed is the draft's rules that too few people could approve.
	Understaffed []Staffing
	// Partial says that a limit was reached before everything had been looked at.
	Partial bool
}

// Tally counts what was looked at, and what of it would change.
type Tally struct {
	Total  int
	Shifts map[Shift]int
}

// CallShift is recent calls of one tool that would all change in the same way.
type CallShift struct {
	Shift         Shift
	Client, Tool  string
	Count         int
	Before, After approval.Treatment
	// Examples holds the IDs of a few of their approvals.
	Examples []string
}

// OpenShift is one open approval that would fare differently.
type OpenShift struct {
	Shift             Shift
	ApprovalID, Title string
	Client            string
	Status            approval.Status
	Code              problem.Code
	Detail            string
}

// Try says what a draft, or with nil the current policy, would do with a new call. It stores nothing. Admins only.
func (g *Gate) Try(ctx context.Context, caller identity.Caller, draft []byte, call *approval.Attempt) (approval.Treatment, error) {
	book, err := g.currentRulebook(ctx, caller)
	if err == nil && draft != nil {
		book, err = succeeding(book, draft)
	}
	if err = cmp.Or(err, approval.CheckText("client", call.Client, approval.MaxNameBytes), call.Prepare()); err != nil {
		return approval.Treatment{}, err
	}
	return book.Treat(call.Request, call.RequireApproval), nil
}

// Simulate judges open approvals and recent calls under a draft and under the current policy, and reports where the
// two differ. It takes that many of the latest requests and of the latest releases, and stores nothing. Admins only.
func (g *Gate) Simulate(ctx context.Context, caller identity.Caller, draft []byte, calls int) (Simulation, error) {
	current, err := g.currentRulebook(ctx, caller)
	if err != nil {
		return Simulation{}, err
	}
	if calls > maxReplayed {
		return Simulation{}, problem.New(problem.Invalid, "calls is %d; the limit is %d.", calls, maxReplayed)
	}
	r := replay{current: current, stopAt: time.Now().Add(forecastBudget), groups: map[callGroup]*CallShift{}}
	if r.draft, err = succeeding(current, draft); err != nil {
		return Simulation{}, err
	}
	r.Simulation = Simulation{Against: current.Version, Calls: Tally{Shifts: map[Shift]int{}}, Open: Tally{Shifts: map[Shift]int{}}}
	holders, err := g.directory.Holders(ctx, r.draft.Policy.Roles())
	if err != nil {
		return Simulation{}, err
	}
	r.Understaffed = understaffed(staffingOf(r.draft.Policy, holders))

	scan := store.Scan{DB: g.db, Limit: maxForecast, GroupsMaxAge: g.directory.MaxAge()}
	for _, status := range []approval.Status{approval.Granted, approval.Pending} {
		before := r.Open.Total
		if err := scan.Open(ctx, status, r.open); err != nil {
			return Simulation{}, err
		}
		r.Partial = r.Partial || r.Open.Total-before == maxForecast
	}
	scan.Limit = cmp.Or(calls, defaultReplayed)
	err = cmp.Or(scan.Latest(ctx, r.requested), scan.Allowed(ctx, func(call approval.Request) bool { return r.call(call, false, "") }))
	return r.result(), err
}

func succeeding(current approval.Rulebook, draft []byte) (approval.Rulebook, error) {
	compiled, err := compileDraft(draft)
	return approval.Rulebook{Version: current.Version + 1, Policy: compiled}, err
}

func shiftOfCall(before, after approval.Treatment) Shift {
	switch {
	case after.Effect == policy.Deny && (before.Refusal == nil || before.Refusal.Code != after.Refusal.Code):
		if after.Refusal.Code == approval.PolicyDenied {
			return NowDenied
		}
		return NowRefused
	case after.Effect == before.Effect && after.Terms.SameRouting(before.Terms):
		return Unchanged
	case after.Effect == policy.Allow:
		return NowAllowed
	case before.Effect == policy.RequireApproval:
		return NowRerouted
	default:
		return NowNeedsApproval
	}
}

// byConcern puts first what an admin would least want to miss.
func byConcern(a, b Shift) int { return slices.Index(Shifts, a) - slices.Index(Shifts, b) }

// Shifts lists every change, with those that let more through first.
var Shifts = []Shift{NowAllowed, NowGranted, NowStale, NowRefused, NowDenied, NowNeedsApproval, NowRerouted}
