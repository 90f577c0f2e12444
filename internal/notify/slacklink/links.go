// Package slacklink knows which Slack account is which portal person. It makes no network call.
package slacklink

import (
	"context"
	"time"

	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

// The events that this package writes.
const (
	Linked   audit.Type = "slack_account_linked"
	Unlinked audit.Type = "slack_account_unlinked"
	Reopened audit.Type = "slack_email_match_allowed"
)

// Method is how a link came about.
type Method string

// The methods.
const (
	ByEmail   Method = "email"
	Confirmed Method = "confirmed"
)

// Account is a person's account in our own workspace, as Slack has just described it. Email is folded.
type Account struct {
	UserID, Name, Email, Workspace string
	Guest                          bool
}

// Link is the Slack account that acts for a person.
type Link struct {
	UserID, Name, Email string
	Method              Method
	LinkedAt            time.Time
}

// Links owns the tables of links and offers.
type Links struct {
	db     *database.DB
	events *audit.Log
}

// New returns the links in a migrated database. From then on, offboarding a person removes their link.
func New(db *database.DB, events *audit.Log) *Links {
	l := &Links{db: db, events: events}
	events.Subscribe(l.unlinkOffboarded)
	return l
}

// Of returns a person's link, or NotFound. Only that person or an admin may ask.
func (l *Links) Of(ctx context.Context, caller identity.Caller, personID string) (link Link, err error) {
	if personID, err = caller.SelfOrAdmin(personID); err != nil {
		return link, err
	}
	found := l.db.Query(ctx).Raw(`SELECT user_id, name, email, method, linked_at FROM slack_links WHERE person_id = ? AND user_id IS NOT NULL`, personID).Scan(&link)
	if found.Error == nil && found.RowsAffected == 0 {
		return link, problem.New(problem.NotFound, "No Slack account is linked.")
	}
	return link, found.Error
}

const replaceLink = `(method, user_id, name, email, linked_at) = (excluded.method, excluded.user_id, excluded.name, excluded.email, excluded.linked_at)`

func (l *Links) emit(tx *database.Tx, kind audit.Type, actor audit.Actor, details map[string]string) error {
	return l.events.Emit(tx, audit.Event{Type: kind, Actor: actor, Payload: audit.Payload{Details: details}})
}

func (l *Links) emitLinked(tx *database.Tx, actor audit.Actor, personID string, account Account, method Method) error {
	return l.emit(tx, Linked, actor, map[string]string{
		"person_id": personID, "slack_user_id": account.UserID, "slack_email": account.Email, "method": string(method),
	})
}
