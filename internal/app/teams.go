package app

import (
	"strings"

	"github.com/countersign-portal/countersign/internal/notify"
	"github.com/countersign-portal/countersign/internal/notify/teams"
)

// Teams is where cards are posted in Microsoft Teams.
type Teams struct {
	WebhookURL string `name:"webhook-url" env:"PORTAL_TEAMS_WEBHOOK_URL" secret:"" help:"The address of a Workflows webhook. Without one, Teams is off."`
}

// parse returns no webhook if Teams is off.
func (t Teams) parse() (*teams.Webhook, error) {
	if strings.TrimSpace(t.WebhookURL) == "" {
		return nil, nil
	}
	webhook, err := teams.ParseWebhook(t.WebhookURL)
	if err != nil {
		return nil, badSetting("PORTAL_TEAMS_WEBHOOK_URL", "%s", err)
	}
	return &webhook, nil
}

func (t Teams) addTo(hub *notify.Hub) error {
	webhook, err := t.parse()
	if webhook != nil {
		hub.Add(teams.Description, teams.New(*webhook, hub.Links))
	} else {
		hub.AddOff(teams.Description)
	}
	return err
}
