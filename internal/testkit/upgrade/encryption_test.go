package upgrade_test

import (
	"encoding/hex"
	"log/slog"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/testkit/pgtest"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
	"github.com/countersign-portal/countersign/internal/testkit/tools"
)

// The released data holds these in the clear: in an allowed call, and in an approval under a listed and an unlisted name.
var releasedSecrets = []string{"4000056655665556", "4242424242424242", "correct-horse-9"}

// secretsIn lists the secrets that a dump of the database holds, as text or in hex.
func secretsIn(t *testing.T, url string) (found []string) {
	t.Helper()
	dump, err := exec.Command(tools.Path(t, "pg_dump"), "--data-only", url).Output()
	require.NoError(t, err)
	for _, secret := range releasedSecrets {
		if strings.Contains(string(dump), secret) || strings.Contains(string(dump), hex.EncodeToString([]byte(secret))) {
			found = append(found, secret)
		}
	}
	return found
}

func TestExistingSecretsAreEncryptedBeforeServing(t *testing.T) {
	t.Parallel()
	u := upgrade(t)
	require.Empty(t, secretsIn(t, u.Settings.DatabaseURL))
	require.Zero(t, u.Count("approval_tags WHERE tag = 'word:horse'"))
	require.NotEqual(t, u.agent.Approval(u.id("secret")).OperationHash, u.lead.Approval(u.id("secret")).OperationHash)
	require.Equal(t, u.Approvals["granted"].OperationHash, u.lead.Approval(u.id("granted")).OperationHash)
	u.again("secret").Released()
}

func TestExistingReasonsAndNotesAreMasked(t *testing.T) {
	t.Parallel()
	url := releasedDatabase(t)
	db := pgtest.Connect(t, url).Query(t.Context())
	require.NoError(t, db.Exec(`UPDATE decisions SET reason = 'It has password=correct-horse-9 in it' WHERE verdict = 'deny';
		UPDATE decisions SET reason = 'I know 4242424242424242' WHERE approval_id IN (SELECT id FROM approvals WHERE prompt = 'Card 4242424242424242');
		UPDATE approvals SET note = 'Ann canceled it: password=correct-horse-9' WHERE status = 'canceled'`).Error)
	u := upgradeOn(t, url)
	require.Empty(t, secretsIn(t, url))
	require.Contains(t, u.again("denied").Refused(client.CodeDenied).Detail, "It has password=[redacted: password] in it")
	require.Contains(t, u.lead.Decide(u.id("canceled"), client.Deny, "").Body, "Ann canceled it: password=[redacted: password]")
}

func TestEncryptionResumesOnReplicasThatStartTogether(t *testing.T) {
	t.Parallel()
	settings := portaltest.Start(t).Settings
	settings.Listen, settings.DatabaseURL = "127.0.0.1:0", releasedDatabase(t)
	start := func(secretKey string) error {
		own := settings
		own.SecretKey = secretKey
		running, err := app.Start(t.Context(), own, slog.New(slog.DiscardHandler))
		if err != nil {
			return err
		}
		return running.Stop()
	}
	db := pgtest.Connect(t, settings.DatabaseURL).Query(t.Context())
	count := func(table string) (rows int64) {
		require.NoError(t, db.Raw("SELECT count(*) FROM "+table).Scan(&rows).Error)
		return rows
	}
	// These are more than one chunk. Their outcomes repeat their own secret or their approval's.
	require.NoError(t, db.Exec(`INSERT INTO executions SELECT (jsonb_populate_record(e, jsonb_build_object(
			'id', gen_random_uuid(), 'idempotency_key', '', 'detail', 'No 4000056655665556'))).*
		FROM executions e, generate_series(1, 250) WHERE arguments LIKE '%4000056655665556%';

		INSERT INTO executions SELECT (jsonb_populate_record(e, jsonb_build_object(
			'id', 'ffffffff-ffff-4fff-bfff-ffffffffffff', 'idempotency_key', '', 'arguments', '', 'reference', 'On 4242424242424242',
			'approval_id', (SELECT id FROM approvals WHERE prompt = 'Card 4242424242424242')))).*
		FROM executions e WHERE idempotency_key = 'once'`).Error)

	require.ErrorContains(t, start(strings.Repeat("x", 32)), "PORTAL_SECRET_KEY: this is not the key")
	require.Zero(t, count("data_keys"))
	require.Equal(t, releasedSecrets, secretsIn(t, settings.DatabaseURL))

	require.NoError(t, db.Exec(`ALTER TABLE executions ADD CONSTRAINT cut_short CHECK (encrypted IS NULL OR reference NOT LIKE 'On %')`).Error)
	require.ErrorContains(t, start(settings.SecretKey), "cut_short")
	require.EqualValues(t, 1, count("encryption_backlogs"))
	require.NotZero(t, count("executions WHERE encrypted IS NOT NULL"))
	require.NoError(t, db.Exec(`ALTER TABLE executions DROP CONSTRAINT cut_short`).Error)

	var replicas sync.WaitGroup
	for range 2 {
		replicas.Go(func() { assert.NoError(t, start(settings.SecretKey)) })
	}
	replicas.Wait()
	require.Empty(t, secretsIn(t, settings.DatabaseURL))
	require.Zero(t, count("encryption_backlogs"))
	require.EqualValues(t, 1, count("data_keys"))
}
