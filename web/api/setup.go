package api

import (
	"net/http"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/notify"
)

func (s *server) setupRoutes() {
	route(s, operation{
		id: "getSetup", method: http.MethodGet, path: "/setup", tag: "Set-up", summary: "Read the first-run checklist", description: adminsOnly,
	}, func(r *request, _ nothing) (client.Setup, error) {
		list, err := s.Administration.Checklist(r.ctx, r.caller)
		if err != nil {
			return client.Setup{}, err
		}
		tests, err := s.Notify.LastTests(r.ctx, r.caller)
		return client.Setup{
			SignIn: list.HasSignIn(), Roles: list.HasRoles(), Policy: list.HasPolicy(), Key: list.HasKey(), Notification: notify.AnySent(tests),
			SessionBoundPeople: list.People.SessionBound, Changes: list.Changes != nil, ChangesRecommended: list.RecommendsChanges(),
		}, err
	})
}
