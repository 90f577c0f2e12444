package database

import "github.com/countersign-portal/countersign/internal/platform/secret"

// UseDataKeys supplies the keys of the encrypted columns. Call it before the database is shared between goroutines.
func (db *DB) UseDataKeys(keys *secret.Keyring) { db.dataKeys = keys }

// DataKeys is nil for a command that opened the database without the secret key.
func (db *DB) DataKeys() *secret.Keyring { return db.dataKeys }

// DataKeys is the data keys of the transaction's database.
func (tx *Tx) DataKeys() *secret.Keyring { return tx.db.dataKeys }
