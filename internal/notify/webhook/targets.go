package webhook

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/google/uuid"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/notify"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/platform/secret"
	"github.com/countersign-portal/countersign/internal/platform/secret/rekey"
	"github.com/countersign-portal/countersign/internal/platform/visible"
)

// The events that this package writes.
const (
	Set      audit.Type = "webhook_set"
	Removed  audit.Type = "webhook_removed"
	Enabled  audit.Type = "webhook_enabled"
	Disabled audit.Type = "webhook_disabled"
)

const secretPurpose secret.Purpose = "webhook secret"

const (
	secretBytes = 32
	maxURLBytes = 2048
	testType    = "webhook_test"
)

// Secrets is where the signing secrets are stored.
var Secrets = rekey.Column{Table: "webhooks", Name: "secret", Purpose: secretPurpose}

var errNoWebhook = problem.New(problem.NotFound, "No webhook has this ID.")

// Webhook is where one client is called.
type Webhook struct {
	ID, ClientID, URL string
	// Client is the client's name.
	Client string `gorm:"->"`
	// EncryptedSecret is bound to ID.
	EncryptedSecret []byte `gorm:"column:secret"`
	CreatedAt       time.Time
	// DisabledAt is when the target answered 410.
	DisabledAt *time.Time
	// FailingSince and LastError are set while the latest call, or test, has failed.
	FailingSince *time.Time
	LastError    string
}

// Set gives a client a target and a new secret, which is not shown again, in place of any that it had. Calls that
// are still waiting go to the new target at once. Admins only.
func (w *Webhooks) Set(ctx context.Context, caller identity.Caller, clientName, address string) (hook Webhook, signingSecret string, err error) {
	if err := caller.RequireAdmin(); err != nil {
		return hook, "", err
	}
	clientName, address = strings.TrimSpace(clientName), strings.TrimSpace(address)
	if err := checkTarget(clientName, address); err != nil {
		return hook, "", err
	}
	id, key := uuid.NewString(), make([]byte, secretBytes)
	rand.Read(key)
	err = w.hub.Transact(ctx, func(tx *database.Tx) error {
		var named struct{ ID, Name string }
		if err := tx.Query().Table("clients").Select("id, name").Where("id = client_named(?)", clientName).Find(&named).Error; err != nil {
			return err
		} else if named.ID == "" {
			return problem.New(problem.Invalid, "No client is named %q. Create a key for it first.", visible.Line(clientName))
		}
		now, err := tx.Now()
		if err != nil {
			return err
		}
		hook = Webhook{ID: id, ClientID: named.ID, Client: named.Name, URL: address, EncryptedSecret: w.keys.Encrypt(secretPurpose, key, id), CreatedAt: now}
		replace := clause.OnConflict{
			Columns:   []clause.Column{{Name: "client_id"}},
			DoUpdates: clause.AssignmentColumns([]string{"id", "url", "secret", "created_at", "disabled_at", "failing_since", "last_error"}),
		}
		if err := tx.Query().Clauses(replace).Create(&hook).Error; err != nil {
			return fmt.Errorf("store the webhook: %w", err)
		}
		if err := w.retryWaiting(tx, hook.ClientID); err != nil {
			return err
		}
		return w.emit(tx, Set, caller.Actor(), hook)
	})
	if err != nil {
		return Webhook{}, "", err
	}
	awaitReplicas()
	return hook, "whsec_" + base64.StdEncoding.EncodeToString(key), nil
}

