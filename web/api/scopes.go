package api

import (
	"slices"

	"github.com/countersign-portal/countersign/internal/identity"
)

// scopedOperations is all that each scope lets a key do in the API. Every other operation refuses a key that has scopes.
var scopedOperations = map[identity.Scope][]string{
	identity.PolicyScope: {
		"getPolicy", "listPolicyVersions", "diffPolicy", "listStarterPolicies", "simulatePolicy", "tryPolicy", "publishPolicy", "rollBackPolicy",
	},
	identity.AuditScope: {
		"listEvents", "exportEvents", "searchAudit", "exportAudit", "listApprovals", "getApproval", "review", "listExecutions", "getExecution",
		"getApprovalEvidence", "getExecutionEvidence",
	},
}

func scopesAdmitting(operationID string) (scopes identity.Scopes) {
	for scope, operations := range scopedOperations {
		if slices.Contains(operations, operationID) {
			scopes = append(scopes, scope)
		}
	}
	slices.Sort(scopes)
	return scopes
}
