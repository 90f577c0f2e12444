package policy

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"cel.dev/cel-go/cel"
	"go.yaml.in/yaml/v3"

	"github.com/countersign-portal/countersign/internal/action"
)

const maxSeats = 100

// Parse compiles a policy. Its error is Errors.
func Parse(source []byte) (*Policy, error) {
	r := reader{noun: "policy", needs: "`default` or `rules`"}
	policy := &Policy{Default: newRule(defaultName)}
	if root := r.document(source); root != nil {
		field{&r, "the policy", root}.mapping(keys{
			"name":      func(f field) { policy.Name = f.name() },
			defaultName: func(f field) { f.defaultRule(policy.Default) },
			"rules":     func(f field) { policy.Rules = f.rules() },
			changesName: func(f field) { policy.Changes = f.changes() },
			"limits":    func(f field) { policy.Limits = f.limits() },
		})
	}
	if err := r.err(); err != nil {
		return nil, err
	}
	policy.ReadsTime = r.readsTime
	policy.inheritDefaults()
	policy.gatherRedact()
	for _, rule := range policy.AllRules() {
		r.checkInherited(rule)
	}
	if err := r.err(); err != nil {
		return nil, err
	}
	return policy, nil
}

func newRule(name string) *Rule {
	return &Rule{
		Name: name, Effect: RequireApproval, Risk: Medium, DenyFor: time.Hour, Authority: ResumeTime,
		Channels: []Channel{Web, Slack, API},
	}
}

func (f field) defaultRule(rule *Rule) {
	if !isNull(f.node) {
		rule.Line = f.node.Line
		given := f.mapping(settingKeys(rule))
		f.refuseUnused(rule, given)
		f.checkStages(rule, given)
		f.checkStepUp(rule)
	}
}

func (f field) rules() []*Rule {
	if isNull(f.node) {
		return nil
	}
	lines := map[string]int{}
	return each(field{f.reader, "a rule", f.node}, func(f field) *Rule {
		rule := f.rule()
		switch name := strings.ToLower(rule.Name); {
		case name == defaultName:
			f.fail(rule.Line, "name: %q is kept for the policy's default", rule.Name)
		case name != "" && lines[name] != 0:
			f.fail(rule.Line, "name: the rule on line %d is also named %q", lines[name], rule.Name)
		default:
			lines[name] = rule.Line
		}
		return rule
	})
}

func (f field) rule() *Rule {
	rule := newRule("")
	rule.Line = f.node.Line
	known := settingKeys(rule)
	known["name"] = func(f field) { rule.Name = f.name() }
	rule.addKeys(known)
	given := f.mapping(known)
	if given != nil && given["name"] == 0 {
		f.fail(rule.Line, "this rule needs a name")
	}
	if rule.Effect == Allow && given["require"] != 0 {
		f.fail(given["require"], "require: a rule with `effect: allow` asks nobody; remove one of the two")
	}
	if (rule.Effect == Allow || rule.Effect == Deny) && given["stages"] != 0 {
		f.fail(given["stages"], "stages: a rule with `effect: %s` asks nobody; remove one of the two", rule.Effect)
	}
	f.refuseUnused(rule, given)
	f.checkStages(rule, given)
	f.checkStepUp(rule)
	rule.compileGlobs(rule.Effect == Deny)
	return rule
}

// refuseUnused refuses the keys that bear on a decision where the rule asks nobody for one.
func (f field) refuseUnused(rule *Rule, given map[string]int) {
	for _, key := range []string{"editable", "remember", "escalate"} {
		if (rule.Effect == Allow || rule.Effect == Deny) && given[key] != 0 {
			f.fail(given[key], "%s: a rule with `effect: %s` asks nobody; remove one of the two", key, rule.Effect)
		}
	}
}

