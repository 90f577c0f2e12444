package identity

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/countersign-portal/countersign/internal/identity/provider"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/platform/secret"
)

const (
	// SignInLifetime is how long someone may spend at the provider.
	SignInLifetime = 15 * time.Minute
	// SessionLifetime is how long a browser session lasts, used or not.
	SessionLifetime = 12 * time.Hour
)

// ErrSignInLapsed refuses a return from the provider that matches no sign-in begun in this browser.
var ErrSignInLapsed = problem.New(problem.Malformed,
	"This sign-in took too long, was already used, or began in another browser. Check that cookies are allowed, and sign in again.")

// SignInStart is the first half of a sign-in. The browser keeps Verifier, and follows URL.
type SignInStart struct{ URL, State, Verifier string }

// SignInReturn is what a browser brings back from the provider.
type SignInReturn struct {
	State, Code, Verifier string
	// Session is the browser's earlier session, if any, which the new one replaces.
	Session string
}

// SignIn is a finished sign-in, unless Again is set.
type SignIn struct {
	// Again is a second trip to the provider, to ask for the consent that a refresh token needs. Nobody is signed in yet.
	Again         *SignInStart
	Session, Next string
	// GroupsWithheld says that the provider would not list the person's groups, so they hold no role through one.
	GroupsWithheld bool
}

// BeginSignIn starts the code flow. FinishSignIn gives next back.
func (d *Directory) BeginSignIn(ctx context.Context, next string) (SignInStart, error) {
	if d.issuer == "" {
		return SignInStart{}, problem.New(problem.Unavailable, "Sign-in is not set up. The portal's operator must set PORTAL_OIDC_ISSUER.")
	}
	return d.beginSignIn(ctx, next, false)
}

func (d *Directory) beginSignIn(ctx context.Context, next string, consent bool) (SignInStart, error) {
	attempt := provider.Attempt{State: secret.Random(), Nonce: secret.Random(), Verifier: secret.Random(), Consent: consent}
	url, err := d.provider.AuthorizationURL(ctx, attempt)
	if err != nil {
		return SignInStart{}, d.signInFailed(ctx, err)
	}
	_, err = d.db.Pool().Exec(ctx, `INSERT INTO sign_ins (state_hash, verifier_hash, nonce, next_path, consent, expires_at)
		VALUES ($1, $2, $3, $4, $5, portal_now() + $6::interval)`,
		secret.Hash(attempt.State), secret.Hash(attempt.Verifier), attempt.Nonce, next, consent, SignInLifetime)
	if err != nil {
		return SignInStart{}, fmt.Errorf("begin a sign-in: %w", err)
	}
	return SignInStart{URL: url, State: attempt.State, Verifier: attempt.Verifier}, nil
}

// FinishSignIn spends the state, records what the provider says of the person, and opens a session.
func (d *Directory) FinishSignIn(ctx context.Context, returned SignInReturn) (SignIn, error) {
	attempt := provider.Attempt{State: returned.State, Verifier: returned.Verifier}
	signIn := SignIn{Session: secret.Random()}
	err := d.db.Pool().QueryRow(ctx, `DELETE FROM sign_ins
		WHERE state_hash = $1 AND verifier_hash = $2 AND expires_at > portal_now() RETURNING nonce, next_path, consent`,
		secret.Hash(attempt.State), secret.Hash(attempt.Verifier)).Scan(&attempt.Nonce, &signIn.Next, &attempt.Consent)
	if err != nil {
		return SignIn{}, missingAs(ErrSignInLapsed, err)
	}
	profile, refreshToken, err := d.provider.Exchange(ctx, attempt, returned.Code)
	if err != nil {
		return SignIn{}, d.signInFailed(ctx, err)
	}
	if refreshToken == "" && d.provider.ConsentMayHelp(attempt) {
		held, err := d.holdsRefreshToken(ctx, profile.Subject)
		if err != nil {
			return SignIn{}, err
		}
		if !held {
			again, err := d.beginSignIn(ctx, signIn.Next, true)
			return SignIn{Again: &again}, err
		}
	}
	signIn.GroupsWithheld = profile.GroupsWithheld
	err = d.db.Transact(ctx, func(tx *database.Tx) error {
		var personID string
		// Whether this takes authority away shows only under the row's lock, and releases must be held before that.
		err := d.changeAuthority(tx, func() (err error) {
			personID, err = d.admit(tx, profile, refreshToken)
			return err
		})
		if err != nil {
			return err
		}
		tx.Defer(`DELETE FROM sessions WHERE secret_hash = $1`, secret.Hash(returned.Session))
		tx.Defer(`INSERT INTO sessions (secret_hash, person_id, provider_session, expires_at)
			VALUES ($1, $2, $3, portal_now() + $4::interval)`, secret.Hash(signIn.Session), personID, profile.Session, SessionLifetime)
		return d.emit(tx, SignedIn, personActor(personID, profile.Email, profile.Name), nil)
	})
	if err != nil {
		return SignIn{}, err
	}
	return signIn, nil
}

