package evidence

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
)

// recordsTime allows for a row and its event each reading the clock, at different points of one transaction.
func (e *Event) recordsTime(t time.Time) bool { return e.OccurredAt.Sub(t).Abs() <= time.Minute }

func (r *Report) checkPolicy() (Result, string) {
	p := r.File.Policy
	final := []audit.Type{audit.Granted, audit.Remembered, audit.Denied, audit.Expired, audit.Canceled, audit.CallAllowed, audit.CallObserved}
	routed := r.last(func(e *Event) bool { return r.isOwn(e) && e.is(final...) })
	settled := routed != nil
	if !settled {
		// A restore's event repeats an older routing, so the newest version counts and not the newest event.
		for i := range r.Events {
			if e := &r.Events[i]; r.isOwn(e) && (routed == nil || e.PolicyVersion >= routed.PolicyVersion) {
				routed = e
			}
		}
	}
	switch published := r.last(func(e *Event) bool { return e.is(audit.PolicyPublished) && e.PolicyVersion == p.Version }); {
	case p.SHA256 != "" && (published == nil && p.Version != 1 || published != nil && published.Details["sha256"] != p.SHA256):
		return Failed, fmt.Sprintf("No event records the publication of this text as version %d.", p.Version)
	case routed != nil && !settled && p.Version > routed.PolicyVersion:
		return Skipped, "No event records this version yet, as when a new policy asks the same of a waiting request."
	case routed == nil || routed.PolicyVersion != p.Version || routed.Rule != p.Rule:
		return Failed, "The events record another rule, or another version of the policy."
	case p.SHA256 == "":
		return Skipped, "Events record the rule and the version. Only admins and auditors get the policy's text."
	case published == nil:
		return Skipped, "Version 1 comes with the installation, and no event records its text."
	default:
		return Passed, fmt.Sprintf("The rule is from the policy that was published in event %d.", published.Seq)
	}
}

// isVote reports whether an event is a vote on the file's approval, or on the one that it was remembered from.
func (r *Report) isVote(e *Event) bool {
	return e.is(audit.Decided, audit.Overridden) && e.ApprovalID == cmp.Or(r.File.RememberedFrom, r.File.ApprovalID)
}

// VoteOf finds the event that records a decision, or returns nil. A person's later vote replaces one of the same kind.
func (r *Report) VoteOf(d client.EvidenceDecision) *Event {
	vote := r.last(func(e *Event) bool {
		return r.isVote(e) && e.Actor.ID == d.PersonID && e.Decision == string(d.Decision)
	})
	if vote == nil || cmp.Or(vote.Assertion, &approval.Assertion{}).PasskeyID != d.PasskeyID {
		return nil
	}
	return vote
}

func (r *Report) checkDecisions() (Result, string) {
	if r.File.ApprovalID == "" {
		return Skipped, "Nobody was asked."
	}
	for _, d := range r.File.Decisions {
		who, vote := cmp.Or(d.Email, d.Name), r.VoteOf(d)
		if vote == nil || vote.Actor.Name != who {
			return Failed, "No event records the decision of " + who + "."
		}
		if field := r.differenceFrom(vote, d); field != "" {
			return Failed, "The events record another " + field + " for the decision of " + who + "."
		}
	}
	if lost := r.last(r.lacksDecision); lost != nil {
		return Failed, fmt.Sprintf("Event %d records a vote by %s, which is not among the decisions.", lost.Seq, lost.Actor.Name)
	}
	if r.last(func(e *Event) bool { return r.isOwn(e) && e.Status == r.File.Status }) == nil {
		return Failed, "No event records that the request is " + r.File.Status + "."
	}
	return Passed, "Events record each decision and no other voter, and the request's status."
}

// lacksDecision reports whether an event is a person's last vote, and the file has no decision for it.
func (r *Report) lacksDecision(vote *Event) bool {
	return r.isVote(vote) && vote == r.last(func(e *Event) bool { return r.isVote(e) && e.Actor.ID == vote.Actor.ID }) &&
		!slices.ContainsFunc(r.File.Decisions, func(d client.EvidenceDecision) bool { return r.VoteOf(d) == vote })
}

