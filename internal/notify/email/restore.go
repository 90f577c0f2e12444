package email

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strconv"

	"github.com/countersign-portal/countersign/internal/admin/restore"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/notify"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

// restoreNotice tells one admin of one restore.
type restoreNotice struct {
	Restore restore.Restore `json:"restore"`
	Address string          `json:"address"`
}

// announceRestore writes to every admin, whatever they have turned off: it is not about a request.
func (c *channel) announceRestore(ctx context.Context, job notify.Job[string]) error {
	admins, err := c.hub.AdminAddresses(ctx)
	if err != nil {
		return err
	}
	return c.hub.Transact(ctx, func(tx *database.Tx) error {
		var noticed restore.Restore
		err := tx.Query().Take(&noticed, "id = ?", job.Args).Error
		for i := 0; i < len(admins) && err == nil; i++ {
			err = c.restoreMessage.Queue(tx, notify.Job[restoreNotice]{Args: restoreNotice{noticed, admins[i]}})
		}
		return err
	})
}

func (c *channel) sendRestore(ctx context.Context, job notify.Job[restoreNotice]) error {
	noticed, to := job.Args.Restore, notify.Recipient{Authority: approval.Authority{Email: job.Args.Address}}
	content := letter{
		heading: heading{"Action needed", bad}, Subject: "Action needed: Countersign's database was restored",
		Title: "The database was restored to an earlier state", Lead: noticed.Summary(),
		Footer: "You are getting this because you are an admin.", PageURL: c.hub.Links.URL + "/admin/",
	}
	var losses []row
	for i, loss := range noticed.Losses() {
		losses = append(losses, row{"Step " + strconv.Itoa(i+1), loss})
	}
	content.add("What is left for you to do", false, losses)
	return c.post(ctx, to, fmt.Sprintf("restore.%d.%x", noticed.NoticedAt.UnixMicro(), sha256.Sum256([]byte(to.Email))), content)
}

// warnOfRestore adds to a letter that asks for a decision, if the call may have run before a restore.
func (c *channel) warnOfRestore(ctx context.Context, content *letter, a *approval.Approval) error {
	if a.Replaces == "" || a.Status != approval.Pending {
		return nil
	}
	earlier, err := c.hub.Approval(ctx, a.Replaces)
	if err == nil && earlier.MayHaveRun() {
		content.Tone = warn
		content.Lead = earlier.Summary() + " Check at the target before you approve. " + content.Lead
	}
	return err
}
