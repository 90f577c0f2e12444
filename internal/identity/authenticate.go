package identity

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/platform/secret"
)

const (
	keyPrefix   = "csk_"
	tokenPrefix = "csp_"
	// shownLength is how much of a key or token is kept in the clear, for its owner to recognise it by.
	shownLength = 10
)

// useIsNews says that last_used_at is due to be written, which it is at most once a minute.
const useIsNews = `(last_used_at IS NULL OR last_used_at <= portal_now() - interval '1 minute')`

// noteUse passes over a locked row, so that concurrent requests never queue behind the one that writes.
func (d *Directory) noteUse(ctx context.Context, table, id string) error {
	_, err := d.db.Pool().Exec(ctx, `UPDATE `+table+` SET last_used_at = portal_now()
		WHERE id = (SELECT id FROM `+table+` WHERE id = $1 AND `+useIsNews+` FOR NO KEY UPDATE SKIP LOCKED)`, id)
	return err
}

const (
	findKey = `SELECT coalesce(person_id::text, ''), coalesce((SELECT verified_email FROM people WHERE id = k.person_id), ''),
		k.id, client_id, (SELECT name FROM clients WHERE id = client_id), on_behalf_of, nullif(scopes, '[]'), admin, ` + useIsNews + `
		FROM client_keys k WHERE secret_hash = $1 AND ` + keyWorks
	findToken   = `SELECT id, decide, person_id, ` + useIsNews + ` FROM personal_tokens WHERE secret_hash = $1 AND expires_at > portal_now()`
	findSession = `SELECT person_id FROM sessions WHERE secret_hash = $1 AND expires_at > portal_now()`
)

// ErrBadBearer refuses a client key or a personal token that does not work.
var ErrBadBearer = problem.New(problem.Unauthenticated, "This client key or personal token is unknown, revoked or expired.")

var (
	errNoSession = problem.New(problem.Unauthenticated, "Your session has ended. Sign in again.")
	errSuspended = problem.New(problem.Unauthenticated, "This account is suspended. An admin can reinstate it.")

	errOffboarded = problem.New(problem.Unauthenticated, "This account has been offboarded. Ask an admin if you still need access.")

	errDeactivated = problem.New(problem.Unauthenticated,
		"This account has been deactivated in your organisation's directory. Whoever runs the directory can restore it.")
)

// IsClientKey tells a client key from a personal token by its look.
func IsClientKey(token string) bool { return strings.HasPrefix(token, keyPrefix) }

// AuthenticateBearer identifies the holder of a client key or a personal token.
func (d *Directory) AuthenticateBearer(ctx context.Context, token string) (Caller, error) {
	var unnoted bool
	switch {
	case IsClientKey(token):
		caller := Caller{Key: &ClientKey{}}
		err := d.db.SharedRow(ctx, findKey, secret.Hash(token)).
			Scan(&caller.Key.PersonID, &caller.Key.PersonEmail,
				&caller.Key.ID, &caller.Key.ClientID, &caller.Key.ClientName, &caller.Key.OnBehalfOf, &caller.Key.Scopes, &caller.Admin, &unnoted)
		if err == nil && unnoted {
			err = d.noteUse(ctx, "client_keys", caller.Key.ID)
		}
		if err != nil {
			return Caller{}, missingAs(ErrBadBearer, err)
		}
		return caller, nil
	case strings.HasPrefix(token, tokenPrefix):
		var (
			presented PersonalToken
			personID  string
		)
		err := d.db.SharedRow(ctx, findToken, secret.Hash(token)).Scan(&presented.ID, &presented.Decide, &personID, &unnoted)
		if err == nil && unnoted {
			err = d.noteUse(ctx, "personal_tokens", presented.ID)
		}
		if err != nil {
			return Caller{}, missingAs(ErrBadBearer, err)
		}
		return d.callerWithToken(ctx, personID, &presented)
	default:
		return Caller{}, ErrBadBearer
	}
}

func (d *Directory) callerWithToken(ctx context.Context, personID string, token *PersonalToken) (Caller, error) {
	caller, err := d.CallerOf(ctx, personID)
	if err != nil {
		return Caller{}, err
	}
	caller.Token = token
	return caller, nil
}

