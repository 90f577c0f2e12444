package client

import (
	"context"
	"net/http"
)

// Setup says which steps of the first-run checklist are done.
type Setup struct {
	SignIn             bool `json:"sign_in" doc:"Someone has signed in."`
	Roles              bool `json:"roles" doc:"Every rule has enough people to approve under it."`
	Policy             bool `json:"policy" doc:"A policy has replaced the initial one."`
	Key                bool `json:"key" doc:"A client has an active key that is not an admin key and has no scopes."`
	Notification       bool `json:"notification" doc:"A test message has got through."`
	Changes            bool `json:"changes" doc:"The policy has changes, so no admin can widen what runs alone."`
	ChangesRecommended bool `json:"changes_recommended" doc:"It has not, although two admins or more have signed in."`
	// SessionBoundPeople have neither a refresh token nor a SCIM user.
	SessionBoundPeople int `json:"session_bound_people" doc:"How many people's groups last as long as their session."`
}

// Setup reads the first-run checklist. Admins only.
func (c *Client) Setup(ctx context.Context) (Setup, error) {
	return send[Setup](ctx, c, request{method: http.MethodGet, path: "/setup"})
}
