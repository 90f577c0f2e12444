package app

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/countersign-portal/countersign/internal/admin/restore"
	"github.com/countersign-portal/countersign/internal/audit"
)

// watchForRestores deals with a restore that has happened, and has each later connection checked for another.
// With declared, there has been one whether or not it shows.
func (d *Database) watchForRestores(ctx context.Context, declared bool) error {
	copied, err := d.copied()
	if err != nil {
		return err
	}
	switch {
	case declared:
		err = d.declareRestore(ctx)
	case copied:
		_, err = d.watch.Declare(ctx, restore.DirectoryCopied)
	}
	if err == nil {
		err = d.watch.Start(ctx)
	}
	if err != nil || d.private == nil {
		return err
	}
	// This comes last, so that a copy stays marked as one until it is safe.
	return d.private.Stamp()
}

func (d *Database) copied() (bool, error) {
	if d.private == nil {
		return false, nil
	}
	return d.private.Copied()
}

func (d *Database) declareRestore(ctx context.Context) (err error) {
	// Opening makes a schema wherever there is none, and success in the wrong database would leave the right one unsafe.
	var policies int64
	if err := d.Query(ctx).Table("policies").Count(&policies).Error; err != nil {
		return err
	}
	if policies == 0 {
		return badSetting("PORTAL_DATABASE_URL", "no portal has ever served this database, so it is not the restored one")
	}
	d.declared, err = d.watch.Declare(ctx, restore.Declared)
	return err
}

// warnIfRestored is for a command that only reads. It may be reading a standby or an older schema, where there is no telling.
func (d *Database) warnIfRestored(ctx context.Context, log *slog.Logger) {
	cause, _ := d.watch.Pending(ctx)
	if copied, _ := d.copied(); copied {
		cause = restore.DirectoryCopied
	}
	if cause != "" {
		log.Warn("this database has gone back to an earlier state; the next portal to serve it will void its open approvals", "cause", cause)
	}
}

// AfterRestore voids what a restore may have revived, even one that left no trace.
func (s Storage) AfterRestore(ctx context.Context, log *slog.Logger) (restore.Restore, error) {
	s.restored = true
	db, err := s.Open(ctx, log)
	if err != nil {
		return restore.Restore{}, err
	}
	return db.declared, db.Close()
}

// assembleRestores comes after every channel has joined, since it queues their notifications.
func (a *App) assembleRestores(ctx context.Context, events *audit.Log) error {
	a.Restores = &restore.Restores{DB: a.DB.DB, Events: events}
	if err := a.Restores.Announce(ctx); err != nil {
		return fmt.Errorf("announce a restore: %w", err)
	}
	// Loading a dump over the database breaks no connection, so new connections alone would not show it.
	a.every(time.Second, "check whether the database has been restored", func(ctx context.Context) error {
		if err := a.DB.RunGuard(ctx); err != nil {
			return err
		}
		return a.Restores.Announce(ctx)
	})
	return nil
}
