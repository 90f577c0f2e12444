package notify

import (
	"context"

	"github.com/countersign-portal/countersign/internal/admin/restore"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

// RestoreTeller is a channel that can reach an admin by their email address alone. Every admin is told through it
// that the database was restored, whatever they have turned off.
type RestoreTeller interface {
	TellOfRestore(ctx context.Context, address string, noticed restore.Restore) error
}

type restoreNotice struct {
	Restore restore.Restore `json:"restore"`
	Address string          `json:"address"`
}

func planRestores(queue *Queue, teller RestoreTeller) {
	hub := queue.hub
	tell := Define(queue, "tell of a restore", func(ctx context.Context, job Job[restoreNotice]) error {
		return teller.TellOfRestore(ctx, job.Args.Address, job.Args.Restore)
	})
	chooseAdmins := Define(queue, "choose admins to tell of a restore", func(ctx context.Context, job Job[string]) error {
		admins, err := hub.adminAddresses(ctx)
		if err != nil {
			return err
		}
		return hub.Transact(ctx, func(tx *database.Tx) error {
			var noticed restore.Restore
			if err := tx.Query().Take(&noticed, "id = ?", job.Args).Error; err != nil {
				return err
			}
			jobs := make([]Job[restoreNotice], len(admins))
			for i, address := range admins {
				jobs[i].Args = restoreNotice{Restore: noticed, Address: address}
			}
			return tell.Queue(tx, jobs...)
		})
	})
	hub.Subscribe(func(tx *database.Tx, event audit.Event) error {
		if event.Type != restore.Noticed {
			return nil
		}
		return chooseAdmins.Queue(tx, Job[string]{Args: event.Payload.Details["restore"]})
	})
}
