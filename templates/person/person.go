// Package person holds the cards about one person, which they see on their profile and admins see on their page.
package person

import (
	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/notify/chat"
)

// Chat is a person's account, or lack of one, on a chat service.
type Chat struct {
	chat.Service
	Link chat.Link
}

// Unlink is the action of the form that unlinks an account on a service.
func Unlink(service chat.Service) string { return "unlink-" + service.Name }

// MatchByEmail is the action of the form that lets a person be found by their address again.
func MatchByEmail(service chat.Service) string { return "match-by-email-" + service.Name }

// claimsOf is empty where the claims are not an object that can be shown field by field.
func claimsOf(p identity.Profile) action.JSON {
	claims, err := action.Canonical(p.Claims)
	if err != nil || claims[0] != '{' {
		return ""
	}
	return claims
}
