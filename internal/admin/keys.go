package admin

import (
	"context"
	"maps"
	"slices"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/credential"
	"github.com/countersign-portal/countersign/internal/lifecycle"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/store"
)

// RevokeKey ends a key and voids the open approvals that it, or a key that it replaced, asked for: all or nothing.
// Admins only.
func (s *Service) RevokeKey(ctx context.Context, caller identity.Caller, keyID string) error {
	return s.credentials.RevokeKey(ctx, caller, keyID, func(tx *database.Tx, key credential.NamedKey) error {
		_, err := s.voidOpenOfKeys(s.lifecycle.Writer(tx, caller.Actor()), []credential.NamedKey{key})
		return err
	})
}

// PreviewRevocations lists, by key, the approvals that revoking each of a client's keys would void now. Admins only.
func (s *Service) PreviewRevocations(ctx context.Context, caller identity.Caller, client credential.Client) (open map[string][]string, err error) {
	if err := caller.RequireAdmin(); err != nil {
		return nil, err
	}
	var keyIDs []string
	for _, key := range client.Keys {
		keyIDs = append(keyIDs, key.ID)
	}
	err = s.lifecycle.Transact(ctx, func(tx *database.Tx) (err error) {
		open, err = store.OpenOfKeys(tx, keyIDs)
		return err
	})
	return open, err
}

// voidOpenOfKeys makes stale what revoked keys asked for, and returns the IDs.
func (s *Service) voidOpenOfKeys(out *lifecycle.Writer, keys []credential.NamedKey) (voided []string, err error) {
	open, err := openOfKeys(out.Tx, keys)
	if err != nil {
		return nil, err
	}
	return s.lifecycle.EachOpen(out, open, voidForKey)
}

func voidForKey(c lifecycle.Locked, a *approval.Approval) error {
	was := a.Status
	a.VoidForKey(c.Now)
	c.Transition(a, was)
	return nil
}

// openOfKeys lists each open approval of these keys once.
func openOfKeys(tx *database.Tx, keys []credential.NamedKey) ([]string, error) {
	var keyIDs []string
	for _, key := range keys {
		keyIDs = append(keyIDs, key.ID)
	}
	open, err := store.OpenOfKeys(tx, keyIDs)
	ids := slices.Concat(slices.Collect(maps.Values(open))...)
	slices.Sort(ids)
	return slices.Compact(ids), err
}
