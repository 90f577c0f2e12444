package approval

import (
	"slices"
	"time"

	"github.com/countersign-portal/countersign/internal/policy"
)

// Treatment is what a rulebook does with a request that has no history: no approval, denial or earlier release.
type Treatment struct {
	// Effect is Deny for every refusal, and Refusal then says why.
	Effect  policy.Effect
	Refusal *Refusal
	// Rule is nil for a batch or a scope, and where the policy failed on the call.
	Rule *policy.Rule
	// Terms are set where people would be asked.
	Terms Terms
}

// Treat puts a request before the judge as if it were new. With asked, the caller wants a person whatever the policy says.
func (b Rulebook) Treat(request Request, asked bool) Treatment {
	attempt, facts := &Attempt{Request: request, RequireApproval: asked}, Facts{Book: b}
	if request.Kind == Single {
		facts.Ruling = b.Rule(&request, request.Action)
	} else {
		attempt.Intent = Ask
	}
	switch judgement := Judge(attempt, facts); {
	case judgement.Release != nil:
		return Treatment{Effect: policy.Allow, Rule: facts.Ruling.Rule}
	case judgement.Opened:
		return Treatment{Effect: policy.RequireApproval, Rule: facts.Ruling.Rule, Terms: judgement.Approval.Terms}
	default:
		return Treatment{Effect: policy.Deny, Rule: facts.Ruling.Rule, Refusal: judgement.Refusal}
	}
}

// RuleName names the rules behind the treatment, if any decided it.
func (t Treatment) RuleName() string {
	if t.Effect == policy.RequireApproval || t.Rule == nil {
		return t.Terms.Rule()
	}
	return t.Rule.Name
}

// Rerouted returns a copy of a pending approval as Reroute would leave it.
func (a *Approval) Rerouted(book Rulebook, people Authorities, now time.Time) *Approval {
	after := *a
	after.Decisions = slices.Clone(a.Decisions)
	after.Reroute(book, people, now)
	return &after
}

// Unfilled lists the seats that would stay empty if all of people approved. The requester's seat is taken as filled.
func Unfilled(seats []policy.Seat, people []Authority) []policy.Seat {
	route := Route{Channels: []policy.Channel{policy.Web}}
	route.Require = slices.DeleteFunc(slices.Clone(seats), func(s policy.Seat) bool { return s.Role == policy.RequesterRole })
	votes := make([]Decision, len(people))
	for i, person := range people {
		votes[i] = Decision{PersonID: person.PersonID, Verdict: Approve, Grants: person.Grants, Channel: policy.Web}
	}
	_, missing := route.tally(votes, asRecorded)
	return missing
}
