package api

import (
	"net/http"

	"github.com/countersign-portal/countersign/client"
)

func (s *server) setupRoutes() {
	route(s, operation{
		id: "getSetup", method: http.MethodGet, path: "/setup", tag: "Set-up", summary: "Read the first-run checklist", description: adminsOnly,
	}, func(r *request, _ nothing) (client.Setup, error) {
		list, err := s.Administration.Checklist(r.ctx, r.caller)
		return client.Setup{
			SignIn: list.HasSignIn(), Roles: list.HasRoles(), Policy: list.HasPolicy(), Key: list.HasKey(), Notification: list.HasNotified(),
			SessionBoundPeople: list.People.SessionBound,
		}, err
	})
}
