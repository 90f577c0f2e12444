package identity

import (
	"slices"
	"strings"

	"github.com/countersign-portal/countersign/internal/platform/problem"
)

// Scope is one thing that a key is limited to. A key with scopes can do nothing else, not even ask about a call.
type Scope string

// MetricsScope lets a key read /metrics.
const MetricsScope Scope = "metrics"

var knownScopes = []Scope{MetricsScope}

// Scopes are the scopes of one key.
type Scopes []Scope

// ScopesNamed takes scopes as they are typed. Check refuses those that do not exist.
func ScopesNamed(names []string) (scopes Scopes) {
	for _, name := range names {
		scopes = append(scopes, Scope(strings.ToLower(strings.TrimSpace(name))))
	}
	slices.Sort(scopes)
	return slices.Compact(scopes)
}

// Names is the scopes as plain strings.
func (s Scopes) Names() (names []string) {
	for _, scope := range s {
		names = append(names, string(scope))
	}
	return names
}

func (s Scopes) String() string { return strings.Join(s.Names(), ", ") }

// Check refuses a scope that does not exist.
func (s Scopes) Check() error {
	for _, scope := range s {
		if !slices.Contains(knownScopes, scope) {
			return problem.New(problem.Invalid, "There is no scope %.50q. The scopes are: %s.", scope, Scopes(knownScopes))
		}
	}
	return nil
}

// RequireUnscoped refuses a key that is limited to scopes.
func (c Caller) RequireUnscoped() error {
	if c.Key != nil && len(c.Key.Scopes) > 0 {
		return problem.New(problem.Forbidden, "This key is limited to the scope %s, and can do nothing else.", c.Key.Scopes)
	}
	return nil
}

// RequireScope refuses anyone but an admin key or a key with this scope.
func (c Caller) RequireScope(scope Scope) error {
	if c.Key == nil || !c.Admin && !slices.Contains(c.Key.Scopes, scope) {
		return problem.New(problem.Forbidden, "This takes an admin key, or a key with the scope %s.", scope)
	}
	return nil
}
