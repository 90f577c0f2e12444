// Package profile is a person's own page.
package profile

import (
	"slices"

	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/credential"
	"github.com/countersign-portal/countersign/internal/notify"
	"github.com/countersign-portal/countersign/templates/person"
	"github.com/countersign-portal/countersign/templates/settings"
	"github.com/countersign-portal/countersign/templates/ui"
)

// What the forms ask for.
const (
	Choose      = "choose"
	SendTest    = "send-test"
	CreateToken = "create-token"
	RevokeToken = "revoke-token"
)

const address = string(ui.Profile)

// View is the whole page.
type View struct {
	Layout   ui.Layout
	Feedback settings.Feedback
	Profile  identity.Profile
	Slack    person.Slack
	// Channels names those that are set up.
	Channels []string
	Choices  notify.Choices
	Tokens   []credential.Token
}

func (v View) has(channel string) bool { return slices.Contains(v.Channels, channel) }
