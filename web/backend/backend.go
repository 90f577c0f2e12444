// Package backend lists the services that the API and the pages call.
package backend

import (
	"github.com/countersign-portal/countersign/internal/admin"
	"github.com/countersign-portal/countersign/internal/admin/restore"
	"github.com/countersign-portal/countersign/internal/audit/report"
	"github.com/countersign-portal/countersign/internal/evidence"
	"github.com/countersign-portal/countersign/internal/gate"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/credential"
	"github.com/countersign-portal/countersign/internal/identity/passkey"
	"github.com/countersign-portal/countersign/internal/notify"
	"github.com/countersign-portal/countersign/internal/notify/chat"
	"github.com/countersign-portal/countersign/internal/notify/webhook"
	"github.com/countersign-portal/countersign/internal/platform/share"
	"github.com/countersign-portal/countersign/internal/review"
)

// Services holds one of each.
type Services struct {
	// URL is the portal's public address.
	URL            string
	Shares         *share.Shares
	Gate           *gate.Gate
	Reviews        *review.Service
	Administration *admin.Service
	People         *identity.People
	Credentials    *credential.Credentials
	Passkeys       *passkey.Passkeys
	Notify         *notify.Hub
	Webhooks       *webhook.Webhooks
	ChatAccounts   chat.Services
	Reports        *report.Reports
	Evidence       *evidence.Service
	Restores       *restore.Restores
}
