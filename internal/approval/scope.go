package approval

import (
	"maps"
	"slices"
	"strings"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/platform/visible"
	"github.com/countersign-portal/countersign/internal/policy"
)

const (
	maxScopeTools   = 100
	maxScopeTargets = 32
)

// Scope bounds calls that are chosen after the approval. Its caps are in the request's Caps.
type Scope struct {
	Tools []string `json:"tools"`
	// Targets maps a pointer into the arguments to the values that it may have.
	Targets map[string][]action.JSON `json:"targets,omitempty"`
	MaxRisk policy.Risk              `json:"max_risk,omitempty"`
}

// TargetPointers lists the keys of Targets in order.
func (s *Scope) TargetPointers() []string { return slices.Sorted(maps.Keys(s.Targets)) }

func (r *Request) prepareScope() (content []string, err error) {
	scope := r.Scope
	switch {
	case len(scope.Tools) == 0 || len(scope.Tools) > maxScopeTools:
		return nil, invalid("scope.tools takes 1 to %d tool names.", maxScopeTools)
	case len(scope.Targets) > maxScopeTargets:
		return nil, invalid("scope.targets takes up to %d pointers.", maxScopeTargets)
	case r.Caps.MaxCount == 0 && r.Caps.MaxTotal == nil:
		return nil, invalid("A scope must be bounded: give scope.max_count, scope.max_total or both.")
	}
	for _, tool := range scope.Tools {
		if strings.TrimSpace(tool) == "" {
			return nil, invalid("scope.tools holds an empty name.")
		}
		if err := CheckText("scope.tools", tool, MaxNameBytes); err != nil {
			return nil, err
		}
	}
	scope.Tools = slices.Compact(slices.Sorted(slices.Values(scope.Tools)))
	content = []string{digest(scope.Tools...), string(scope.MaxRisk)}
	for _, pointer := range scope.TargetPointers() {
		if err := checkPointer("A key of scope.targets", pointer); err != nil {
			return nil, err
		}
		values := make([]string, len(scope.Targets[pointer]))
		for i, value := range scope.Targets[pointer] {
			values[i] = string(value)
		}
		if len(values) == 0 || slices.Contains(values, "") {
			return nil, invalid("scope.targets must list one or more values, none of them null, for %s.", visible.Line(pointer))
		}
		slices.Sort(values)
		content = append(content, pointer, digest(slices.Compact(values)...))
	}
	return content, nil
}

// scopePortion checks the bounds. The rule is nil where the policy failed on the call, which is refused later.
func (a *Approval) scopePortion(attempt *Attempt, rule *policy.Rule) (portion, *Refusal) {
	if changed := a.changedOrigin(attempt.Origin); len(changed) > 0 {
		return portion{}, refuse(OutOfScope, "The scope was granted for another %s.", changed[0][1:])
	}
	if !slices.Contains(a.Scope.Tools, attempt.Tool) {
		return portion{}, refuse(OutOfScope, "The scope does not cover this tool.")
	}
	// A target that folds case could read the other spelling, which the bounds did not check.
	if pointer, found := attempt.Arguments.CaseTwin(); found {
		return portion{}, refuse(OutOfScope, "The argument %s appears twice, in different letter case.", pointer)
	}
	for _, pointer := range a.Scope.TargetPointers() {
		if value, _ := attempt.Arguments.At(pointer); !slices.Contains(a.Scope.Targets[pointer], value) {
			return portion{}, refuse(OutOfScope, "The argument %s is not one of the values that the scope allows.", pointer)
		}
	}
	amount, ok := a.Caps.amountOf(attempt.Arguments)
	switch {
	case !ok:
		return portion{}, refuse(OutOfScope, "The argument %s must be a number, zero or more.", a.Caps.MaxTotal.Pointer)
	case rule == nil:
	case !rule.AllowScope:
		return portion{}, refuse(OutOfScope, "This call falls under the rule %q, which does not allow scopes.", rule.Name)
	case a.Scope.MaxRisk != "" && rule.Risk.Exceeds(a.Scope.MaxRisk):
		return portion{}, refuse(OutOfScope, "This call is %s risk; the scope stops at %s.", rule.Risk, a.Scope.MaxRisk)
	}
	return portion{slot: attempt.CallKey(), amount: amount}, nil
}
