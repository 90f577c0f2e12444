package restore_test

import (
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/admin/restore"
	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/app/doctor"
	"github.com/countersign-portal/countersign/internal/testkit/pgtest"
)

func synchronousFailover(s *app.Settings) { s.SynchronousFailover = true }

func promote(t *testing.T, backup cluster) string {
	t.Helper()
	require.NoError(t, os.WriteFile(filepath.Join(backup.data(), "standby.signal"), nil, 0o600))
	standby := startCluster(t, backup.dir)
	execute(t, standby.URL(), "SELECT pg_promote()")
	return standby.URL()
}

func TestANewTimelineReleasesNothingAgain(t *testing.T) {
	t.Parallel()
	primary := startCluster(t, t.TempDir())
	live := approvedOn(t, primary.URL())
	lagging, synchronous, pointInTime := primary.baseBackup(t), primary.baseBackup(t), primary.baseBackup(t)

	failedOver := live.servedFrom(promote(t, synchronous), synchronousFailover)
	// The new timeline is now the database's own, for a replica without the setting too.
	live.servedFrom(failedOver.Settings.DatabaseURL).requireUntouched()

	execute(t, primary.URL(), "SELECT pg_create_restore_point('before')")
	live.agent.Consume(payment).Released()
	live.servedFrom(promote(t, lagging)).requireVoided(restore.NewTimeline)

	run(t, "cp", "-R", filepath.Join(primary.data(), "pg_wal"), filepath.Join(pointInTime.data(), "archive"))
	for name, content := range map[string]string{
		"recovery.signal":      "",
		"postgresql.auto.conf": "restore_command = 'cp archive/%f %p'\nrecovery_target_name = 'before'\nrecovery_target_action = 'promote'\nhot_standby = off\n",
	} {
		require.NoError(t, os.WriteFile(filepath.Join(pointInTime.data(), name), []byte(content), 0o600))
	}
	live.servedFrom(startCluster(t, pointInTime.dir).URL()).requireVoided(restore.NewTimeline)
}

func TestARunningReplicaTellsASnapshotFromACrash(t *testing.T) {
	t.Parallel()
	server, snapshot := startCluster(t, t.TempDir()), filepath.Join(t.TempDir(), "snapshot")
	live := approvedOn(t, server.URL(), synchronousFailover)
	require.NoError(t, server.Crash())
	run(t, "cp", "-R", server.data(), snapshot)
	require.NoError(t, server.Restart(t.Context()))
	live.requireUntouched()

	require.NoError(t, server.Crash())
	require.NoError(t, os.RemoveAll(server.data()))
	require.NoError(t, os.Rename(snapshot, server.data()))
	require.NoError(t, server.Restart(t.Context()))
	live.requireVoided(restore.HistoryShorter)
}

func TestACopiedDataDirectoryReleasesNothingAgain(t *testing.T) {
	t.Parallel()
	dir, backup := t.TempDir(), t.TempDir()
	private := func(s *app.Settings) { s.DatabaseURL, s.DataDir = "", dir }
	// The scene's own database goes unused.
	first := approvedOn(t, pgtest.URL(t), private)
	require.NoError(t, first.Stop())
	run(t, "cp", "-a", dir+"/.", backup)

	restarted := first.servedFrom("")
	restarted.requireUntouched()
	require.NoError(t, restarted.Stop())

	// Written over the files that are there, the copy even keeps their inode numbers.
	run(t, "cp", "-a", backup+"/.", dir)
	reader, err := app.Storage{DataDir: dir, KeepSchema: true}.Open(t.Context(), slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	require.NoError(t, reader.Close())
	first.servedFrom("").requireVoided(restore.DirectoryCopied)
	first.servedFrom("", func(s *app.Settings) { s.DataDir = backup }).requireVoided(restore.DirectoryCopied)
}

func TestWithheldProbesAreNamedAndTheRestStillWork(t *testing.T) {
	t.Parallel()
	server := startCluster(t, t.TempDir())
	execute(t, server.URL(), `CREATE ROLE limited LOGIN PASSWORD 'limited'; ALTER DATABASE postgres OWNER TO limited;
		REVOKE EXECUTE ON FUNCTION pg_control_system, pg_walfile_name FROM PUBLIC`)
	address, err := url.Parse(server.URL())
	require.NoError(t, err)
	address.User = url.UserPassword("limited", "limited")
	live := approvedOn(t, address.String())

	var out strings.Builder
	require.NoError(t, doctor.Run(t.Context(), live.Settings, &out))
	require.Regexp(t, `(?s)warn +restores +the database withholds pg_control_system.*warn +restores +the database withholds pg_walfile_name`, out.String())

	backup := dump(t, address.String())
	live.requireUntouched()
	require.NoError(t, live.Stop())
	live.servedFrom(load(t, backup, address.String(), "--clean", "--no-acl")).requireVoided(restore.DumpLoaded)
}
