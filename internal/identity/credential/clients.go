package credential

import (
	"context"
	"fmt"
	"time"

	"gorm.io/gorm"

	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/internal/input"
)

// Client is a gateway or an agent.
type Client struct {
	ID        string `gorm:"default:gen_random_uuid()"`
	Name      string
	CreatedAt time.Time `gorm:"default:portal_now();autoCreateTime:false"`
	// Keys holds those that work, and those that stopped in the last 30 days, newest first.
	Keys []Key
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

func withRecentKeys(clients *gorm.DB) *gorm.DB {
	return clients.Preload("Keys", func(keys *gorm.DB) *gorm.DB {
		return keys.Select(keyColumns).Order("created_at DESC").
			Where("coalesce(revoked_at, expires_at, 'infinity') > portal_now() - interval '30 days'")
	})
}
