package policy

import "slices"

// StepUp is what approving takes besides a sign-in. It is empty if that is enough.
type StepUp string

// Passkey has each approver sign their decision with a device.
const Passkey StepUp = "passkey"

// checkStepUp refuses a step_up that would protect nothing, or that nobody could meet. The default's is kept whatever its
// effect, since calls that a rule allows are asked about under it.
func (f field) checkStepUp(rule *Rule) {
	switch {
	case rule.StepUp == "":
	case (rule.Effect == Allow || rule.Effect == Deny) && rule.Name != defaultName:
		f.fail(rule.stepUpLine, "step_up: a rule with `effect: %s` asks nobody; remove one of the two", rule.Effect)
	case !slices.Contains(rule.Channels, Web):
		f.fail(rule.stepUpLine, "step_up: a passkey works only in a browser, so channels must include web")
	}
}

// RefuseStepUp makes each step_up a mistake, for this reason. Its error is Errors, and nil if there is no step_up.
func (p *Policy) RefuseStepUp(reason string) error {
	var r reader
	for _, rule := range append(p.AllRules(), p.Changes) {
		if rule != nil && rule.StepUp != "" {
			r.fail(rule.stepUpLine, "step_up: %s", reason)
		}
	}
	return r.err()
}
