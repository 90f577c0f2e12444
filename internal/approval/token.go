package approval

import (
	"slices"

	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/policy"
)

// AdmitToken refuses a personal token on a request that was made for its owner, since the agent that asked may have
// found the token. Such a token is admitted only if every rule involved lists the channel api in book.
func (a *Approval) AdmitToken(owner Authority, book Rulebook) error {
	if !a.mayBeFor(owner) {
		return nil
	}
	for _, route := range a.Terms.Routes {
		if !slices.ContainsFunc(book.Policy.AllRules(), func(rule *policy.Rule) bool { return rule.Name == route.Rule && rule.ListsAPI }) {
			return problem.New(problem.NotEligible,
				"This request was made on your behalf, and rule %q does not list the channel api, so your token cannot decide on it. Use the browser.", route.Rule)
		}
	}
	return nil
}
