// Package profile is a person's own page.
package profile

import (
	"strings"

	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/credential"
	"github.com/countersign-portal/countersign/internal/identity/passkey"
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
	AddPasskey  = "add-passkey"
)

const address = string(ui.Profile)

// View is the whole page.
type View struct {
	Layout   ui.Layout
	Feedback settings.Feedback
	Profile  identity.Profile
	Chats    []person.Chat
	// Channels lists those that are set up and can send this person messages of their own.
	Channels []notify.ChannelState
	Choices  notify.Choices
	Tokens   []credential.Token
	Passkeys Passkeys
}

// Passkeys is the person's passkeys, and whether they can add one.
type Passkeys struct {
	passkey.Held
	// WhyNotAdd is empty if they can. SignInURL is set if a fresh sign-in is all that they lack.
	WhyNotAdd, SignInURL string
}

// choice is a tick box of the form.
type choice struct {
	Name  notify.Choice
	Label string
}

// choices has one box for each choice that some channel follows.
func (v View) choices() (boxes []choice) {
	var chats []string
	for _, channel := range v.Channels {
		if channel.Choice == notify.DirectMessagesChoice {
			chats = append(chats, channel.Label)
		} else {
			boxes = append(boxes, choice{channel.Choice, channel.Label})
		}
	}
	if len(chats) > 0 {
		boxes = append(boxes, choice{notify.DirectMessagesChoice, "Direct messages in " + strings.Join(chats, " and ")})
	}
	return boxes
}
