package database_test

import (
	"context"
	"errors"
	"log/slog"
	"net/url"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/testkit/pgtest"
	"github.com/countersign-portal/countersign/migrations"
)

const insert = "INSERT INTO numbers VALUES ($1)"

var errRefused = errors.New("refused")

// withNumbers has a pool of one, so a connection that is leaked or left in a transaction shows at once.
func withNumbers(t *testing.T) *database.DB {
	db := pgtest.Connect(t, withOneConnection(t, pgtest.EmptyURL(t)))
	require.NoError(t, db.Query(t.Context()).Exec("CREATE TABLE numbers (n int PRIMARY KEY)").Error)
	return db
}

func withOneConnection(t *testing.T, address string) string {
	parsed, err := url.Parse(address)
	require.NoError(t, err)
	query := parsed.Query()
	query.Set("pool_max_conns", "1")
	parsed.RawQuery = query.Encode()
	return parsed.String()
}

func numbers(t *testing.T, db *database.DB) (found []int) {
	require.NoError(t, db.Query(t.Context()).Raw("SELECT n FROM numbers ORDER BY n").Scan(&found).Error)
	return found
}

func TestTransactKeepsEveryWriteOrNone(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		finish func(tx *database.Tx, cancel func()) error
		kept   []int
	}{
		"success":               {func(*database.Tx, func()) error { return nil }, []int{1, 2, 3}},
		"error":                 {func(*database.Tx, func()) error { return errRefused }, nil},
		"failed deferred write": {func(tx *database.Tx, _ func()) error { tx.Defer(insert, 1); return nil }, nil},
		"cancelled":             {func(_ *database.Tx, cancel func()) error { cancel(); return nil }, nil},
		"swallowed failure to encode": {func(tx *database.Tx, _ func()) error {
			tx.Defer(insert, struct{ NotANumber bool }{})
			_ = tx.Query().Exec(insert, 4)
			return nil
		}, nil},
		"statement that gorm cannot build": {func(tx *database.Tx, _ func()) error {
			tx.DeferBuilt(tx.Build().Table("numbers").Update("n", 5))
			return nil
		}, nil},
		"swallowed failure": {func(tx *database.Tx, _ func()) error {
			_, _ = tx.Flush(), tx.Query().Exec(insert, 1)
			return nil
		}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			db := withNumbers(t)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			err := db.Transact(ctx, func(tx *database.Tx) error {
				require.NoError(t, tx.Query().Exec(insert, 1).Error)
				tx.Defer(insert, 2)
				require.NoError(t, tx.Flush())
				tx.Defer(insert, 3)
				return c.finish(tx, cancel)
			})
			assert.Equal(t, c.kept == nil, err != nil, "error: %v", err)
			assert.Equal(t, c.kept, numbers(t, db))
		})
	}
}

func TestStatementsRunInTheOrderOfTheCode(t *testing.T) {
	t.Parallel()
	db := withNumbers(t)
	err := db.Transact(t.Context(), func(tx *database.Tx) error {
		tx.Defer(insert, 1)
		_, err := tx.SQL().ExecContext(t.Context(), "INSERT INTO numbers SELECT max(n) + 1 FROM numbers")
		require.NoError(t, err)
		tx.DeferBuilt(tx.Build().Table("numbers").Create(map[string]any{"n": 3}))
		var seen []int
		require.NoError(t, tx.Query().Table("numbers").Order("n").Pluck("n", &seen).Error)
		assert.Equal(t, []int{1, 2, 3}, seen)
		return errRefused
	})
	assert.ErrorIs(t, err, errRefused)
	assert.Empty(t, numbers(t, db))
}

func TestTransactRollsBackOnAPanic(t *testing.T) {
	t.Parallel()
	db := withNumbers(t)
	assert.PanicsWithError(t, errRefused.Error(), func() {
		_ = db.Transact(t.Context(), func(tx *database.Tx) error {
			require.NoError(t, tx.Query().Exec(insert, 1).Error)
			panic(errRefused)
		})
	})
	assert.Empty(t, numbers(t, db))
}

func TestHoldReleasesKeepsJudgementsOutUntilTheCommit(t *testing.T) {
	t.Parallel()
	db := pgtest.Open(t)
	judge := func() error {
		return db.Transact(t.Context(), func(tx *database.Tx) error {
			tx.Defer("SET LOCAL lock_timeout = 1")
			tx.Defer(database.ShareReleaseLock)
			return nil
		})
	}
	require.NoError(t, db.Transact(t.Context(), func(tx *database.Tx) error {
		require.NoError(t, tx.HoldReleases())
		assert.ErrorContains(t, judge(), "lock timeout")
		return nil
	}))
	assert.NoError(t, judge())
}

func TestReplicasMigrateTogether(t *testing.T) {
	t.Parallel()
	address := withOneConnection(t, pgtest.EmptyURL(t))
	var replicas errgroup.Group
	for range 3 {
		db := pgtest.Connect(t, address)
		replicas.Go(func() error { return migrations.Apply(t.Context(), db) })
	}
	require.NoError(t, replicas.Wait())
	var repeats int
	require.NoError(t, pgtest.Connect(t, address).Pool().QueryRow(t.Context(),
		"SELECT count(*) - count(DISTINCT version_id) FROM goose_db_version").Scan(&repeats))
	assert.Zero(t, repeats)
}

func TestABadURLIsNotQuoted(t *testing.T) {
	t.Parallel()
	_, err := database.Open(t.Context(), "postgres://portal:hunter2@127.0.0.1:port/portal")
	assert.Equal(t, database.ErrBadURL, err)
}

func TestListenReconnects(t *testing.T) {
	t.Parallel()
	address := pgtest.EmptyURL(t)
	proxy := pgtest.Proxy(t, address)
	sender, listener := pgtest.Connect(t, address), pgtest.Connect(t, proxy.URL())
	heard := make(chan string, 8)
	var listening sync.WaitGroup
	t.Cleanup(listening.Wait)
	listening.Go(func() {
		listener.Listen(t.Context(), slog.New(slog.DiscardHandler), "decided",
			func() { heard <- "connected" }, func(payload string) { heard <- payload })
	})
	next := func() string {
		select {
		case message := <-heard:
			return message
		case <-time.After(time.Minute):
			return "nothing"
		}
	}
	for _, payload := range []string{"before the cut", "after the cut"} {
		require.Equal(t, "connected", next())
		require.NoError(t, sender.Query(t.Context()).Exec("SELECT pg_notify('decided', ?)", payload).Error)
		require.Equal(t, payload, next())
		proxy.Cut()
		proxy.Restore()
	}
}

func TestCommitsAreSyncedWhateverTheDatabasesDefault(t *testing.T) {
	t.Parallel()
	address := pgtest.EmptyURL(t)
	admin := pgtest.Connect(t, address).Query(t.Context())
	for byDefault, want := range map[string]string{"off": "on", "remote_apply": "remote_apply"} {
		require.NoError(t, admin.Exec("ALTER DATABASE "+admin.Migrator().CurrentDatabase()+" SET synchronous_commit = "+byDefault).Error)
		var got string
		require.NoError(t, pgtest.Connect(t, address).Query(t.Context()).Raw("SHOW synchronous_commit").Scan(&got).Error)
		require.Equal(t, want, got)
	}
}
