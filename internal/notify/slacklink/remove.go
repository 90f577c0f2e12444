package slacklink

import (
	"context"

	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/credential"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

// state is a person's row of slack_links, if they have one.
type state struct {
	PersonID, Email, UserID string
	Removed                 bool
}

func stateOf(tx *database.Tx, personID string) (s state, err error) {
	found := tx.Query().Raw(`SELECT p.id AS person_id, p.email, coalesce(l.user_id, '') AS user_id, (l.method = 'removed') IS TRUE AS removed
		FROM people p LEFT JOIN slack_links l ON l.person_id = p.id WHERE p.id = ?`, personID).Scan(&s)
	if found.Error == nil && found.RowsAffected == 0 {
		return s, problem.New(problem.NotFound, "There is no such person.")
	}
	return s, found.Error
}

func (l *Links) withState(ctx context.Context, caller identity.Caller, personID string, work func(*database.Tx, state) error) error {
	personID, err := caller.SelfOrAdmin(personID)
	if err != nil {
		return err
	}
	return l.db.Transact(ctx, func(tx *database.Tx) error {
		s, err := stateOf(tx, personID)
		if err != nil {
			return err
		}
		return work(tx, s)
	})
}

// Remove stops any Slack account from acting for a person, until they confirm a new link or MatchByEmail is called.
// It may be repeated. Only that person or an admin may.
func (l *Links) Remove(ctx context.Context, caller identity.Caller, personID string) error {
	return l.withState(ctx, caller, personID, func(tx *database.Tx, before state) error {
		if before.Removed {
			return nil
		}
		return l.remove(tx, caller.Actor(), before)
	})
}

// Removed reports whether a person's link has been removed, and not made again. Only that person or an admin may ask.
func (l *Links) Removed(ctx context.Context, caller identity.Caller, personID string) (removed bool, err error) {
	err = l.withState(ctx, caller, personID, func(_ *database.Tx, s state) error {
		removed = s.Removed
		return nil
	})
	return removed, err
}

// MatchByEmail lets a person whose link was removed be found by their address again. Where cards go only by direct
// message, they would otherwise never get a button to press. Only that person or an admin may.
func (l *Links) MatchByEmail(ctx context.Context, caller identity.Caller, personID string) error {
	return l.withState(ctx, caller, personID, func(tx *database.Tx, before state) error {
		if !before.Removed {
			return nil
		}
		tx.Defer(`DELETE FROM slack_links WHERE person_id = $1 AND method = 'removed'`, before.PersonID)
		return l.emit(tx, Reopened, caller.Actor(), map[string]string{"person_id": before.PersonID, "email": before.Email})
	})
}

func (l *Links) unlinkOffboarded(tx *database.Tx, event audit.Event) error {
	if event.Type != credential.PersonOffboarded {
		return nil
	}
	before, err := stateOf(tx, event.Payload.Details["person_id"])
	if err != nil || before.UserID == "" {
		return err
	}
	return l.remove(tx, event.Actor, before)
}

// takeFromOther removes a Slack user's link to anyone but the caller.
func (l *Links) takeFromOther(tx *database.Tx, caller identity.Caller, userID string) error {
	var before state
	found := tx.Query().Raw(`SELECT l.person_id, p.email, l.user_id FROM slack_links l JOIN people p ON p.id = l.person_id
		WHERE l.user_id = ? AND l.person_id <> ? FOR UPDATE OF l`, userID, caller.Person.PersonID).Scan(&before)
	if found.Error != nil || found.RowsAffected == 0 {
		return found.Error
	}
	return l.remove(tx, caller.Actor(), before)
}

func (l *Links) remove(tx *database.Tx, actor audit.Actor, before state) error {
	tx.Defer(`INSERT INTO slack_links VALUES ($1, 'removed', NULL, '', '') ON CONFLICT (person_id) DO UPDATE SET `+replaceLink, before.PersonID)
	return l.emit(tx, Unlinked, actor, map[string]string{"person_id": before.PersonID, "email": before.Email, "slack_user_id": before.UserID})
}
