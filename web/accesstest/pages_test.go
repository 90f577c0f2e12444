package accesstest

// pageFor and formFor take the answers for no role, approver, auditor and admin. Whoever has no session is asked to
// sign in, and no key may use a page.

func pageFor(noRole, approver, auditor, admin int) answers {
	return answers{302, noRole, approver, auditor, admin, 403, 403, 403}
}

func formFor(noRole, approver, auditor, admin int) answers {
	return answers{401, noRole, approver, auditor, admin, 403, 403, 403}
}

var (
	ownPage     = pageFor(200, 200, 200, 200)
	requestPage = pageFor(404, 200, 200, 200)
	adminPage   = pageFor(403, 403, 403, 200)
	auditPage   = pageFor(403, 403, 200, 200)
)

func adminForm(ok int) answers { return formFor(403, 403, 403, ok) }

var pageRows = []row{
	{"GET /", "", "", ownPage},
	{"GET /history", "", "", ownPage},
	{"GET /for-me", "", "", ownPage},
	{"GET /approvals/:id", "/approvals/{pending}", "", requestPage},
	{"GET /approvals/:id/next", "/approvals/{pending}/next", "", pageFor(303, 303, 303, 303)},
	{"GET /approvals/:id/previous", "/approvals/{pending}/previous", "", pageFor(303, 303, 303, 303)},
	{"POST /approvals/:id/decisions", "/approvals/{pending}/decisions", "decision=approve&operation_hash={hash}", formFor(404, 303, 403, 403)},
	{"GET /approvals/:id/amend", "/approvals/{pending}/amend", "", requestPage},
	{"POST /approvals/:id/amend", "/approvals/{pending}/amend", "do=preview&/run=other", formFor(404, 200, 409, 409)},
	{"POST /approvals/:id/comments", "/approvals/{pending}/comments", "comment=Why", formFor(404, 303, 303, 303)},
	{"GET /remembered", "", "", ownPage},
	{"POST /remembered", "", "target={pending}", formFor(403, 303, 403, 303)},
	{"POST /approvals/:id/cancel", "/approvals/{pending}/cancel", "", formFor(404, 303, 403, 303)},
	{"POST /approvals/:id/reveal", "/approvals/{denied}/reveal", "", formFor(404, 200, 403, 403)},
	{"POST /approvals/:id/lift-denial", "/approvals/{denied}/lift-denial", "", formFor(404, 303, 403, 403)},
	{"POST /approvals/:id/outcome", "/approvals/{pending}/outcome", "status=failed&execution_id={execution}", formFor(404, 303, 403, 403)},
	{"GET /selected", "/selected?id={pending}", "", ownPage},
	{"POST /selected", "/selected?id={pending}", "decision=approve&shown={pending}+{hash}", formFor(200, 200, 200, 200)},
	{"GET /outcomes", "", "", ownPage},
	{"POST /outcomes", "", "status=failed&execution_id={execution}", formFor(403, 303, 403, 403)},
	{"GET /activity", "", "", ownPage},
	{"GET /activity/:id", "/activity/{execution}", "", requestPage},
	{"POST /activity/:id", "/activity/{execution}", "status=failed&execution_id={execution}", formFor(404, 303, 403, 403)},
	{"GET /activity/:id/evidence", "/activity/{execution}/evidence", "", requestPage},
	{"GET /approvals/:id/evidence", "/approvals/{pending}/evidence", "", requestPage},
	{"GET /approvals/:id/evidence", "/approvals/{pending}/evidence?download", "", requestPage},
	{"GET /runs/*", "/runs/{run}?client=agent", "", requestPage},
	{"GET /a/*", "{link}", "", requestPage},
	{"HEAD /a/*", "{link}", "", requestPage},
	{"GET /slack/link/:token", "/slack/link/{slack_offer}", "", ownPage},
	{"POST /slack/link/:token", "/slack/link/{slack_offer}", "", formFor(200, 200, 200, 200)},
	{"GET /profile", "", "", ownPage},
	{"POST /profile", "", "do=create-token&name=laptop", formFor(200, 200, 200, 200)},
	{"GET /pauses", "", "", ownPage},
	{"POST /pauses", "", "do=pause&reason=Drill&tool={unique}", formFor(303, 303, 303, 303)},
	{"POST /pauses", "", "do=pause&reason=Drill&tool={unique}&on_behalf_of=sam@example.com", adminForm(303)},
	{"POST /pauses", "", "do=resume&target={pause}", adminForm(303)},

	{"GET /admin", "", "", everyone(302)},
	{"GET /admin/", "", "", adminPage},
	{"POST /admin/", "", "do=send-test", adminForm(200)},
	{"POST /admin/restores/:id/dismiss", "/admin/restores/1/dismiss", "", adminForm(404)},
	{"GET /admin/audit", "", "", auditPage},
	{"GET /admin/limits", "", "", auditPage},
	{"GET /admin/overview", "", "", auditPage},
	{"GET /admin/policy", "", "", adminPage},
	{"POST /admin/policy", "", "do=review&base=2&source=name:+{unique}", adminForm(200)},
	{"POST /admin/policy/mistakes", "", "source=name:+a", adminForm(200)},
	{"GET /admin/policy/versions", "", "", auditPage},
	{"GET /admin/policy/versions/:version", "/admin/policy/versions/2", "", auditPage},
	{"GET /admin/roles", "", "", adminPage},
	{"POST /admin/roles", "", "do=add&role=spare&group={unique}", adminForm(303)},
	{"GET /admin/roles/:id/removal", "/admin/roles/{mapping}/removal", "", adminPage},
	{"GET /admin/people", "", "", adminPage},
	{"GET /admin/people/:id", "/admin/people/{person}", "", adminPage},
	{"POST /admin/people/:id", "/admin/people/{person}", "do=offboard", adminForm(303)},
	{"GET /admin/clients", "", "", adminPage},
	{"POST /admin/clients", "", "do=create-key&client={unique}", adminForm(200)},
	{"GET /admin/clients/:id", "/admin/clients/{client}", "", adminPage},
	{"POST /admin/clients/:id", "/admin/clients/{client}", "do=revoke-key&target={key}", adminForm(303)},
	{"POST /admin/clients/:id", "/admin/clients/{new_client_id}", "do=rename-client&target={unique}-renamed", adminForm(303)},
	{"POST /admin/clients/:id", "/admin/clients/{new_client_id}", "do=retire-client", adminForm(303)},
	{"POST /admin/changes/:id/key", "/admin/changes/{pending}/key", "", adminForm(403)},
	{"GET /admin/observations", "", "", auditPage},
	{"POST /admin/observations", "", "do=start-observing&client={new_client}&seconds=60", adminForm(303)},
	{"GET /admin/observations/:id", "/admin/observations/{observation}", "", auditPage},
	{"GET /admin/notifications", "", "", adminPage},
	{"POST /admin/notifications", "", "do=retry&target={failure}", adminForm(303)},
}
