package identity

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/platform/secret"
)

// TokenLifetime is how long a personal token lasts.
const TokenLifetime = 30 * 24 * time.Hour

// NewToken asks for a personal token.
type NewToken struct {
	Name string
	// Decide lets the token vote, lift a denial and settle an outcome.
	Decide bool
}

// IssuedToken holds the only copy of a personal token's secret.
type IssuedToken struct {
	ID, Name, Secret string
	Decide           bool
	ExpiresAt        time.Time
}

// Token is what can still be shown of a personal token.
type Token struct {
	ID         string
	Name       string
	Prefix     string
	Decide     bool
	CreatedAt  time.Time
	ExpiresAt  time.Time
	LastUsedAt *time.Time
}

var errNotAPerson = problem.New(problem.Forbidden, "Only a person may do this, not a client key.")

// CreateToken issues a personal token. It takes a browser session, so that a stolen token cannot renew itself.
func (d *Directory) CreateToken(ctx context.Context, caller Caller, request NewToken) (IssuedToken, error) {
	if caller.Person == nil || !caller.Session {
		return IssuedToken{}, problem.New(problem.Forbidden, "Personal tokens are created in the browser, after signing in.")
	}
	name, err := requiredText("token's name", request.Name, maxName)
	if err != nil {
		return IssuedToken{}, err
	}
	plain := tokenPrefix + secret.Random()
	var token Token
	err = d.db.Transact(ctx, func(tx *database.Tx) error {
		if err := HoldPerson(tx, caller.Person.PersonID); err != nil {
			return err
		}
		err := tx.Query().Raw(`INSERT INTO personal_tokens (person_id, name, decide, prefix, secret_hash, expires_at)
			SELECT ?, ?, ?, ?, ?, portal_now() + make_interval(secs => ?) RETURNING *`,
			caller.Person.PersonID, name, request.Decide, plain[:shownLength], secret.Hash(plain), TokenLifetime.Seconds()).Scan(&token).Error
		if err != nil {
			return fmt.Errorf("create a token: %w", err)
		}
		return d.emit(tx, TokenCreated, caller.Actor(), token.details())
	})
	if err != nil {
		return IssuedToken{}, err
	}
	return IssuedToken{ID: token.ID, Name: token.Name, Secret: plain, Decide: token.Decide, ExpiresAt: token.ExpiresAt}, nil
}

// Tokens lists the caller's own live tokens, newest first.
func (d *Directory) Tokens(ctx context.Context, caller Caller) ([]Token, error) {
	if caller.Person == nil {
		return nil, errNotAPerson
	}
	tokens := []Token{}
	err := d.db.Query(ctx).Table("personal_tokens").Where("person_id = ? AND expires_at > portal_now()", caller.Person.PersonID).
		Order("created_at DESC").Find(&tokens).Error
	if err != nil {
		return nil, fmt.Errorf("list tokens: %w", err)
	}
	return tokens, nil
}

// RevokeToken ends one of the caller's own tokens. Anyone else's is problem.NotFound.
func (d *Directory) RevokeToken(ctx context.Context, caller Caller, tokenID string) error {
	if caller.Person == nil {
		return errNotAPerson
	}
	id, err := parseID("token", tokenID)
	if err != nil {
		return err
	}
	return d.db.Transact(ctx, func(tx *database.Tx) error {
		var token Token
		deleted := tx.Query().Raw(`DELETE FROM personal_tokens WHERE id = ? AND person_id = ? RETURNING *`,
			id, caller.Person.PersonID).Scan(&token)
		if err := requireRow(deleted, "token"); err != nil {
			return err
		}
		return d.emit(tx, TokenRevoked, caller.Actor(), token.details())
	})
}

func (t Token) details() map[string]string {
	return map[string]string{"token_id": t.ID, "name": t.Name, "prefix": t.Prefix, "decide": strconv.FormatBool(t.Decide)}
}
