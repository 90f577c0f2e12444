package migrations

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"

	"github.com/countersign-portal/countersign/internal/platform/database"
)

// Apply brings the schema up to date. Replicas that start together take turns.
func Apply(ctx context.Context, db *database.DB) error {
	locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(1, 600))
	if err != nil {
		return err
	}
	// The lock holds one connection while River migrates on another, which a small pool may not have.
	own := stdlib.OpenDB(*db.ConnConfig())
	defer func() { _ = own.Close() }()
	provider, err := goose.NewProvider(goose.DialectPostgres, own, Files,
		goose.WithSessionLocker(locker), goose.WithGoMigrations(inGo()...))
	if err != nil {
		return fmt.Errorf("load migrations: %w", err)
	}
	if _, err := provider.Up(ctx); err != nil {
		return fmt.Errorf("migrate the database: %w", err)
	}
	return nil
}
