package app

import (
	"errors"

	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/notify"
	"github.com/countersign-portal/countersign/internal/notify/webhook"
	"github.com/countersign-portal/countersign/internal/platform/secret"
)

// assembleNotifications makes the hub and its channels. Slack has routes too, so assembleSlack adds it later.
func (a *App) assembleNotifications(settings Settings, events *audit.Log, keys *secret.Keyring) error {
	a.Notify = notify.New(notify.Config{
		URL: a.URL, DB: a.DB.DB, Events: events, Keys: keys, Reviews: a.Reviews, People: a.People, Log: a.log,
	})
	a.workers = append(a.workers, a.Notify.Run)
	a.Webhooks = webhook.New(a.Notify, keys)
	return errors.Join(settings.SMTP.addTo(a.Notify), settings.Teams.addTo(a.Notify))
}