func checkTarget(clientName, address string) error {
	if err := approval.CheckText("client", clientName, approval.MaxNameBytes); err != nil {
		return err
	}
	if err := approval.CheckText("url", address, maxURLBytes); err != nil {
		return err
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "https" && parsed.Scheme != "http" || parsed.Hostname() == "" || parsed.User != nil || strings.Contains(address, " ") {
		return problem.New(problem.Invalid, "url must look like https://agents.example.com/hooks, with no space, user name or password.")
	}
	return nil
}

// List returns every webhook, by client. Admins only.
func (w *Webhooks) List(ctx context.Context, caller identity.Caller) ([]Webhook, error) {
	if err := caller.RequireAdmin(); err != nil {
		return nil, err
	}
	return w.find(ctx, &Webhook{})
}

// Remove deletes a webhook. Calls that are still waiting are dropped. Admins only.
func (w *Webhooks) Remove(ctx context.Context, caller identity.Caller, id string) error {
	found, err := w.forAdmin(ctx, caller, id)
	if err != nil {
		return err
	}
	return w.change(ctx, Removed, caller.Actor(), found, func(row *gorm.DB) *gorm.DB { return row.Delete(&found) })
}

// Enable undoes a 410. Admins only.
func (w *Webhooks) Enable(ctx context.Context, caller identity.Caller, id string) error {
	found, err := w.forAdmin(ctx, caller, id)
	if err != nil {
		return err
	}
	defer awaitReplicas()
	return w.change(ctx, Enabled, caller.Actor(), found, func(row *gorm.DB) *gorm.DB {
		return row.Where("disabled_at IS NOT NULL").Update("disabled_at", nil)
	})
}

// Test calls a target once, now. failure is empty if it answered 2xx. Admins only.
func (w *Webhooks) Test(ctx context.Context, caller identity.Caller, id string) (failure string, err error) {
	found, err := w.forAdmin(ctx, caller, id)
	if err != nil {
		return "", err
	}
	m := newMessage(testType, found.ClientID)
	body, err := json.Marshal(client.WebhookEvent{Type: testType, Timestamp: m.At})
	if err != nil {
		return "", err
	}
	refused := w.post(ctx, found, m.ID, body)
	if refused != nil {
		failure = notify.ErrorText(refused)
	}
	return failure, w.recordCall(ctx, found, refused)
}

func (w *Webhooks) disable(ctx context.Context, hook Webhook) error {
	return w.change(ctx, Disabled, audit.System("webhook"), hook, func(row *gorm.DB) *gorm.DB {
		return row.Where("disabled_at IS NULL").Update("disabled_at", gorm.Expr("portal_now()"))
	})
}

// change applies a statement to a webhook's row, and writes an event if that changed anything.
func (w *Webhooks) change(ctx context.Context, kind audit.Type, actor audit.Actor, hook Webhook, statement func(row *gorm.DB) *gorm.DB) error {
	return w.hub.Transact(ctx, func(tx *database.Tx) error {
		if changed := statement(tx.Query().Model(&hook)); changed.Error != nil || changed.RowsAffected == 0 {
			return changed.Error
		}
		return w.emit(tx, kind, actor, hook)
	})
}

// emit records only the host, since the rest of a URL may hold a token.
func (w *Webhooks) emit(tx *database.Tx, kind audit.Type, actor audit.Actor, hook Webhook) error {
	address, err := url.Parse(hook.URL)
	if err != nil {
		return notify.WithoutURL(err)
	}
	details := map[string]string{"webhook_id": hook.ID, "client": hook.Client, "host": address.Host}
	return w.hub.Emit(tx, audit.Event{Type: kind, Actor: actor, Payload: audit.Payload{Details: details}})
}

func (w *Webhooks) forAdmin(ctx context.Context, caller identity.Caller, id string) (Webhook, error) {
	if err := caller.RequireAdmin(); err != nil {
		return Webhook{}, err
	}
	parsed, err := uuid.Parse(id)
	if err != nil {
		return Webhook{}, errNoWebhook
	}
	targets, err := w.find(ctx, &Webhook{ID: parsed.String()})
	if err != nil {
		return Webhook{}, err
	}
	if len(targets) == 0 {
		return Webhook{}, errNoWebhook
	}
	return targets[0], nil
}

// find lists the webhooks that have the fields which are set in like.
func (w *Webhooks) find(ctx context.Context, like *Webhook) (hooks []Webhook, err error) {
	err = w.hub.Transact(ctx, func(tx *database.Tx) error {
		return tx.Query().Select("webhooks.*, c.name AS client").Joins("JOIN clients c ON c.id = webhooks.client_id").
			Where(like).Order("lower(c.name)").Find(&hooks).Error
	})
	return hooks, err
}
