package identity

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/countersign-portal/countersign/internal/identity/provider"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/platform/secret"
	"github.com/countersign-portal/countersign/internal/platform/secret/rekey"
)

const (
	refreshTokenPurpose secret.Purpose = "refresh token"

	// askTimeout bounds all of one refresh's calls to the provider. It is far longer than any caller waits, because
	// the provider may have replaced the token, and a late answer holds the only good copy.
	askTimeout = time.Minute
	// saveTimeout bounds each write of the lease or the token.
	saveTimeout = 5 * time.Second
	// recordTimeout bounds recording what the provider said, which may have many grants to end.
	recordTimeout = 10 * time.Minute
	// A lease outlasts its holder's use of the token, because a provider may revoke one that is presented twice.
	leaseLifetime = askTimeout + 3*saveTimeout
	// A caller waits this long for a refresh, its own or another's, and so does Close.
	waitTimeout  = 6 * time.Second
	waitInterval = 25 * time.Millisecond
)

// GroupsWithheldAdvice explains the provider's refusal to list a person's groups, and how to mend it.
const GroupsWithheldAdvice = "Microsoft Entra lists no groups for anyone who is in more than 200. " +
	"An admin can have it send only the groups assigned to this application, or use app roles instead."

// RefreshTokens is where they are stored. A refresh saves the next token only over the very bytes that it leased.
var RefreshTokens = rekey.Column{
	Table: "people", Name: "refresh_token", Purpose: refreshTokenPurpose, Idle: "(refresh_lease_until > portal_now()) IS NOT TRUE",
}

var errGroupsWithheld = errors.New("the provider withheld the groups")

// lease is the right to refresh one person, and that person as they stood when it was taken.
type lease struct {
	id, personID, subject string
	revision              int64
	sealedToken           []byte
	before                facts
}

// Refresh reads a person's groups and address from the provider again, if they are stale. It returns nil once they are
// fresh, and problem.AuthorityUnverified if they cannot be read in time. Call it outside any transaction.
func (d *Directory) Refresh(ctx context.Context, personID string) error {
	id, err := parseID("person", personID)
	if err != nil {
		return err
	}
	giveUp := time.Now().Add(waitTimeout)
	// The refresh goes on when its caller has left.
	finished := make(chan refreshResult, 1)
	d.refreshing.Go(func() { finished <- d.refreshIfFree(context.WithoutCancel(ctx), id) })
	var result refreshResult
	select {
	case result = <-finished:
	case <-time.After(waitTimeout):
	case <-ctx.Done():
		return ctx.Err()
	}
	if result.fault != nil {
		return result.fault
	}
	person, err := d.awaitRefresh(ctx, id, giveUp)
	switch {
	case err != nil || !person.stale:
		return err
	case errors.Is(result.cause, errGroupsWithheld):
		return problem.New(problem.AuthorityUnverified, "The groups of %s could not be confirmed. %s Then ask them to sign in again.",
			person.name, GroupsWithheldAdvice)
	default:
		return problem.New(problem.AuthorityUnverified,
			"The roles of %s could not be confirmed with the sign-in provider. Ask them to sign in to Countersign again, then retry.", person.name)
	}
}

// Close gives the refreshes that are under way a little time to finish. Call it once nothing else uses the directory.
func (d *Directory) Close() {
	defer time.AfterFunc(waitTimeout, d.abandon).Stop()
	d.refreshing.Wait()
}

// refreshResult holds the provider's failure in cause, and ours in fault.
type refreshResult struct{ cause, fault error }

// refreshIfFree does the refresh unless none is needed, none is possible, or another is under way.
func (d *Directory) refreshIfFree(ctx context.Context, personID string) refreshResult {
	held, err := d.takeLease(ctx, personID)
	if errors.Is(err, pgx.ErrNoRows) {
		return refreshResult{}
	}
	if err != nil {
		return refreshResult{fault: fmt.Errorf("lease a refresh: %w", err)}
	}
	profile, nextToken, cause := d.ask(ctx, held)
	var fault error
	switch {
	case errors.Is(cause, provider.ErrRefused):
		fault = d.recordRefusal(ctx, held)
	case nextToken != "":
		// The token is saved apart from the groups, so that no wait for a lock can cost us it.
		fault = d.save(ctx, `UPDATE people SET refresh_token = $3 WHERE id = $1 AND refresh_token = $2`,
			personID, held.sealedToken, d.sealRefreshToken(personID, nextToken))
	}
	if cause == nil && fault == nil {
		fault = d.recordRefreshed(ctx, held, profile)
	}
	err = d.save(ctx, `UPDATE people SET refresh_lease = NULL, refresh_lease_until = NULL WHERE id = $1 AND refresh_lease = $2`, personID, held.id)
	if fault = cmp.Or(fault, err); fault != nil {
		fault = fmt.Errorf("save a refresh: %w", fault)
	}
	if failure := errors.Join(cause, fault); failure != nil {
		d.log.WarnContext(ctx, "groups could not be refreshed", "person_id", personID, "error", failure)
	}
	return refreshResult{cause: cause, fault: fault}
}

