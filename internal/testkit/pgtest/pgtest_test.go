package pgtest_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/testkit/pgtest"
)

func TestAdvanceAddsUpAndStaysInItsDatabase(t *testing.T) {
	t.Parallel()
	url := pgtest.URL(t)
	db, replica, other := pgtest.Connect(t, url), pgtest.Connect(t, url), pgtest.Open(t)
	ahead := func(db *database.DB) time.Duration {
		now, err := db.Now(t.Context())
		require.NoError(t, err)
		return time.Until(now).Round(time.Hour)
	}
	assert.Zero(t, ahead(replica))
	pgtest.Advance(t, db, time.Hour)
	pgtest.Advance(t, db, 400*24*time.Hour)
	assert.Equal(t, (400*24+1)*time.Hour, ahead(replica))
	assert.Zero(t, ahead(other))
}

func TestAnOpenTransactionSeesTheClockMove(t *testing.T) {
	t.Parallel()
	db := pgtest.Open(t)
	require.NoError(t, db.Transact(t.Context(), func(tx *database.Tx) error {
		before, err := tx.Now()
		require.NoError(t, err)
		pgtest.Advance(t, db, time.Hour)
		after, err := tx.Now()
		assert.Equal(t, time.Hour, after.Sub(before).Round(time.Hour))
		return err
	}))
}

func TestADatabaseIsDroppedWithItsTest(t *testing.T) {
	t.Parallel()
	var url string
	t.Run("owner", func(t *testing.T) {
		url = pgtest.EmptyURL(t)
		_, err := pgtest.Connect(t, url).Now(t.Context())
		assert.ErrorContains(t, err, "portal_now() does not exist")
	})
	_, err := database.Open(t.Context(), url)
	assert.ErrorContains(t, err, "does not exist")
}

func TestProxyCutsAndRestores(t *testing.T) {
	t.Parallel()
	proxy := pgtest.Proxy(t, pgtest.URL(t))
	db := pgtest.Connect(t, proxy.URL())
	proxy.Cut()
	assert.Error(t, db.Pool().Ping(t.Context()), "an open connection")
	assert.Error(t, db.Pool().Ping(t.Context()), "a new connection")
	proxy.Restore()
	assert.NoError(t, db.Pool().Ping(t.Context()))
}
