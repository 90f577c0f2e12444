// Package pgtest gives each test a PostgreSQL database of its own. The server is the one that
// PORTAL_TEST_DATABASE_URL names, which `make test` starts for the whole run. Without it, the test binary starts one.
package pgtest

import (
	"context"
	"crypto/rand"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/demo/clock"
	"github.com/countersign-portal/countersign/internal/demo/outage"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/localpg"
)

// URL creates a migrated database, which is dropped when the test ends.
func URL(t testing.TB) string {
	t.Helper()
	template, err := migratedTemplate()
	require.NoError(t, err)
	return clone(t, template)
}

// EmptyURL creates a database with no schema, which is dropped when the test ends.
func EmptyURL(t testing.TB) string {
	t.Helper()
	return clone(t, "template0")
}

// Open connects to a new migrated database.
func Open(t testing.TB) *database.DB {
	t.Helper()
	return Connect(t, URL(t))
}

// Connect opens a pool that is closed when the test ends.
func Connect(t testing.TB, url string) *database.DB {
	t.Helper()
	db, err := database.Open(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(db.Close)
	return db
}

// Durable starts a server for this test alone, which syncs to disk as one in production does.
func Durable(t testing.TB) *localpg.Server {
	t.Helper()
	return durableIn(t, t.TempDir())
}

func durableIn(t testing.TB, dir string) *localpg.Server {
	t.Helper()
	server, err := localpg.Start(t.Context(), localpg.Options{Dir: dir})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, server.Stop()) })
	return server
}

// Advance moves the database's clock forward by d, on top of earlier moves.
func Advance(t testing.TB, db *database.DB, d time.Duration) {
	t.Helper()
	require.NoError(t, clock.Advance(t.Context(), db, d))
}

// Proxy puts a proxy that can be cut in front of the database at url, until the test ends.
func Proxy(t testing.TB, url string) *outage.Proxy {
	t.Helper()
	proxy, err := outage.Start(url)
	require.NoError(t, err)
	t.Cleanup(proxy.Close)
	return proxy
}

func clone(t testing.TB, template string) string {
	t.Helper()
	server, err := sharedServer()
	require.NoError(t, err)
	name := "portal_test_" + strings.ToLower(rand.Text())
	require.NoError(t, server.exec(t.Context(), "CREATE DATABASE "+name+" TEMPLATE "+template))
	t.Cleanup(func() {
		require.NoError(t, server.exec(context.Background(), "DROP DATABASE "+name+" WITH (FORCE)"))
	})
	return server.urlOf(name)
}