// takeLease returns pgx.ErrNoRows if there is no refresh to do.
func (d *Directory) takeLease(ctx context.Context, personID string) (lease, error) {
	ctx, cancel := context.WithTimeout(ctx, saveTimeout)
	defer cancel()
	held := lease{id: uuid.NewString(), personID: personID}
	// The revision is read twice so that, after waiting for the row, we do not repeat a refresh that just finished.
	err := d.db.Pool().QueryRow(ctx, `UPDATE people SET refresh_lease = $2, refresh_lease_until = portal_now() + $3::interval
		WHERE id = $1 AND issuer = $4 AND refresh_token IS NOT NULL
			AND (refresh_lease IS NULL OR refresh_lease_until <= portal_now())
			AND revision = (SELECT revision FROM people WHERE id = $1 AND (authority_of(id, $5) ->> 'groups_stale')::boolean)
		RETURNING subject, revision, refresh_token, `+factColumns, personID, held.id, leaseLifetime, d.issuer, d.maxAge).
		Scan(&held.subject, &held.revision, &held.sealedToken, &held.before.email, &held.before.verifiedEmail, &held.before.groups)
	return held, err
}

func (d *Directory) save(ctx context.Context, statement string, args ...any) error {
	ctx, cancel := context.WithTimeout(ctx, saveTimeout)
	defer cancel()
	_, err := d.db.Pool().Exec(ctx, statement, args...)
	return err
}

func (d *Directory) ask(ctx context.Context, held lease) (provider.Profile, string, error) {
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	defer context.AfterFunc(d.abandoned, cancel)()
	token, err := d.keys.Decrypt(refreshTokenPurpose, held.sealedToken, held.personID)
	if err != nil {
		return provider.Profile{}, "", fmt.Errorf("read the refresh token: %w", err)
	}
	profile, nextToken, err := d.provider.Refresh(ctx, held.subject, string(token))
	if err == nil && profile.GroupsWithheld {
		err = errGroupsWithheld
	}
	return profile, nextToken, err
}

// recordRefusal drops a refresh token that the provider has refused, and ends the person's browser sessions, since
// the provider may have shut them out. It does nothing if a sign-in has replaced the token meanwhile.
func (d *Directory) recordRefusal(ctx context.Context, held lease) error {
	ctx, cancel := context.WithTimeout(ctx, saveTimeout)
	defer cancel()
	return d.db.Transact(ctx, func(tx *database.Tx) error {
		dropped := tx.Query().Exec(`UPDATE people SET refresh_token = NULL WHERE id = ? AND refresh_token = ?`, held.personID, held.sealedToken)
		if dropped.Error != nil || dropped.RowsAffected == 0 {
			return dropped.Error
		}
		ended := tx.Query().Exec(`DELETE FROM sessions WHERE person_id = ?`, held.personID)
		if ended.Error != nil || ended.RowsAffected == 0 {
			return ended.Error
		}
		return d.emitSignedOutByProvider(tx, held.personID, held.before.email)
	})
}

func (d *Directory) recordRefreshed(ctx context.Context, held lease, profile provider.Profile) error {
	if profile.Email == "" {
		// A refresh may say less than a sign-in did. Silence about the address does not withdraw it.
		profile.Email, profile.EmailVerified = held.before.email, held.before.verifiedEmail != ""
	}
	ctx, cancel := context.WithTimeout(ctx, recordTimeout)
	defer cancel()
	defer context.AfterFunc(d.abandoned, cancel)()
	return d.db.Transact(ctx, func(tx *database.Tx) error {
		save := func() error { return d.saveRefreshed(tx, held, profile) }
		if len(factsOf(profile).changesFrom(held.before)) == 0 {
			return save()
		}
		return d.changeAuthority(tx, save)
	})
}

// saveRefreshed writes nothing if the person has changed since the lease was taken: that change is the newer.
func (d *Directory) saveRefreshed(tx *database.Tx, held lease, profile provider.Profile) error {
	told := factsOf(profile)
	current := tx.Query().Exec(`SELECT FROM people WHERE id = ? AND revision = ? FOR NO KEY UPDATE`, held.personID, held.revision)
	if current.Error != nil || current.RowsAffected == 0 {
		return current.Error
	}
	err := d.saveProfile(tx, held.personID, held.before, profile)
	if err != nil || told.email == held.before.email && told.verifiedEmail == held.before.verifiedEmail {
		return err
	}
	return d.matchUser(tx, held.personID, told)
}

type freshness struct {
	name  string
	stale bool
}

// awaitRefresh returns once the groups are fresh, nobody is refreshing them, or the wait has been too long.
func (d *Directory) awaitRefresh(ctx context.Context, personID string, giveUp time.Time) (freshness, error) {
	for {
		var (
			person freshness
			leased bool
		)
		err := d.db.Pool().QueryRow(ctx, `SELECT coalesce(nullif(email, ''), name), (authority_of(id, $2) ->> 'groups_stale')::boolean,
			(refresh_lease_until > portal_now()) IS TRUE FROM people WHERE id = $1`, personID, d.maxAge).
			Scan(&person.name, &person.stale, &leased)
		if err != nil {
			return freshness{}, missingAs(notFound("person"), err)
		}
		if !person.stale || !leased || time.Now().After(giveUp) {
			return person, nil
		}
		select {
		case <-ctx.Done():
			return freshness{}, ctx.Err()
		case <-time.After(waitInterval):
		}
	}
}

// sealRefreshToken returns nil, which is stored as NULL, for no token.
func (d *Directory) sealRefreshToken(personID, token string) []byte {
	if token == "" {
		return nil
	}
	return d.keys.Encrypt(refreshTokenPurpose, []byte(token), personID)
}
