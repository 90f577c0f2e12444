package signin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/provider"
	"github.com/countersign-portal/countersign/internal/identity/scim"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/platform/secret"
)

// Lifetime is how long someone may spend at the provider.
const Lifetime = 15 * time.Minute

// ErrLapsed refuses a return from the provider that matches no sign-in begun in this browser.
var ErrLapsed = problem.New(problem.Malformed,
	"This sign-in took too long, was already used, or began in another browser. Check that cookies are allowed, and sign in again.")

// Start is the first half of a sign-in. The browser keeps Verifier, and follows URL.
type Start struct{ URL, State, Verifier string }

// Return is what a browser brings back from the provider.
type Return struct {
	State, Code, Verifier string
	// Session is the browser's earlier session, if any, which the new one replaces.
	Session string
}

// Result is a finished sign-in, unless Again is set.
type Result struct {
	// Again is a second trip to the provider, for a lasting refresh token. Nobody is signed in yet.
	Again         *Start
	Session, Next string
	// GroupsWithheld says that the provider would not list the person's groups, so they hold no role through one.
	GroupsWithheld bool
}

// pending is a sign-in that has left for the provider and has not come back yet.
type pending struct {
	StateHash, VerifierHash []byte
	Nonce, NextPath         string
	Again                   bool `gorm:"column:consent"`
	Fresh                   bool
	ExpiresAt               time.Time
}

func (pending) TableName() string { return "sign_ins" }

// Begin starts the code flow. Finish gives next back.
func (s *Service) Begin(ctx context.Context, next string) (Start, error) {
	return s.begin(ctx, next, provider.Attempt{})
}

// BeginFresh is Begin for someone whom the provider must check again, even if they have a session there.
func (s *Service) BeginFresh(ctx context.Context, next string) (Start, error) {
	return s.begin(ctx, next, provider.Attempt{Fresh: true})
}

// begin fills in the attempt's random values.
func (s *Service) begin(ctx context.Context, next string, attempt provider.Attempt) (Start, error) {
	if s.issuer == "" {
		return Start{}, problem.New(problem.Unavailable, "Sign-in is not set up. The portal's operator must set PORTAL_OIDC_ISSUER.")
	}
	attempt.State, attempt.Nonce, attempt.Verifier = secret.Random(), secret.Random(), secret.Random()
	url, err := s.provider.AuthorizationURL(ctx, attempt)
	if err != nil {
		return Start{}, s.providerFailed(ctx, err)
	}
	began, err := s.db.Now(ctx)
	if err == nil {
		err = s.db.Query(ctx).Create(&pending{
			StateHash: secret.Hash(attempt.State), VerifierHash: secret.Hash(attempt.Verifier),
			Nonce: attempt.Nonce, NextPath: next, Again: attempt.Again, Fresh: attempt.Fresh, ExpiresAt: began.Add(Lifetime),
		}).Error
	}
	if err != nil {
		return Start{}, fmt.Errorf("begin a sign-in: %w", err)
	}
	return Start{URL: url, State: attempt.State, Verifier: attempt.Verifier}, nil
}

