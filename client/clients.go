package client

import (
	"context"
	"net/http"
	"net/url"
	"time"
)

// RegisteredClient is a gateway or an agent that the portal knows.
type RegisteredClient struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	CreatedAt time.Time `json:"created_at"`
	Keys      []Key     `json:"keys" doc:"Those that work, and those that stopped in the last 30 days, newest first."`
}

// RegisteredClientList is every client, by name.
type RegisteredClientList struct {
	Items []RegisteredClient `json:"items"`
}

// Key is what can still be shown of a client key.
type Key struct {
	ID         string    `json:"id"`
	Prefix     string    `json:"prefix"`
	Admin      bool      `json:"admin"`
	OnBehalfOf string    `json:"on_behalf_of,omitzero"`
	Scopes     []string  `json:"scopes,omitzero" doc:"If there are any, the key can do nothing else."`
	Active     bool      `json:"active"`
	CreatedAt  time.Time `json:"created_at"`
	LastUsedAt time.Time `json:"last_used_at,omitzero" doc:"Accurate to a minute."`
	ExpiresAt  time.Time `json:"expires_at,omitzero" doc:"Set once the key has been rotated."`
	RevokedAt  time.Time `json:"revoked_at,omitzero"`
}

// NewKey asks for a client key.
type NewKey struct {
	Client     string   `json:"client" doc:"The client's name, whose case is ignored. A new name creates the client."`
	Admin      bool     `json:"admin,omitzero" doc:"Lets the key use the admin routes. It still cannot decide."`
	OnBehalfOf string   `json:"on_behalf_of,omitzero" doc:"Fixes the on_behalf_of of every call made with the key."`
	Scopes     []string `json:"scopes,omitzero" doc:"Limits the key to these, and nothing else. The one scope is metrics, which reads /metrics."`
}

// KeyRotation says how a key is replaced.
type KeyRotation struct {
	OverlapSeconds int32 `json:"overlap_seconds,omitzero" doc:"How long the old key goes on working: 0 by default, 604800 at most."`
}

// IssuedKey holds the only copy of a client key's secret.
type IssuedKey struct {
	ID       string `json:"id"`
	ClientID string `json:"client_id"`
	Client   string `json:"client"`
	Key      string `json:"key"`
}

// Clients lists every client with its keys. Admins only.
func (c *Client) Clients(ctx context.Context) ([]RegisteredClient, error) {
	list, err := send[RegisteredClientList](ctx, c, request{method: http.MethodGet, path: "/clients"})
	return list.Items, err
}

// CreateKey adds a key to a client, which it creates if new. Admins only.
func (c *Client) CreateKey(ctx context.Context, key NewKey) (IssuedKey, error) {
	return send[IssuedKey](ctx, c, request{method: http.MethodPost, path: "/keys", body: key})
}

// RotateKey replaces a key with one that has the same rights. Admins only.
func (c *Client) RotateKey(ctx context.Context, id string, rotation KeyRotation) (IssuedKey, error) {
	return send[IssuedKey](ctx, c, request{method: http.MethodPost, path: "/keys/" + url.PathEscape(id) + "/rotate", body: rotation})
}

// RevokeKey ends a key at once, and voids the open approvals that it, or a key that it replaced, asked for. Admins only.
func (c *Client) RevokeKey(ctx context.Context, id string) error {
	_, err := send[nothing](ctx, c, request{method: http.MethodDelete, path: "/keys/" + url.PathEscape(id)})
	return err
}
