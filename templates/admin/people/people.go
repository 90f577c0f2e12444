// Package people is the admin's list of people, and each person's page.
package people

import (
	"net/url"
	"slices"
	"time"

	"github.com/countersign-portal/countersign/internal/admin"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/passkey"
	adminui "github.com/countersign-portal/countersign/templates/admin"
	"github.com/countersign-portal/countersign/templates/person"
	"github.com/countersign-portal/countersign/templates/settings"
	"github.com/countersign-portal/countersign/templates/ui"
)

// What the forms ask for.
const (
	Offboard  = "offboard"
	Suspend   = "suspend"
	Reinstate = "reinstate"

	ResetPasskeys = "reset-passkeys"
)

// maxLinked is how many of the approvals that offboarding would end are linked to.
const maxLinked = 10

// ListView is a page of people.
type ListView struct {
	Layout     ui.Layout
	Filter     identity.PeopleFilter
	People     []identity.Person
	NextCursor string
}

// View is one person.
type View struct {
	Layout   ui.Layout
	Feedback settings.Feedback
	Profile  identity.Profile
	Chats    []person.Chat
	Passkeys passkey.Held
	// Holds is what offboarding would end.
	Holds admin.Offboarding
	// Self says that the admin is looking at their own page.
	Self bool
}

func pageOf(p identity.Person) string { return string(adminui.People) + "/" + p.PersonID }

// barred says how and since when an admin has shut a person out. since is nil if none has.
func barred(p identity.Person) (state string, since *time.Time) {
	if p.OffboardedAt != nil {
		return "Offboarded", p.OffboardedAt
	}
	return "Suspended", p.SuspendedAt
}

func (v View) form(action, label string) settings.Form {
	return settings.Form{Page: pageOf(v.Profile.Person), Action: action, Label: label, Danger: action == Offboard}
}

// CanOffboard is false for someone who is offboarded and has nothing left to end.
func (v View) CanOffboard() bool {
	h := v.Holds
	return v.Profile.OffboardedAt == nil || h.Active || slices.ContainsFunc(v.Chats, func(c person.Chat) bool { return c.Link.Exists() }) || h.Tokens+len(h.Keys)+len(h.Canceled)+len(h.Voided) > 0
}

func (v ListView) pages() (first, next string) {
	query := url.Values{"q": {v.Filter.Search}}
	if v.Filter.Suspended {
		query.Set("suspended", "true")
	}
	address := string(adminui.People) + "?" + query.Encode()
	if v.Filter.Cursor != "" {
		first = address
	}
	if v.NextCursor != "" {
		next = address + "&cursor=" + v.NextCursor
	}
	return first, next
}
