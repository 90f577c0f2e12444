// Package request shows one request, with all that is needed to decide it.
package request

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/policy"
	"github.com/countersign-portal/countersign/internal/review"
	"github.com/countersign-portal/countersign/templates/outcome"
	"github.com/countersign-portal/countersign/templates/ui"
)

// View is a request as one person sees it.
type View struct {
	*review.Review
	Layout ui.Layout
	Form   Form
	// Version changes whenever the request does.
	Version string
	// Filter is the inbox's, which every link and form of the page passes on.
	Filter ui.Filter
	// Decided is set on the page that follows the viewer's decision.
	Decided *Decided
}

// Decided is a decision that the viewer has just made.
type Decided struct {
	Choice approval.Choice
	// NothingWaits says that the filtered inbox is empty.
	NothingWaits bool
}

// Form is the state in which the page's forms are shown.
type Form struct {
	// Preselected marks the choice that a link offered. It still takes a click.
	Preselected approval.Choice
	// Sent names the form that was refused, Problem says why, and the rest is what it held.
	Sent                           FormName
	Problem                        string
	OfferSignIn                    bool
	Reason, Reference, ExecutionID string
	Comment                        string
	Presets                        []string
	Outcome                        approval.Outcome
	// Revealed is set in the answer to the form that asks to see behind the masks.
	Revealed *approval.Approval
}

// FormName tells the page's forms apart.
type FormName string

// The forms.
const (
	Deciding   FormName = ""
	Overriding FormName = "override"
	Canceling  FormName = "cancel"
	Lifting    FormName = "lift-denial"
	Settling   FormName = "outcome"
	Commenting FormName = "comment"
)

func (f Form) reasonIn(name FormName) string {
	if f.Sent != name {
		return ""
	}
	return f.Reason
}

func (v View) url(below string, query ...string) string {
	return v.Filter.On(ui.RequestURL(v.Approval.ID)+below, query...)
}

func (v View) pollURL() string {
	if v.Decided != nil {
		return v.url("", "seen", v.Version, "decided", v.Approval.ID)
	}
	return v.url("", "seen", v.Version)
}

func (v View) shownCall() *approval.Approval { return cmp.Or(v.Form.Revealed, v.Approval) }

