package accesstest

// Each of these lists nobody, no role, approver, auditor, admin, client, other client and admin key, in that order.

func anyCaller(ok int) answers    { return answers{401, ok, ok, ok, ok, ok, ok, ok} }
func anyPerson(ok int) answers    { return answers{401, ok, ok, ok, ok, 403, 403, 403} }
func anyKey(ok int) answers       { return answers{401, 403, 403, 403, 403, ok, ok, ok} }
func admins(ok int) answers       { return answers{401, 403, 403, 403, ok, 403, 403, ok} }
func auditors(ok int) answers     { return answers{401, 403, 403, ok, ok, 403, 403, ok} }
func approverOnly(ok int) answers { return answers{401, 403, ok, 403, 403, 403, 403, 403} }

var apiRows = []row{
	{"POST /api/v1/check", "", `{"tool":"read"}`, anyKey(200)},
	{"POST /api/v1/executions/:id/outcome", "/api/v1/executions/{execution}/outcome", `{"status":"failed"}`, answers{401, 403, 200, 403, 403, 200, 404, 404}},
	{"GET /api/v1/executions", "", "", anyCaller(200)},
	{"GET /api/v1/executions/:id", "/api/v1/executions/{execution}", "", answers{401, 404, 200, 200, 200, 200, 404, 200}},
	{"POST /api/v1/approvals", "", `{"tool":"{unique}"}`, anyKey(201)},
	{"GET /api/v1/approvals", "", "", anyCaller(200)},
	{"GET /api/v1/approvals/:id", "/api/v1/approvals/{pending}", "", answers{401, 404, 200, 200, 200, 200, 404, 200}},
	{"GET /api/v1/approvals/:id/review", "/api/v1/approvals/{pending}/review", "", answers{401, 404, 200, 200, 200, 200, 404, 200}},
	{"POST /api/v1/approvals/:id/decisions", "/api/v1/approvals/{pending}/decisions", `{"decision":"approve"}`, approverOnly(200)},
	{"POST /api/v1/approvals/:id/comments", "/api/v1/approvals/{pending}/comments", `{"text":"Why?"}`, answers{401, 404, 201, 201, 201, 403, 403, 403}},
	{"GET /api/v1/approvals/:id/comments", "/api/v1/approvals/{pending}/comments", "", answers{401, 404, 200, 200, 200, 403, 403, 403}},
	{"POST /api/v1/approvals/:id/preview-amendment", "/api/v1/approvals/{pending}/preview-amendment", `{"edits":{"/run":"other"}}`, approverOnly(200)},
	{"POST /api/v1/approvals/:id/reveal", "/api/v1/approvals/{denied}/reveal", "", approverOnly(200)},
	{"POST /api/v1/approvals/:id/lift-denial", "/api/v1/approvals/{denied}/lift-denial", "", approverOnly(200)},
	{"POST /api/v1/approvals/:id/cancel", "/api/v1/approvals/{pending}/cancel", "", answers{401, 403, 200, 403, 200, 200, 404, 200}},
	{"POST /api/v1/runs/:run_id/cancel", "/api/v1/runs/{run}/cancel?client=agent", "", answers{401, 404, 200, 404, 200, 200, 404, 200}},
	{"GET /api/v1/events", "/api/v1/events?limit=1000{sealed}", "", anyCaller(200)},
	{"GET /api/v1/events/export", "", "", auditors(200)},
	{"GET /api/v1/approvals/:id/evidence", "/api/v1/approvals/{pending}/evidence", "", answers{401, 404, 200, 200, 200, 200, 404, 200}},
	{"GET /api/v1/executions/:id/evidence", "/api/v1/executions/{execution}/evidence", "", answers{401, 404, 200, 200, 200, 200, 404, 200}},
	{"GET /api/v1/audit", "", "", auditors(200)},
	{"GET /api/v1/audit/export", "", "", auditors(200)},
	{"GET /api/v1/limits", "", "", auditors(200)},
	{"GET /api/v1/overview", "", "", auditors(200)},
	// After the feed, in which the other client would find its own copy of the call.
	{"POST /api/v1/consume", "", "{granted_call}", answers{401, 403, 403, 403, 403, 200, 403, 403}},

	{"GET /api/v1/policy", "", "", auditors(200)},
	{"PUT /api/v1/policy", "", policy, admins(200)},
	{"POST /api/v1/policy/simulate", "", policy, admins(200)},
	{"POST /api/v1/policy/try", "", `{"call":{"tool":"deploy"}}`, admins(200)},
	{"POST /api/v1/policy/rollback", "", `{"version":2}`, admins(200)},
	{"GET /api/v1/policy/versions", "", "", auditors(200)},
	{"GET /api/v1/policy/diff", "", "", auditors(200)},
	{"GET /api/v1/policy/starters", "", "", admins(200)},
	{"GET /api/v1/setup", "", "", admins(200)},
	{"GET /api/v1/restores", "", "", admins(200)},
	{"POST /api/v1/restores/:id/dismiss", "/api/v1/restores/1/dismiss", "", admins(404)},
	{"GET /api/v1/roles", "", "", admins(200)},
	{"GET /api/v1/role-mappings", "", "", admins(200)},
	{"POST /api/v1/role-mappings", "", `{"role":"spare","group":"{unique}"}`, admins(201)},
	{"PUT /api/v1/role-mappings", "", `{"mappings":[{"role":"spare","group":"{unique}"}],"dry_run":true}`, admins(200)},
	{"GET /api/v1/role-mappings/:id/removal", "/api/v1/role-mappings/{mapping}/removal", "", admins(200)},
	{"DELETE /api/v1/role-mappings/:id", "/api/v1/role-mappings/{mapping}", "", admins(204)},

	// These pause a tool, and observe a client, that no other row uses.
	{"POST /api/v1/pauses", "", `{"reason":"Drill","tool":"{unique}"}`, admins(201)},
	{"POST /api/v1/pauses", "", `{"reason":"Drill","tool":"{unique}","on_behalf_of":"me"}`, answers{401, 201, 201, 201, 201, 403, 403, 422}},
	{"GET /api/v1/pauses", "", "", anyCaller(200)},
	{"DELETE /api/v1/pauses/:id", "/api/v1/pauses/{pause}", "", admins(204)},
	{"DELETE /api/v1/pauses/:id", "/api/v1/pauses/{approver_pause}", "", answers{401, 404, 204, 403, 204, 404, 404, 204}},
	{"POST /api/v1/observations", "", `{"client":"{new_client}","seconds":60}`, admins(201)},
	{"GET /api/v1/observations", "", "", auditors(200)},
	{"GET /api/v1/observations/:id", "/api/v1/observations/{observation}", "", auditors(200)},
	{"DELETE /api/v1/observations/:id", "/api/v1/observations/{observation}", "", admins(204)},

	{"GET /api/v1/me", "", "", anyCaller(200)},
	{"GET /api/v1/tokens", "", "", anyPerson(200)},
	{"POST /api/v1/tokens", "", `{"name":"laptop"}`, anyPerson(201)},
	{"DELETE /api/v1/tokens/:id", "/api/v1/tokens/{approver_token}", "", answers{401, 404, 204, 404, 404, 403, 403, 403}},
	{"GET /api/v1/people", "", "", admins(200)},
	{"GET /api/v1/people/:id", "/api/v1/people/{person}", "", admins(200)},
	{"GET /api/v1/people/:id", "/api/v1/people/me", "", answers{401, 200, 200, 200, 200, 403, 403, 404}},
	{"GET /api/v1/people/:id/offboard", "/api/v1/people/{person}/offboard", "", admins(200)},
	{"POST /api/v1/people/:id/offboard", "/api/v1/people/{person}/offboard", "", admins(200)},
	{"POST /api/v1/people/:id/suspend", "/api/v1/people/{person}/suspend", "", admins(204)},
	{"POST /api/v1/people/:id/reinstate", "/api/v1/people/{person}/reinstate", "", admins(204)},
	{"GET /api/v1/people/:id/passkeys", "/api/v1/people/{person}/passkeys", "", admins(200)},
	{"GET /api/v1/people/:id/passkeys", "/api/v1/people/me/passkeys", "", answers{401, 200, 200, 200, 200, 403, 403, 404}},
	{"DELETE /api/v1/people/:id/passkeys/:passkey_id", "/api/v1/people/{person}/passkeys/{passkey}", "", admins(204)},
	{"POST /api/v1/people/:id/passkeys/reset", "/api/v1/people/{person}/passkeys/reset", "", admins(204)},
	{"GET /api/v1/people/:id/slack-link", "/api/v1/people/{person}/slack-link", "", admins(200)},
	{"DELETE /api/v1/people/:id/slack-link", "/api/v1/people/{person}/slack-link", "", admins(204)},
	{"POST /api/v1/people/:id/slack-link/match-by-email", "/api/v1/people/{person}/slack-link/match-by-email", "", admins(204)},

	{"GET /api/v1/clients", "", "", admins(200)},
	{"POST /api/v1/clients/:id/rename", "/api/v1/clients/{new_client_id}/rename", `{"name":"{unique}-renamed"}`, admins(200)},
	{"POST /api/v1/clients/:id/retire", "/api/v1/clients/{new_client_id}/retire", "", admins(204)},
	{"POST /api/v1/keys", "", `{"client":"agent"}`, admins(201)},
	{"POST /api/v1/keys/:id/rotate", "/api/v1/keys/{key}/rotate", "", admins(201)},
	// Nobody is the author of a call.
	{"POST /api/v1/approvals/:id/collect-key", "/api/v1/approvals/{pending}/collect-key", "", admins(403)},
	{"DELETE /api/v1/keys/:id", "/api/v1/keys/{key}", "", admins(204)},
	{"GET /api/v1/webhooks", "", "", admins(200)},
	{"POST /api/v1/webhooks", "", `{"client":"agent","url":"{hook_url}"}`, admins(201)},
	{"POST /api/v1/webhooks/:id/enable", "/api/v1/webhooks/{webhook}/enable", "", admins(204)},
	{"POST /api/v1/webhooks/:id/test", "/api/v1/webhooks/{webhook}/test", "", admins(200)},
	{"DELETE /api/v1/webhooks/:id", "/api/v1/webhooks/{webhook}", "", admins(204)},

	{"GET /api/v1/notifications/channels", "", "", anyCaller(200)},
	{"GET /api/v1/notifications/choices", "", "", anyPerson(200)},
	{"PATCH /api/v1/notifications/choices", "", `{"email":false}`, anyPerson(200)},
	{"POST /api/v1/notifications/test", "", "", anyPerson(200)},
	{"GET /api/v1/notifications/failures", "", "", admins(200)},
	{"POST /api/v1/notifications/failures/:id/retry", "/api/v1/notifications/failures/{failure}/retry", "", admins(204)},
	{"POST /api/v1/notifications/failures/retry", "", "", admins(200)},
}
