package doctor

import (
	"context"

	"github.com/countersign-portal/countersign/internal/admin/restore"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

func checkRestoreProbes(ctx context.Context, db *database.DB) (findings []finding) {
	const subject = "restores"
	withheld, err := restore.Withheld(ctx, db)
	if err != nil {
		return []finding{{broken, subject, err.Error(), "The portal does not serve a database that it cannot check for a restore."}}
	}
	for _, probe := range withheld {
		findings = append(findings, finding{caution, subject, "the database withholds " + probe.Function + ", so " + probe.Detects + " can go unnoticed",
			"Grant it to the portal's user, or run `portal after-restore` each time that happens."})
	}
	if len(findings) == 0 {
		return []finding{{fine, subject, "the database answers every probe that shows a restore", ""}}
	}
	return findings
}