func (v View) maskKinds() (kinds []string) {
	for _, kind := range v.Masks {
		kinds = append(kinds, string(kind))
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}

// canChange is false once there is nothing left to watch for.
func (v View) canChange() bool {
	a := v.Approval
	return a.Status.Open() || a.DenialStands(v.Now) ||
		slices.ContainsFunc(a.Executions, func(e approval.Execution) bool { return !e.Status.Final() })
}

// captionOf words the heading of what was asked for. open is for a request under which something may yet run.
func captionOf(a *approval.Approval, open string) string {
	if a.Status.Open() {
		return open
	}
	return "Exactly as it was asked for"
}

// asker is who made the request, as the subject of a sentence.
func (v View) asker() string {
	if v.Approval.IsChange() {
		return "author"
	}
	return "agent"
}

func (v View) whoCannotRead() string {
	if v.Approval.IsChange() {
		return "A key cannot."
	}
	return "The agent cannot."
}

func (v View) decides() bool { return v.Powers.Approve || v.Powers.Deny }

// orphaned is what was typed into a form that the page no longer has.
func (v View) orphaned() []ui.TypedText {
	shown := map[FormName]bool{
		Deciding: v.decides(), Overriding: v.Powers.Override, Canceling: v.Powers.Cancel, Lifting: v.Powers.LiftDenial, Commenting: v.Powers.Comment,
		Settling: slices.ContainsFunc(v.Approval.Executions, func(e approval.Execution) bool { return e.ID == v.Form.ExecutionID && v.settles(e) }),
	}
	if shown[v.Form.Sent] {
		return nil
	}
	return v.Form.typed()
}

// showsRemembered is false once retention has erased what a remembered approval covered.
func (v View) showsRemembered() bool {
	return v.Approval.RememberedFrom != "" && v.Approval.ErasedAt == nil
}

// outcomes has only the unknown ones of a remembered approval, whose page lists its releases already.
func (v View) outcomes() []approval.Execution {
	if !v.showsRemembered() {
		return v.Approval.Executions
	}
	return slices.DeleteFunc(slices.Clone(v.Approval.Executions), func(e approval.Execution) bool { return e.Status != approval.Unknown })
}

func (v View) settles(e approval.Execution) bool {
	return v.Powers.Settle && e.Status.Unsettled()
}

func (v View) settleForm(e approval.Execution) outcome.Form {
	typed := outcome.Typed{ExecutionID: v.Form.ExecutionID, Report: approval.Report{Status: v.Form.Outcome, Reference: v.Form.Reference, Detail: v.Form.Reason}}
	return outcome.Form{Execution: e, Action: v.url("/outcome"), Return: v.url(""), Open: e.Status == approval.Unknown, Typed: typed}
}

func (v View) stepUp() bool { return v.Approval.Requirement.StepUp() }

func (v View) needsConfirming() bool {
	return v.Powers.Approve && v.Approval.Requirement.Risk == policy.Critical
}

// isCapped reports whether a batch's max_count lets fewer calls run than it lists.
func isCapped(a *approval.Approval) bool {
	return a.Caps.MaxCount > 0 && a.Caps.MaxCount < a.MemberCount
}

// batchCalls says which of a batch's calls an approval lets run.
func batchCalls(a *approval.Approval) string {
	calls := "each of these calls once"
	if isCapped(a) {
		calls = fmt.Sprintf("any %d of these calls, once each", a.Caps.MaxCount)
	}
	if a.Caps.MaxTotal != nil {
		calls += ", up to the total"
	}
	return calls
}

func (v View) approveLabel() string {
	switch a := v.Approval; a.Kind {
	case approval.Batch:
		if isCapped(a) {
			return fmt.Sprintf("Approve any %d of %d calls", a.Caps.MaxCount, a.MemberCount)
		}
		return "Approve " + ui.Count(a.MemberCount, "call")
	case approval.Scoped:
		return "Approve scope"
	default:
		return "Approve"
	}
}

func (v View) consequence() string {
	a := v.Approval
	if len(v.Powers.StillNeeded) > 0 {
		return "It will still need " + approval.DescribeSeats(v.Powers.StillNeeded) + "."
	}
	if a.IsChange() {
		return "Approving makes this change at once."
	}
	window := a.Requirement.UseWithin
	if a.TTL > 0 {
		window = min(window, a.RequestedAt.Add(a.TTL).Sub(v.Now))
	}
	what := map[approval.Kind]string{
		approval.Single: "this exact call once", approval.Batch: batchCalls(a), approval.Scoped: "any call inside these bounds",
	}
	return "Approving lets the agent run " + what[a.Kind] + ", within " + ui.Span(window) + "."
}

// place is the seat under which a decision is listed. It is zero for one that fills no seat.
type place struct {
	stage int
	role  string
}

func (v View) placeOf(d approval.Decision) place {
	a := v.Approval
	stage, role := a.Progress().SeatOf(d.PersonID)
	switch {
	case d.Choice == approval.Override:
		return place{}
	case a.Status == approval.Pending || a.Requirement.HasPath() && role != "":
		return place{stage, role}
	case slices.ContainsFunc(v.Seats, func(s review.Seat) bool { return s.Stage == d.Stage && s.Role == d.Role }):
		return place{d.Stage, d.Role}
	}
	return place{}
}

func (v View) decisionsIn(seat place) []approval.Decision {
	return slices.DeleteFunc(slices.Clone(v.Approval.Decisions), func(d approval.Decision) bool { return v.placeOf(d) != seat })
}

// unseated includes a vote whose seat is not listed, as when it counts for a limit but is one too many for its stage.
func (v View) unseated() []approval.Decision {
	return slices.DeleteFunc(slices.Clone(v.Approval.Decisions), func(d approval.Decision) bool {
		at := v.placeOf(d)
		return slices.ContainsFunc(v.Seats, func(s review.Seat) bool { return at == place{s.Stage, s.Role} })
	})
}

func (v View) channels() string {
	var names []string
	for _, channel := range v.Approval.Requirement.Quorums[0].Channels {
		if v.Approval.Requirement.Allows(channel) {
			names = append(names, string(channel))
		}
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}

func describeSource(source string) string {
	switch kind, name, _ := strings.Cut(source, ":"); kind {
	case "group":
		return "through the group " + name
	case "email":
		return "through your email address"
	default:
		return "because this was asked on your behalf"
	}
}

type label struct {
	tone ui.Tone
	text string
}

var choices = map[approval.Choice]label{
	approval.Approve: {ui.Good, "Approved"}, approval.Deny: {ui.Bad, "Denied"}, approval.Override: {ui.Warn, "Overrode"},
	approval.Amend: {ui.Neutral, "Amended"},
}

var pastTenses = map[approval.Choice]string{
	approval.Approve: "approved", approval.Deny: "denied", approval.Override: "overrode the rule for", approval.Amend: "amended",
}

// ChoiceOf is what a person chose. An amendment is recorded as a denial of the original.
func ChoiceOf(a *approval.Approval, d approval.Decision) approval.Choice {
	if d.Choice == approval.Deny && a.AmendedTo != "" {
		return approval.Amend
	}
	return d.Choice
}
