// Package email is the channel that tells people about requests over SMTP.
package email

import (
	"context"
	"crypto/rand"
	"embed"
	"errors"
	htmltemplate "html/template"
	netmail "net/mail"
	"strings"
	texttemplate "text/template"
	"time"

	"github.com/wneessen/go-mail"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/notify"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/platform/visible"
)

// Description describes the channel to the hub and the pages.
var Description = notify.Description{
	Name: "email", Label: "Email", Summary: "Approvers get a link to each request that they could decide.",
	Setup:  "Set `PORTAL_SMTP_URL` and `PORTAL_SMTP_FROM`",
	Choice: notify.EmailChoice, Workers: 4, MinReminderNotice: time.Minute,
}

var (
	//go:embed letter.html letter.txt
	templates  embed.FS
	htmlLetter = htmltemplate.Must(htmltemplate.ParseFS(templates, "letter.html"))
	textLetter = texttemplate.Must(texttemplate.ParseFS(templates, "letter.txt"))
)

// Channel implements notify.Channel, notify.RestoreTeller, notify.KeyExpiryTeller and notify.PasskeyTeller.
type Channel struct {
	Server Server
	From   *netmail.Address
	Links  notify.Links
}

// Room is empty: each person gets their own email.
func (Channel) Room(*approval.Approval) string { return "" }

// Accepts leaves out the notice of an override to the person who made it, and to the person whom the request is for,
// whose result says the same.
func (Channel) Accepts(m notify.Message) bool {
	if m.Purpose == notify.Override && (m.Approval.IsFor(m.Person.Authority) || m.Approval.Override().PersonID == m.Person.PersonID) {
		return false
	}
	return m.Person.Wants.Email && m.Person.Email != ""
}

// Deliver sends one email. Its Message-ID is the same on each attempt, so a mailbox can drop the copy that a crash causes.
func (c Channel) Deliver(ctx context.Context, m notify.Message) (notify.Receipt, error) {
	var content letter
	switch {
	case m.Purpose == notify.Summary:
		content = summaryLetter(c.Links, m)
	case m.Withheld():
		content = withheldLetter(c.Links, m)
	default:
		content = compose(c.Links, m)
	}
	return notify.Receipt{Ref: m.ID}, c.send(ctx, m.Person.Email, m.ID, content)
}

// Test sends a test email.
func (c Channel) Test(ctx context.Context, person notify.Recipient) error {
	if person.Email == "" {
		return problem.New(problem.Invalid, "Your sign-in provider has given no email address for you.")
	}
	return c.send(ctx, person.Email, "test."+rand.Text(), testLetter(c.Links))
}

func (c Channel) send(ctx context.Context, to, id string, content letter) error {
	message := mail.NewMsg(mail.WithNoDefaultUserAgent())
	message.FromMailAddress(c.From)
	message.Subject(content.Subject)
	message.SetMessageIDWithValue(id + c.From.Address[strings.LastIndex(c.From.Address, "@"):])
	message.SetGenHeader("Auto-Submitted", "auto-generated")
	message.SetGenHeader("X-Auto-Response-Suppress", "All")
	if err := message.To(to); err != nil {
		return notify.Permanent(problem.New(problem.Invalid, "%s is not an address that mail can be sent to.", visible.Line(to)))
	}
	if err := errors.Join(message.SetBodyTextTemplate(textLetter, content), message.AddAlternativeHTMLTemplate(htmlLetter, content)); err != nil {
		return notify.Permanent(err)
	}
	return c.Server.send(ctx, message)
}
