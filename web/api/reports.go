package api

import (
	"cmp"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/audit/report"
)

var auditFilters = []parameter{
	{report.ByPerson, "string", "The email address of whoever acted, was acted for, or was acted on. A grant matches each of its approvers."},
	{report.ByRequest, "string", "A request's ID, or the address of its page."},
	{report.ByClient, "string", "A client's name."}, {report.ByTool, "string", "A tool's exact name."},
	{report.ByType, "string", "An event's type: " + strings.Join(typeNames(), ", ") + "."},
	{report.ByChart, "string", "The events that one chart of the overview counts: " + strings.Join(report.ChartNames(), ", ") + "."},
	{report.From, "string", "The first day, in UTC, or a time in RFC 3339."}, {report.To, "string", "The last day, in UTC, or a time that is not included."},
}

func typeNames() []string {
	return convertAll(audit.Types(), func(t audit.Type) string { return string(t) })
}

func (s *server) reportRoutes() {
	const tag, who = "Audit", auditorsToo
	route(s, operation{
		id: "searchAudit", method: http.MethodGet, path: "/audit", tag: tag, summary: "Search the audit log", description: who + " Newest first.",
		query: slices.Concat(auditFilters, []parameter{cursorParameter, {"limit", "integer", "50 by default, 1000 at most."}}),
	}, s.searchAudit)
	route(s, operation{
		id: "exportAudit", method: http.MethodGet, path: "/audit/export", tag: tag, summary: "Download matching events as CSV",
		description: who + " No cell can be read as a formula. If the export fails part way, the connection is cut.", query: auditFilters,
	}, func(r *request, _ nothing) (csvFile, error) {
		q, err := report.ParseQuery(r.QueryParams())
		return csvFile{"countersign-audit.csv", func(out io.Writer) error { return s.Reports.Export(r.ctx, r.caller, q, out) }}, err
	})
	route(s, operation{
		id: "getOverview", method: http.MethodGet, path: "/overview", tag: tag, summary: "Sum up a period", description: who,
		query: []parameter{{"period", "string", "24h, 7d, 30d (the default) or 90d."}},
	}, func(r *request, _ nothing) (client.Overview, error) {
		found, err := s.Reports.Overview(r.ctx, r.caller, r.QueryParam("period"))
		return client.Overview{Period: found.Period.Name, Total: showActivity(found.Total), Points: convertAll(found.Points, showPoint)}, err
	})
}

func (s *server) searchAudit(r *request, _ nothing) (list client.AuditPage, err error) {
	q, badQuery := report.ParseQuery(r.QueryParams())
	limit, badLimit := r.number("limit")
	if err := cmp.Or(badQuery, badLimit); err != nil {
		return list, err
	}
	page, next, err := s.Reports.Search(r.ctx, r.caller, q, r.QueryParam("cursor"), limit)
	list.Items = convertAll(page, func(e report.Event) client.Event {
		return client.Event{
			Seq: e.Seq, Type: string(e.Type), OccurredAt: e.OccurredAt, Hash: e.Hash, Payload: client.EventPayload(e.Payload),
			Actor: client.EventActor{Kind: string(e.Actor.Kind), ID: e.Actor.ID, Name: e.Actor.Name},
		}
	})
	list.NextCursor = nextCursor(next)
	return list, err
}

func showPoint(p report.Point) client.ActivityPoint {
	return client.ActivityPoint{Start: p.Start, Activity: showActivity(p.Tally)}
}

func showActivity(t report.Tally) client.Activity {
	return client.Activity{
		Allowed: t.Counts[report.Allowed], Asked: t.Counts[report.Asked], Refused: t.Counts[report.Refused], Granted: t.Counts[report.Granted],
		DeniedByPerson: t.Counts[report.DeniedByPerson], DeniedByPolicy: t.Counts[report.DeniedByPolicy],
		ExpiredUndecided: t.Counts[report.ExpiredUndecided], ExpiredUnused: t.Counts[report.ExpiredUnused],
		Stale: t.StaleBy, Overridden: t.Counts[report.Overridden],
		MedianSeconds: int(t.DecidedWithin(50).Seconds()), P90Seconds: int(t.DecidedWithin(90).Seconds()),
	}
}
