// Package datakey keeps the keys that encrypt masked values and make keyed hashes. They are stored wrapped by the
// secret key, so a rotation of that key rewrites no call and changes no hash.
package datakey

import (
	"context"
	"errors"
	"fmt"

	"github.com/google/uuid"

	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/secret"
	"github.com/countersign-portal/countersign/internal/platform/secret/rekey"
)

// Wrapped is the column that a rotation of the secret key rewraps.
var Wrapped = rekey.Column{Table: "data_keys", Name: "wrapped", Purpose: "data key"}

var (
	// ErrNone says that the database has no data key yet.
	ErrNone = errors.New("there is no data key")
	// ErrWrongSecretKey says that the data key in use was wrapped by a secret key that is not held.
	ErrWrongSecretKey = errors.New("no secret key, current or old, unwraps the data key")
)

type dataKey struct {
	ID      string
	Number  int `gorm:"->"`
	Wrapped []byte
}

// Load unwraps the data keys. The result writes with the newest, and reads with any that secretKeys unwraps.
func Load(ctx context.Context, db *database.DB, secretKeys *secret.Keyring) (keys *secret.Keyring, err error) {
	err = db.Transact(ctx, func(tx *database.Tx) error {
		keys, err = load(tx, secretKeys)
		return err
	})
	return keys, err
}

// Ensure is Load, after adding a data key if there is none that secretKeys can use. The earlier ones stay, in case
// their secret key turns up. Replicas that start together get the same key.
func Ensure(ctx context.Context, db *database.DB, secretKeys *secret.Keyring) (keys *secret.Keyring, err error) {
	err = db.Transact(ctx, func(tx *database.Tx) error {
		if err := tx.Query().Exec("LOCK data_keys IN EXCLUSIVE MODE").Error; err != nil {
			return fmt.Errorf("lock the data keys: %w", err)
		}
		if keys, err = load(tx, secretKeys); !errors.Is(err, ErrNone) && !errors.Is(err, ErrWrongSecretKey) {
			return err
		}
		id := uuid.NewString()
		added := dataKey{ID: id, Wrapped: secretKeys.Encrypt(Wrapped.Purpose, []byte(secret.Random()), id)}
		if err := tx.Query().Create(&added).Error; err != nil {
			return fmt.Errorf("store a data key: %w", err)
		}
		keys, err = load(tx, secretKeys)
		return err
	})
	return keys, err
}

func load(tx *database.Tx, secretKeys *secret.Keyring) (*secret.Keyring, error) {
	var stored []dataKey
	if err := tx.Query().Order("number DESC").Find(&stored).Error; err != nil {
		return nil, fmt.Errorf("read the data keys: %w", err)
	}
	if len(stored) == 0 {
		return nil, ErrNone
	}
	var unwrapped []string
	for i, key := range stored {
		if plain, err := secretKeys.Decrypt(Wrapped.Purpose, key.Wrapped, key.ID); err == nil {
			unwrapped = append(unwrapped, string(plain))
		} else if i == 0 {
			return nil, ErrWrongSecretKey
		}
	}
	return secret.NewKeyring(unwrapped[0], unwrapped[1:]...)
}
