// Package reports is the audit log and the overview, which auditors see as well as admins.
package reports

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/audit/report"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/credential"
	"github.com/countersign-portal/countersign/internal/identity/scim"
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
	tab := func(label, url string) ui.Tab { return ui.Tab{Label: label, URL: url, Current: url == current} }
	return []ui.Tab{tab("Log", logURL), tab("Overview", overviewURL), tab("Limits", LimitsURL)}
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

// tones colors the events that a reader looks for first.
var tones = map[audit.Type]ui.Tone{
	audit.Granted: ui.Good, audit.Consumed: ui.Good, audit.CallDenied: ui.Bad, audit.Denied: ui.Bad,
	audit.RequireApproval: ui.Info, audit.Decided: ui.Info, audit.PolicyPublished: ui.Info,
	identity.MappingAdded: ui.Info, identity.MappingRemoved: ui.Info, credential.KeyCreated: ui.Info, credential.KeyRevoked: ui.Info,
	identity.MappingChanged: ui.Info, identity.MappingExpired: ui.Info, credential.ClientRenamed: ui.Info, credential.ClientRetired: ui.Info,
	credential.KeyExpiring: ui.Warn,
	audit.Overridden:       ui.Warn, audit.Stale: ui.Warn, audit.MemberStale: ui.Warn, audit.DenialLifted: ui.Warn, audit.Revealed: ui.Warn,
	identity.PersonSuspended: ui.Warn, credential.PersonOffboarded: ui.Warn, scim.UserDeactivated: ui.Warn, scim.MembersRemoved: ui.Warn,
}

func toneOf(t audit.Type) ui.Tone { return cmp.Or(tones[t], ui.Neutral) }

func inWords(name string) string { return ui.Capital(strings.ReplaceAll(name, "_", " ")) }

func (l Log) chosen(filter string) string { return strings.ToLower(l.filters().Get(filter)) }

// types keeps an unknown type that the address names, so that the form shows the filter in force.
func (l Log) types() []audit.Type {
	types := audit.Types()
	if chosen := audit.Type(l.chosen(report.ByType)); chosen != "" && !slices.Contains(types, chosen) {
		types = append(types, chosen)
	}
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
	case audit.Granted:
		add("by ", strings.Join(e.Approvers(), ", "))
	case audit.OutcomeReported:
		add("", inWords(p.Status))
	case audit.PolicyPublished:
		add("Version ", strconv.Itoa(p.PolicyVersion))
		add("back to version ", p.Details["restores"])
	case audit.RequireApproval, audit.CallAllowed, audit.CallObserved:
		add("Rule ", p.Rule)
	default:
	}
	add("", cmp.Or(p.Reason, p.Code))
	add("for ", p.OnBehalfOf)
	add("was ", p.Details["previous_name"])
	for _, name := range []string{"tool", "role", "group", "email", "prefix"} {
		add(name+" ", p.Details[name])
	}
	add("until ", p.Details["expires_at"])
	return strings.Join(parts, " · ")
}
