package api

import (
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/audit/report"
)

type auditFilters struct {
	Person  string    `query:"person" doc:"The email address of whoever acted, was acted for, or was acted on. A grant matches each of its approvers."`
	Request string    `query:"request" doc:"A request's ID, or the address of its page."`
	Client  string    `query:"client" doc:"A client's name."`
	Tool    string    `query:"tool" doc:"A tool's exact name."`
	Type    eventType `query:"type"`
	Chart   chartName `query:"chart"`
	From    string    `query:"from" doc:"The first day, in UTC, or a time in RFC 3339."`
	To      string    `query:"to" doc:"The last day, in UTC, or a time that is not included."`
}

// parse shares the audit page's parser, which accepts stray spaces and any letter case.
func (f auditFilters) parse() (report.Query, error) {
	return report.ParseQuery(url.Values{
		report.ByPerson: {f.Person}, report.ByRequest: {f.Request}, report.ByClient: {f.Client}, report.ByTool: {f.Tool},
		report.ByType: {string(f.Type)}, report.ByChart: {string(f.Chart)}, report.From: {f.From}, report.To: {f.To},
	})
}

// These two describe themselves, because a tag cannot hold a computed list.
type (
	eventType string
	chartName string
)

// Schema implements huma.SchemaProvider.
func (eventType) Schema(huma.Registry) *huma.Schema {
	names := convertAll(audit.Types(), func(t audit.Type) string { return string(t) })
	return &huma.Schema{Type: huma.TypeString, Description: "An event's type: " + strings.Join(names, ", ") + "."}
}

// Schema implements huma.SchemaProvider.
func (chartName) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Type: huma.TypeString, Description: "The events that one chart of the overview counts: " + strings.Join(report.ChartNames(), ", ") + "."}
}

type auditPage struct {
	auditFilters
	paged
	Limit int `query:"limit" minimum:"0" maximum:"1000" doc:"The most items to return: 50 by default."`
}

type overviewPeriod struct {
	Period string `query:"period" enum:"24h,7d,30d,90d" doc:"How far back to look: 30d by default."`
}

func (s *server) reportRoutes() {
	const tag, who = "Audit", auditorsToo
	route(s, operation{
		id: "searchAudit", method: http.MethodGet, path: "/audit", tag: tag, summary: "Search the audit log", description: who + " Newest first.",
	}, s.searchAudit)
	route(s, operation{
		id: "exportAudit", method: http.MethodGet, path: "/audit/export", tag: tag, summary: "Download matching events as CSV",
		description: who + " No cell can be read as a formula. If the export fails part way, the connection is cut.",
	}, func(r *request, p auditFilters) (csvFile, error) {
		q, err := p.parse()
		return csvFile{"countersign-audit.csv", func(out io.Writer) error { return s.Reports.Export(r.ctx, r.caller, q, out) }}, err
	})
	route(s, operation{
		id: "getOverview", method: http.MethodGet, path: "/overview", tag: tag, summary: "Sum up a period", description: who,
	}, func(r *request, p overviewPeriod) (client.Overview, error) {
		found, err := s.Reports.Overview(r.ctx, r.caller, p.Period)
		return client.Overview{
			Period: found.Period.Name, Total: showActivity(found.Total), Points: convertAll(found.Points, showPoint), Rules: convertAll(found.Rules(), showRuleActivity),
		}, err
	})
}

func (s *server) searchAudit(r *request, p auditPage) (list client.AuditPage, err error) {
	q, err := p.parse()
	if err != nil {
		return list, err
	}
	page, next, err := s.Reports.Search(r.ctx, r.caller, q, p.Cursor, p.Limit)
	if err != nil {
		return list, err
	}
	for _, e := range page {
		payload, err := convertJSON[client.EventPayload](e.Payload)
		if err != nil {
			return list, err
		}
		list.Items = append(list.Items, client.Event{
			Seq: e.Seq, Type: string(e.Type), OccurredAt: e.OccurredAt, Hash: e.Hash, Payload: payload,
			Actor: client.EventActor{Kind: string(e.Actor.Kind), ID: e.Actor.ID, Name: e.Actor.Name},
		})
	}
	list.NextCursor = nextCursor(next)
	return list, nil
}

func showPoint(p report.Point) client.ActivityPoint {
	return client.ActivityPoint{Start: p.Start, Activity: showActivity(p.Tally)}
}

func showRuleActivity(r report.RuleTally) client.RuleActivity {
	return client.RuleActivity{
		Rule: r.Rule, Asked: r.Counts[report.Asked], Granted: r.Counts[report.Granted], DeniedByPerson: r.Counts[report.DeniedByPerson],
		Amended: r.Counts[report.Amended], ExpiredUndecided: r.Counts[report.ExpiredUndecided],
		MedianSeconds: int(r.DecidedWithin(50).Seconds()), AlwaysApproved: r.AlwaysApproved(),
	}
}

func showActivity(t report.Tally) client.Activity {
	return client.Activity{
		Allowed: t.Counts[report.Allowed], Asked: t.Counts[report.Asked], Refused: t.Counts[report.Refused], Granted: t.Counts[report.Granted],
		DeniedByPerson: t.Counts[report.DeniedByPerson], DeniedByPolicy: t.Counts[report.DeniedByPolicy], Amended: t.Counts[report.Amended],
		ExpiredUndecided: t.Counts[report.ExpiredUndecided], ExpiredUnused: t.Counts[report.ExpiredUnused],
		Stale: t.StaleBy, Overridden: t.Counts[report.Overridden],
		MedianSeconds: int(t.DecidedWithin(50).Seconds()), P90Seconds: int(t.DecidedWithin(90).Seconds()),
	}
}
