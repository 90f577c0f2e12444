package gate_test

import (
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/app/doctor"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/testkit/desk"
	"github.com/countersign-portal/countersign/internal/testkit/pgtest"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
	"github.com/countersign-portal/countersign/internal/testkit/tools"
)

func TestThePortalWorksThroughPgBouncerInSessionMode(t *testing.T) {
	t.Parallel()
	direct := pgtest.EmptyURL(t)
	pooled := startPgBouncer(t, direct, "pool_mode = session").url
	portal := portaltest.StartOn(t, direct, func(settings *app.Settings) { settings.DatabaseURL = pooled })
	portal.Publish(desk.RefundRule(desk.ByLead) + "  - {name: reads, tool: read, effect: allow}\n")
	d := desk.Desk{Portal: portal, T: t, Agent: portal.Client("agent"), Lead: portal.Approver("lee", "lead")}

	d.Agent.Check(`{"tool":"read"}`).Released()

	id := d.Agent.Open(desk.RefundOf(1))
	d.Eventually("the portal listens for decisions", func() bool {
		return d.Count("pg_stat_activity WHERE datname = current_database() AND query LIKE 'LISTEN%approval_decided%'") == 1
	})
	replies := d.Waiting(portal, 1, func(agent portaltest.Caller) portaltest.Reply {
		return agent.Post("/api/v1/check?wait=60", desk.RefundOf(1))
	})
	d.Lead.Approve(id)
	replies()[0].Released()

	var jit string
	require.NoError(t, portal.DB.Query(t.Context()).Raw("SHOW jit").Scan(&jit).Error)
	require.Equal(t, "off", jit, "the session's settings reach the server")
}

func TestAPoolerThatSharesSessionsIsRefusedByTheStartAndTheDoctor(t *testing.T) {
	t.Parallel()
	portal := portaltest.Start(t)
	for _, mode := range []string{
		"pool_mode = transaction", "pool_mode = statement", "pool_mode = transaction\ndefault_pool_size = 1",
		"pool_mode = transaction\nserver_round_robin = 1\ndefault_pool_size = 2",
	} {
		settings := portal.Settings
		settings.DatabaseURL = startPgBouncer(t, settings.DatabaseURL, mode).url
		_, err := app.Start(t.Context(), settings, slog.New(slog.DiscardHandler))
		require.ErrorContains(t, err, "PORTAL_DATABASE_URL: it leads to a pooler", mode)
		var report strings.Builder
		require.Error(t, doctor.Run(t.Context(), settings, &report), mode)
		require.Regexp(t, "FAIL +database .*set pool_mode = session", report.String(), mode)
	}
}

func TestThePortalIsNotReadyWhileItsPoolerSharesSessions(t *testing.T) {
	t.Parallel()
	direct := pgtest.URL(t)
	pooler := startPgBouncer(t, direct, "pool_mode = session")
	portal := portaltest.StartOn(t, direct, func(settings *app.Settings) { settings.DatabaseURL = pooler.url })
	d := desk.Desk{Portal: portal, T: t}
	const listeners = "pg_stat_activity WHERE datname = current_database() AND query LIKE 'LISTEN%approval_decided%'"
	d.Eventually("the portal listens", func() bool { return d.Count(listeners) == 1 })

	pooler.setMode(t, "transaction")
	// A listener that has to reconnect looks at once, and not after its next silence.
	d.Count("(SELECT pg_terminate_backend(pid) FROM " + listeners + ") ended")
	d.Eventually("the portal finds the cause", func() bool { return errors.Is(portal.DB.SQL().PingContext(t.Context()), database.ErrSharedSessions) })
	portal.Nobody().Get("/readyz").Want(http.StatusServiceUnavailable)

	pooler.setMode(t, "session")
	d.Eventually("the portal is ready", func() bool { return portal.Nobody().Get("/readyz").Status == http.StatusOK })
}

// pgBouncer is a running PgBouncer. url leads through it to the database, and console to its own commands.
type pgBouncer struct{ url, console string }

func (b pgBouncer) setMode(t *testing.T, mode string) {
	console, err := pgconn.Connect(t.Context(), b.console)
	require.NoError(t, err)
	defer func() { _ = console.Close(t.Context()) }()
	require.NoError(t, console.Exec(t.Context(), "SET pool_mode = '"+mode+"'").Close())
}

// startPgBouncer puts PgBouncer in front of a database, with its default settings but for those given.
func startPgBouncer(t *testing.T, databaseURL, given string) pgBouncer {
	// The proxy is on loopback, which PgBouncer can reach whatever account it runs as.
	server, err := pgconn.ParseConfig(pgtest.Proxy(t, databaseURL).URL())
	require.NoError(t, err)
	dir, err := os.MkdirTemp("/tmp", "pgbouncer") // t.TempDir can be too long for a socket.
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })

	target := fmt.Sprintf("host=%s port=%d dbname=%s user=%s", server.Host, server.Port, server.Database, server.User)
	if server.Password != "" {
		target += " password='" + server.Password + "'"
	}
	settings := fmt.Sprintf("[databases]\nportal = %s\n[pgbouncer]\n%s\nauth_type = any\nadmin_users = portal\nunix_socket_dir = %s\n", target, given, dir)
	if os.Geteuid() == 0 {
		settings += "user = nobody\n" // It refuses to run as root.
		require.NoError(t, os.Chmod(dir, 0o777))
	}
	file := filepath.Join(dir, "pgbouncer.ini")
	require.NoError(t, os.WriteFile(file, []byte(settings), 0o600))
	portaltest.Launch(t, exec.Command(tools.Path(t, "pgbouncer", "/usr/sbin/pgbouncer"), file)).Await("process up")
	socket := "?port=6432&host=" + url.QueryEscape(dir)
	return pgBouncer{url: "postgres://portal@/portal" + socket, console: "postgres://portal@/pgbouncer" + socket}
}
