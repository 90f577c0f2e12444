package admin

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/policy"
	"github.com/countersign-portal/countersign/internal/store"
)

const (
	defaultReplayed = 500
	maxReplayed     = 5000
	// maxForecast bounds the open approvals of one status, and the refused calls, that are judged again.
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
	// NowAdjusted is the same outcome from the same people, under other settings.
	NowAdjusted Shift = "adjusted"
	// NowRefused is a refusal that no rule asked for, such as a condition that fails.
	NowRefused Shift = "refused"
	NowStale   Shift = "stale"
	// NowGranted is a pending request whose votes would be enough.
	NowGranted Shift = "granted"
	// LosesVote is a pending request on which a vote would stop counting. Only removing a mapping does that.
	LosesVote Shift = "loses_vote"
)

// Simulation is what publishing a draft would change. It holds no call's arguments.
type Simulation struct {
	// Against is the version in force, which the draft was compared with.
	Against int
	// Rules is those that the draft adds, removes, moves or edits, whether or not a recent call met them.
	Rules       []policy.RuleChange
	Calls, Open Tally
	// CallShifts and OpenShifts hold up to maxListed entries. The tallies count them all.
	CallShifts []CallShift
	OpenShifts []OpenShift
	// Understaffed is the draft's rules that too few people could approve.
	Understaffed []Staffing
	// Partial says that a limit was reached before everything had been looked at.
	Partial     bool
	NotReplayed NotReplayed
}

// ChangesNothing reports whether the draft treats every possible call as the policy in force does.
func (s Simulation) ChangesNothing() bool {
	return len(s.Rules)+len(s.Calls.Shifts)+len(s.Open.Shifts) == 0
}

// NotReplayed is the calls that a simulation left out.
type NotReplayed struct {
	// Older says that there are requests or releases from before those that were taken.
	Older                                 bool
	Erased, UnderScope, RefusedForHistory int
}

// Caveats says in sentences what the simulation could not see.
func (s Simulation) Caveats() (caveats []string) {
	if s.Partial {
		caveats = append(caveats, "The replay reached its limit before it had seen everything, so more may change than is shown.")
	}
	for _, counted := range []struct {
		count int
		words string
	}{
		{s.Open.Masked, "Open approvals that hold masked values: %d. The replay sees only the masks, so these could fare differently."},
		{s.Calls.Masked, "Recent calls that held masked values: %d. The replay sees only the masks, so these could fare differently."},
		{s.NotReplayed.Erased, "Not replayed: %d that retention has erased."},
		{s.NotReplayed.UnderScope, "Not replayed: %d released under a scope. The request for the scope stands for such calls."},
		{s.NotReplayed.RefusedForHistory, "Not replayed: %d refused over an earlier approval, denial or release, or for an inactive person."},
	} {
		if counted.count > 0 {
			caveats = append(caveats, fmt.Sprintf(counted.words, counted.count))
		}
	}
	if s.NotReplayed.Older {
		caveats = append(caveats, "Not replayed: requests and releases that are older than those counted here.")
	}
	return caveats
}

// Tally counts what was looked at, and what of it would change.
type Tally struct {
	Total int
	// Masked counts those that were judged with masks in place of some values.
	Masked int
	Shifts map[Shift]int
}

// CallShift is recent calls of one tool that would all change in the same way.
type CallShift struct {
	Shift        Shift
	Client, Tool string
	Count        int
	// Masked counts those of them that held masked values.
	Masked        int
	Before, After approval.Treatment
	Changes       []policy.Change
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
	Changes           []policy.Change
	// Masked says that it was judged with masks in place of some values.
	Masked bool
}

// Simulate judges open approvals and recent calls under a draft and under the current policy, and reports where the
// two differ. It takes that many of the latest requests and of the latest releases, and the refused calls that are kept.
// It reads only their masked form, and stores nothing. Admins only.
func (s *Service) Simulate(ctx context.Context, caller identity.Caller, draft []byte, calls int) (Simulation, error) {
	current, err := s.currentRulebook(ctx, caller)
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
	r.Rules = policy.Compare(current.Policy, r.draft.Policy)
	staff, err := s.readStaff(ctx, r.draft.Policy.Roles())
	if err != nil {
		return Simulation{}, err
	}
	r.Understaffed = understaffed(staff.staffing(r.draft.Policy))

	scan := store.Scan{DB: s.db, Limit: maxForecast, GroupsMaxAge: s.directory.MaxAge()}
	for _, status := range []approval.Status{approval.Granted, approval.Pending} {
		before := r.Open.Total
		if err := scan.Open(ctx, status, r.open); err != nil {
			return Simulation{}, err
		}
		r.Partial = r.Partial || r.Open.Total-before == maxForecast
	}
	recent, refusals := store.Scan{DB: s.db, Limit: cmp.Or(calls, defaultReplayed), GroupsMaxAge: scan.GroupsMaxAge}, 0
	err = cmp.Or(recent.Requests(ctx, r.call), recent.Releases(ctx, r.call), scan.Refusals(ctx, func(call store.PastCall) bool {
		refusals++
		return r.call(call)
	}))
	if err != nil {
		return Simulation{}, err
	}
	r.Partial = r.Partial || refusals == maxForecast
	r.NotReplayed.Older, err = recent.HasOlder(ctx)
	return r.result(), err
}

func succeeding(current approval.Rulebook, draft []byte) (approval.Rulebook, error) {
	compiled, err := compileDraft(draft)
	return approval.Rulebook{Version: current.Version + 1, Policy: compiled}, err
}

func shiftOfCall(before, after approval.Treatment, changes []policy.Change) Shift {
	switch {
	case after.Effect == policy.Deny && (before.Refusal == nil || before.Refusal.Code != after.Refusal.Code):
		if after.Refusal.Code == approval.PolicyDenied {
			return NowDenied
		}
		return NowRefused
	case after.Effect == before.Effect && after.Terms.SameRouting(before.Terms):
		if len(changes) > 0 {
			return NowAdjusted
		}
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

// Shifts lists every change that a draft can make, with those that let more through first.
var Shifts = []Shift{NowAllowed, NowGranted, NowStale, NowRefused, NowDenied, NowNeedsApproval, NowRerouted, NowAdjusted}
