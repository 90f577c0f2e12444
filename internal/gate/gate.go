// Package gate is what gateways do: check a call, open a request, release a call and report its outcome. Each method
// checks its caller, and each change commits with its audit events.
package gate

import (
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/lifecycle"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

// Config is the gate's settings.
type Config struct {
	// MaxPending is how many pending requests one client may have.
	MaxPending int
	// Answered is called with the code of each attempt's answer.
	Answered func(code string)
	// Released is called with each execution once it has been committed.
	Released func(executionID string)
	// Receipts signs the releases of rules that have an audience.
	Receipts *Receipts
}

// Gate is safe for concurrent use, and any number of them may share a database.
type Gate struct {
	db        *database.DB
	lifecycle *lifecycle.Service
	people    *identity.People
	config    Config
	groups    *database.Grouper[*groupedAttempt, *approval.Judgement]
}

// New returns a gate.
func New(db *database.DB, approvals *lifecycle.Service, people *identity.People, config Config) *Gate {
	g := &Gate{db: db, lifecycle: approvals, people: people, config: config}
	g.groups = database.NewGrouper(g.judgeGroup)
	return g
}