// Finish uses up the state, records what the provider says of the person, and opens a session.
func (s *Service) Finish(ctx context.Context, returned Return) (Result, error) {
	var begun pending
	used := s.db.Query(ctx).Clauses(clause.Returning{}).
		Where("state_hash = ? AND verifier_hash = ? AND expires_at > portal_now()", secret.Hash(returned.State), secret.Hash(returned.Verifier)).
		Delete(&begun)
	if used.RowsAffected == 0 || used.Error != nil {
		return Result{}, cmp.Or[error](used.Error, ErrLapsed)
	}
	attempt := provider.Attempt{State: returned.State, Verifier: returned.Verifier, Nonce: begun.Nonce, Again: begun.Again}
	profile, refreshToken, err := s.provider.Exchange(ctx, attempt, returned.Code)
	if err != nil {
		return Result{}, s.providerFailed(ctx, err)
	}
	goAgain := s.provider.HeldBackScope(attempt)
	if !goAgain && refreshToken == "" && s.provider.ConsentMayHelp(attempt) {
		account, err := s.findAccount(s.db.Query(ctx), profile.Subject)
		if err != nil {
			return Result{}, err
		}
		goAgain = !s.hasRefreshToken(account)
	}
	if goAgain {
		again, err := s.begin(ctx, begun.NextPath, provider.Attempt{Again: true, Fresh: begun.Fresh})
		return Result{Again: &again}, err
	}
	result := Result{Next: begun.NextPath, GroupsWithheld: profile.GroupsWithheld}
	err = s.people.Change(ctx, func(c *identity.Change) error {
		personID, err := s.admit(c, profile, refreshToken)
		if err != nil {
			return err
		}
		if _, err := identity.EndSessions(c.Tx, "secret_hash = ?", secret.Hash(returned.Session)); err != nil {
			return err
		}
		if result.Session, err = identity.OpenSession(c.Tx, personID, profile.Session, profile.AuthenticatedAt); err != nil {
			return err
		}
		return c.Emit(SignedIn, identity.Account{ID: personID, Email: profile.Email, Name: profile.Name}.Actor(), nil)
	})
	if err != nil {
		return Result{}, err
	}
	return result, nil
}

// findAccount returns the zero Account for a subject that has never signed in.
func (s *Service) findAccount(db *gorm.DB, subject string) (account identity.Account, err error) {
	err = db.Where("issuer = ? AND subject = ?", s.issuer, subject).Find(&account).Error
	return account, err
}

// admit finds or creates the person's account and brings it up to date. It refuses someone suspended or deactivated.
func (s *Service) admit(c *identity.Change, profile provider.Profile, refreshToken string) (personID string, err error) {
	if err := cmp.Or(c.Affects("issuer = ? AND subject = ?", s.issuer, profile.Subject), c.AffectsAddress(profile.Email)); err != nil {
		return "", err
	}
	account, err := s.findAccount(c.Query().Clauses(forUpdate), profile.Subject)
	if err == nil && account.ID == "" {
		account, err = scim.AdoptStandIn(c, s.issuer, profile.Subject, verifiedEmail(profile))
	}
	if err == nil && account.ID == "" {
		account, err = c.AddAccount(s.issuer, profile.Subject)
	}
	if err != nil {
		return "", fmt.Errorf("record a sign-in: %w", err)
	}
	columns := map[string]any{"signed_in_at": now, "groups_stand_until": nil}
	// Some providers give a refresh token only the first time, so the stored one is kept unless a new one comes.
	if refreshToken != "" {
		columns["refresh_token"] = s.encryptRefreshToken(account.ID, refreshToken)
	} else if account.RefreshToken == nil {
		columns["groups_stand_until"] = fromNow(identity.SessionLifetime)
	}
	if err := accountRow(c.Query(), account.ID).Updates(columns).Error; err != nil {
		return "", fmt.Errorf("record a sign-in: %w", err)
	}
	if err := saveProfile(c, account, profile); err != nil {
		return "", err
	}
	if err := scim.Match(c, account.ID, profile.Email, verifiedEmail(profile)); err != nil {
		return "", err
	}
	err = identity.HoldPerson(c.Tx, account.ID)
	if problem.Is(err, problem.Unauthenticated) {
		err = problem.New(problem.Forbidden, "%s", err)
	}
	return account.ID, err
}

func (s *Service) providerFailed(ctx context.Context, cause error) error {
	s.log.WarnContext(ctx, "sign-in failed", "error", cause)
	if errors.Is(cause, provider.ErrRefused) {
		return problem.New(problem.Forbidden, "The sign-in provider did not accept this sign-in. Sign in again.")
	}
	return problem.New(problem.Unavailable,
		"The sign-in provider could not be reached, or gave an answer that cannot be used. Try again shortly; the portal's log has the cause.")
}
