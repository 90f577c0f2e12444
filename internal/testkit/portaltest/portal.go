// Package portaltest runs the whole portal for a test, on a real database and sign-in provider.
package portaltest

import (
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/demo/idp"
	"github.com/countersign-portal/countersign/internal/identity/credential"
	"github.com/countersign-portal/countersign/internal/identity/signin"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/testkit/pgtest"
)

// AdminGroup is the provider's group whose members are admins.
const AdminGroup = "portal-admins"

// Portal is one replica in this process, and all that it needs.
type Portal struct {
	// App's URL is the first replica's, and its Address this one's.
	*app.App
	Provider *idp.Provider
	Settings app.Settings
	// Admin has an admin key of the client "operator".
	Admin Caller
	// SQL reaches the database even when the portal cannot, or has stopped.
	SQL *database.DB
	// Log holds what this replica has logged.
	Log *Log

	t testing.TB
}

// Start runs a portal until the test ends.
func Start(t testing.TB, configure ...func(*app.Settings)) *Portal {
	t.Helper()
	return StartOn(t, pgtest.URL(t), configure...)
}

// StartOn is Start on a database of the test's choosing.
func StartOn(t testing.TB, databaseURL string, configure ...func(*app.Settings)) *Portal {
	t.Helper()
	p := prepare(t, databaseURL)
	p.start(configure)
	p.Admin = p.Key(credential.NewKey{Client: "operator", Admin: true})
	return p
}

// prepare starts a provider, and makes the settings of a portal that uses it.
func prepare(t testing.TB, databaseURL string) *Portal {
	t.Helper()
	provider, err := idp.Start()
	require.NoError(t, err)
	t.Cleanup(provider.Close)

	p := &Portal{Provider: provider, t: t}
	p.Settings, err = app.DefaultSettings()
	require.NoError(t, err)
	p.Settings.Listen, p.Settings.DatabaseURL = "127.0.0.1:0", databaseURL
	p.Settings.SecretKey, p.Settings.Admins = strings.Repeat("k", 32), []string{"group:" + AdminGroup}
	p.Settings.OIDC.Issuer, p.Settings.OIDC.ClientID, p.Settings.OIDC.ClientSecret = provider.Issuer(), idp.ClientID, idp.ClientSecret
	p.SQL = pgtest.Connect(t, p.Settings.DatabaseURL)
	return p
}

// Replica starts another portal in this process that shares only the database and the provider.
// To restart a portal, Stop it and then start a replica.
func (p *Portal) Replica(configure ...func(*app.Settings)) *Portal {
	p.t.Helper()
	replica := *p
	replica.Settings.Listen = "127.0.0.1:0"
	replica.start(configure)
	replica.Admin = p.Admin.At(replica.Address)
	return &replica
}

func (p *Portal) start(configure []func(*app.Settings)) {
	p.t.Helper()
	for _, change := range configure {
		change(&p.Settings)
	}
	p.Log = newLog(p.t.Output())
	running, err := app.Start(p.t.Context(), p.Settings, slog.New(slog.NewTextHandler(p.Log, nil)))
	require.NoError(p.t, err)
	p.t.Cleanup(func() {
		// The server would wait five seconds for a connection that was opened and never used.
		transport.CloseIdleConnections()
		require.NoError(p.t, running.Stop())
	})
	p.App, p.Settings.URL = running, running.URL
	p.Provider.AllowRedirect(running.URL + signin.CallbackPath)
}

// Advance moves the clock that decides every deadline.
func (p *Portal) Advance(d time.Duration) {
	p.t.Helper()
	pgtest.Advance(p.t, p.SQL, d)
}

// Count runs SELECT count(*) FROM from, which may go on with a WHERE clause over args.
func (p *Portal) Count(from string, args ...any) (count int) {
	p.t.Helper()
	require.NoError(p.t, p.SQL.Pool().QueryRow(p.t.Context(), "SELECT count(*) FROM "+from, args...).Scan(&count))
	return count
}

// EventTypes lists the types of an approval's audit events, in order.
func (p *Portal) EventTypes(approvalID string) (types []string) {
	p.t.Helper()
	require.NoError(p.t, p.SQL.Query(p.t.Context()).Table("events").Where("approval_id = ?", approvalID).Order("id").Pluck("type", &types).Error)
	return types
}
