// Package policy reads the YAML that says which calls need whose approval, and finds the rule for a call.
// It does no I/O.
package policy

import (
	"fmt"
	"slices"
)

// Initial is the policy of a new install.
const Initial = `# Every call waits for one person with the role "approver".
name: initial
default:
  require: [{role: approver}]
rules: []
`

const (
	defaultName = "default"
	defaultRole = "approver"
)

// Policy is a compiled policy. It never changes, and is safe for concurrent use.
type Policy struct {
	Name    string
	Rules   []*Rule
	Default *Rule
	Limits  []*Limit
	// Changes says who approves what admins change. It is nil if they act alone, and it matches no call.
	Changes *Rule
	// ReadsTime says that some expression reads now.
	ReadsTime bool

	redact []string
}

// EvalError says that an expression of a rule or a limit could not be decided, so the call must be refused.
// Cause quotes no value from the call.
type EvalError struct {
	// One of Rule and Limit is set.
	Rule, Limit, Cause string
}

func (e *EvalError) Error() string {
	if e.Limit != "" {
		return fmt.Sprintf("limit %q could not be evaluated: %s", e.Limit, e.Cause)
	}
	return fmt.Sprintf("rule %q could not be evaluated: %s", e.Rule, e.Cause)
}

// Match returns the first rule that matches, or Default. Its error is an *EvalError: a condition that fails never
// falls through to a later rule.
func (p *Policy) Match(call Call) (*Rule, error) {
	run := p.evaluate(call)
	run.budget.startCall()
	for _, rule := range p.Rules {
		matched, err := rule.matches(run)
		if err != nil {
			return nil, &EvalError{Rule: rule.Name, Cause: err.Error()}
		}
		if matched {
			return rule, nil
		}
	}
	return p.Default, nil
}

// Redact lists the redact pointers of every rule. The caller must not change the list.
func (p *Policy) Redact() []string { return p.redact }

func (p *Policy) gatherRedact() {
	var pointers []string
	for _, rule := range p.AllRules() {
		pointers = append(pointers, rule.Redact...)
	}
	p.redact = slices.Clip(union(pointers, nil))
}

// Asking returns the rule to use when a caller wants a person although rule would allow the call: Default's
// approvers, deadlines and channels, with what the allow rule says about the call. Other rules come back unchanged.
func (p *Policy) Asking(rule *Rule) *Rule {
	if rule.asking != nil {
		return rule.asking
	}
	return rule
}

// ScopeRules returns the rules that allow scopes and that some call of this tool could reach, whatever its arguments.
func (p *Policy) ScopeRules(client, clientProfile, tool string) []*Rule {
	names := foldNames(client, clientProfile, tool)
	var rules []*Rule
	for _, rule := range p.AllRules() {
		if !rule.covers(names) {
			continue
		}
		if rule.AllowScope {
			rules = append(rules, rule)
		}
		if rule.when == nil {
			break
		}
	}
	return rules
}

// Roles lists every role that can be asked to approve or override, sorted.
func (p *Policy) Roles() []string {
	var roles []string
	for _, rule := range p.AllRules() {
		roles = append(roles, p.Asking(rule).Roles()...)
	}
	if p.Changes != nil {
		roles = append(roles, p.Changes.Roles()...)
	}
	for _, limit := range p.Limits {
		for _, seat := range SumSeats(limit.Stages()...) {
			roles = append(roles, seat.Role)
		}
	}
	return union(roles, nil)
}

// AllRules lists Rules and then Default.
func (p *Policy) AllRules() []*Rule { return slices.Concat(p.Rules, []*Rule{p.Default}) }

// inheritDefaults fills in what rules and limits take from Default.
func (p *Policy) inheritDefaults() {
	approvers := p.Default.Require
	if len(approvers) == 0 {
		approvers = []Seat{{Role: defaultRole, Count: 1}}
	}
	for _, limit := range p.Limits {
		if limit.Over == RequireApproval && len(limit.Require) == 0 {
			limit.Require, limit.LaterStages = approvers, p.Default.LaterStages
		}
	}
	for _, rule := range p.AllRules() {
		if rule.Effect == RequireApproval && len(rule.Require) == 0 {
			rule.Require, rule.LaterStages = approvers, p.Default.LaterStages
		}
		// A scope is approved before its calls are known, so it covers none that must pass through stages.
		if len(rule.LaterStages) > 0 || rule.Effect == Allow && len(p.Default.LaterStages) > 0 {
			rule.AllowScope = false
		}
		if rule.Remember != nil {
			rule.Remember.Version = rule.version()
		}
		if rule.Effect != Allow {
			continue
		}
		asking := *p.Default
		asking.Effect, asking.Require = RequireApproval, approvers
		asking.title, asking.subject = rule.title, rule.subject
		asking.Remember, asking.Audience = nil, rule.Audience
		asking.Risk, asking.ReportWithin, asking.AllowScope = rule.Risk, rule.ReportWithin, rule.AllowScope
		asking.Redact = union(rule.Redact, p.Default.Redact)
		asking.RequirePreconditions = union(rule.RequirePreconditions, p.Default.RequirePreconditions)
		rule.asking = &asking
	}
}

func union(a, b []string) []string {
	all := slices.Concat(a, b)
	slices.Sort(all)
	return slices.Compact(all)
}
