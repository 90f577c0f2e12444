package accesstest

// A way is a route that is not a GET, as "METHOD pattern", or one form of a page, by the name of its action in the code.
// Each is in exactly one of these two tables.

// widening is one way of widening what runs. Its path and body are as in a row, and {version} is the policy's.
type widening struct{ way, path, body string }

const widerPolicy = "default: {effect: allow}\nchanges: {require: [{role: security}]}\n"

var widenings = []widening{
	{"PUT /api/v1/policy", "/api/v1/policy", widerPolicy},
	{"PUT /api/v1/policy", "/api/v1/policy", policy}, // This only removes changes.
	{"POST /api/v1/policy/rollback", "/api/v1/policy/rollback", `{"version":2}`},
	{"POST /admin/policy", "/admin/policy", "do=publish&base={version}&source={wider_source}&reviewed={version}-{wider_digest}"},
	{"POST /admin/policy", "/admin/policy", "do=publish&base={version}&restores=2&source={earlier_source}&reviewed={version}-{earlier_digest}"},

	{"POST /api/v1/role-mappings", "/api/v1/role-mappings", `{"role":"approver","group":"{unique}"}`},
	{"POST /api/v1/role-mappings", "/api/v1/role-mappings", `{"role":"spare","group":"{group_that_ends}"}`},
	{"PUT /api/v1/role-mappings", "/api/v1/role-mappings",
		`{"mappings":[{"role":"security","group":"security"},{"role":"approver","group":"approver"},{"role":"spare","group":"{unique}"}]}`},
	{"roles.Add", "/admin/roles", "do=add&role=approver&group={unique}"},

	{"POST /api/v1/keys", "/api/v1/keys", `{"client":"{unique}","scopes":["metrics"]}`},
	{"POST /api/v1/keys/:id/rotate", "/api/v1/keys/{key}/rotate", ""},
	{"clients.CreateKey", "/admin/clients", "do=create-key&client={unique}&admin=yes"},
	{"clients.CreateKey", "/admin/clients/{client}", "do=create-key&client=agent"},
	{"clients.RotateKey", "/admin/clients/{client}", "do=rotate-key&target={key}&overlap=1h"},
	{"POST /api/v1/clients/:id/rename", "/api/v1/clients/{new_client_id}/rename", `{"name":"{unique}-renamed"}`},
	{"clients.RenameClient", "/admin/clients/{new_client_id}", "do=rename-client&target={unique}-renamed"},

	{"POST /api/v1/observations", "/api/v1/observations", `{"client":"{new_client}","seconds":60}`},
	{"POST /api/v1/observations", "/api/v1/observations", `{"client":"{observed_client}","seconds":3600}`},
	{"observing.Start", "/admin/observations", "do=start-observing&client={new_client}&seconds=60"},
	{"DELETE /api/v1/pauses/:id", "/api/v1/pauses/{pause}", ""},
	{"DELETE /api/v1/pauses/:id", "/api/v1/pauses/{approver_pause}", ""},
	{"pause.Resume", "/pauses", "do=resume&target={pause}"},

	{"POST /api/v1/people/:id/reinstate", "/api/v1/people/{suspended}/reinstate", ""},
	{"people.Reinstate", "/admin/people/{suspended}", "do=reinstate"},
	{"POST /api/v1/people/:id/passkeys/reset", "/api/v1/people/{passkey_holder}/passkeys/reset", ""},
	{"people.ResetPasskeys", "/admin/people/{passkey_holder}", "do=reset-passkeys"},
	{"POST /api/v1/people/:id/slack-link/match-by-email", "/api/v1/people/{unlinked}/slack-link/match-by-email", ""},
	{"person.MatchByEmail", "/admin/people/{unlinked}", "do=match-by-email-slack"},

	{"POST /api/v1/executions/:id/outcome", "/api/v1/executions/{counted}/outcome", `{"status":"not_submitted"}`},
	{"POST /outcomes", "/outcomes", "status=not_submitted&execution_id={counted}"},
	{"POST /activity/:id", "/activity/{counted}", "status=not_submitted&execution_id={counted}"},
	{"POST /approvals/:id/outcome", "/approvals/{pending}/outcome", "status=not_submitted&execution_id={counted}"},
}

