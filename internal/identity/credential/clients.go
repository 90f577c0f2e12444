package credential

import (
	"context"
	"fmt"
	"time"

	"github.com/lib/pq"
	"gorm.io/gorm"

	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/internal/input"
)

// Client is a gateway or an agent.
type Client struct {
	ID   string `gorm:"default:gen_random_uuid()"`
	Name string
	// FormerNames is the names that it has had, oldest first. They stay its own.
	FormerNames pq.StringArray `gorm:"type:text[];default:'{}'"`
	RetiredAt   *time.Time
	CreatedAt   time.Time `gorm:"default:portal_now();autoCreateTime:false"`
	// Keys holds those that work, and those that stopped in the last 30 days, newest first.
	Keys []Key
}

// DefaultProfile is the client_profile of a call that gives none. It is the client's first name for good, because it is
// part of the hash by which denials, idempotency keys and unsettled outcomes find a call again.
func (c Client) DefaultProfile() string {
	if len(c.FormerNames) > 0 {
		return c.FormerNames[0]
	}
	return c.Name
}

// Clients lists every client by name. Only an admin may.
func (s *Credentials) Clients(ctx context.Context, caller identity.Caller) ([]Client, error) {
	if err := caller.RequireAdmin(); err != nil {
		return nil, err
	}
	clients := []Client{}
	if err := s.db.Query(ctx).Scopes(withRecentKeys).Order("lower(name)").Find(&clients).Error; err != nil {
		return nil, fmt.Errorf("list clients: %w", err)
	}
	return clients, nil
}

// Client returns one client. Only an admin may.
func (s *Credentials) Client(ctx context.Context, caller identity.Caller, clientID string) (client Client, err error) {
	if err := caller.RequireAdmin(); err != nil {
		return client, err
	}
	err = input.Take(s.db.Query(ctx).Scopes(withRecentKeys), "client", clientID, &client)
	return client, err
}

const creatorNames = `ARRAY(SELECT DISTINCT coalesce(nullif(email, ''), name) FROM people WHERE id = ANY (creators) ORDER BY 1) AS creator_names`

func withRecentKeys(clients *gorm.DB) *gorm.DB {
	return clients.Preload("Keys", func(keys *gorm.DB) *gorm.DB {
		return keys.Select(keyColumns, creatorNames).Order("created_at DESC").
			Where("coalesce(revoked_at, expires_at, 'infinity') > portal_now() - interval '30 days'")
	})
}
