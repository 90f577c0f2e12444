package gate_test

import (
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/testkit/desk"
	"github.com/countersign-portal/countersign/internal/testkit/pgtest"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
	"github.com/countersign-portal/countersign/internal/testkit/tools"
)

func TestThePortalWorksThroughPgBouncerInSessionMode(t *testing.T) {
	t.Parallel()
	direct := pgtest.EmptyURL(t)
	pooled := startPgBouncer(t, direct)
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

// startPgBouncer puts PgBouncer, with its default settings, in front of a database and returns the URL that leads through it.
func startPgBouncer(t *testing.T, databaseURL string) string {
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
	settings := fmt.Sprintf("[databases]\nportal = %s\n[pgbouncer]\npool_mode = session\nauth_type = any\nunix_socket_dir = %s\n", target, dir)
	if os.Geteuid() == 0 {
		settings += "user = nobody\n" // It refuses to run as root.
		require.NoError(t, os.Chmod(dir, 0o777))
	}
	file := filepath.Join(dir, "pgbouncer.ini")
	require.NoError(t, os.WriteFile(file, []byte(settings), 0o600))
	portaltest.Launch(t, exec.Command(tools.Path(t, "pgbouncer", "/usr/sbin/pgbouncer"), file)).Await("process up")
	return "postgres://portal@/portal?port=6432&host=" + url.QueryEscape(dir)
}
