package notify

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/identity/passkey"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/visible"
)

// PasskeyTeller is a channel that can reach one person. They are told through it of each change to their passkeys,
// whatever they have turned off, since whoever made the change could have turned it off too.
type PasskeyTeller interface {
	TellOfPasskeys(ctx context.Context, owner Recipient, news PasskeyNews) error
}

// PasskeyNews is a change to a person's passkeys, in words.
type PasskeyNews struct {
	// ID is the same on every attempt to deliver it.
	ID       string `json:"id"`
	PersonID string `json:"person_id"`
	Title    string `json:"title"`
	Text     string `json:"text"`
}

var passkeyTitles = map[audit.Type]string{
	passkey.Added:     "A passkey was added to your account",
	passkey.Removed:   "A passkey was removed from your account",
	passkey.WereReset: "Your passkeys were reset",
}

// Passkeys is the part of the profile page that lists them.
func (l Links) Passkeys() string { return l.URL + "/profile#passkeys" }

func planPasskeyNews(queue *Queue, teller PasskeyTeller) {
	tell := Define(queue, "tell of passkeys", func(ctx context.Context, job Job[PasskeyNews]) error {
		owner, err := queue.hub.person(ctx, job.Args.PersonID)
		if err != nil || owner.Suspended {
			return err
		}
		return teller.TellOfPasskeys(ctx, *owner, job.Args)
	})
	queue.hub.Subscribe(func(tx *database.Tx, event audit.Event) error {
		title := passkeyTitles[event.Type]
		if title == "" {
			return nil
		}
		news := PasskeyNews{ID: uuid.NewString(), PersonID: event.Payload.Details["person_id"], Title: title}
		news.Text = fmt.Sprintf("%s by %s. If you did not expect that, tell an admin at once.", title, visible.Line(event.Actor.Name))
		return tell.Queue(tx, Job[PasskeyNews]{Args: news})
	})
}
