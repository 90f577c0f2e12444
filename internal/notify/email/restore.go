package email

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strconv"

	"github.com/countersign-portal/countersign/internal/admin/restore"
)

// TellOfRestore tells an admin that the database was restored, and what is left for them to do.
func (c Channel) TellOfRestore(ctx context.Context, address string, noticed restore.Restore) error {
	content := letter{
		heading: heading{"Action needed", bad}, Subject: "Action needed: Countersign's database was restored",
		Title: "The database was restored to an earlier state", Lead: noticed.Summary(),
		Footer: "You are getting this because you are an admin.", PageURL: c.Links.URL + "/admin/",
	}
	var losses []row
	for i, loss := range noticed.Losses() {
		losses = append(losses, row{"Step " + strconv.Itoa(i+1), loss})
	}
	content.add("What is left for you to do", false, losses)
	return c.send(ctx, address, fmt.Sprintf("restore.%d.%x", noticed.NoticedAt.UnixMicro(), sha256.Sum256([]byte(address))), content)
}
