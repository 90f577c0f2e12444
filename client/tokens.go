package client

import (
	"context"
	"net/http"
	"net/url"
	"time"
)

// NewToken asks for a personal token.
type NewToken struct {
	Name   string `json:"name"`
	Decide bool   `json:"decide,omitzero" doc:"Lets the token approve, deny, override, lift a denial and settle an outcome."`
}

// IssuedToken holds the only copy of a personal token's secret.
type IssuedToken struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	Token     string    `json:"token"`
	Decide    bool      `json:"decide"`
	ExpiresAt time.Time `json:"expires_at"`
}

// Token is what can still be shown of a personal token.
type Token struct {
	ID         string    `json:"id"`
	Name       string    `json:"name"`
	Prefix     string    `json:"prefix"`
	Decide     bool      `json:"decide"`
	CreatedAt  time.Time `json:"created_at"`
	ExpiresAt  time.Time `json:"expires_at"`
	LastUsedAt time.Time `json:"last_used_at,omitzero"`
}

// TokenList is the caller's live tokens.
type TokenList struct {
	Items []Token `json:"items"`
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
