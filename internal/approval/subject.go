package approval

import (
	"slices"
	"strings"

	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/policy"
)

// Subject is what a call is about. It is zero if the call's rule names none.
type Subject struct {
	// Text is masked, for people. Key is equal for calls on the same subject.
	Text, Key string
	// Source is the expression that gave it. Another may write the same subject another way.
	Source string
}

// subjectKey ignores letter case and outer spaces, as many targets do, so that neither gets round a hold.
func subjectKey(subject string) string {
	if subject = strings.TrimSpace(subject); subject == "" {
		return ""
	}
	return digest(strings.ToLower(subject))
}

// holdingDenials picks the standing denials that hold the call.
func (j *judge) holdingDenials() []*Approval {
	if !j.Match.MayBeHeld {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(j.Denials), func(denied *Approval) bool {
		return !denied.DenialStands(j.Now) || denied.AmendedTo != "" || !j.heldBy(denied)
	})
}

func (j *judge) heldBy(denied *Approval) bool {
	if denied.SubjectKey != "" && j.Match.Subject.Key != "" {
		same, mayBeRespelled := denied.SubjectKey == j.Match.Subject.Key, denied.Requirement.SubjectSource != j.Match.Subject.Source && denied.ErasedAt == nil
		if same || !mayBeRespelled {
			return same && strings.EqualFold(denied.Tool, j.Tool)
		}
	}
	budget := new(policy.Budget)
	return slices.ContainsFunc(denied.calls(), func(call Call) bool {
		return strings.EqualFold(call.Tool, j.Tool) && j.sharesSubject(denied, denied.policyCall(call, budget, denied.RequestedAt))
	})
}

// sharesSubject applies one expression to both calls: the later call's if it has one, else the denied call's. It is
// true when in doubt.
func (j *judge) sharesSubject(denied *Approval, deniedCall policy.Call) bool {
	rules, rule := j.Policy.Policy, j.Match.Rule
	if denied.ErasedAt != nil || denied.Unreadable {
		return rule.HasSubject() || denied.SubjectKey != ""
	}
	if !rule.HasSubject() {
		var err error
		if rule, err = rules.Match(deniedCall); err != nil {
			return denied.SubjectKey != ""
		}
	}
	// A denied call that the expression cannot read was not about such a subject.
	was, _ := rules.Subject(rule, deniedCall)
	is, err := rules.Subject(rule, j.policyCall(j.Call, nil, j.Now))
	return subjectKey(was) != "" && (err != nil || subjectKey(was) == subjectKey(is))
}

// holdQuorums asks for the approvers of each denial that holds the call.
func (j *judge) holdQuorums() (quorums []Quorum) {
	for _, denied := range j.holds {
		for _, quorum := range denied.Requirement.Quorums {
			quorum.HeldBy, quorum.Limit, quorum.Fallback = denied.ID, "", false
			quorums = append(quorums, quorum)
		}
	}
	return quorums
}

// holdOnGrant refuses a held call that would get past the denied request's approvers in a scope, whose approvers never
// saw it, or in a batch that they have not approved.
func (j *judge) holdOnGrant() *Refusal {
	a := j.Approval
	unmet := func(quorum Quorum) bool { return !a.meets(quorum, nil, asRecorded) }
	switch {
	case len(j.holds) == 0:
		return nil
	case a.Kind == Scoped:
		return j.whyHeld(OutOfScope)
	case a.Kind == Batch && slices.ContainsFunc(j.holdQuorums(), unmet):
		return j.whyHeld(OutOfScope)
	default:
		return nil
	}
}

func (j *judge) whyHeld(code problem.Code) *Refusal {
	return refuse(code, "A call on the same subject has been denied, so this one needs approval by %s.", Requirement{Quorums: j.holdQuorums()}.DescribeSeats())
}
