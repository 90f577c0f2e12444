package credential

import (
	"context"

	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/internal/input"
	"github.com/countersign-portal/countersign/internal/platform/secret"
)

// Every call of a gateway makes these reads, so they are written by hand and share round trips with other callers'.

const (
	keyWorks = `key_works(revoked_at, expires_at)`

	findKey = `SELECT coalesce(person_id::text, ''), coalesce((SELECT verified_email FROM people WHERE id = k.person_id), ''),
		k.id, client_id, c.name, coalesce(c.former_names[1], c.name), on_behalf_of, nullif(scopes, '[]'), admin, ` + useIsDue + `
		FROM client_keys k JOIN clients c ON c.id = client_id WHERE secret_hash = $1 AND ` + keyWorks
	findWorkingKey = `SELECT FROM client_keys WHERE id = $1 AND ` + keyWorks
)

func (s *Credentials) authenticateKey(ctx context.Context, plain string) (identity.Caller, error) {
	var (
		key          identity.ClientKey
		admin, isDue bool
	)
	err := s.db.GroupRead(ctx, findKey, secret.Hash(plain)).
		Scan(&key.PersonID, &key.PersonEmail, &key.ID, &key.ClientID, &key.ClientName, &key.DefaultProfile, &key.OnBehalfOf, &key.Scopes, &admin, &isDue)
	if err == nil && isDue {
		err = recordUse[Key](s.db.Query(ctx), key.ID)
	}
	if err != nil {
		return identity.Caller{}, input.IfMissing(err, ErrBadBearer)
	}
	return identity.Caller{Key: &key, Admin: admin}, nil
}

func (s *Credentials) requireKeyWorks(ctx context.Context, keyID string) error {
	return input.IfMissing(s.db.GroupRead(ctx, findWorkingKey, keyID).Scan(), ErrBadBearer)
}
