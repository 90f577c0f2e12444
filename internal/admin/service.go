// Package admin is what admins do: publish the policy, forecast what a change would do, see who can approve under
// each rule, revoke keys and offboard people. Each method checks its caller. Changes to clients, people and mappings
// that need no knowledge of approvals are in the identity package.
package admin

import (
	"log/slog"

	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/credential"
	"github.com/countersign-portal/countersign/internal/identity/passkey"
	"github.com/countersign-portal/countersign/internal/lifecycle"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/policy"
)

// Config is the service's settings.
type Config struct {
	// URL is the portal's public address.
	URL string
	Log *slog.Logger
	// ChannelsOff has the name on pages of each channel that a rule may list, but that is not set up.
	ChannelsOff map[policy.Channel]string
	Passkeys    *passkey.Passkeys
	// MatchChatByEmail is the chat service's MatchByEmail.
	MatchChatByEmail func(tx *database.Tx, caller identity.Caller, service, personID string) error
}

// Service is safe for concurrent use.
type Service struct {
	db          *database.DB
	lifecycle   *lifecycle.Service
	people      *identity.People
	credentials *credential.Credentials
	config      Config
}

// New returns a service.
func New(db *database.DB, approvals *lifecycle.Service, people *identity.People, credentials *credential.Credentials, config Config) *Service {
	return &Service{db: db, lifecycle: approvals, people: people, credentials: credentials, config: config}
}
