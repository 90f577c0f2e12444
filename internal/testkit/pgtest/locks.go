package pgtest

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/platform/database"
)

// AwaitHoldReleases returns once HoldReleases has failed to get the release lock, and is waiting for its holders to end.
func AwaitHoldReleases(t *testing.T, db *database.DB) {
	t.Helper()
	AwaitBackend(t, db, "starts_with(query, 'SELECT virtualtransaction FROM pg_locks') AND xact_start IS NOT NULL")
}

// AwaitBackend returns once a connection to the database meets a condition on pg_stat_activity.
func AwaitBackend(t *testing.T, db *database.DB, condition string) {
	t.Helper()
	require.Eventually(t, func() bool {
		var found int64
		err := db.Query(t.Context()).Table("pg_stat_activity").Where("datname = current_database()").Where(condition).Count(&found).Error
		return err == nil && found > 0
	}, 30*time.Second, 5*time.Millisecond, condition)
}
