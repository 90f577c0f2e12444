package doctor

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

func checkDatabase(ctx context.Context, settings app.Settings) []finding {
	const subject = "database"
	address := strings.TrimSpace(settings.DatabaseURL)
	if address == "" {
		return []finding{{caution, subject, "none is set, so the portal runs a private one that nothing backs up", "Set PORTAL_DATABASE_URL for production."}}
	}
	unreachable := func(err error) []finding {
		return []finding{{broken, subject, err.Error(), "Check PORTAL_DATABASE_URL, and that PostgreSQL accepts this host and user."}}
	}
	db, err := database.Open(ctx, address)
	if errors.Is(err, database.ErrSharedSessions) {
		return []finding{{broken, subject, err.Error(), "Change the pooler's mode, or PORTAL_DATABASE_URL. The portal will not start until then."}}
	} else if err != nil {
		return unreachable(err)
	}
	defer db.Close()
	var (
		version                        string
		readOnly, mayCreate, isDurable bool
	)
	err = db.SQL().QueryRowContext(ctx, `SELECT split_part(current_setting('server_version'), ' ', 1), current_setting('transaction_read_only')::bool,
		has_schema_privilege(current_schema(), 'CREATE') IS TRUE,
		current_setting('fsync')::bool`).Scan(&version, &readOnly, &mayCreate, &isDurable)
	switch {
	case err != nil:
		return unreachable(err)
	case readOnly:
		return []finding{{broken, subject, "it is read-only", "Point PORTAL_DATABASE_URL at the primary."}}
	case !mayCreate:
		return []finding{{broken, subject, "the user cannot create tables, so migrations would fail", "Make the user the database's owner."}}
	}
	durability := finding{fine, subject, fmt.Sprintf("PostgreSQL %s, writable, with commits synced to disk", version), ""}
	if !isDurable {
		durability = finding{caution, subject, "commits are not synced to disk, so a crash can lose decisions and revive spent grants",
			"Turn fsync on."}
	}
	return append([]finding{durability}, checkRestoreProbes(ctx, db)...)
}