// Reauthenticate returns the caller as they stand now, after a wait. It refuses a key, token or session that has ended.
func (d *Directory) Reauthenticate(ctx context.Context, caller Caller) (Caller, error) {
	switch {
	case caller.Key != nil:
		if err := d.db.SharedRow(ctx, `SELECT FROM client_keys WHERE id = $1 AND `+keyWorks, caller.Key.ID).Scan(); err != nil {
			return Caller{}, missingAs(ErrBadBearer, err)
		}
		return caller, nil
	case caller.Token != nil:
		var personID string
		err := d.db.SharedRow(ctx, `SELECT person_id FROM personal_tokens WHERE id = $1 AND expires_at > portal_now()`, caller.Token.ID).Scan(&personID)
		if err != nil {
			return Caller{}, missingAs(ErrBadBearer, err)
		}
		return d.callerWithToken(ctx, personID, caller.Token)
	default:
		return d.callerWithSession(ctx, []byte(caller.sessionHash))
	}
}

// AuthenticateSession identifies the holder of a session cookie.
func (d *Directory) AuthenticateSession(ctx context.Context, session string) (Caller, error) {
	return d.callerWithSession(ctx, secret.Hash(session))
}

// SessionLasts reports whether the session that a caller came with is known to be still open.
func (d *Directory) SessionLasts(ctx context.Context, caller Caller) bool {
	return d.db.SharedRow(ctx, findSession, []byte(caller.sessionHash)).Scan(new(string)) == nil
}

func (d *Directory) callerWithSession(ctx context.Context, hash []byte) (Caller, error) {
	var personID string
	err := d.db.SharedRow(ctx, findSession, hash).Scan(&personID)
	if err != nil {
		return Caller{}, missingAs(errNoSession, err)
	}
	caller, err := d.CallerOf(ctx, personID)
	if err != nil {
		return Caller{}, err
	}
	caller.Session, caller.sessionHash = true, string(hash)
	return caller, nil
}

// CallerOf is the person as they stand now; someone suspended or deactivated is problem.Unauthenticated. Admin rights and
// the auditor role do not pass through the gate, so when they rest on stale groups they are verified here, or withheld.
func (d *Directory) CallerOf(ctx context.Context, personID string) (Caller, error) {
	person, err := d.standingOf(ctx, personID)
	if err == nil && person.privilegeUnverified() {
		if err = d.Refresh(ctx, personID); err == nil || problem.Is(err, problem.AuthorityUnverified) {
			person, err = d.standingOf(ctx, personID)
		}
	}
	if err != nil {
		return Caller{}, err
	}
	if person.Deactivated {
		return Caller{}, errDeactivated
	}
	if person.offboardedAt != nil {
		return Caller{}, errOffboarded
	}
	if person.Suspended {
		return Caller{}, errSuspended
	}
	person.Grants = slices.DeleteFunc(person.Grants, isUnverifiedAuditor)
	return Caller{Person: &person.Authority, Admin: person.adminOutright || person.adminByClaim && !person.GroupsStale}, nil
}

type standing struct {
	approval.Authority
	// adminOutright rests on the directory, and adminByClaim on the provider's word on an address or a group, which can go stale.
	adminOutright, adminByClaim bool
	offboardedAt                *time.Time
}

func (s standing) privilegeUnverified() bool {
	return !s.Suspended && s.GroupsStale &&
		(s.adminByClaim && !s.adminOutright || slices.ContainsFunc(s.Grants, isUnverifiedAuditor))
}

func isUnverifiedAuditor(grant approval.Grant) bool {
	return grant.Role == AuditorRole && grant.Unverified
}

// standingColumns reads a standing from standingTables. $2 to $4 are the maximum age, and the admins' addresses and groups.
const (
	standingColumns = `authority_of(p.id, $2), admin.from_directory IS TRUE, (p.verified_email = ANY ($3) OR NOT admin.from_directory) IS TRUE,
		p.offboarded_at`
	standingTables = `people p, LATERAL (SELECT bool_or(from_directory) AS from_directory FROM groups_of(p) g WHERE g.name = ANY ($4)) admin`
)

func (d *Directory) standingOf(ctx context.Context, personID string) (standing, error) {
	id, err := parseID("person", personID)
	if err != nil {
		return standing{}, err
	}
	var person standing
	err = d.db.SharedRow(ctx, `SELECT `+standingColumns+` FROM `+standingTables+` WHERE id = $1`, id, d.maxAge, d.adminEmails, d.adminGroups).
		Scan(&person.Authority, &person.adminOutright, &person.adminByClaim, &person.offboardedAt)
	if err != nil {
		return standing{}, missingAs(notFound("person"), err)
	}
	return person, nil
}

// missingAs tells a row that is not there from a database that is not answering.
func missingAs(missing, err error) error {
	if errors.Is(err, pgx.ErrNoRows) {
		return missing
	}
	return fmt.Errorf("read the directory: %w", err)
}
