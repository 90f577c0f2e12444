package api

import (
	"net/http"

	"github.com/countersign-portal/countersign/client"
)

func (s *server) slackRoutes() {
	const service = "slack"
	const tag, path, whose = "Slack", "/people/{id}/slack-link", "The ID `me` is the caller. Anyone else's takes an admin."
	route(s, operation{
		id: "getSlackLink", method: http.MethodGet, path: path, tag: tag, summary: "Show a person's Slack account", description: whose,
	}, func(r *request, p byID) (client.SlackLink, error) {
		link, err := s.ChatAccounts.Named(service).Of(r.ctx, r.caller, p.ID)
		return client.SlackLink{UserID: link.UserID, Name: link.Name, Email: link.Email, Method: string(link.Method), LinkedAt: link.LinkedAt.UTC()}, err
	})
	route(s, operation{
		id: "removeSlackLink", method: http.MethodDelete, path: path, tag: tag, status: http.StatusNoContent,
		summary: "Unlink a person's Slack account", description: whose + " Their email does not link them again by itself.",
	}, func(r *request, p byID) (nothing, error) {
		return nothing{}, s.ChatAccounts.Named(service).Remove(r.ctx, r.caller, p.ID)
	})
	route(s, operation{
		id: "matchSlackByEmail", mayWait: true, method: http.MethodPost, path: path + "/match-by-email", tag: tag, status: http.StatusNoContent,
		summary: "Let a person whose link was removed be found by their address again", description: whose,
	}, func(r *request, p byID) (nothing, error) {
		return nothing{}, s.Administration.MatchChatByEmail(r.ctx, r.caller, service, p.ID)
	})
}
