package api

import (
	"net/http"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/store"
)

func (s *server) observationRoutes() {
	const tag = "Observing"
	routeWithBody(s, operation{
		id: "startObserving", mayWait: true, method: http.MethodPost, path: "/observations", tag: tag, status: http.StatusCreated, summary: "Observe a client",
		description: adminsOnly + " Until it ends, the client's /check releases what the policy would ask about, and tells nobody. It replaces any that the client has.",
	}, func(r *request, _ nothing, in client.NewObservation) (client.Observation, error) {
		started, err := s.Administration.StartObserving(r.ctx, r.caller, in.Client, in.Seconds)
		return showObservation(started), err
	})
	route(s, operation{
		id: "listObservations", method: http.MethodGet, path: "/observations", tag: tag, summary: "List observations", description: auditorsToo,
	}, func(r *request, _ nothing) (client.ObservationList, error) {
		found, err := s.Administration.Observations(r.ctx, r.caller)
		return client.ObservationList{Items: convertAll(found, showObservation)}, err
	})
	route(s, operation{
		id: "observationReport", method: http.MethodGet, path: "/observations/{id}", tag: tag,
		summary: "Count what the policy would have asked about, by rule and tool", description: auditorsToo,
	}, func(r *request, p byID) (client.ObservationReport, error) {
		report, err := s.Administration.ObservationReport(r.ctx, r.caller, p.ID)
		return client.ObservationReport{
			Observation: showObservation(report.Observation), Calls: report.Calls, Rows: convertAll(report.Rows, showObservedCalls),
		}, err
	})
	route(s, operation{
		id: "stopObserving", method: http.MethodDelete, path: "/observations/{id}", tag: tag, status: http.StatusNoContent,
		summary: "End an observation", description: adminsOnly + " From the answer on, every replica enforces the policy. The report stays.",
	}, func(r *request, p byID) (nothing, error) {
		return nothing{}, s.Administration.StopObserving(r.ctx, r.caller, p.ID)
	})
}

func showObservation(o store.Observation) client.Observation {
	return client.Observation{ID: o.ID, Client: o.Client, StartedBy: o.StartedBy, StartedAt: o.StartedAt.UTC(), EndsAt: o.EndsAt.UTC(), Active: o.Active}
}

func showObservedCalls(row store.ObservedCalls) client.ObservedCalls {
	return client.ObservedCalls{Rule: row.Rule, Tool: row.Tool, Calls: row.Calls, LastAt: row.LastAt.UTC()}
}
