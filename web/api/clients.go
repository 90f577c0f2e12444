package api

import (
	"net/http"
	"time"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/admin"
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
		id: "renameClient", mayWait: true, method: http.MethodPost, path: "/clients/{id}/rename", tag: tag, summary: "Rename a client",
		description: adminsOnly + " Its keys, pauses, denials, history and default profile stay. If the policy depends on its name, the answer is 409 until that is accepted.",
	}, s.renameClient)
	route(s, operation{
		id: "retireClient", method: http.MethodPost, path: "/clients/{id}/retire", tag: tag, status: http.StatusNoContent, summary: "Retire a client",
		description: adminsOnly + " Its keys are revoked, its open approvals go stale with key_revoked, and its names cannot be used again. It cannot be undone.",
	}, func(r *request, p byID) (nothing, error) {
		return nothing{}, s.Administration.RetireClient(r.ctx, r.caller, p.ID)
	})
	routeWithBody(s, operation{
		id: "createKey", mayWait: true, method: http.MethodPost, path: "/keys", tag: tag, status: http.StatusCreated,
		summary: "Add a key to a client, creating the client if it is new", description: adminsOnly + " The key is shown once.",
	}, func(r *request, _ nothing, in client.NewKey) (client.IssuedKey, error) {
		key := credential.NewKey{Client: in.Client, Admin: in.Admin, OnBehalfOf: in.OnBehalfOf, Scopes: identity.ScopesNamed(in.Scopes)}
		key.ExpiresAt = optionalTime(in.ExpiresAt)
		issued, err := s.Administration.CreateKey(r.ctx, r.caller, key)
		return showIssuedKey(issued), err
	})
	routeWithBody(s, operation{
		id: "rotateKey", mayWait: true, method: http.MethodPost, path: "/keys/{id}/rotate", tag: tag, status: http.StatusCreated, bodyOptional: true,
		summary: "Replace a key with one that has the same rights", description: adminsOnly + " The new key is shown once. A key can be rotated once.",
	}, func(r *request, p byID, in client.KeyRotation) (client.IssuedKey, error) {
		rotation := credential.KeyRotation{KeyID: p.ID, Overlap: time.Duration(in.OverlapSeconds) * time.Second}
		rotation.ExpiresAt = optionalTime(in.ExpiresAt)
		issued, err := s.Administration.RotateKey(r.ctx, r.caller, rotation)
		return showIssuedKey(issued), err
	})
	route(s, operation{
		id: "collectKey", method: http.MethodPost, path: "/approvals/{id}/collect-key", tag: tag, summary: "Collect the key that an approved change made",
		description: "Only for the person or the key that proposed the change, while they are an admin. The key is shown once; after that the answer is 409.",
	}, func(r *request, p byID) (client.IssuedKey, error) {
		issued, err := s.Administration.CollectKey(r.ctx, r.caller, p.ID)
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

func (s *server) renameClient(r *request, p byID, in client.ClientRename) (client.ClientRenaming, error) {
	rename := s.Administration.RenameClient
	if in.DryRun {
		rename = s.Administration.PreviewRename
	}
	done, err := rename(r.ctx, r.caller, admin.Rename{ClientID: p.ID, Name: in.Name, AcceptedUnder: in.AcceptPolicyVersion})
	return client.ClientRenaming{From: done.From, To: done.To, PolicyVersion: done.PolicyVersion, Effects: done.Effects, OpenApprovals: len(done.Open)}, err
}

func showClient(c credential.Client) client.RegisteredClient {
	return client.RegisteredClient{
		ID: c.ID, Name: c.Name, FormerNames: c.FormerNames, DefaultProfile: c.DefaultProfile(),
		CreatedAt: c.CreatedAt.UTC(), RetiredAt: utc(c.RetiredAt), Keys: convertAll(c.Keys, showKey),
	}
}

func showKey(k credential.Key) client.Key {
	shown := client.Key{
		ID: k.ID, Prefix: k.Prefix, Admin: k.Admin, OnBehalfOf: k.OnBehalfOf, Scopes: k.Scopes.Names(), Active: k.Active,
		CreatedAt: k.CreatedAt.UTC(), LastUsedAt: utc(k.LastUsedAt), ExpiresAt: utc(k.ExpiresAt), RevokedAt: utc(k.RevokedAt),
		CreatedBy: k.CreatedBy, Creators: k.CreatorNames,
	}
	if k.SuccessorID != nil {
		shown.SuccessorID = *k.SuccessorID
	}
	return shown
}

func showIssuedKey(k credential.IssuedKey) client.IssuedKey {
	return client.IssuedKey{ID: k.ID, ClientID: k.ClientID, Client: k.Client, Key: k.Secret, Scopes: k.Scopes.Names(), ExpiresAt: utc(k.ExpiresAt)}
}
