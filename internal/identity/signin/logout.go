package signin

import (
	"context"
	"errors"
	"fmt"
	"time"

	"gorm.io/gorm"

	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/provider"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/platform/secret"
)

// logoutToken is a logout token that has been used. It is kept until the token would be refused as expired.
type logoutToken struct {
	IDHash    []byte `gorm:"column:id_hash"`
	ExpiresAt time.Time
}

// A token's expiry is judged by a replica's clock, and its record is deleted by the database's.
const logoutTokenMargin = time.Hour

// SignOut ends a browser session, if there is one. The person's approvals and tokens stand.
func (s *Service) SignOut(ctx context.Context, cookie string) error {
	return s.db.Transact(ctx, func(tx *database.Tx) error {
		accounts, err := endSessions(tx, "secret_hash = ?", secret.Hash(cookie))
		if err != nil || len(accounts) == 0 {
			return err
		}
		return s.people.Emit(tx, SignedOut, accounts[0].Actor(), nil)
	})
}

// LogOutAtProvider ends the browser sessions that the provider's logout token names. As with SignOut, approvals and
// tokens stand. A token that is not good, or has been used, is problem.Malformed.
func (s *Service) LogOutAtProvider(ctx context.Context, token string) error {
	logout, err := s.provider.VerifyLogout(ctx, token)
	if errors.Is(err, provider.ErrBadLogout) {
		s.log.WarnContext(ctx, "a logout token was refused", "error", fmt.Sprintf("%.300s", err))
		return problem.New(problem.Malformed, "The logout token could not be verified.")
	} else if err != nil {
		return err
	}
	return s.db.Transact(ctx, func(tx *database.Tx) error {
		err := tx.Query().Create(&logoutToken{IDHash: secret.Hash(logout.TokenID), ExpiresAt: logout.Expiry.Add(logoutTokenMargin)}).Error
		if errors.Is(err, gorm.ErrDuplicatedKey) {
			return problem.New(problem.Malformed, "The logout token has been used already.")
		} else if err != nil {
			return err
		}
		people := tx.Query().Model(&identity.Account{}).Select("id").Where("issuer = ?", s.issuer)
		if logout.Subject == "" {
			return s.signOutByProvider(tx, "person_id IN (?) AND provider_session = ?", people, logout.SessionID)
		}
		people = people.Where("subject = ?", logout.Subject)
		if logout.SessionID == "" {
			return s.signOutByProvider(tx, "person_id IN (?)", people)
		}
		// A provider may name a session in its logout token that it never named in an ID token.
		return s.signOutByProvider(tx, "person_id IN (?) AND provider_session IN (?, '')", people, logout.SessionID)
	})
}

func (s *Service) signOutByProvider(tx *database.Tx, condition string, args ...any) error {
	accounts, err := endSessions(tx, condition, args...)
	for i := 0; err == nil && i < len(accounts); i++ {
		err = s.people.Emit(tx, SignedOut, byProvider, accounts[i].Details())
	}
	return err
}

// endSessions ends the sessions that meet a condition, and returns whose they were.
func endSessions(tx *database.Tx, condition string, args ...any) (accounts []identity.Account, err error) {
	ended, err := identity.EndSessions(tx, condition, args...)
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, session := range ended {
		ids = append(ids, session.PersonID)
	}
	err = tx.Query().Where("id IN ?", ids).Find(&accounts).Error
	return accounts, err
}
