package identity

import (
	"context"
	"fmt"

	"gorm.io/gorm"

	"github.com/countersign-portal/countersign/internal/platform/database"
)

// administer runs an admin's change to one thing. Each can take authority away, so releases wait for it.
func (d *Directory) administer(ctx context.Context, caller Caller, thing, id string, change func(tx *database.Tx, id string) error) error {
	if err := caller.RequireAdmin(); err != nil {
		return err
	}
	parsed, err := parseID(thing, id)
	if err != nil {
		return err
	}
	return d.db.Transact(ctx, func(tx *database.Tx) error {
		return d.changeAuthority(tx, func() error { return change(tx, parsed) })
	})
}

// requireRow reports a statement's fault, or that it met no row.
func requireRow(result *gorm.DB, thing string) error {
	if result.Error != nil {
		return fmt.Errorf("find the %s: %w", thing, result.Error)
	}
	if result.RowsAffected == 0 {
		return notFound(thing)
	}
	return nil
}
