package identity

import (
	"context"
	"fmt"

	"gorm.io/gorm"

	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

// A mapping stops giving its role at its end, because authority_of reads the clock. This file does the rest of what a
// removal does. Every change does that first, so no later mapping or group can revive a grant that the end has broken.

func mappingsInForce(query *gorm.DB) *gorm.DB {
	return query.Where("expires_at IS NULL OR expires_at > portal_now()")
}

// EndExpiredMappings removes the mappings whose end has passed, and with them the grants that needed them.
func (p *People) EndExpiredMappings(ctx context.Context) error {
	expired, err := p.expiredMappings(p.db.Query(ctx))
	if err != nil || len(expired) == 0 {
		return err
	}
	return p.TakeAway(ctx, func(*Change) error { return nil })
}

// expiredMappings finds none in a command that has no guard. It cannot recount votes, so it leaves them to a portal.
func (p *People) expiredMappings(db *gorm.DB) (expired []Mapping, err error) {
	if !p.guarded {
		return nil, nil
	}
	if err := db.Where("expires_at <= portal_now()").Order("expires_at, id").Find(&expired).Error; err != nil {
		return nil, fmt.Errorf("find expired role mappings: %w", err)
	}
	return expired, nil
}

func (p *People) deleteExpiredMappings(tx *database.Tx) error {
	expired, err := p.expiredMappings(tx.Query())
	if err != nil || len(expired) == 0 {
		return err
	}
	ids := make([]string, len(expired))
	for i, mapping := range expired {
		ids[i] = mapping.ID
	}
	// The guard compares authority before and after a change, so it must first see these in force. No other transaction does.
	if err := tx.Query().Model(&Mapping{}).Where("id IN ?", ids).Update("expires_at", nil).Error; err != nil {
		return err
	}
	return p.guard(tx, true, func() error {
		c := &Change{Tx: tx, people: p}
		for _, mapping := range expired {
			if err := c.deleteMapping(MappingExpired, audit.System("deadline"), mapping); err != nil {
				return err
			}
		}
		return nil
	})
}
