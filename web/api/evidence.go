package api

import (
	"net/http"

	"github.com/countersign-portal/countersign/client"
)

func (s *server) evidenceRoutes() {
	const about = "The call, its rule, decisions, releases and audit events, signed. `portal audit verify-evidence` checks it offline."
	route(s, operation{
		id: "getApprovalEvidence", method: http.MethodGet, path: "/approvals/{id}/evidence", tag: "Audit",
		summary: "Make an approval's evidence file", description: about,
	}, func(r *request, p byID) (client.EvidenceFile, error) {
		return s.Evidence.OfApproval(r.ctx, r.caller, p.ID)
	})
	route(s, operation{
		id: "getExecutionEvidence", method: http.MethodGet, path: "/executions/{id}/evidence", tag: "Audit",
		summary: "Make one release's evidence file", description: about,
	}, func(r *request, p byID) (client.EvidenceFile, error) {
		return s.Evidence.OfExecution(r.ctx, r.caller, p.ID)
	})
}
