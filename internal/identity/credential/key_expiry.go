package credential

import (
	"context"
	"fmt"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/internal/input"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

// ExpiryNotice is how long before a key's end admins are told of it.
const ExpiryNotice = 7 * 24 * time.Hour

// End says when a new key stops working: at a time, or a Lifetime after it is made by the database's clock.
type End struct {
	ExpiresAt *time.Time
	Lifetime  time.Duration
}

// endOr is the end as a time, or fallback if none is given.
func (e End) endOr(tx *database.Tx, fallback *time.Time) (*time.Time, error) {
	switch {
	case e.Lifetime < 0 || e.Lifetime > 0 && e.ExpiresAt != nil:
		return nil, problem.New(problem.Invalid, "Give a key either an end or a lifetime above zero.")
	case e.Lifetime > 0:
		now, err := tx.Now()
		return new(now.Add(e.Lifetime)), err
	case e.ExpiresAt != nil:
		return e.ExpiresAt, input.RequireFuture(tx, e.ExpiresAt)
	default:
		return fallback, nil
	}
}

// expiringKeys selects the working keys that have been used, end within ExpiryNotice and have not been rotated.
func expiringKeys(keys *gorm.DB) *gorm.DB {
	return withClientName(keys).Where(keyWorks).Order("expires_at").
		Where("last_used_at IS NOT NULL AND successor_id IS NULL AND expires_at <= portal_now() + ?::interval", ExpiryNotice)
}

// ExpiringKeys lists the keys in use that are about to expire, soonest first. Only an admin may.
func (s *Credentials) ExpiringKeys(ctx context.Context, caller identity.Caller) (keys []NamedKey, err error) {
	if err := caller.RequireAdmin(); err != nil {
		return nil, err
	}
	err = s.db.Query(ctx).Scopes(expiringKeys).Find(&keys).Error
	return keys, err
}

// WarnOfExpiringKeys writes KeyExpiring once for each such key, however many replicas run it.
func (s *Credentials) WarnOfExpiringKeys(ctx context.Context) error {
	return s.db.Transact(ctx, func(tx *database.Tx) error {
		var keys []NamedKey
		err := tx.Query().Scopes(expiringKeys).Where("warned_at IS NULL").
			Clauses(clause.Locking{Strength: "NO KEY UPDATE", Options: clause.LockingOptionsSkipLocked}).Find(&keys).Error
		if err != nil {
			return fmt.Errorf("find the keys that are about to expire: %w", err)
		}
		for _, key := range keys {
			if err := tx.Query().Model(&key.Key).Update("warned_at", now).Error; err != nil {
				return err
			}
			if err := s.events.Emit(tx, key.event(KeyExpiring, audit.System("deadline"))); err != nil {
				return err
			}
		}
		return nil
	})
}