// differenceFrom names something in which a decision differs from its event, or returns "".
func (r *Report) differenceFrom(vote *Event, d client.EvidenceDecision) string {
	granted := r.last(func(e *Event) bool { return e.is(audit.Granted) })
	// Until a request is granted, a later vote can move an earlier one to another of its voter's roles.
	moved := vote.Role != d.Role
	reason := vote.Reason
	if r.File.RememberedFrom != "" {
		// A remembered scope copies decisions without their reasons.
		reason = ""
	}
	switch stage := vote.Details["stage"]; {
	case moved && granted != nil && granted.Details[vote.Actor.Name] != d.Role:
		return "role"
	case !moved && vote.RoleSource != d.RoleSource:
		return "source of the role"
	case stage != "" && stage != strconv.Itoa(d.Stage):
		return "stage"
	case vote.Channel != d.Channel:
		return "channel"
	case vote.PolicyVersion != d.PolicyVersion:
		return "policy version"
	case d.Remember && vote.Details["remember"] == "":
		return "choice to remember"
	case !vote.recordsTime(d.DecidedAt):
		return "time"
	// Once the call is erased, nothing says which of its values to mask in the event.
	case reason != d.Reason && (!r.File.Erased || !holdsMask(d.Reason)):
		return "reason"
	default:
		return ""
	}
}

func (r *Report) checkReleases() (Result, string) {
	if len(r.File.Releases) == 0 {
		return Skipped, "Nothing was released."
	}
	unchecked := 0
	for _, release := range r.File.Releases {
		released := r.last(func(e *Event) bool { return e.is(releaseEvent(r.File.Status)) && e.ExecutionID == release.ExecutionID })
		reported := r.last(func(e *Event) bool {
			return e.is(audit.OutcomeReported) && e.ExecutionID == release.ExecutionID && e.Status == string(release.Outcome)
		})
		if released == nil || !r.records(released, release) || reported == nil && release.Outcome != client.Unreported {
			return Failed, "No event records the release " + release.ExecutionID + " as it is here, or its outcome."
		}
		switch result := r.checkArguments(released, release); {
		case result == Failed:
			return Failed, "The arguments of the release " + release.ExecutionID + " are not those that its event records."
		// Only a scope's releases have arguments that the check of the call does not speak for.
		case result == Skipped && r.Content.Kind == approval.Scoped:
			unchecked++
		}
	}
	if unchecked > 0 {
		return Skipped, fmt.Sprintf("Events record each release and its outcome, but the arguments of %d are masked, erased or respelled.", unchecked)
	}
	return Passed, "Events record each release, and the outcome that was reported."
}

func (r *Report) records(e *Event, release client.EvidenceRelease) bool {
	// The event of an admin change has the version under which it was granted.
	sameVersion := e.PolicyVersion == release.PolicyVersion || r.Content.Client == approval.ChangeClient
	return r.isOwn(e) && e.Tool == release.Tool && e.ActionID == release.ActionID && sameVersion && e.recordsTime(release.ReleasedAt)
}

// checkArguments works out a release's hash, and compares it with its event's.
func (r *Report) checkArguments(released *Event, release client.EvidenceRelease) Result {
	if r.File.Erased || r.File.Masked || release.Masked || released.Withheld && released.OperationHash == "" {
		return Skipped
	}
	arguments, err := action.Canonical(r.argumentsOf(release))
	switch hash := action.OperationHash(released.ClientProfile, release.Tool, arguments); {
	case r.Content.Kind == approval.Scoped && len(release.Arguments) == 0:
		return Skipped
	case err == nil && hash == release.OperationHash && hash == released.OperationHash:
		return Passed
	case longNumber().MatchString(string(arguments)):
		return Skipped
	default:
		return Failed
	}
}

func (r *Report) argumentsOf(release client.EvidenceRelease) []byte {
	if r.Content.Kind == approval.Scoped {
		return release.Arguments
	}
	for _, member := range r.Content.Members {
		if member.ActionID == release.ActionID {
			return member.Arguments
		}
	}
	return r.Content.Arguments
}
