package email

import (
	"context"
	"crypto/rand"
	"embed"
	"errors"
	"fmt"
	htmltemplate "html/template"
	"strings"
	texttemplate "text/template"

	"github.com/wneessen/go-mail"

	"github.com/countersign-portal/countersign/internal/notify"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/platform/visible"
)

var (
	//go:embed letter.html letter.txt
	templates  embed.FS
	htmlLetter = htmltemplate.Must(htmltemplate.ParseFS(templates, "letter.html"))
	textLetter = texttemplate.Must(texttemplate.ParseFS(templates, "letter.txt"))
)

func (c *channel) send(ctx context.Context, job notify.Job[addressed]) error {
	person, err := c.hub.Person(ctx, job.Args.PersonID)
	if err != nil {
		return err
	}
	a, err := c.hub.Approval(ctx, job.ApprovalID)
	if err != nil {
		return err
	}
	why := job.Args.Occasion
	if !why.concerns(person, a) {
		// It was never sent, so a later re-route may ask this person after all.
		return c.hub.Transact(ctx, func(tx *database.Tx) error {
			return tx.Query().Exec(`DELETE FROM emails WHERE approval_id = ? AND person_id = ? AND occasion = ?`, a.ID, person.PersonID, why).Error
		})
	}
	content := withheldLetter(c.hub.Links, a, why)
	if person.Confirmed(a) {
		content = compose(c.hub.Links, a, why)
		if err := c.warnOfRestore(ctx, &content, a); err != nil {
			return err
		}
	}
	// The same ID on each attempt lets a mailbox drop the copy that a crash can cause.
	return c.post(ctx, person, fmt.Sprintf("%s.%s.%s", why, a.ID, person.PersonID), content)
}

func (c *channel) sendTest(ctx context.Context, person notify.Recipient) error {
	if person.Email == "" {
		return problem.New(problem.Invalid, "Your sign-in provider has given no email address for you.")
	}
	return c.post(ctx, person, "test."+rand.Text(), testLetter(c.hub.Links))
}

func (c *channel) post(ctx context.Context, to notify.Recipient, id string, content letter) error {
	message := mail.NewMsg(mail.WithNoDefaultUserAgent())
	message.FromMailAddress(c.from)
	message.Subject(content.Subject)
	message.SetMessageIDWithValue(id + c.from.Address[strings.LastIndex(c.from.Address, "@"):])
	message.SetGenHeader("Auto-Submitted", "auto-generated")
	message.SetGenHeader("X-Auto-Response-Suppress", "All")
	if err := message.To(to.Email); err != nil {
		return notify.Permanent(problem.New(problem.Invalid, "%s is not an address that mail can be sent to.", visible.Line(to.Email)))
	}
	if err := errors.Join(message.SetBodyTextTemplate(textLetter, content), message.AddAlternativeHTMLTemplate(htmlLetter, content)); err != nil {
		return notify.Permanent(err)
	}
	return c.server.send(ctx, message)
}