const onlyNarrows = "It only narrows."

// harmless lists the other ways, by why they need not wait.
var harmless = map[string][]string{
	"The page's forms are classified one by one.": {
		"POST /admin/", "POST /admin/roles", "POST /admin/people/:id", "POST /admin/clients", "POST /admin/clients/:id", "POST /admin/observations",
		"POST /admin/notifications", "POST /pauses", "POST /profile",
	},
	onlyNarrows: {
		"DELETE /api/v1/role-mappings/:id", "roles.Remove", "DELETE /api/v1/keys/:id", "clients.RevokeKey", "POST /api/v1/clients/:id/retire", "clients.RetireClient",
		"POST /api/v1/pauses", "pause.Pause", "DELETE /api/v1/observations/:id", "observing.Stop",
		"POST /api/v1/people/:id/suspend", "people.Suspend", "POST /api/v1/people/:id/offboard", "people.Offboard",
		"DELETE /api/v1/people/:id/slack-link", "person.Unlink", "DELETE /api/v1/tokens/:id", "profile.RevokeToken",
		"POST /api/v1/approvals/:id/cancel", "POST /approvals/:id/cancel", "POST /api/v1/runs/:run_id/cancel", "POST /remembered",
		"DELETE /api/v1/people/:id/passkeys/:passkey_id", "person.RemovePasskey",
		"POST /auth/logout", "POST /auth/backchannel-logout",
	},
	"It stores nothing.": {
		"POST /api/v1/policy/simulate", "POST /api/v1/policy/try", "POST /admin/policy/mistakes", "POST /api/v1/approvals/:id/preview-amendment",
	},
	"The policy judges it, and being an admin counts for nothing.": {
		"POST /api/v1/check", "POST /api/v1/consume", "POST /api/v1/approvals",
		"POST /api/v1/approvals/:id/decisions", "POST /approvals/:id/decisions", "POST /approvals/:id/amend", "POST /selected", "POST /slack/interactions",
		"POST /api/v1/approvals/:id/lift-denial", "POST /approvals/:id/lift-denial", "POST /api/v1/approvals/:id/reveal", "POST /approvals/:id/reveal",
	},
	"It acts as the same person, with no more than they hold.": {"POST /api/v1/tokens", "profile.CreateToken", "profile.AddPasskey", "POST /slack/link/:token"},
	"It hands over what has been approved.":                    {"POST /api/v1/approvals/:id/collect-key", "POST /admin/changes/:id/key"},
	"It bears only on who is told what. No message or webhook can release a call.": {
		"POST /api/v1/webhooks", "clients.SetWebhook", "DELETE /api/v1/webhooks/:id", "clients.RemoveWebhook",
		"POST /api/v1/webhooks/:id/enable", "clients.EnableWebhook", "POST /api/v1/webhooks/:id/test", "clients.TestWebhook",
		"PATCH /api/v1/notifications/choices", "profile.Choose", "POST /api/v1/notifications/test", "notifications.SendTest", "profile.SendTest",
		"POST /api/v1/notifications/failures/:id/retry", "notifications.Retry", "POST /api/v1/notifications/failures/retry", "notifications.RetryAll",
		"POST /api/v1/approvals/:id/comments", "POST /approvals/:id/comments", "POST /api/v1/restores/:id/dismiss", "POST /admin/restores/:id/dismiss",
	},
	"It takes the directory's token, which is a setting that no admin can read or change.": {
		"POST /scim/v2/*", "PUT /scim/v2/*", "PATCH /scim/v2/*", "DELETE /scim/v2/*",
	},
}
