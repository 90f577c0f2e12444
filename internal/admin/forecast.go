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
	defaultRecentCalls = 500
	// maxForecast bounds the open approvals of one status, and the refused calls, that are judged again.
	maxForecast = 10_000
	// maxReplayBytes bounds the arguments that are held in memory of each kind of recent call.
	maxReplayBytes = 32 << 20
	maxListed      = 200
	maxExamples    = 3
	// forecastBudget ends a slow forecast with a partial result before the client times out.
	forecastBudget = 10 * time.Second
)

// Impact is how a draft would change what happens to a call or an open approval.
type Impact string

// The impacts.
const (
	Unchanged        Impact = ""
	NowAllowed       Impact = "allowed"
	NowNeedsApproval Impact = "needs_approval"
	NowRerouted      Impact = "rerouted"
	NowDenied        Impact = "denied"
	// NowAdjusted is the same outcome from the same people, under other settings.
	NowAdjusted Impact = "adjusted"
	// NowRefused is a refusal that no rule asked for, such as a condition that fails or a limit that denies.
	NowRefused Impact = "refused"
	NowStale   Impact = "stale"
	// NowGranted is a pending request whose votes would be enough.
	NowGranted Impact = "granted"
	// LosesVote is a pending request on which a vote would stop counting. Only removing a mapping does that.
	LosesVote Impact = "loses_vote"
)

// Forecast is what publishing a draft would change. It holds no call's arguments.
type Forecast struct {
	// Against is the version in force, which the draft was compared with.
	Against int
	// MustWait says that this version has changes, so publishing takes approval.
	MustWait bool
	// Rules is those that the draft adds, removes, moves or edits, whether or not a recent call met them.
	Rules       []policy.RuleChange
	Limits      []LimitImpact
	Calls, Open Tally
	// CallImpacts and ApprovalImpacts hold up to maxListed entries. The tallies count them all.
	CallImpacts     []CallImpact
	ApprovalImpacts []ApprovalImpact
	// Understaffed is the draft's rules and limits that too few people could approve.
	Understaffed []Coverage
	// Partial says that a bound was reached before everything had been looked at.
	Partial bool
	Skipped Skipped

	draftHasLimits, endsChanges bool
}

// LimitImpact is a limit that the draft adds, removes or edits.
type LimitImpact struct {
	policy.LimitChange
	// Resumes says that its new totals are not empty, because an earlier version had the same limit.
	Resumes bool
	// Over counts the recent calls that it would have stopped.
	Over int
}

// StartsEmpty reports whether the limit would count nothing that was released before the draft is published.
func (l LimitImpact) StartsEmpty() bool { return l.NewTotals && !l.Resumes }

// Notes says in sentences what publishing would mean for the limit.
func (l LimitImpact) Notes() (notes []string) {
	switch {
	case l.Edit == policy.Removed:
		return []string{"It no longer counts or stops any call."}
	case l.StartsEmpty():
		notes = append(notes, "It starts empty: nothing released so far counts toward it.")
	case l.Resumes:
		notes = append(notes, "It takes up its totals from an earlier version, without what was released since.")
	default:
		notes = append(notes, "It keeps its totals.")
	}
	return append(notes, fmt.Sprintf("Recent calls that would have gone over it: %d.", l.Over))
}

// ChangesNothing reports whether the draft treats every possible call as the policy in force does.
func (s Forecast) ChangesNothing() bool {
	return len(s.Rules)+len(s.Limits)+len(s.Calls.Impacts)+len(s.Open.Impacts) == 0
}

// Skipped is the calls that a forecast left out.
type Skipped struct {
	// Older says that there are requests or releases from before those that were taken.
	Older                                 bool
	Erased, UnderScope, RefusedForHistory int
}

// Caveats says in sentences what the forecast could not see.
func (s Forecast) Caveats() (caveats []string) {
	if s.Partial {
		caveats = append(caveats, "The forecast reached its limit before it had seen everything, so more may change than is shown.")
	}
	for _, counted := range []struct {
		count int
		words string
	}{
		{s.Open.Masked, "Open approvals that hold masked values: %d. The forecast sees only the masks, so these could fare differently."},
		{s.Calls.Masked, "Recent calls that held masked values: %d. The forecast sees only the masks, so these could fare differently."},
		{s.Skipped.Erased, "Left out: %d that retention has erased."},
		{s.Skipped.UnderScope, "Left out: %d released under a scope. The request for the scope stands for such calls."},
		{s.Skipped.RefusedForHistory, "Left out: %d refused over an earlier approval, denial or release, by a pause, or for an inactive person."},
	} {
		if counted.count > 0 {
			caveats = append(caveats, fmt.Sprintf(counted.words, counted.count))
		}
	}
	if s.Skipped.Older {
		caveats = append(caveats, "Left out: requests and releases that are older than those counted here.")
	}
	if s.Skipped.Older && s.draftHasLimits {
		caveats = append(caveats, "Totals are replayed from the oldest call counted here, so more calls may go over a limit than are shown.")
	}
	if s.Open.Total > 0 && slices.ContainsFunc(s.Limits, func(l LimitImpact) bool { return l.Edit != policy.Removed }) {
		caveats = append(caveats, "An open approval meets a limit's total only when it is used, so one that is not listed may still be stopped then.")
	}
	return caveats
}

