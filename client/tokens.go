package client

import (
	"context"
	"net/http"
	"net/url"
	"time"
)

// NewToken asks for a personal token.
type NewToken struct {
	Name   string `json:"name" doc:"A name by which its owner can tell it from others."`
	Decide bool   `json:"decide,omitzero" doc:"Lets the token approve, deny, override, lift a denial and settle an outcome."`
}

// IssuedToken holds the only copy of a personal token's secret.
type IssuedToken struct {
	ID        string    `json:"id" doc:"The token's ID, by which it is revoked."`
	Name      string    `json:"name" doc:"The name that its owner gave it."`
	Token     string    `json:"token" doc:"The secret, to send as a bearer token. It is not shown again."`
	Decide    bool      `json:"decide" doc:"Whether it may approve, deny, override, lift a denial and settle an outcome."`
	ExpiresAt time.Time `json:"expires_at" doc:"When it stops working."`
}

// Token is what can still be shown of a personal token.
type Token struct {
	ID         string    `json:"id" doc:"The token's ID, by which it is revoked."`
	Name       string    `json:"name" doc:"The name that its owner gave it."`
	Prefix     string    `json:"prefix" doc:"The first characters of the token, to tell it from others."`
	Decide     bool      `json:"decide" doc:"Whether it may approve, deny, override, lift a denial and settle an outcome."`
	CreatedAt  time.Time `json:"created_at" doc:"When it was made."`
	ExpiresAt  time.Time `json:"expires_at" doc:"When it stops working."`
	LastUsedAt time.Time `json:"last_used_at,omitzero" doc:"When it was last used."`
}

// TokenList is the caller's live tokens.
type TokenList struct {
	Items []Token `json:"items" doc:"The caller's tokens that still work."`
}

// CreateToken issues a personal token. It needs a browser session: see [WithHTTPClient].
func (c *Client) CreateToken(ctx context.Context, token NewToken) (IssuedToken, error) {
	return send[IssuedToken](ctx, c, request{method: http.MethodPost, path: "/tokens", body: token})
}

// Tokens lists the caller's own tokens.
func (c *Client) Tokens(ctx context.Context) ([]Token, error) {
	list, err := send[TokenList](ctx, c, request{method: http.MethodGet, path: "/tokens"})
	return list.Items, err
}

// RevokeToken ends one of the caller's own tokens.
func (c *Client) RevokeToken(ctx context.Context, id string) error {
	_, err := send[nothing](ctx, c, request{method: http.MethodDelete, path: "/tokens/" + url.PathEscape(id)})
	return err
}
