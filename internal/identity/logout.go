package identity

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/identity/provider"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/platform/secret"
)

// A token's expiry is judged by a replica's clock, and its record deleted by the database's.
const logoutTokenMargin = time.Hour

// A provider may name a session in its logout token that it never named in an ID token.
const endProviderSessions = `WITH ended AS (
	DELETE FROM sessions s USING people p WHERE p.id = s.person_id AND p.issuer = $1
		AND CASE WHEN $2 = '' THEN s.provider_session = $3 ELSE p.subject = $2 AND ($3 = '' OR s.provider_session IN ($3, '')) END
	RETURNING p.id::text, p.email)
	SELECT DISTINCT * FROM ended`

// LogOutAtProvider ends the browser sessions that the provider's logout token names. As with SignOut, approvals and
// tokens stand. A token that is not good, or has been used, is problem.Malformed.
func (d *Directory) LogOutAtProvider(ctx context.Context, logoutToken string) error {
	logout, err := d.provider.VerifyLogout(ctx, logoutToken)
	if errors.Is(err, provider.ErrBadLogout) {
		d.log.WarnContext(ctx, "a logout token was refused", "error", fmt.Sprintf("%.300s", err))
		return problem.New(problem.Malformed, "The logout token could not be verified.")
	} else if err != nil {
		return err
	}
	return d.db.Transact(ctx, func(tx *database.Tx) error {
		first, err := collect(tx, pgx.RowTo[bool], `INSERT INTO logout_tokens VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING true`,
			secret.Hash(logout.TokenID), logout.Expiry.Add(logoutTokenMargin))
		if err != nil {
			return err
		}
		if len(first) == 0 {
			return problem.New(problem.Malformed, "The logout token has been used already.")
		}
		people, err := collect(tx, pgx.RowToStructByPos[struct{ ID, Email string }], endProviderSessions, d.issuer, logout.Subject, logout.SessionID)
		for i := 0; i < len(people) && err == nil; i++ {
			err = d.emitSignedOutByProvider(tx, people[i].ID, people[i].Email)
		}
		return err
	})
}

func (d *Directory) emitSignedOutByProvider(tx *database.Tx, personID, email string) error {
	return d.emit(tx, SignedOut, audit.System("sign-in provider"), map[string]string{"person_id": personID, "email": email})
}
