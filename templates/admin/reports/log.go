// Package reports is the audit log and the overview, which auditors see as well as admins.
package reports

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/report"
	"github.com/countersign-portal/countersign/templates/ui"
)

const (
	logURL      = string(ui.Audit)
	overviewURL = "/admin/overview"
	exportURL   = "/api/v1/audit/export"
)

// Log is one page of the audit log.
type Log struct {
	Layout ui.Layout
	// Typed holds the filters as they were given, and Refusal says what is wrong with them.
	Typed              url.Values
	Refusal            string
	Events             []report.Event
	Cursor, NextCursor string
}

func tabs(current string) []ui.Tab {
	return []ui.Tab{{Label: "Log", URL: logURL, Current: current == logURL}, {Label: "Overview", URL: overviewURL, Current: current == overviewURL}}
}

func (l Log) filters() url.Values {
	filters := url.Values{}
	for _, name := range report.Filters {
		if value := strings.TrimSpace(l.Typed.Get(name)); value != "" {
			filters.Set(name, value)
		}
	}
	return filters
}

func address(path string, query url.Values) string {
	return strings.TrimSuffix(path+"?"+query.Encode(), "?")
}

// with is the log's address with one more parameter.
func (l Log) with(name, value string) string {
	query := l.filters()
	query.Set(name, value)
	return address(logURL, query)
}

func (l Log) pages() (first, next string) {
	if l.Cursor != "" {
		first = address(logURL, l.filters())
	}
	if l.NextCursor != "" {
		next = l.with("cursor", l.NextCursor)
	}
	return first, next
}

// dateInput is a plain field for a value that a date picker would drop, such as a time from a link.
func (l Log) dateInput(name string) string {
	if value := l.Typed.Get(name); value != "" && len(value) != len("2006-01-02") {
		return "text"
	}
	return "date"
}

type kind struct {
	label string
	tone  ui.Tone
}

// kinds are the types on offer in the filter. Any other is worded from its name.
var kinds = map[audit.Type]kind{
	audit.RequireApproval: {"Approval requested", ui.Info}, audit.CallAllowed: {"Call allowed", ui.Neutral},
	audit.CallDenied: {"Call refused", ui.Bad}, audit.Decided: {"Vote cast", ui.Info}, audit.Overridden: {"Override", ui.Warn},
	audit.Granted: {"Request approved", ui.Good}, audit.Denied: {"Request denied", ui.Bad}, audit.Consumed: {"Call released", ui.Good},
	audit.Expired: {"Request expired", ui.Neutral}, audit.Canceled: {"Request canceled", ui.Neutral}, audit.Stale: {"Approval went stale", ui.Warn},
	audit.MemberSpoiled: {"Batch member went stale", ui.Warn}, audit.Rerouted: {"Request re-routed", ui.Neutral},
	audit.DenialLifted: {"Denial lifted", ui.Warn}, audit.OutcomeReported: {"Outcome reported", ui.Neutral},
	audit.Revealed:        {"Masked values revealed", ui.Warn},
	audit.PolicyPublished: {"Policy published", ui.Info}, identity.SignedIn: {"Person signed in", ui.Neutral},
	identity.PersonSuspended: {"Person suspended", ui.Warn}, identity.PersonOffboarded: {"Person offboarded", ui.Warn},
	identity.MappingAdded: {"Role mapping added", ui.Info}, identity.MappingRemoved: {"Role mapping removed", ui.Info},
	identity.UserDeactivated: {"Deactivated by the directory", ui.Warn}, identity.MembersRemoved: {"Removed from a group", ui.Warn},
	identity.KeyCreated: {"Key created", ui.Info}, identity.KeyRevoked: {"Key revoked", ui.Info},
}

func kindOf(t audit.Type) kind { return cmp.Or(kinds[t], kind{inWords(string(t)), ui.Neutral}) }

func inWords(name string) string { return ui.Capital(strings.ReplaceAll(name, "_", " ")) }

func (l Log) chosenType() audit.Type { return audit.Type(l.filters().Get(report.ByType)) }

func (l Log) types() []audit.Type {
	types := slices.Collect(maps.Keys(kinds))
	if chosen := l.chosenType(); chosen != "" && !slices.Contains(types, chosen) {
		types = append(types, chosen)
	}
	slices.SortFunc(types, func(a, b audit.Type) int { return cmp.Compare(kindOf(a).label, kindOf(b).label) })
	return types
}

// gist is what most matters about an event beyond its type, actor, client and tool.
func gist(e report.Event) string {
	p := e.Payload
	var parts []string
	add := func(before, value string) {
		if value != "" {
			parts = append(parts, before+value)
		}
	}
	switch e.Type {
	case audit.Decided, audit.Overridden:
		add("", inWords(p.Decision)+" as "+p.Role)
	case audit.OutcomeReported:
		add("", inWords(p.Status))
	case audit.PolicyPublished:
		add("Version ", strconv.Itoa(p.PolicyVersion))
		add("back to version ", p.Details["restores"])
	case audit.RequireApproval, audit.CallAllowed:
		add("Rule ", p.Rule)
	default:
	}
	add("", cmp.Or(p.Reason, p.Code))
	add("for ", p.OnBehalfOf)
	for _, name := range []string{"role", "group", "email", "prefix"} {
		add(name+" ", p.Details[name])
	}
	return strings.Join(parts, " · ")
}
