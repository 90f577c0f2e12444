package client

import (
	"context"
	"net/http"
	"net/url"
	"time"
)

// RegisteredClient is a gateway or an agent that the portal knows.
type RegisteredClient struct {
	ID             string    `json:"id" doc:"The client's ID, which a rename leaves as it is."`
	Name           string    `json:"name" doc:"Its present name."`
	CreatedAt      time.Time `json:"created_at" doc:"When it was created."`
	FormerNames    []string  `json:"former_names,omitzero" doc:"The names that it has had, oldest first. No other client can take them."`
	DefaultProfile string    `json:"default_profile" doc:"The client_profile of a call that gives none. It is the client's first name, and a rename leaves it as it is."`
	RetiredAt      time.Time `json:"retired_at,omitzero" doc:"Set once the client has been retired."`
	Keys           []Key     `json:"keys" doc:"Its keys that work, and those that stopped in the last 30 days, newest first."`
}

// RegisteredClientList is every client, by name.
type RegisteredClientList struct {
	Items []RegisteredClient `json:"items" doc:"Every client, by name."`
}

// Key is what can still be shown of a client key.
type Key struct {
	ID          string    `json:"id" doc:"The key's ID, which is not secret."`
	Prefix      string    `json:"prefix" doc:"The first characters of the key, to tell it from others."`
	Admin       bool      `json:"admin" doc:"Whether it may use the admin routes."`
	OnBehalfOf  string    `json:"on_behalf_of,omitzero" doc:"The address that it fixes as the on_behalf_of of every call."`
	Scopes      []string  `json:"scopes,omitzero" doc:"What the key is limited to. If there are any, it can do nothing else."`
	Active      bool      `json:"active" doc:"Whether it works now."`
	CreatedAt   time.Time `json:"created_at" doc:"When it was made."`
	LastUsedAt  time.Time `json:"last_used_at,omitzero" doc:"When it was last used, to within a minute."`
	ExpiresAt   time.Time `json:"expires_at,omitzero" doc:"When it stops working: at the end that it was made with, or at the end of its overlap if it has been rotated."`
	SuccessorID string    `json:"successor_id,omitzero" doc:"The key that replaced it, once it has been rotated."`
	CreatedBy   string    `json:"created_by,omitzero" doc:"The person, the client's key or the command line that made it."`
	Creators    []string  `json:"creators,omitzero" doc:"The addresses of the people behind it: its maker, and those behind the keys that made it or that it replaced."`
	RevokedAt   time.Time `json:"revoked_at,omitzero" doc:"When it was revoked."`
}

// NewKey asks for a client key.
type NewKey struct {
	Client     string    `json:"client" doc:"The client's name, whose case is ignored. A new name creates the client."`
	Admin      bool      `json:"admin,omitzero" doc:"Lets the key use the admin routes. It still cannot decide."`
	OnBehalfOf string    `json:"on_behalf_of,omitzero" doc:"Fixes the on_behalf_of of every call made with the key."`
	Scopes     []string  `json:"scopes,omitzero" doc:"Limits the key to these, and nothing else. policy reads, tests and publishes policies; audit reads events, approvals and executions; metrics reads /metrics."`
	ExpiresAt  time.Time `json:"expires_at,omitzero" doc:"When the key stops working. By default it does not."`
}

// KeyRotation says how a key is replaced.
type KeyRotation struct {
	OverlapSeconds int32     `json:"overlap_seconds,omitzero" doc:"How long the old key goes on working: 0 by default, 604800 at most. It never works past its own end."`
	ExpiresAt      time.Time `json:"expires_at,omitzero" doc:"When the new key stops working. By default, it is when the old one would have."`
}

// IssuedKey holds the only copy of a client key's secret.
type IssuedKey struct {
	ID        string    `json:"id" doc:"The key's ID, by which it is rotated or revoked."`
	ClientID  string    `json:"client_id" doc:"The client's ID."`
	Client    string    `json:"client" doc:"The client's name."`
	Key       string    `json:"key" doc:"The secret, to send as a bearer token. It is not shown again."`
	Scopes    []string  `json:"scopes,omitzero" doc:"What the key is limited to. If there are any, it can do nothing else."`
	ExpiresAt time.Time `json:"expires_at,omitzero" doc:"When the key stops working."`
}

// ClientRename asks for a client's name to be changed.
type ClientRename struct {
	Name                string `json:"name" doc:"The new name. It must not be one that another client has or has had."`
	DryRun              bool   `json:"dry_run,omitzero" doc:"Only say what would happen."`
	AcceptPolicyVersion int    `json:"accept_policy_version,omitzero" doc:"Accepts the effects that a dry run listed under this version of the policy. Without it, a rename that has any is a 409."`
}

// ClientRenaming is what a rename does.
type ClientRenaming struct {
	From          string   `json:"from" doc:"The old name."`
	To            string   `json:"to" doc:"The new name."`
	PolicyVersion int      `json:"policy_version" doc:"The version of the policy that the effects are for."`
	Effects       []string `json:"effects" doc:"How rules and limits could treat the client differently under the new name."`
	OpenApprovals int      `json:"open_approvals" doc:"How many open approvals the client has. They go stale if there are any effects. Otherwise only remembered ones do."`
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

// RenameClient changes a client's name. Admins only.
func (c *Client) RenameClient(ctx context.Context, id string, rename ClientRename) (ClientRenaming, error) {
	return send[ClientRenaming](ctx, c, request{method: http.MethodPost, path: "/clients/" + url.PathEscape(id) + "/rename", body: rename})
}

// RetireClient revokes a client's keys and voids its open approvals, for good. Admins only.
func (c *Client) RetireClient(ctx context.Context, id string) error {
	_, err := send[nothing](ctx, c, request{method: http.MethodPost, path: "/clients/" + url.PathEscape(id) + "/retire"})
	return err
}
