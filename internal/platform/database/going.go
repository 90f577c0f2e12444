package database

import "context"

// Unlocked is going away: use Transact.
func (db *DB) Unlocked(ctx context.Context, work func(*Tx) error) error {
	return db.Transact(ctx, work)
}
