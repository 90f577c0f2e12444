package identity

import (
	"slices"
	"strings"

	"github.com/countersign-portal/countersign/internal/platform/problem"
)

// Scope is one thing that a key is limited to. A key with scopes can do nothing else, not even ask about a call.
type Scope string

// The scopes.
const (
	// PolicyScope lets a key read, test and publish policies.
	PolicyScope Scope = "policy"
	// AuditScope lets a key read every client's events, approvals and executions.
	AuditScope Scope = "audit"
	// MetricsScope lets a key read /metrics.
	MetricsScope Scope = "metrics"
)

var knownScopes = []Scope{PolicyScope, AuditScope, MetricsScope}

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

// HasScope reports whether the caller is a key with this scope.
func (c Caller) HasScope(scope Scope) bool {
	return c.Key != nil && slices.Contains(c.Key.Scopes, scope)
}

// RequireWithinScopes refuses a key that is limited to scopes, unless one of them is among those admitted.
func (c Caller) RequireWithinScopes(admitted ...Scope) error {
	if c.Key != nil && len(c.Key.Scopes) > 0 && !slices.ContainsFunc(admitted, c.HasScope) {
		return problem.New(problem.Forbidden, "This key is limited to the scope %s, and can do nothing else.", c.Key.Scopes)
	}
	return nil
}

// RequireScope refuses anyone but an admin key or a key with this scope.
func (c Caller) RequireScope(scope Scope) error {
	if c.Key == nil || !c.Admin && !c.HasScope(scope) {
		return problem.New(problem.Forbidden, "This takes an admin key, or a key with the scope %s.", scope)
	}
	return nil
}

// RequireEditsPolicy refuses anyone but an admin or a key with the scope policy.
func (c Caller) RequireEditsPolicy() error {
	if c.HasScope(PolicyScope) {
		return nil
	}
	return c.RequireAdmin()
}

// RequireReadsPolicy refuses anyone but an admin, an auditor or a key with the scope policy.
func (c Caller) RequireReadsPolicy() error {
	if c.HasScope(PolicyScope) {
		return nil
	}
	return c.RequireSeesAll()
}
