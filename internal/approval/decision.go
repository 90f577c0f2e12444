package approval

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/policy"
)

// Choice is what a person decides.
type Choice string

// The choices.
const (
	Approve  Choice = "approve"
	Deny     Choice = "deny"
	Override Choice = "override"
	// Amend is recorded as a denial of the request, and an approval of the edited call.
	Amend Choice = "amend"
)

// DenialPresets are the reasons for a denial that every channel offers. The agent reads them.
var DenialPresets = []string{"Wrong amount or target", "Not enough evidence", "Already done", "Against policy"}

// Vote is a decision as it is submitted.
type Vote struct {
	Choice  Choice
	Reason  string
	Channel policy.Channel
	// OperationHash, if set, is the hash that the person was shown.
	OperationHash string
	// Unconfirmed says that the person did not tick the page's box, which an override and a critical approval need.
	Unconfirmed bool
	// Edits goes with Amend.
	Edits Edits
	// Remember goes with Approve. OfferVersion, if set, is that of the offer that the person was shown.
	Remember     bool
	OfferVersion string
	// Assertion is set once a passkey is known to have signed this very vote.
	Assertion *Assertion
}

// Decision is a vote as it is recorded.
type Decision struct {
	PersonID   string `json:"person_id"`
	Name       string `json:"name"`
	Email      string `json:"email"`
	Choice     Choice `json:"verdict"`
	Role       string `json:"role"`
	RoleSource string `json:"role_source"`
	// HeldRoles is every role named by the rule that the person held. Role is one of them.
	HeldRoles []HeldRole `json:"grants"`
	// Stage is the stage whose turn it was, counted from 0, and Waited how long that stage had waited.
	Stage         int            `json:"stage,omitzero"`
	Waited        time.Duration  `json:"waited_ns,omitzero"`
	PolicyVersion int            `json:"policy_version"`
	Channel       policy.Channel `json:"channel"`
	OperationHash string         `json:"operation_hash"`
	Reason        string         `json:"reason"`
	Remember      bool           `json:"remember,omitzero"`
	Assertion     *Assertion     `json:"assertion,omitzero"`
	DecidedAt     time.Time      `json:"decided_at"`
}

// Who names the person.
func (d Decision) Who() string { return cmp.Or(d.Email, d.Name) }

func (d *Decision) recordedAs(role string) bool {
	return slices.ContainsFunc(d.HeldRoles, func(h HeldRole) bool { return h.Role == role })
}

func (d *Decision) actAs(role string) {
	held := d.HeldRoles[slices.IndexFunc(d.HeldRoles, func(h HeldRole) bool { return h.Role == role })]
	d.Role, d.RoleSource = held.Role, held.Source
}

// Check tidies a vote and refuses one that is not well formed.
func (v *Vote) Check() error {
	v.Reason = strings.TrimSpace(v.Reason)
	switch {
	case !slices.Contains([]Choice{Approve, Deny, Override, Amend}, v.Choice):
		return invalid("decision must be approve, deny, amend or override.")
	case v.Remember && v.Choice != Approve:
		return invalid("remember goes only with the decision approve.")
	case (v.Choice == Amend) != (len(v.Edits) > 0):
		return invalid("The decision amend needs edits, and no other takes them.")
	case len(v.Edits) > maxEdits:
		return invalid("edits has %d entries; the limit is %d.", len(v.Edits), maxEdits)
	case v.Choice == Override && v.Unconfirmed:
		return invalid("Tick the box to confirm an override.")
	case v.Choice == Override && v.Reason == "":
		return invalid("An override needs a reason.")
	}
	return CheckText("reason", v.Reason, MaxReasonBytes)
}

// DecisionBy returns a person's latest decision, or nil. Only someone who approved and then overrode has two.
func (a *Approval) DecisionBy(personID string) *Decision {
	return a.lastDecision(func(d Decision) bool { return d.PersonID == personID })
}

// Override returns the override that granted the approval, or nil.
func (a *Approval) Override() *Decision {
	return a.lastDecision(func(d Decision) bool { return d.Choice == Override })
}

func (a *Approval) lastDecision(matches func(Decision) bool) *Decision {
	for i, decision := range slices.Backward(a.Decisions) {
		if matches(decision) {
			return &a.Decisions[i]
		}
	}
	return nil
}

// Decide records a vote and settles the approval if that vote is enough. people holds the voter and all who
// voted before. It returns the new decision, or nil where the person only repeated theirs.
func (a *Approval) Decide(vote Vote, voterID string, people Authorities, now time.Time) (*Decision, error) {
	progress, voter := a.ProgressAt(people, now), people[voterID]
	held, err := progress.checkVote(voter, vote.Choice, vote.Channel)
	repeated := a.lastDecision(func(d Decision) bool { return d.PersonID == voterID && d.Choice == vote.Choice })
	addsRole := func(h HeldRole) bool { return !progress.alreadyCounts(repeated, h.Role) }
	switch {
	case vote.OperationHash != "" && vote.OperationHash != a.ShownHash():
		return nil, problem.New(problem.ApprovalConflict,
			"This decision was made about a different call, or on a page or card that is out of date. Open the request and decide there.")
	case repeated != nil && (a.Status != Pending || repeated.Stage != progress.stage && problem.Is(err, problem.NotEligible)):
		return nil, nil
	case err != nil:
		return nil, err
	case a.checkRemember(vote) != nil:
		return nil, a.checkRemember(vote)
	case vote.Choice == Approve && vote.Unconfirmed && a.Requirement.Risk == policy.Critical:
		return nil, invalid("This request is critical. Tick the box to confirm that you have read it, then approve.")
	case !slices.ContainsFunc(held, addsRole):
		a.GrantIfMet(people, now)
		return nil, nil
	case a.Requirement.CheckStepUp(vote) != nil:
		return nil, ErrStepUpRequired
	case repeated != nil:
		// The earlier approval lacks a role that the person now holds, or no longer counts. This one replaces it.
		a.Decisions = a.withoutApprovalBy(voterID).Decisions
	}
	decision := Decision{
		PersonID: voterID, Name: voter.Name, Email: voter.Email, Choice: vote.Choice, HeldRoles: held, Stage: progress.stage, Waited: progress.waited(),
		Remember: vote.Remember, Assertion: vote.Assertion,
		Reason: vote.Reason, PolicyVersion: a.Requirement.PolicyVersion, Channel: vote.Channel, OperationHash: a.Hash, DecidedAt: now,
	}
	decision.actAs(held[0].Role)
	a.Decisions = append(a.Decisions, decision)
	if vote.Choice == Deny {
		a.deny(now)
	} else {
		a.GrantIfMet(people, now)
	}
	return a.DecisionBy(voterID), nil
}

// GrantIfMet records in each approval of a pending request the role in which it fills a seat now, and grants the request if its
// votes are enough. Call it after any change to its votes, its requirement or its voters' roles.
func (a *Approval) GrantIfMet(people Authorities, now time.Time) {
	progress := a.ProgressAt(people, now)
	for i, decision := range a.Decisions {
		if role := progress.roleOf(decision.PersonID); role != "" && decision.Choice == Approve {
			a.Decisions[i].actAs(role)
		}
	}
	if progress.Met() {
		a.grant(now)
	}
}

// withoutApprovalBy returns a copy that lacks one person's approval.
func (a *Approval) withoutApprovalBy(personID string) *Approval {
	without := *a
	without.Decisions = slices.DeleteFunc(slices.Clone(a.Decisions), func(d Decision) bool { return d.PersonID == personID && d.Choice == Approve })
	return &without
}
