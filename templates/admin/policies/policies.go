// Package policies is the policy's editor, the review of a draft, and the policy's history.
package policies

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/countersign-portal/countersign/internal/admin"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/policy"
	"github.com/countersign-portal/countersign/internal/policy/revision"
	adminui "github.com/countersign-portal/countersign/templates/admin"
	"github.com/countersign-portal/countersign/templates/ui"
)

// What the editor's buttons ask for.
const (
	Review  = "review"
	Try     = "try"
	Publish = "publish"
)

// HistoryURL lists the versions.
const HistoryURL = string(adminui.Policy) + "/versions"

// VersionURL is one version's page.
func VersionURL(version int) string { return fmt.Sprintf("%s/%d", HistoryURL, version) }

// Editor is a draft, and what has been learnt about it.
type Editor struct {
	Layout  ui.Layout
	Current admin.PolicyVersion
	// Source is the draft, and Base the version that it was made from.
	Source string
	Base   int
	// Restores is the earlier version that the draft was loaded from, or 0.
	Restores int
	// Sample holds the fields of the sample call as they were typed.
	Sample url.Values

	// Published is the version that the reader has just published, or 0.
	Published int
	Refusal   *problem.Error
	Mistakes  policy.Errors
	Overtaken *Overtaken
	Forecast  *admin.Forecast
	Trial     *Trial
}

// Overtaken is what others published while the draft was being written.
type Overtaken struct {
	Theirs []revision.Hunk
	// Merged says that the draft now holds their change too.
	Merged bool
}

// Trial is what became of the sample call. Invalid is set if it was not a call at all.
type Trial struct {
	admin.Trial
	Invalid string
}

// History is one page of versions.
type History struct {
	Layout       ui.Layout
	Versions     []admin.PolicyVersion
	Cursor, Next int
}

// Version is one version beside another.
type Version struct {
	Layout        ui.Layout
	Before, After admin.PolicyVersion
	Current       int
}

// Changed reports whether the draft differs from the policy in force.
func (e Editor) Changed() bool { return e.Source != revision.Plain(e.Current.Source) }

// Behind reports whether a version has been published since the one that the draft was made from.
func (e Editor) Behind() bool { return e.Base != e.Current.Version }

// Fingerprint ties the button that publishes to the very text and version that were reviewed.
func (e Editor) Fingerprint() string {
	return fmt.Sprintf("%d-%x", e.Current.Version, sha256.Sum256([]byte(e.Source)))
}

func linesOf(source string) []string {
	return strings.Split(strings.TrimSuffix(revision.Plain(source), "\n"), "\n")
}

// mistake is a mistake with the line that holds it.
type mistake struct {
	policy.LineError
	text string
}

func (e Editor) mistakes() []mistake {
	lines, shown := linesOf(e.Source), make([]mistake, len(e.Mistakes))
	for i := range shown {
		shown[i].LineError = e.Mistakes[i]
		shown[i].Line = max(1, min(shown[i].Line, len(lines)))
		shown[i].text = fmt.Sprintf("%.200s", strings.TrimSpace(lines[shown[i].Line-1]))
	}
	return shown
}

func (e Editor) mistakesTitle() string {
	if len(e.Mistakes) == policy.MaxMistakes {
		return fmt.Sprintf("The first %d mistakes to mend", policy.MaxMistakes)
	}
	return ui.Count(len(e.Mistakes), "mistake") + " to mend"
}

func (e Editor) faultyLines() map[int]bool {
	faulty := map[int]bool{}
	for _, mistake := range e.mistakes() {
		faulty[mistake.Line] = true
	}
	return faulty
}

// sampleField is an input of the sample call, named as in a call's body.
type sampleField struct{ name, label, example string }

var rarerFields = []sampleField{
	{"on_behalf_of", "On behalf of", "dana@example.com"}, {"client_profile", "Client profile", "Support.Refunds"},
	{"tool_version", "Tool version", "3"}, {"run_id", "Run", "run_81f0"}, {"reason_code", "Reason code", "OVER_LIMIT"},
	{"now", "Time (now)", "2026-09-14 09:30 +01:00"},
}

func (e Editor) usesRarerFields() bool {
	return e.Sample.Get("preconditions") != "" || slices.ContainsFunc(rarerFields, func(f sampleField) bool { return e.Sample.Get(f.name) != "" })
}

var impacts = map[admin.Impact]struct {
	label string
	tone  ui.Tone
}{
	admin.NowAllowed: {"Allowed with no approval", ui.Warn}, admin.NowGranted: {"Approved at once", ui.Warn},
	admin.NowStale:   {"Goes stale", ui.Bad},
	admin.NowRefused: {"Refused", ui.Bad}, admin.NowDenied: {"Denied", ui.Bad},
	admin.NowNeedsApproval: {"Needs approval", ui.Info}, admin.NowRerouted: {"Re-routed", ui.Info},
	admin.NowAdjusted: {"Other settings", ui.Info},
}

// describe words a treatment for a row of a table.
func describe(t approval.Forecast) string {
	switch {
	case t.Refusal != nil && (t.Refusal.Code != approval.PolicyDenied || t.Rule == nil):
		return t.Refusal.Cause
	case t.Refusal != nil:
		return fmt.Sprintf("Denied by “%s”", t.RuleName())
	case t.Effect == policy.Allow:
		return fmt.Sprintf("Allowed by “%s”", t.RuleName())
	}
	text := fmt.Sprintf("%s, under “%s”", t.Requirement.DescribeSeats(), t.RuleName())
	if len(t.Over) > 0 {
		text += ", over the limit “" + strings.Join(t.Over, "” and “") + "”"
	}
	if t.Held() {
		text += ", held by a denial"
	}
	return text
}

func describeUse(use approval.LimitUse) string {
	text := fmt.Sprintf("%s of %s used in the last %s, and this call adds %s.", use.Used, use.Max, ui.Span(use.Per), use.Amount)
	if use.Masked {
		text = fmt.Sprintf("at most %s in %s. The amounts are masked.", use.Max, ui.Span(use.Per))
	}
	if use.Key != "" {
		return " for " + use.Key + ": " + text
	}
	return ": " + text
}

var edits = map[policy.Edit]string{policy.Added: "Added", policy.Removed: "Removed", policy.Moved: "Moved", policy.Edited: "Edited"}

func (t Trial) verdict() (ui.Tone, string) {
	switch t.Effect {
	case policy.Allow:
		return ui.Good, "It would run with no approval."
	case policy.RequireApproval:
		return ui.Info, "It would wait for " + t.Requirement.DescribeSeats() + "."
	default:
		return ui.Bad, "It would be refused."
	}
}

func (h History) pages() (first, next string) {
	if h.Cursor != 0 {
		first = HistoryURL
	}
	if h.Next != 0 {
		next = fmt.Sprintf("%s?cursor=%d", HistoryURL, h.Next)
	}
	return first, next
}
