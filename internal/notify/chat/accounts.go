// Package chat knows which account on a chat service is which portal person. It makes no network call.
package chat

import (
	"context"
	"slices"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

// Service is a chat service in which people decide.
type Service struct {
	// Name is the name of the service's channel, and Label its name on pages.
	Name, Label string
	// The events that are written when an account is linked, when it is unlinked, and by MatchByEmail.
	Linked, Unlinked, MatchAllowed audit.Type
}

// Method is how a link came about.
type Method string

// The methods.
const (
	ByEmail   Method = "email"
	Confirmed Method = "confirmed"
	// Removed marks the row that stays after unlinking, so that the person's email does not link them again by itself.
	Removed Method = "removed"
)

// Account is an account in our own workspace, as the service has just described it. Email is folded.
type Account struct {
	UserID, Name, Email, Workspace string
	Guest                          bool
}

// Link is the account that acts for a person on a service.
type Link struct {
	PersonID string `gorm:"primaryKey"`
	Service  string `gorm:"primaryKey"`
	Method   Method
	// UserID is empty if the link has been removed.
	UserID      string `gorm:"default:null"`
	Name, Email string
	LinkedAt    time.Time `gorm:"default:portal_now()"`
}

// TableName names the table for gorm.
func (Link) TableName() string { return "chat_accounts" }

// Exists reports whether an account acts for the person.
func (l Link) Exists() bool { return l.UserID != "" }

// Accounts holds the links, and the offers of links, on one service.
type Accounts struct {
	Service
	db     *database.DB
	events *audit.Log
}

// Services holds the accounts on each chat service, whether or not the service is set up.
type Services []*Accounts

// Named returns the accounts on a service that the wiring has added.
func (s Services) Named(name string) *Accounts {
	return s[slices.IndexFunc(s, func(a *Accounts) bool { return a.Name == name })]
}

// NewAccounts returns a service's accounts. From then on, offboarding a person removes their link.
func NewAccounts(db *database.DB, events *audit.Log, service Service) *Accounts {
	a := &Accounts{Service: service, db: db, events: events}
	events.Subscribe(a.unlinkOffboarded)
	return a
}

// Find returns a person's link, which has no Method if they have never had one. Only that person or an admin may ask.
func (a *Accounts) Find(ctx context.Context, caller identity.Caller, personID string) (link Link, err error) {
	if personID, err = caller.SelfOrAdmin(personID); err != nil {
		return link, err
	}
	return a.linkOf(a.db.Query(ctx), personID)
}

// Of is Find, but returns NotFound unless an account acts for the person.
func (a *Accounts) Of(ctx context.Context, caller identity.Caller, personID string) (Link, error) {
	link, err := a.Find(ctx, caller, personID)
	if err == nil && !link.Exists() {
		err = problem.New(problem.NotFound, "No %s account is linked.", a.Label)
	}
	return link, err
}

func (a *Accounts) onService(query *gorm.DB) *gorm.DB { return query.Where("service = ?", a.Name) }

func (a *Accounts) linkOf(query *gorm.DB, personID string) (link Link, err error) {
	err = query.Scopes(a.onService).Find(&link, "person_id = ?", personID).Error
	return link, err
}

// replaceLink stores a link in place of any that the person has.
func replaceLink(tx *database.Tx, link Link) error {
	return tx.Query().Clauses(clause.OnConflict{
		Columns:   []clause.Column{{Name: "person_id"}, {Name: "service"}},
		DoUpdates: clause.AssignmentColumns([]string{"method", "user_id", "name", "email", "linked_at"}),
	}).Create(&link).Error
}

func (a *Accounts) newLink(personID string, account Account, method Method) Link {
	return Link{PersonID: personID, Service: a.Name, Method: method, UserID: account.UserID, Name: account.Name, Email: account.Email}
}

func (a *Accounts) emit(tx *database.Tx, kind audit.Type, actor audit.Actor, details map[string]string) error {
	return a.events.Emit(tx, audit.Event{Type: kind, Actor: actor, Payload: audit.Payload{Details: details}})
}

func (a *Accounts) emitLinked(tx *database.Tx, actor audit.Actor, link Link) error {
	return a.emit(tx, a.Linked, actor, map[string]string{
		"person_id": link.PersonID, a.Name + "_user_id": link.UserID, a.Name + "_email": link.Email, "method": string(link.Method),
	})
}

// person is what this package reads of the table of people.
type person struct{ ID, Email, VerifiedEmail string }

func (person) TableName() string { return "people" }

func personWithID(tx *database.Tx, id string) (found person, err error) {
	if err = tx.Query().Select("id", "email", "verified_email").Find(&found, "id = ?", id).Error; err == nil && found.ID == "" {
		err = problem.New(problem.NotFound, "There is no such person.")
	}
	return found, err
}

// ownersOf lists the IDs of the people whose verified address this is.
func ownersOf(tx *database.Tx, email string) (ids []string, err error) {
	err = tx.Query().Model(&person{}).Where("verified_email = ? AND verified_email <> ''", email).Pluck("id", &ids).Error
	return ids, err
}
