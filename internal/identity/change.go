package identity

import "github.com/countersign-portal/countersign/internal/platform/database"

// ChangeGuard makes a change that can take authority away, and ends whatever rested on that authority in the same
// transaction. Releases are held while it runs.
type ChangeGuard func(tx *database.Tx, change func() error) error

// GuardChanges puts every such change through guard. Call it before the directory is used.
func (d *Directory) GuardChanges(guard ChangeGuard) { d.guard = guard }

// changeAuthority makes a change that can take authority away. It must come before any row lock.
func (d *Directory) changeAuthority(tx *database.Tx, change func() error) error {
	if err := tx.HoldReleases(); err != nil {
		return err
	}
	if d.guard == nil {
		return change()
	}
	return d.guard(tx, change)
}
