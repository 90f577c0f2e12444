package reports

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"time"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/problem"
	"github.com/countersign-portal/countersign/internal/report"
	"github.com/countersign-portal/countersign/templates/ui"
)

// Overview is a period in charts.
type Overview struct {
	Layout ui.Layout
	report.Overview
}

func periodName(p report.Period) string {
	if p.Step == time.Hour {
		return ui.Count(p.Steps, "hour")
	}
	return ui.Count(p.Steps, "day")
}

// eventsURL lists the period's events of one type.
func eventsURL(o report.Overview, eventType string) string {
	layout := time.DateOnly
	if o.Period.Step == time.Hour {
		layout = time.RFC3339
	}
	return address(logURL, url.Values{report.ByType: {eventType}, report.From: {o.Points[0].Start.Format(layout)}})
}

func (o Overview) charts() []chart {
	within := func(percent int) func(report.Tally) int {
		return func(t report.Tally) int { return int(t.DecidedWithin(percent).Seconds()) }
	}
	charts := []chart{
		{id: "volume", title: "Volume", about: "Each refused attempt counts", series: []series{
			counting("Allowed by a rule", "muted", report.Allowed), counting("Sent to a person", "info", report.Asked), counting("Refused", "bad", report.Refused),
		}},
		{id: "time-to-decide", title: "Time to decide", about: "From the request to its last vote", durations: true, series: []series{
			{"Median", "info", within(50)}, {"90th percentile", "muted", within(90)},
		}},
		{id: "denials", title: "Denials", events: string(audit.Denied), series: []series{
			counting("By a person", "bad", report.DeniedByPerson), counting("By a rule", "muted", report.DeniedByPolicy),
		}},
		{id: "expiries", title: "Expiries", events: string(audit.Expired), series: []series{
			counting("Nobody decided", "warn", report.ExpiredUndecided), counting("Approved, not used up", "muted", report.ExpiredUnused),
		}},
		{id: "overrides", title: "Overrides", events: string(audit.Overridden), series: []series{counting("Overrides", "warn", report.Overridden)}},
	}
	for i := range charts {
		charts[i].overview = o.Overview
	}
	return charts
}

type stat struct{ label, value string }

func (o Overview) stats() []stat {
	count, approved, median := o.Total.Counts, "–", "–"
	if decided := count[report.Granted] + count[report.DeniedByPerson]; decided > 0 {
		approved, median = fmt.Sprint(100*count[report.Granted]/decided, "%"), duration(int(o.Total.DecidedWithin(50).Seconds()))
	}
	return []stat{
		{"Sent to a person", grouped(count[report.Asked])}, {"Approval rate", approved}, {"Median time to decide", median},
		{"Expired undecided", grouped(count[report.ExpiredUndecided])}, {"Went stale", grouped(count[report.Stale])}, {"Overrides", grouped(count[report.Overridden])},
	}
}

var causeNames = map[problem.Code]string{
	approval.PreconditionChanged: "The target changed", approval.AuthorityRevoked: "An approver lost their role",
	approval.PolicyChanged: "The policy asks for more", approval.PolicyDenied: "The policy now forbids it", approval.PolicyError: "The policy fails on it",
	approval.KeyRevoked:       "The key was revoked",
	approval.DatabaseRestored: "The database was restored",
}

type cause struct {
	code, name string
	count      int
}

// causes puts the commonest first.
func (o Overview) causes() (causes []cause) {
	for _, code := range slices.Sorted(maps.Keys(o.Total.StaleBy)) {
		causes = append(causes, cause{code, cmp.Or(causeNames[problem.Code(code)], inWords(code)), o.Total.StaleBy[code]})
	}
	slices.SortStableFunc(causes, func(a, b cause) int { return b.count - a.count })
	return causes
}
