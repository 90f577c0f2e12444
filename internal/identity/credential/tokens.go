package credential

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/internal/input"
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

// Token is a personal token as it is stored.
type Token struct {
	ID         string `gorm:"default:gen_random_uuid()"`
	PersonID   string
	Name       string
	Prefix     string
	SecretHash []byte
	Decide     bool
	CreatedAt  time.Time
	ExpiresAt  time.Time
	LastUsedAt *time.Time
}

// TableName tells gorm where tokens are kept.
func (Token) TableName() string { return "personal_tokens" }

func unexpired(query *gorm.DB) *gorm.DB { return query.Where("expires_at > portal_now()") }

var errNotAPerson = problem.New(problem.Forbidden, "Only a person may do this, not a client key.")

// CreateToken issues a personal token. It takes a browser session, so that a stolen token cannot renew itself.
func (s *Credentials) CreateToken(ctx context.Context, caller identity.Caller, request NewToken) (IssuedToken, error) {
	if caller.Person == nil || !caller.Session {
		return IssuedToken{}, problem.New(problem.Forbidden, "Personal tokens are created in the browser, after signing in.")
	}
	name, err := input.RequiredText("token's name", request.Name, input.MaxName)
	if err != nil {
		return IssuedToken{}, err
	}
	plain := tokenPrefix + secret.Random()
	token := Token{PersonID: caller.Person.PersonID, Name: name, Prefix: plain[:shownLength], SecretHash: secret.Hash(plain), Decide: request.Decide}
	err = s.db.Transact(ctx, func(tx *database.Tx) (err error) {
		if err := identity.HoldPerson(tx, token.PersonID); err != nil {
			return err
		}
		if token.CreatedAt, err = tx.Now(); err != nil {
			return err
		}
		token.ExpiresAt = token.CreatedAt.Add(TokenLifetime)
		if err := tx.Query().Create(&token).Error; err != nil {
			return fmt.Errorf("create a token: %w", err)
		}
		return s.people.Emit(tx, TokenCreated, caller.Actor(), token.details())
	})
	if err != nil {
		return IssuedToken{}, err
	}
	return IssuedToken{ID: token.ID, Name: token.Name, Secret: plain, Decide: token.Decide, ExpiresAt: token.ExpiresAt}, nil
}

// Tokens lists the caller's own live tokens, newest first.
func (s *Credentials) Tokens(ctx context.Context, caller identity.Caller) ([]Token, error) {
	if caller.Person == nil {
		return nil, errNotAPerson
	}
	tokens := []Token{}
	if err := s.db.Query(ctx).Scopes(unexpired).Where("person_id = ?", caller.Person.PersonID).Order("created_at DESC").Find(&tokens).Error; err != nil {
		return nil, fmt.Errorf("list tokens: %w", err)
	}
	return tokens, nil
}

// RevokeToken ends one of the caller's own tokens. Anyone else's is problem.NotFound.
func (s *Credentials) RevokeToken(ctx context.Context, caller identity.Caller, tokenID string) error {
	if caller.Person == nil {
		return errNotAPerson
	}
	return s.db.Transact(ctx, func(tx *database.Tx) error {
		var token Token
		own := tx.Query().Where("person_id = ?", caller.Person.PersonID).Clauses(clause.Locking{Strength: clause.LockingStrengthUpdate})
		if err := input.Take(own, "token", tokenID, &token); err != nil {
			return err
		}
		if err := tx.Query().Delete(&token).Error; err != nil {
			return err
		}
		return s.people.Emit(tx, TokenRevoked, caller.Actor(), token.details())
	})
}

// DeleteTokensOf ends the tokens of the people with these IDs for good.
func DeleteTokensOf(tx *database.Tx, personIDs ...string) error {
	return tx.Query().Where("person_id IN ?", personIDs).Delete(&Token{}).Error
}

// DeleteExpired deletes the tokens that have expired.
func (s *Credentials) DeleteExpired(ctx context.Context) error {
	return s.db.Query(ctx).Where("expires_at <= portal_now()").Delete(&Token{}).Error
}

func (t Token) details() map[string]string {
	return map[string]string{"token_id": t.ID, "name": t.Name, "prefix": t.Prefix, "decide": strconv.FormatBool(t.Decide)}
}
