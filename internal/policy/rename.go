package policy

import (
	"fmt"
	"slices"
)

// RenameEffects says in sentences how the policy could treat a client differently under a new name. An expression that
// reads the name always counts, since there is no telling what it makes of it.
func (p *Policy) RenameEffects(from, to string) (effects []string) {
	note := func(format string, args ...any) { effects = append(effects, fmt.Sprintf(format, args...)) }
	// stays reports whether the matcher covers the client under both names.
	stays := func(what string, m *Matcher) bool {
		before, after := m.CoversClient(from), m.CoversClient(to)
		if before && !after {
			note("%s would no longer apply to this client.", what)
		} else if after && !before {
			note("%s would begin to apply to this client.", what)
		}
		return before && after
	}
	for _, rule := range p.AllRules() {
		what := fmt.Sprintf("The rule %q (%s)", rule.Name, rule.Effect)
		if !stays(what, &rule.Matcher) {
			continue
		}
		if anyReadsClient(rule.when) {
			note("%s reads client in its condition, so it may match other calls.", what)
		}
		if anyReadsClient(rule.subject) {
			note("%s reads client in its subject, so earlier denials may no longer hold this client's calls.", what)
		}
	}
	for _, limit := range p.Limits {
		what := fmt.Sprintf("The limit %q", limit.Name)
		if !stays(what, &limit.Matcher) {
			continue
		}
		if anyReadsClient(limit.when, limit.sum) {
			note("%s reads client in its condition or its sum, so it may count calls differently.", what)
		}
		if anyReadsClient(limit.by...) {
			note("%s keeps its totals by client, so this client's may start again from zero.", what)
		}
	}
	return effects
}

func anyReadsClient(expressions ...*expression) bool {
	return slices.ContainsFunc(expressions, func(e *expression) bool { return e != nil && e.readsClient })
}