// holdsRefreshToken reports whether an earlier sign-in left a token that can be read and has not been refused.
func (d *Directory) holdsRefreshToken(ctx context.Context, subject string) (bool, error) {
	var person struct {
		ID           string
		RefreshToken []byte
	}
	found := d.db.Query(ctx).Table("people").Select("id, refresh_token").
		Where("issuer = ? AND subject = ? AND refresh_token IS NOT NULL", d.issuer, subject).Scan(&person)
	if found.Error != nil || found.RowsAffected == 0 {
		return false, found.Error
	}
	_, unreadable := d.keys.Decrypt(refreshTokenPurpose, person.RefreshToken, person.ID)
	return unreadable == nil, nil
}

// admit finds or creates the person, and brings them up to date.
func (d *Directory) admit(tx *database.Tx, profile provider.Profile, refreshToken string) (string, error) {
	var (
		personID string
		before   facts
		batch    pgx.Batch
	)
	d.adoptStandIn(tx, profile.Subject, factsOf(profile))
	if err := tx.Flush(); err != nil {
		return "", fmt.Errorf("record a sign-in: %w", err)
	}
	batch.Queue(`INSERT INTO people (issuer, subject, signed_in_at) VALUES ($1, $2, portal_now())
		ON CONFLICT (issuer, subject) DO UPDATE SET signed_in_at = excluded.signed_in_at
		RETURNING id, `+factColumns, d.issuer, profile.Subject).
		QueryRow(func(row pgx.Row) error {
			return row.Scan(&personID, &before.email, &before.verifiedEmail, &before.groups)
		})
	if err := tx.Send(&batch); err != nil {
		return "", fmt.Errorf("record a sign-in: %w", err)
	}
	// Some providers give a refresh token only the first time, so the one we have is kept.
	tx.Defer(`UPDATE people SET refresh_token = coalesce($2, refresh_token),
			groups_stand_until = CASE WHEN coalesce($2, refresh_token) IS NULL THEN portal_now() + $3::interval END
		WHERE id = $1`, personID, d.sealRefreshToken(personID, refreshToken), SessionLifetime)
	if err := d.saveProfile(tx, personID, before, profile); err != nil {
		return "", err
	}
	if err := d.matchUser(tx, personID, factsOf(profile)); err != nil {
		return "", err
	}
	err := HoldPerson(tx, personID)
	if problem.Is(err, problem.Unauthenticated) {
		err = problem.New(problem.Forbidden, "%s", err)
	}
	return personID, err
}

func (d *Directory) signInFailed(ctx context.Context, cause error) error {
	d.log.WarnContext(ctx, "sign-in failed", "error", cause)
	if errors.Is(cause, provider.ErrRefused) {
		return problem.New(problem.Forbidden, "The sign-in provider did not accept this sign-in. Sign in again.")
	}
	return problem.New(problem.Unavailable,
		"The sign-in provider could not be reached, or gave an answer that cannot be used. Try again shortly; the portal's log has the cause.")
}

// SignOut ends a browser session, if there is one. The person's approvals and tokens stand.
func (d *Directory) SignOut(ctx context.Context, session string) error {
	return d.db.Transact(ctx, func(tx *database.Tx) error {
		var person struct{ ID, Email, Name string }
		ended := tx.Query().Raw(`DELETE FROM sessions s USING people p WHERE s.secret_hash = ? AND p.id = s.person_id
			RETURNING p.id, p.email, p.name`, secret.Hash(session)).Scan(&person)
		if ended.Error != nil || ended.RowsAffected == 0 {
			return ended.Error
		}
		return d.emit(tx, SignedOut, personActor(person.ID, person.Email, person.Name), nil)
	})
}
