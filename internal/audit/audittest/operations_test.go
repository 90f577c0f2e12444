package audittest_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/audit/chain"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/platform/secret"
	"github.com/countersign-portal/countersign/internal/testkit/pgtest"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
	"github.com/countersign-portal/countersign/internal/testkit/tools"
)

func run(t *testing.T, program string, args ...string) string {
	t.Helper()
	result := portaltest.Run(t, exec.Command(program, args...))
	require.Zero(t, result.Code, result.Stderr)
	return result.Stdout
}

func portal(t *testing.T, env []string, args ...string) portaltest.Result {
	t.Helper()
	return portaltest.Run(t, portaltest.Command(t, env, args...))
}

// verify checks the chain against the portal's own keys.
func verify(t *testing.T, p *portaltest.Portal) (chain.Pin, error) {
	t.Helper()
	keys, err := secret.NewKeyring(p.Settings.SecretKey, p.Settings.OldSecretKeys...)
	require.NoError(t, err)
	return chain.VerifyDatabase(t.Context(), p.SQL, chain.Trust{Keys: chain.KeysOf(keys)})
}

func requireWhole(t *testing.T, p *portaltest.Portal) {
	t.Helper()
	require.NoError(t, p.Chain.Seal(t.Context()))
	last, err := verify(t, p)
	require.NoError(t, err)
	require.EqualValues(t, p.Count("events"), last.Seq)
}

// hook gives the client "agent" a webhook, and returns the body of each call that is rightly signed.
func hook(t *testing.T, p *portaltest.Portal) <-chan string {
	calls, target := make(chan string, 10), httptest.NewUnstartedServer(nil)
	_, secret, err := p.Webhooks.Set(t.Context(), identity.CommandLine, "agent", "http://"+target.Listener.Addr().String())
	require.NoError(t, err)
	verifier, err := standardwebhooks.NewWebhook(secret)
	require.NoError(t, err)
	target.Config.Handler = http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); verifier.Verify(body, r.Header) == nil {
			calls <- string(body)
		}
	})
	target.Start()
	t.Cleanup(target.Close)
	return calls
}

func TestAnExportIsCheckedWithThePublicKeyAlone(t *testing.T) {
	t.Parallel()
	p := portaltest.Start(t)
	p.Approver("dana", "approver").Approve(p.Client("agent").Open(`{"tool":"deploy"}`))
	server, file := portaltest.Environment(p.Settings), filepath.Join(t.TempDir(), "audit.jsonl")
	require.NoError(t, p.Stop())
	export, key := portal(t, server, "audit", "export").Stdout, portal(t, server, "audit", "key").Stdout
	require.Equal(t, p.Count("events"), strings.Count(export, "\n"))
	verify := func(content string, flags ...string) portaltest.Result {
		require.NoError(t, os.WriteFile(file, []byte(content), 0o600))
		return portal(t, nil, append([]string{"audit", "verify", file}, flags...)...)
	}
	whole := verify(export, "--public-key", key)
	require.Zero(t, whole.Code, whole.Stderr)
	require.Equal(t, whole, portal(t, server, "audit", "verify"))

	require.Contains(t, verify(export).Stderr, "give --public-key")
	forged := verify(strings.Replace(export, `"operator"`, `"someone"`, 1), "--public-key", key)
	require.Equal(t, 1, forged.Code)
	require.Contains(t, forged.Stderr, "event 1 was changed")

	_, err := p.SQL.Pool().Exec(t.Context(), `DELETE FROM events WHERE id = (SELECT event_id FROM event_seals WHERE seq = 3)`)
	require.NoError(t, err)
	cut := portal(t, server, "audit", "verify")
	require.Equal(t, 1, cut.Code)
	require.Contains(t, cut.Stderr, "event 3 was removed")
}