// Tally counts what was looked at, and what of it would change.
type Tally struct {
	Total int
	// Masked counts those that were judged with masks in place of some values.
	Masked  int
	Impacts map[Impact]int
}

// CallImpact is recent calls of one tool that would all change in the same way.
type CallImpact struct {
	Impact       Impact
	Client, Tool string
	Count        int
	// Masked counts those of them that held masked values.
	Masked        int
	Before, After approval.Forecast
	Changes       []policy.Change
	// Examples holds the IDs of a few of their approvals, latest first.
	Examples []string
}

// ApprovalImpact is one open approval that would fare differently.
type ApprovalImpact struct {
	Impact            Impact
	ApprovalID, Title string
	Client            string
	Status            approval.Status
	Code              problem.Code
	Detail            string
	Changes           []policy.Change
	// Masked says that it was judged with masks in place of some values.
	Masked bool
}

// ForecastPolicy judges open approvals and recent calls under a draft and under the current policy, and reports where the
// two differ. The calls are replayed in order, each at its own time. It takes that many of the latest requests and of
// the latest releases, and the refused calls that are kept. It reads only their masked form, and stores nothing.
// Admins only.
func (s *Service) ForecastPolicy(ctx context.Context, caller identity.Caller, draft []byte, calls int) (Forecast, error) {
	current, err := s.currentPolicy(ctx, caller)
	if err != nil {
		return Forecast{}, err
	}
	f := forecaster{current: current, stopAt: time.Now().Add(forecastBudget), groups: map[callGroup]*CallImpact{}}
	if f.draft, err = s.draftAfter(current, draft); err != nil {
		return Forecast{}, err
	}
	f.Forecast = Forecast{Against: current.Version, Calls: Tally{Impacts: map[Impact]int{}}, Open: Tally{Impacts: map[Impact]int{}}}
	f.Rules, f.draftHasLimits = policy.Compare(current.Policy, f.draft.Policy), len(f.draft.Policy.Limits) > 0
	f.MustWait = current.Policy.Changes != nil
	f.endsChanges = f.MustWait && f.draft.Policy.Changes == nil
	approvers, err := s.readApprovers(ctx, f.draft.Policy.Roles())
	if err != nil {
		return Forecast{}, err
	}
	f.Understaffed = understaffed(approvers.coverage(f.draft.Policy))

	scan := store.Scan{DB: s.db, Limit: maxForecast, GroupsMaxAge: s.people.MaxAge()}
	for _, change := range policy.CompareLimits(current.Policy, f.draft.Policy) {
		impact := LimitImpact{LimitChange: change}
		if change.NewTotals {
			if impact.Resumes, err = scan.HasTotals(ctx, change.Limit); err != nil {
				return Forecast{}, err
			}
		}
		f.Limits = append(f.Limits, impact)
	}
	for _, status := range []approval.Status{approval.Granted, approval.Pending} {
		before := f.Open.Total
		if err := scan.Open(ctx, status, f.open); err != nil {
			return Forecast{}, err
		}
		f.Partial = f.Partial || f.Open.Total-before == maxForecast
	}
	recent := store.Scan{DB: s.db, Limit: cmp.Or(calls, defaultRecentCalls), GroupsMaxAge: scan.GroupsMaxAge}
	if err := cmp.Or(recent.Requests(ctx, f.collector()), recent.Releases(ctx, f.collector()), scan.Refusals(ctx, f.collector())); err != nil {
		return Forecast{}, err
	}
	f.replay()
	f.Skipped.Older, err = recent.HasOlder(ctx)
	return f.result(), err
}

func (s *Service) draftAfter(current approval.VersionedPolicy, draft []byte) (approval.VersionedPolicy, error) {
	compiled, err := s.compileDraft(draft)
	return approval.VersionedPolicy{Version: current.Version + 1, Policy: compiled}, err
}

func impactOnCall(before, after approval.Forecast, changes []policy.Change) Impact {
	switch {
	case after.Effect == policy.Deny && (before.Refusal == nil || before.Refusal.Code != after.Refusal.Code):
		if after.Refusal.Code == approval.PolicyDenied {
			return NowDenied
		}
		return NowRefused
	case after.Effect == before.Effect && after.Requirement.SameRouting(before.Requirement):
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
func byConcern(a, b Impact) int { return slices.Index(Impacts, a) - slices.Index(Impacts, b) }

// Impacts lists every change that a draft can make, with those that let more through first.
var Impacts = []Impact{NowAllowed, NowGranted, NowStale, NowRefused, NowDenied, NowNeedsApproval, NowRerouted, NowAdjusted}
