package api

import (
	"net/http"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/identity/credential"
)

func (s *server) tokenRoutes() {
	const tag = "Personal tokens"
	routeWithBody(s, operation{
		id: "createToken", method: http.MethodPost, path: "/tokens", tag: tag, status: http.StatusCreated,
		summary: "Create a personal token", description: "From a browser session only. The token is shown once.",
	}, func(r *request, _ nothing, in client.NewToken) (client.IssuedToken, error) {
		issued, err := s.Credentials.CreateToken(r.ctx, r.caller, credential.NewToken(in))
		return client.IssuedToken{ID: issued.ID, Name: issued.Name, Token: issued.Secret, Decide: issued.Decide, ExpiresAt: issued.ExpiresAt.UTC()}, err
	})
	route(s, operation{
		id: "listTokens", method: http.MethodGet, path: "/tokens", tag: tag, summary: "List the caller's own tokens",
		description: "For people only. It never shows a token's secret.",
	}, func(r *request, _ nothing) (client.TokenList, error) {
		tokens, err := s.Credentials.Tokens(r.ctx, r.caller)
		return client.TokenList{Items: convertAll(tokens, showToken)}, err
	})
	route(s, operation{
		id: "revokeToken", method: http.MethodDelete, path: "/tokens/{id}", tag: tag, status: http.StatusNoContent,
		description: "For people only. The token stops working at once.",
		summary:     "Revoke one of the caller's own tokens",
	}, func(r *request, p byID) (nothing, error) {
		return nothing{}, s.Credentials.RevokeToken(r.ctx, r.caller, p.ID)
	})
}

func showToken(t credential.Token) client.Token {
	return client.Token{
		ID: t.ID, Name: t.Name, Prefix: t.Prefix, Decide: t.Decide,
		CreatedAt: t.CreatedAt.UTC(), ExpiresAt: t.ExpiresAt.UTC(), LastUsedAt: utc(t.LastUsedAt),
	}
}
