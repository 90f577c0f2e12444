package approval

import (
	"slices"

	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/policy"
)

// AdmitToken refuses a personal token on a request that was made for its owner, since the agent that asked may have
// found the token. Such a token is admitted only if every rule involved lists the channel api.
func (a *Approval) AdmitToken(owner Authority, versioned VersionedPolicy) error {
	if !a.mayBeFor(owner) {
		return nil
	}
	for _, quorum := range a.Requirement.Quorums {
		if !slices.ContainsFunc(versioned.Policy.AllRules(), func(rule *policy.Rule) bool { return rule.Name == quorum.Rule && rule.ListsAPI }) {
			return problem.New(problem.NotEligible,
				"This request was made on your behalf, and rule %q does not list the channel api, so your token cannot decide on it. Use the browser.", quorum.Rule)
		}
	}
	return nil
}
