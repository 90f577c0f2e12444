package app

import (
	"context"
	"time"

	"github.com/countersign-portal/countersign/internal/identity/signin"
	"github.com/countersign-portal/countersign/internal/notify/webhook"
	"github.com/countersign-portal/countersign/internal/platform/secret"
	"github.com/countersign-portal/countersign/internal/platform/secret/datakey"
	"github.com/countersign-portal/countersign/internal/platform/secret/rekey"
)

// finishRotation frees what is stored from the old secret keys. It repeats because a replica that has yet to be
// given the new key goes on writing under the old one.
func (a *App) finishRotation(keys *secret.Keyring) {
	said := false
	a.every(5*time.Minute, "move stored secrets to the current key", func(ctx context.Context) error {
		dataKeys, err := rekey.Run(ctx, a.DB.DB, keys, datakey.Wrapped)
		if err != nil {
			return err
		}
		tally, err := rekey.Run(ctx, a.DB.DB, keys, signin.RefreshTokens, webhook.Secrets)
		if err != nil {
			return err
		}
		// Sealing signs for the old key with the new one.
		if err := a.Chain.Seal(ctx); err != nil {
			return err
		}
		switch {
		case tally.Busy+dataKeys.Busy > 0:
			a.log.Info("some stored secrets still need an old key", "moved", tally.Moved, "left", tally.Busy+dataKeys.Busy)
		case tally.Moved+dataKeys.Moved > 0 || !said:
			a.log.Info("nothing stored needs PORTAL_OLD_SECRET_KEYS", "moved", tally.Moved, "unreadable", tally.Unreadable,
				"data_keys_rewrapped", dataKeys.Moved)
		}
		said = tally.Busy+dataKeys.Busy == 0
		return nil
	})
}
