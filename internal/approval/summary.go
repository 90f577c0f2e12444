package approval

import (
	"fmt"
	"strings"

	"github.com/countersign-portal/countersign/internal/platform/visible"
)

// Summary says in a few sentences where the approval stands, and who put it there. A reason keeps its line breaks.
func (a *Approval) Summary() string {
	return strings.TrimSpace(a.statusSummary() + " " + a.UsageSummary())
}

func (a *Approval) statusSummary() string {
	switch {
	case a.Status == Pending:
		return "This request is waiting for a decision."
	case a.Status == Consumed && a.IsChange():
		return a.whoGranted() + ", and the change has been made."
	case a.Status == Consumed && a.Kind == Single:
		return a.whoGranted() + ", and it has been released."
	case a.Status == Granted || a.Status == Consumed:
		return a.whoGranted() + "."
	case a.DenialLifted():
		return a.whyEnded().Cause + " The denial has since been lifted."
	case a.DenialLapsed:
		return a.whyEnded().Cause + " The denial has since lapsed."
	default:
		return a.whyEnded().Cause
	}
}

func (a *Approval) whoGranted() string {
	if override := a.Override(); override != nil {
		return visible.Line(override.Who()) + " granted this request by override"
	}
	names := make([]string, len(a.Decisions))
	for i, decision := range a.Decisions {
		names[i] = visible.Line(decision.Who())
	}
	return strings.Join(names, " and ") + " approved this request"
}

// UsageSummary says how much of a batch or a scope has been released, and what remains. It is empty until any is used.
func (a *Approval) UsageSummary() string {
	if a.Kind == Single || a.Used.Count == 0 && a.Used.OpenMembers == a.MemberCount {
		return ""
	}
	released := fmt.Sprintf("%d %s released", a.Used.Count, byCount(a.Used.Count, "call was", "calls were"))
	if a.Kind == Batch {
		released = fmt.Sprintf("%d of %d %s %s released",
			a.Used.Count, a.MemberCount, byCount(a.MemberCount, "call", "calls"), byCount(a.Used.Count, "was", "were"))
	}
	switch left, counted := a.RemainingCount(); {
	case a.Status.Open() && counted:
		return fmt.Sprintf("%s, and %d %s.", released, left, byCount(left, "remains", "remain"))
	case a.Status.Open():
		return released + " so far."
	case a.Kind == Batch && a.Used.Count == a.MemberCount:
		return released + "."
	default:
		return released + ", and no more can be."
	}
}

func byCount(n int, one, several string) string {
	if n == 1 {
		return one
	}
	return several
}

// PartlyReleased reports whether a batch was used up although some of its calls were never released.
func (a *Approval) PartlyReleased() bool { return a.Status == Consumed && a.Used.Count < a.MemberCount }

// DenialLifted reports whether an approver has lifted the denial.
func (a *Approval) DenialLifted() bool { return a.Status == Denied && a.DeniedUntil == nil }
