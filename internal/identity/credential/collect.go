package credential

import (
	"cmp"
	"fmt"

	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/platform/secret"
)

// A key that an approved change makes is stored with a secret that is thrown away. Collecting it gives it a new one, so no
// secret is ever stored, even encrypted.

// KeyCollected is written when the author of a change is given the secret of the key that it made.
const KeyCollected audit.Type = "client_key_collected"

// AwaitCollection marks a key whose secret has been given to nobody.
func AwaitCollection(tx *database.Tx, keyID, approvalID string) error {
	return tx.Query().Model(&Key{ID: keyID}).Update("uncollected_from", approvalID).Error
}

func uncollected(tx *database.Tx, approvalID string) (key NamedKey, err error) {
	err = tx.Query().Scopes(withClientName).Where("uncollected_from = ?", approvalID).Where(keyWorks).Find(&key).Error
	return key, err
}

// AwaitsCollection reports whether a change has made a key that works and has not been collected.
func AwaitsCollection(tx *database.Tx, approvalID string) (bool, error) {
	key, err := uncollected(tx, approvalID)
	return key.ID != "", err
}

// Collect gives the key that a change made its secret, once. The caller must be that change's author.
func (s *Credentials) Collect(c *identity.Change, caller identity.Caller, approvalID string) (IssuedKey, error) {
	if _, err := PeopleBehind(c.Tx, caller); err != nil {
		return IssuedKey{}, err
	}
	key, err := uncollected(c.Tx, approvalID)
	if err != nil || key.ID == "" {
		return IssuedKey{}, cmp.Or[error](err, problem.New(problem.Conflict,
			"There is no key to collect: this change has made none, or its key has been collected or has ended."))
	}
	// Lists and events already show the prefix.
	plain := key.Prefix + secret.Random()[shownLength-len(keyPrefix):]
	if err := c.Query().Model(&key.Key).Select("secret_hash", "uncollected_from").Updates(Key{SecretHash: secret.Hash(plain)}).Error; err != nil {
		return IssuedKey{}, fmt.Errorf("collect a key: %w", err)
	}
	event := key.event(KeyCollected, caller.Actor())
	event.Payload.ApprovalID = approvalID
	return key.issued(plain), s.events.Emit(c.Tx, event)
}
