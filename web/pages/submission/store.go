// Package submission remembers the forms that browsers send: those that took effect, so that none does so twice, and
// those that wait for a sign-in, so that no typed text is lost.
package submission

import (
	"context"
	"errors"
	"fmt"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/secret"
)

const purpose secret.Purpose = "form"

// Store is shared by all replicas.
type Store struct{ DB *database.DB }

// Key finds one row and decrypts it. The database holds nothing from which the key follows.
type Key struct{ ring *secret.Keyring }

// NewKey derives a key from its parts, one of which must be a random value that only the browser keeps.
func NewKey(parts ...string) (Key, error) {
	ring, err := secret.NewKeyring(fmt.Sprintf("%x", secret.Hash(fmt.Sprintf("%q", parts))))
	return Key{ring}, err
}

func (k Key) id() []byte { return k.ring.MAC(purpose, nil) }

func (k Key) encrypt(plaintext []byte) []byte { return k.ring.Encrypt(purpose, plaintext, "") }

func (k Key) decrypt(ciphertext []byte) ([]byte, error) {
	return k.ring.Decrypt(purpose, ciphertext, "")
}

// ago is a time in the past, by the database's clock.
func ago(d time.Duration) clause.Expr {
	return gorm.Expr("portal_now() - make_interval(secs => ?)", d.Seconds())
}

// DeleteExpired erases the answers, submissions and drafts whose time is over.
func (s *Store) DeleteExpired(ctx context.Context) error {
	return errors.Join(
		s.DB.Query(ctx).Model(&submission{}).Where("answer IS NOT NULL AND started_at <= ?", ago(answerLifetime)).Update("answer", nil).Error,
		s.DB.Query(ctx).Where("started_at <= ?", ago(submissionLifetime)).Delete(&submission{}).Error,
		s.DB.Query(ctx).Where("kept_at <= ?", ago(DraftLifetime)).Delete(&draft{}).Error,
	)
}
