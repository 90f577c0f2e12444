package app

import (
	"cmp"
	"errors"
	"net/mail"
	"strings"

	"github.com/countersign-portal/countersign/internal/notify"
	"github.com/countersign-portal/countersign/internal/notify/email"
)

// SMTP says how email is sent.
type SMTP struct {
	URL  string `env:"PORTAL_SMTP_URL" secret:"" help:"smtp://user:password@host:587 or smtps://user:password@host:465. Without one, no email is sent."`
	From string `env:"PORTAL_SMTP_FROM" help:"The sender, such as approvals@example.com or 'Approvals <approvals@example.com>'."`
}

// parse returns no sender if email is off.
func (s SMTP) parse() (server email.Server, from *mail.Address, err error) {
	if strings.TrimSpace(s.URL) == "" {
		return server, nil, nil
	}
	if server, err = email.ParseServer(s.URL); err != nil {
		err = badSetting("PORTAL_SMTP_URL", "%s", err)
	}
	from, badFrom := mail.ParseAddress(strings.TrimSpace(s.From))
	if err = errors.Join(err, need(badFrom == nil, "PORTAL_SMTP_FROM", "give the sender's address, such as approvals@example.com")); err != nil {
		return server, nil, err
	}
	from.Name = cmp.Or(from.Name, "Countersign")
	return server, from, nil
}

func (s SMTP) addTo(hub *notify.Hub) error {
	server, from, err := s.parse()
	if from != nil {
		hub.Add(email.Description, email.Channel{Server: server, From: from, Links: hub.Links})
	} else {
		hub.AddOff(email.Description)
	}
	return err
}
