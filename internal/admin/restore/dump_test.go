package restore_test

import (
	"log/slog"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/admin/restore"
	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/store"
	"github.com/countersign-portal/countersign/internal/testkit/pgtest"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

func TestADumpReleasesNothingAgain(t *testing.T) {
	t.Parallel()
	live := approvedOn(t, pgtest.URL(t))
	backup := dump(t, live.Settings.DatabaseURL)
	live.agent.Consume(payment).Released()

	// In a new cluster, and in a new database of the same one.
	live.servedFrom(load(t, backup, startCluster(t, t.TempDir()).URL())).requireVoided(restore.DumpLoaded)
	live.servedFrom(load(t, backup, pgtest.EmptyURL(t))).requireVoided(restore.DumpLoaded)

	// Over the old database, under two replicas whose connections stay open.
	other := live.servedFrom(live.Settings.DatabaseURL)
	// A query of the portal's can deadlock with the dropping of tables, so they are all locked first.
	script := backup + ".sql"
	pg(t, "pg_restore", "--clean", "--no-owner", "--file", script, backup)
	pg(t, "psql", "--single-transaction", "--set=ON_ERROR_STOP=1", "--command", lockEveryTable, "--file", script, live.Settings.DatabaseURL)
	live.requireVoided(restore.DumpLoaded)
	other.requireVoided(restore.DumpLoaded)

	// What is approved afterwards outlasts a restart.
	erin := live.Approver("erin", "approver")
	erin.Approve(live.agent.Open(payment))
	restarted := live.servedFrom(live.Settings.DatabaseURL)
	restarted.agent.Consume(payment).Released()
	require.Len(t, restarted.restores(), 1)
}

const lockEveryTable = `DO $$ BEGIN LOOP BEGIN
	EXECUTE (SELECT 'LOCK ' || string_agg(quote_ident(tablename), ', ') || ' NOWAIT' FROM pg_tables WHERE schemaname = 'public');
	RETURN;
EXCEPTION WHEN lock_not_available THEN END; END LOOP; END $$`

func TestAnOpenConnectionCannotLockARestoredApproval(t *testing.T) {
	t.Parallel()
	live := approvedOn(t, pgtest.URL(t))
	id := live.agent.Open(`{"tool":"other"}`)
	require.NoError(t, live.Stop())
	lock := func() error {
		return live.SQL.Transact(t.Context(), func(tx *database.Tx) error {
			_, err := store.Lock(tx, store.Selection{IDs: []string{id}})
			return err
		})
	}
	execute(t, live.Settings.DatabaseURL, "VACUUM (FULL, FREEZE) approvals, database_marker")
	require.NoError(t, lock())
	load(t, dump(t, live.Settings.DatabaseURL), live.Settings.DatabaseURL, "--clean")
	require.True(t, store.FoundRestored(lock()))
}

func TestAHalfLoadedDumpIsNotServedAndCommandsNoticeAWholeOne(t *testing.T) {
	t.Parallel()
	live := approvedOn(t, pgtest.URL(t))
	backup, storage := dump(t, live.Settings.DatabaseURL), app.Storage{DatabaseURL: pgtest.EmptyURL(t)}
	log := slog.New(slog.DiscardHandler)
	load(t, backup, storage.DatabaseURL, "--section=pre-data", "--section=data")
	_, err := storage.Open(t.Context(), log)
	require.ErrorContains(t, err, "still being loaded")

	load(t, backup, storage.DatabaseURL, "--section=post-data")
	db, err := storage.Open(t.Context(), log)
	require.NoError(t, err)
	var status string
	require.NoError(t, db.Query(t.Context()).Table("approvals").Select("status").Scan(&status).Error)
	require.Equal(t, "stale", status)
	require.NoError(t, db.Close())
	live.servedFrom(storage.DatabaseURL).requireVoided(restore.DumpLoaded)
}

func TestADatabaseCopiedAsATemplateReleasesNothing(t *testing.T) {
	t.Parallel()
	server := startCluster(t, t.TempDir())
	named := func(name string) string {
		address, err := url.Parse(server.URL())
		require.NoError(t, err)
		address.Path = name
		return address.String()
	}
	live := approvedOn(t, server.URL())
	require.NoError(t, live.Stop())
	live.SQL.Close()
	execute(t, named("template1"), "CREATE DATABASE copy TEMPLATE postgres")
	live.servedFrom(named("copy")).requireVoided(restore.DumpLoaded)
}

func TestAStepThatMayHaveRunIsNotRenewed(t *testing.T) {
	t.Parallel()
	const step = `{"tool":"pay","arguments":{"n":2},"run_id":"r","operation_key":"k","renew":true}`
	live := approvedOn(t, pgtest.URL(t))
	voided := live.dana.Approve(live.agent.Open(step)).ApprovalID
	// The grant is overdue by the time of the restore. Were it recorded as expired, it could be renewed.
	require.NoError(t, live.Stop())
	execute(t, live.Settings.DatabaseURL, "UPDATE approvals SET expires_at = portal_now()")
	s := live.servedFrom(load(t, dump(t, live.Settings.DatabaseURL), pgtest.EmptyURL(t)))

	s.agent.Check(step).Refused(client.CodeDatabaseRestored)
	require.Equal(t, voided, portaltest.Decode[client.Approval](s.agent.Ask(step).Want(200)).ApprovalID)
	again := s.agent.Check(`{"tool":"pay","arguments":{"n":2},"run_id":"another","operation_key":"new"}`).Refused(client.CodePending)
	require.Equal(t, voided, again.Previous.ApprovalID)
	require.Equal(t, client.CodeDatabaseRestored, again.Previous.Code)
}