// settingKeys are the keys that rules and the default share.
func settingKeys(rule *Rule) keys {
	return keys{
		"effect":                func(f field) { rule.Effect = oneOf(f, Allow, Deny, RequireApproval) },
		"require":               func(f field) { rule.Require = f.seats() },
		"stages":                func(f field) { rule.Require, rule.LaterStages = f.stages() },
		"escalate":              func(f field) { rule.Escalate = f.escalation() },
		"title":                 func(f field) { rule.title = f.expression(cel.StringType) },
		"subject":               func(f field) { rule.subject = f.expression(subjectTypes...) },
		"reason_code":           func(f field) { rule.ReasonCode = f.reasonCode() },
		"risk":                  func(f field) { rule.Risk = oneOf(f, risks...) },
		"decide_within":         func(f field) { rule.DecideWithin = f.duration() },
		"use_within":            func(f field) { rule.UseWithin = f.duration() },
		"report_within":         func(f field) { rule.ReportWithin = f.duration() },
		"deny_for":              func(f field) { rule.DenyFor = f.duration() },
		"authority":             func(f field) { rule.Authority = oneOf(f, ResumeTime, DecisionTime) },
		"require_preconditions": func(f field) { rule.RequirePreconditions = each(f, field.name) },
		"channels":              func(f field) { rule.listChannels(f.channels()) },
		"step_up":               func(f field) { rule.StepUp, rule.stepUpLine = oneOf(f, Passkey), f.node.Line },
		"redact":                func(f field) { rule.Redact = each(f, field.pointer) },
		"override_role":         func(f field) { rule.OverrideRole = f.overrideRole() },
		"allow_scope":           func(f field) { rule.AllowScope = f.boolean() },
		"audience":              func(f field) { rule.Audience = f.name() },
		"editable":              func(f field) { rule.Editable = each(f, field.exactPointer) },
		"remember":              func(f field) { rule.Remember = f.remember() },
		"notify": func(f field) {
			f.mapping(keys{"slack": func(f field) { rule.SlackChannel = f.name() }})
		},
	}
}

// glob refuses what other glob dialects and comma-separated lists look like, since here they would match nothing.
func (f field) glob() string {
	pattern := f.name()
	if strings.ContainsAny(pattern, ",|[]{}") {
		f.reject("%q: only * and ? are special; give several names as a list, such as [a, b]", pattern)
	}
	return pattern
}

func (f field) pointer() string {
	pointer := f.name()
	if pointer != "" && !action.ValidPointer(pointer) {
		f.reject("%q is not a JSON pointer, such as /card_number or /cards/*/number", pointer)
	}
	return pointer
}

func (f field) exactPointer() string {
	pointer := f.pointer()
	if slices.Contains(strings.Split(pointer, "/"), "*") {
		f.reject("%q: * is not special here; name the list or object, which makes all within it editable", pointer)
	}
	return pointer
}

func (f field) reasonCode() string {
	code := f.name()
	if !ValidReasonCode(code) {
		f.reject("%q may hold %s", code, ReasonCodeForm)
	}
	return code
}

func (f field) overrideRole() string {
	role := f.role()
	if role == RequesterRole {
		f.reject("%q would let anyone override their own request", role)
	}
	return role
}

func (f field) channels() []Channel {
	given := atLeastOne(f, func(f field) Channel { return oneOf(f, Web, Slack, API) })
	return slices.DeleteFunc([]Channel{Web, Slack, API}, func(c Channel) bool { return !slices.Contains(given, c) })
}

func (f field) seats() []Seat {
	listed := atLeastOne(f, field.seat)
	if !f.checkSeats(listed) {
		return nil
	}
	return SumSeats(listed)
}

func (f field) checkSeats(seats []Seat) (ok bool) {
	people, requesters := 0, 0
	for _, seat := range seats {
		if people += seat.Count; seat.Role == RequesterRole {
			requesters += seat.Count
		}
	}
	switch {
	case people > maxSeats:
		f.reject("asks for more than %d people", maxSeats)
	case requesters > 1:
		f.reject("a call has only one %s, so its count must be 1", RequesterRole)
	default:
		return true
	}
	return false
}

func (f field) seat() Seat {
	seat := Seat{Count: 1}
	if f.node.Kind == yaml.ScalarNode {
		f.reject("each entry looks like {role: finance, count: 1}")
		return seat
	}
	given := f.mapping(keys{
		"role":  func(f field) { seat.Role = f.role() },
		"count": func(f field) { seat.Count = f.countUpTo(maxSeats) },
	})
	if given != nil && given["role"] == 0 {
		f.reject("this entry needs a role")
	}
	return seat
}

func (f field) countUpTo(most int) int {
	text := f.text()
	count, err := strconv.Atoi(text)
	if err == nil && count >= 1 && count <= most {
		return count
	}
	if text != "" {
		f.reject("%.60q is not a whole number from 1 to %d", text, most)
	}
	return 1
}
