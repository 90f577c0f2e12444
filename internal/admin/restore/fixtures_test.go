package restore_test

import (
	"net/http"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/admin/restore"
	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/platform/localpg"
	"github.com/countersign-portal/countersign/internal/testkit/pgtest"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

const payment = `{"tool":"pay","arguments":{"n":1}}`

// scene is a portal in which the payment has been approved.
type scene struct {
	*portaltest.Portal
	t           *testing.T
	agent, dana portaltest.Caller
}

func approvedOn(t *testing.T, url string, configure ...func(*app.Settings)) scene {
	t.Helper()
	p := portaltest.StartOn(t, url, configure...)
	s := scene{Portal: p, t: t, agent: p.Client("agent"), dana: p.Approver("dana", "approver")}
	s.dana.Approve(s.agent.Open(payment))
	return s
}

// servedFrom starts a replica on another database.
func (s scene) servedFrom(url string, configure ...func(*app.Settings)) scene {
	s.t.Helper()
	p := s.Replica(append(configure, func(settings *app.Settings) { settings.DatabaseURL = url })...)
	if url != "" {
		p.SQL = pgtest.Connect(s.t, url)
	}
	return scene{Portal: p, t: s.t, agent: s.agent.At(p.Address), dana: s.dana.At(p.Address)}
}

// consume sends the payment until the portal has its database back.
func (s scene) consume() (reply portaltest.Reply) {
	s.t.Helper()
	require.Eventually(s.t, func() bool {
		reply = s.agent.Consume(payment)
		return reply.Status < http.StatusInternalServerError
	}, time.Minute, 10*time.Millisecond)
	return reply
}

func (s scene) restores() []client.Restore {
	s.t.Helper()
	return portaltest.Decode[client.RestoreList](s.Admin.Get("/api/v1/restores").Want(http.StatusOK)).Items
}

func (s scene) requireVoided(cause restore.Cause) {
	s.t.Helper()
	s.consume().Refused(client.CodeDatabaseRestored)
	s.DB.Pool().Reset()
	s.dana.Get("/api/v1/approvals").Want(http.StatusUnauthorized)
	found := s.restores()
	require.Len(s.t, found, 1)
	require.EqualValues(s.t, cause, found[0].Cause)
}

func (s scene) requireUntouched() {
	s.t.Helper()
	s.consume().Released()
	s.DB.Pool().Reset()
	s.dana.Get("/api/v1/approvals").Want(http.StatusOK)
	require.Empty(s.t, s.restores())
}

func run(t *testing.T, program string, args ...string) {
	t.Helper()
	output, err := exec.Command(program, args...).CombinedOutput()
	require.NoError(t, err, "%s: %s", program, output)
}

// pg runs one of PostgreSQL's programs.
func pg(t *testing.T, program string, args ...string) {
	t.Helper()
	dir, err := localpg.BinDir()
	require.NoError(t, err)
	run(t, filepath.Join(dir, program), args...)
}

func dump(t *testing.T, url string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "dump")
	pg(t, "pg_dump", "--format=custom", "--file", file, url)
	return file
}

// load restores a dump into the database at url, and returns url.
func load(t *testing.T, file, url string, flags ...string) string {
	t.Helper()
	pg(t, "pg_restore", append(flags, "--no-owner", "--dbname", url, file)...)
	return url
}

func execute(t *testing.T, url, statement string) {
	t.Helper()
	_, err := pgtest.Connect(t, url).Pool().Exec(t.Context(), statement)
	require.NoError(t, err)
}

// cluster is a server for one test alone.
type cluster struct {
	*localpg.Server
	dir string
}

func startCluster(t *testing.T, dir string) cluster {
	t.Helper()
	server, err := localpg.Start(t.Context(), localpg.Options{Dir: dir, Disposable: true})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, server.Stop()) })
	return cluster{server, dir}
}

func (c cluster) data() string { return filepath.Join(c.dir, "data") }

// baseBackup returns a cluster that has yet to be started.
func (c cluster) baseBackup(t *testing.T) cluster {
	t.Helper()
	backup := cluster{dir: t.TempDir()}
	pg(t, "pg_basebackup", "--checkpoint=fast", "--no-sync", "--pgdata", backup.data(), "--dbname", c.URL())
	run(t, "cp", filepath.Join(c.dir, "password"), backup.dir)
	return backup
}