func TestRotatingTheSecretKeyLosesNothing(t *testing.T) {
	t.Parallel()
	old := portaltest.Start(t)
	agent, dana := old.Client("agent"), old.Approver("dana", "approver")
	calls := hook(t, old)
	const call = `{"tool":"deploy","ttl_seconds":3600}`
	id := agent.Open(call)
	require.NoError(t, old.Stop())

	both := old.Replica(func(s *app.Settings) { s.SecretKey, s.OldSecretKeys = strings.Repeat("n", 32), []string{s.SecretKey} })
	require.Eventually(t, func() bool {
		return strings.Contains(both.Log.String(), `nothing stored needs PORTAL_OLD_SECRET_KEYS" moved=2 unreadable=0`)
	}, time.Minute, 20*time.Millisecond)
	require.NoError(t, both.Stop())

	p := both.Replica(func(s *app.Settings) { s.OldSecretKeys = nil })
	require.NotEqual(t, old.Chain.PublicKey(), p.Chain.PublicKey())
	// Her groups are now stale, so the vote needs both her session and her refresh token.
	p.Advance(10 * time.Minute)
	dana.At(p.Address).Approve(id)
	agent.At(p.Address).Consume(call).Released()
	p.AwaitJobs()
	require.Len(t, calls, 1)
	requireWhole(t, p)
}

func TestARestoredGrantReleasesNothingAfterRestoreHasRun(t *testing.T) {
	t.Parallel()
	live := portaltest.Start(t)
	agent, dana := live.Client("agent"), live.Approver("dana", "approver")
	const (
		plain   = `{"tool":"pay","arguments":{"n":1}}`
		durable = `{"tool":"pay","arguments":{"n":2},"run_id":"r","operation_key":"k","renew":true}`
	)
	dana.Approve(agent.Open(plain))
	dana.Approve(agent.Open(durable))
	pending := agent.Open(`{"tool":"pay","arguments":{"n":3}}`)
	calls, backup := hook(t, live), filepath.Join(t.TempDir(), "backup")
	require.NoError(t, live.Chain.Seal(t.Context()))
	run(t, tools.Path(t, "pg_dump"), "--format=custom", "--file", backup, live.Settings.DatabaseURL)
	agent.Consume(plain).Released()
	agent.Consume(durable).Released()
	require.NoError(t, live.Stop())

	restore := func() string {
		url := pgtest.EmptyURL(t)
		run(t, tools.Path(t, "pg_restore"), "--single-transaction", "--no-owner", "--dbname", url, backup)
		return url
	}
	serve := func(url string) *portaltest.Portal {
		p := live.Replica(func(s *app.Settings) { s.DatabaseURL = url })
		p.SQL = pgtest.Connect(t, url)
		return p
	}
	wrong := []string{"PORTAL_DATABASE_URL=" + pgtest.URL(t), "PORTAL_SECRET_KEY=" + live.Settings.SecretKey}
	require.Contains(t, portal(t, wrong, "after-restore").Stderr, "not the restored one")
	require.Equal(t, 1, portal(t, wrong, "audit", "verify").Code)

	url := restore()
	voided := portal(t, []string{"PORTAL_DATABASE_URL=" + url}, "after-restore", "--slack-bot-token=xoxb-1", "--slack-signing-secret=s", "--slack-channel=C1")
	require.Zero(t, voided.Code, voided.Stderr)
	require.Contains(t, voided.Stdout, "Open approvals made stale: 3\nBrowser sessions ended:    1\n")
	p := serve(url)
	agent = agent.At(p.Address)
	require.Contains(t, agent.Consume(plain).Refused(client.CodeDatabaseRestored).Detail, "may already have run")
	agent.Check(durable).Refused(client.CodeDatabaseRestored)
	require.Equal(t, client.StatusStale, agent.Approval(pending).Status)
	dana.At(p.Address).Get("/api/v1/approvals").Want(http.StatusUnauthorized)
	require.Zero(t, p.Count("executions"))
	p.AwaitJobs()
	require.Len(t, calls, 3)
	require.Contains(t, <-calls, "approval_stale")
	requireWhole(t, p)
}
