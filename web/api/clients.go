package api

import (
	"net/http"
	"time"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/credential"
)

func (s *server) clientRoutes() {
	const tag = "Clients"
	route(s, operation{
		id: "listClients", method: http.MethodGet, path: "/clients", tag: tag, summary: "List clients and their keys", description: adminsOnly,
	}, func(r *request, _ nothing) (client.RegisteredClientList, error) {
		clients, err := s.Credentials.Clients(r.ctx, r.caller)
		return client.RegisteredClientList{Items: convertAll(clients, showClient)}, err
	})
	routeWithBody(s, operation{
		id: "createKey", method: http.MethodPost, path: "/keys", tag: tag, status: http.StatusCreated,
		summary: "Add a key to a client, creating the client if it is new", description: adminsOnly + " The key is shown once.",
	}, func(r *request, _ nothing, in client.NewKey) (client.IssuedKey, error) {
		key := credential.NewKey{Client: in.Client, Admin: in.Admin, OnBehalfOf: in.OnBehalfOf, Scopes: identity.ScopesNamed(in.Scopes)}
		issued, err := s.Credentials.CreateKey(r.ctx, r.caller, key)
		return showIssuedKey(issued), err
	})
	routeWithBody(s, operation{
		id: "rotateKey", method: http.MethodPost, path: "/keys/{id}/rotate", tag: tag, status: http.StatusCreated, bodyOptional: true,
		summary: "Replace a key with one that has the same rights", description: adminsOnly + " The new key is shown once. A key can be rotated once.",
	}, func(r *request, p byID, in client.KeyRotation) (client.IssuedKey, error) {
		issued, err := s.Credentials.RotateKey(r.ctx, r.caller, p.ID, time.Duration(in.OverlapSeconds)*time.Second)
		return showIssuedKey(issued), err
	})
	route(s, operation{
		id: "revokeKey", method: http.MethodDelete, path: "/keys/{id}", tag: tag, status: http.StatusNoContent,
		summary:     "Revoke a key",
		description: adminsOnly + " It acts at once, on every replica. Open approvals that the key, or one that it replaced, asked for go stale with key_revoked.",
	}, func(r *request, p byID) (nothing, error) {
		return nothing{}, s.Administration.RevokeKey(r.ctx, r.caller, p.ID)
	})
}

func showClient(c credential.Client) client.RegisteredClient {
	return client.RegisteredClient{ID: c.ID, Name: c.Name, CreatedAt: c.CreatedAt.UTC(), Keys: convertAll(c.Keys, showKey)}
}

func showKey(k credential.Key) client.Key {
	return client.Key{
		ID: k.ID, Prefix: k.Prefix, Admin: k.Admin, OnBehalfOf: k.OnBehalfOf, Scopes: k.Scopes.Names(), Active: k.Active,
		CreatedAt: k.CreatedAt.UTC(), LastUsedAt: utc(k.LastUsedAt), ExpiresAt: utc(k.ExpiresAt), RevokedAt: utc(k.RevokedAt),
	}
}

func showIssuedKey(k credential.IssuedKey) client.IssuedKey {
	return client.IssuedKey{ID: k.ID, ClientID: k.ClientID, Client: k.Client, Key: k.Secret}
}
