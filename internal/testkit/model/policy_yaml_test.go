package model

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// yaml writes the policy for a portal whose clock read start when the model's read zero.
func (p policy) yaml(start time.Time) string {
	lines := []string{"name: model", "default: {" + p.fallback.yaml() + "}", "rules:",
		fmt.Sprintf(`- {name: small, when: "arguments.amount <= %d", %s}`, smallAmount, p.small.yaml())}
	if p.night.effect != "" {
		lines = append(lines, fmt.Sprintf(`- {name: night, when: "(int(now) - %d) / %.0f %% 2 == 1", %s}`, start.Unix(), shift.Seconds(), p.night.yaml()))
	}
	lines = append(lines, "- {name: large, "+p.large.yaml()+"}", "limits:")
	for _, l := range p.limits {
		lines = append(lines, "- {"+l.yaml()+"}")
	}
	return strings.Join(lines, "\n")
}

type keys []string

func (k *keys) add(wanted bool, key string) {
	if wanted {
		*k = append(*k, key)
	}
}

func (r rule) yaml() string {
	if r.effect == broken {
		return `when: "arguments.absent > 0", channels: [api]`
	}
	// People here use tokens, which decide on their own requests only where the rule lists the channel.
	k := keys{"effect: " + string(r.effect), "channels: [web, api]"}
	stages := []string{requireKey(r.seats)}
	for _, seats := range r.later {
		stages = append(stages, requireKey(seats))
	}
	k.add(len(r.seats) > 0 && len(r.later) == 0, requireKey(r.seats))
	k.add(len(r.later) > 0, "stages: [{"+strings.Join(stages, "}, {")+"}]")
	k.add(r.escalateTo != "", fmt.Sprintf("escalate: {after: %s, to: %s}", escalateAfter, r.escalateTo))
	k.add(r.stepUp, "step_up: passkey")
	k.add(r.subject, "subject: arguments.order")
	k.add(r.decisionTime, "authority: decision_time")
	k.add(r.overridable, "override_role: "+string(owner))
	k.add(r.editable, "editable: [/amount]")
	k.add(r.remember, fmt.Sprintf("remember: {same: [arguments.order], for: %s, count: %d}", rememberFor, rememberCount))
	k.add(r.receipts, "audience: payments")
	k.add(r.scopes, "allow_scope: true")
	k.add(r.needsTarget, "require_preconditions: [revision]")
	k.add(r.decideWithin > 0, "decide_within: "+r.decideWithin.String())
	k.add(r.useWithin > 0, "use_within: "+r.useWithin.String())
	k.add(r.reportWithin > 0, "report_within: "+r.reportWithin.String())
	k.add(r.denyFor > 0, "deny_for: "+r.denyFor.String())
	return strings.Join(k, ", ")
}

func (l limit) yaml() string {
	k := keys{"name: " + l.name, fmt.Sprint("max: ", l.max), "per: " + l.per.String()}
	k.add(!l.countsCalls, "sum: arguments.amount")
	k.add(l.byOrder, "by: [arguments.order]")
	k.add(l.denies(), "over: deny")
	k.add(!l.denies(), requireKey(l.seats))
	return strings.Join(k, ", ")
}

func requireKey(seats []role) string {
	var counted []string
	for _, needed := range slices.Compact(slices.Clone(seats)) {
		count := len(where(seats, func(seat role) bool { return seat == needed }))
		counted = append(counted, fmt.Sprintf("{role: %s, count: %d}", needed, count))
	}
	return "require: [" + strings.Join(counted, ", ") + "]"
}
