package notify

import (
	"context"
	"time"

	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/identity/credential"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

// KeyExpiryTeller is a channel that can reach an admin by their email address alone. Every admin is told through it
// that a key in use is about to expire, whatever they have turned off.
type KeyExpiryTeller interface {
	TellOfKeyExpiry(ctx context.Context, address string, key ExpiringKey) error
}

// ExpiringKey is what admins are told of a key.
type ExpiringKey struct {
	ID, Prefix, ClientID, Client string
	ExpiresAt                    time.Time
}

type keyExpiryNotice struct {
	Key     ExpiringKey
	Address string
}

func planKeyExpiries(queue *Queue, teller KeyExpiryTeller) {
	hub := queue.hub
	tell := Define(queue, "tell of an expiring key", func(ctx context.Context, job Job[keyExpiryNotice]) error {
		return teller.TellOfKeyExpiry(ctx, job.Args.Address, job.Args.Key)
	})
	chooseAdmins := Define(queue, "choose admins to tell of an expiring key", func(ctx context.Context, job Job[ExpiringKey]) error {
		admins, err := hub.adminAddresses(ctx)
		if err != nil {
			return err
		}
		jobs := make([]Job[keyExpiryNotice], len(admins))
		for i, address := range admins {
			jobs[i].Args = keyExpiryNotice{Key: job.Args, Address: address}
		}
		return hub.Transact(ctx, func(tx *database.Tx) error { return tell.Queue(tx, jobs...) })
	})
	hub.Subscribe(func(tx *database.Tx, event audit.Event) error {
		if event.Type != credential.KeyExpiring {
			return nil
		}
		about := event.Payload
		end, err := time.Parse(time.RFC3339, about.Details["expires_at"])
		if err != nil {
			return err
		}
		key := ExpiringKey{ID: about.Details["key_id"], Prefix: about.Details["prefix"], ClientID: about.ClientID, Client: about.Client, ExpiresAt: end}
		return chooseAdmins.Queue(tx, Job[ExpiringKey]{Args: key})
	})
}
