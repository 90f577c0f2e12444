package database_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/testkit/pgtest"
)

func TestHoldReleasesWaitsForAStuckJudgementWithoutHoldingUpOthers(t *testing.T) {
	t.Parallel()
	db := pgtest.Open(t)
	held := make(chan error, 1)
	require.NoError(t, db.Transact(t.Context(), func(stuck *database.Tx) error {
		require.NoError(t, stuck.Query().Exec(database.ShareReleaseLock).Error)
		go func() { held <- db.Transact(t.Context(), (*database.Tx).HoldReleases) }()
		pgtest.AwaitHoldReleases(t, db)
		require.NoError(t, db.Transact(t.Context(), func(other *database.Tx) error {
			return other.Query().Exec("SET LOCAL lock_timeout = 1; " + database.ShareReleaseLock).Error
		}))
		require.Empty(t, held)
		return nil
	}))
	require.NoError(t, <-held)
}
