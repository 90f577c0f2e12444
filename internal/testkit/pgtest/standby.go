package pgtest

import (
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/platform/localpg"
)

// SynchronousStandby starts a durable server that streams from primary, and returns once primary's commits wait for it.
// Its own commits wait for nobody if it is promoted.
func SynchronousStandby(t testing.TB, primary *localpg.Server) *localpg.Server {
	t.Helper()
	dir := t.TempDir()
	programs, err := localpg.BinDir()
	require.NoError(t, err)
	// The slot keeps the log that is written between the backup and the standby's start.
	output, err := exec.Command(filepath.Join(programs, "pg_basebackup"), "--checkpoint=fast", "--no-sync", "--no-manifest", "--write-recovery-conf",
		"--create-slot", "--slot=standby", "--pgdata", filepath.Join(dir, "data"), "--dbname", primary.URL()).CombinedOutput()
	require.NoError(t, err, "%s", output)
	address, err := url.Parse(primary.URL())
	require.NoError(t, err)
	password, _ := address.User.Password()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "password"), []byte(password), 0o600))
	standby := durableIn(t, dir)

	db := Connect(t, primary.URL())
	awaitStandby := func(condition string) {
		require.Eventually(t, func() (met bool) {
			return db.Pool().QueryRow(t.Context(), "SELECT EXISTS (SELECT FROM pg_stat_replication WHERE "+condition+")").Scan(&met) == nil && met
		}, 3*time.Minute, 20*time.Millisecond, condition)
	}
	awaitStandby("state = 'streaming'")
	for _, statement := range []string{"ALTER SYSTEM SET synchronous_standby_names = '*'", "SELECT pg_reload_conf()"} {
		_, err := db.Pool().Exec(t.Context(), statement)
		require.NoError(t, err)
	}
	awaitStandby("sync_state = 'sync'")
	return standby
}
