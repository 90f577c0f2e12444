package credential

import (
	"context"
	"fmt"
	"strings"

	"gorm.io/gorm"

	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/internal/input"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

// A name belongs to one client for good. Policies and limits' totals go by name, so a second client with the same name
// would inherit the first one's rules, and be mistaken for it in the history.

// clientNamed finds the client that has or has had a name. Its ID is empty if there is none.
func clientNamed(db *gorm.DB, name string) (client Client, err error) {
	err = db.Where("id = client_named(?)", name).Find(&client).Error
	return client, err
}

func findOrCreateClient(tx *database.Tx, name string) (Client, error) {
	client, err := clientNamed(tx.Query(), name)
	switch {
	case err != nil:
		return Client{}, fmt.Errorf("find a client: %w", err)
	case client.ID == "":
		client.Name = name
		err = tx.Query().Create(&client).Error
		return client, err
	case client.RetiredAt != nil || !strings.EqualFold(client.Name, name):
		return Client{}, client.keepsName(name)
	default:
		return client, nil
	}
}

func (c Client) keepsName(name string) error {
	if c.RetiredAt != nil {
		return problem.New(problem.Conflict, "The name %q belongs to a retired client, and stays with its history. Choose another.", name)
	}
	return problem.New(problem.Conflict, "The name %q belongs to the client that is now called %q.", name, c.Name)
}

// CheckRename returns a client and its new name as it would be stored, or refuses the name. Only an admin may.
func (s *Credentials) CheckRename(tx *database.Tx, caller identity.Caller, clientID, typed string) (client Client, name string, err error) {
	if err := caller.RequireAdmin(); err != nil {
		return client, "", err
	}
	if err := input.Take(tx.Query(), "client", clientID, &client); err != nil {
		return client, "", err
	}
	if client.RetiredAt != nil {
		return client, "", problem.New(problem.Conflict, "This client is retired, so it cannot be renamed.")
	}
	if name, err = input.RequiredText("client's name", typed, input.MaxName); err != nil {
		return client, "", err
	}
	holder, err := clientNamed(tx.Query(), name)
	if err == nil && holder.ID != "" && holder.ID != client.ID {
		err = holder.keepsName(name)
	}
	return client, name, err
}

// Rename stores a name that CheckRename has returned in the same change.
func (s *Credentials) Rename(c *identity.Change, caller identity.Caller, client Client, name string, details map[string]string) error {
	details["previous_name"] = client.Name
	if err := c.Query().Model(&Client{ID: client.ID}).Updates(Client{Name: name, FormerNames: append(client.FormerNames, client.Name)}).Error; err != nil {
		return fmt.Errorf("rename a client: %w", err)
	}
	return s.events.Emit(c.Tx, audit.Event{Type: ClientRenamed, Actor: caller.Actor(), Payload: audit.Payload{ClientID: client.ID, Client: name, Details: details}})
}

// RetireClient revokes a client's keys, and lets it have no more. In the same transaction, while releases are held,
// endApprovals ends its open approvals. Retiring it again changes nothing. Only an admin may.
func (s *Credentials) RetireClient(ctx context.Context, caller identity.Caller, clientID string, endApprovals func(*database.Tx, Client) error) error {
	if err := caller.RequireAdmin(); err != nil {
		return err
	}
	return s.people.TakeAway(ctx, func(c *identity.Change) error {
		var client Client
		if err := input.Take(c.Query().Preload("Keys", keyWorks), "client", clientID, &client); err != nil || client.RetiredAt != nil {
			return err
		}
		if err := c.Query().Model(&Client{ID: client.ID}).Update("retired_at", now).Error; err != nil {
			return fmt.Errorf("retire a client: %w", err)
		}
		for _, key := range client.Keys {
			if err := s.revokeKey(c, caller, NamedKey{Key: key, Client: client.Name}); err != nil {
				return err
			}
		}
		if err := endApprovals(c.Tx, client); err != nil {
			return err
		}
		return s.events.Emit(c.Tx, audit.Event{Type: ClientRetired, Actor: caller.Actor(), Payload: audit.Payload{ClientID: client.ID, Client: client.Name}})
	})
}
