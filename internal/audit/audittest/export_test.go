package audittest_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/audit/chain"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/credential"
	"github.com/countersign-portal/countersign/internal/testkit/pgtest"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
	"github.com/countersign-portal/countersign/internal/testkit/tools"
)

// siem makes a key with the scope audit, and gives the variables with which an export uses it.
func siem(p *portaltest.Portal) []string {
	key := p.Key(credential.NewKey{Client: "siem", Scopes: identity.Scopes{identity.AuditScope}})
	return []string{"PORTAL_URL=" + p.URL, "PORTAL_TOKEN=" + key.Bearer}
}

func follow(t *testing.T, env []string, flags ...string) *portaltest.Process {
	t.Helper()
	export := portaltest.Launch(t, portaltest.Command(t, env, append([]string{"audit", "export", "--follow"}, flags...)...))
	export.Await("following the audit log")
	return export
}

// grow seals an event that names the tool, and returns the chain's head.
func grow(t *testing.T, p *portaltest.Portal, agent portaltest.Caller, tool string) chain.Pin {
	t.Helper()
	agent.Open(`{"tool":"` + tool + `"}`)
	require.NoError(t, p.Chain.Seal(t.Context()))
	head, err := chain.Head(t.Context(), p.DB.DB)
	require.NoError(t, err)
	return head
}

func eventsIn(output string) (events string) {
	for line := range strings.Lines(output) {
		if strings.HasPrefix(line, "{") {
			events += line
		}
	}
	return events
}

// requireWholeTo verifies an export, which a gap or a repeat would fail.
func requireWholeTo(t *testing.T, p *portaltest.Portal, export string, last chain.Pin, flags ...string) string {
	t.Helper()
	verify := portaltest.Command(t, nil, append([]string{"audit", "verify", "-", "--public-key", p.Chain.PublicKey().String()}, flags...)...)
	verify.Stdin = strings.NewReader(export)
	verified := portaltest.Run(t, verify)
	require.Zero(t, verified.Code, verified.Stderr)
	require.Contains(t, verified.Stdout, "--checkpoint "+last.String())
	return verified.Stdout
}

func TestAnExportOverTheAPIOutlastsARestartAndEndsWithItsKey(t *testing.T) {
	t.Parallel()
	p := portaltest.Start(t)
	agent, export := p.Client("agent"), follow(t, siem(p), "--api")
	grow(t, p, agent, "before")
	export.Await(`"tool":"before"`)

	require.NoError(t, p.Stop())
	export.Await("will keep trying")
	address := p.Address
	p = p.Replica(func(s *app.Settings) { s.Listen = address })
	last := grow(t, p, agent, "after")
	export.Await(`"tool":"after"`)

	var keyID string
	require.NoError(t, p.SQL.Pool().QueryRow(t.Context(), "SELECT k.id FROM client_keys k JOIN clients c ON c.id = k.client_id WHERE c.name = 'siem'").Scan(&keyID))
	p.Admin.Do(http.MethodDelete, "/api/v1/keys/"+keyID, "").Want(http.StatusNoContent)
	export.Await("error: .*" + string(client.CodeUnauthenticated))
	require.ErrorContains(t, export.Wait(), "exit status 1")
	require.Contains(t, export.Output.String(), "last="+last.String())
	requireWholeTo(t, p, eventsIn(export.Output.String()), last)
}

func TestAnExportFromTheDatabaseOutlastsAnOutage(t *testing.T) {
	t.Parallel()
	p := portaltest.Start(t)
	agent, network := p.Client("agent"), pgtest.Proxy(t, p.Settings.DatabaseURL)
	from := grow(t, p, agent, "earlier")
	export := follow(t, []string{"PORTAL_DATABASE_URL=" + network.URL()}, "--after", fmt.Sprint(from.Seq))
	network.Cut()
	export.Await("will keep trying")
	last := grow(t, p, agent, "meanwhile")
	network.Restore()
	export.Await(`"tool":"meanwhile"`)
	require.NoError(t, export.Stop(syscall.SIGTERM))

	verdict := requireWholeTo(t, p, eventsIn(export.Output.String()), last, "--after", from.String())
	require.Contains(t, verdict, fmt.Sprintf("whole from event %d to", from.Seq+1))
	unprovable := portal(t, nil, "audit", "verify", "-", "--after", last.String(), "--checkpoint", from.String())
	require.Contains(t, unprovable.Stderr, "cannot show event")
}

func TestAnExportToAFileGoesOnAfterAKillAndStopsAtARestore(t *testing.T) {
	t.Parallel()
	p := portaltest.Start(t)
	agent, env, dir := p.Client("agent"), siem(p), t.TempDir()
	file, backup := filepath.Join(dir, "audit.jsonl"), filepath.Join(dir, "backup")
	backedUp := grow(t, p, agent, "kept")
	run(t, tools.Path(t, "pg_dump"), "--format=custom", "--file", backup, p.Settings.DatabaseURL)

	killed := follow(t, env, "--api", "--append", file)
	require.Contains(t, portal(t, env, "audit", "export", "--api", "--append", file).Stderr, "another export is writing to it")
	killed.Kill()
	last := grow(t, p, agent, "lost")
	export := follow(t, env, "--api", "--append", file, "--after", "0")

	url := pgtest.EmptyURL(t)
	run(t, tools.Path(t, "pg_restore"), "--single-transaction", "--no-owner", "--dbname", url, backup)
	// The restored log grows past the export's place before the export can reach it.
	restored := p.Replica(func(s *app.Settings) { s.DatabaseURL = url })
	head := grow(t, restored, agent.At(restored.Address), "later")
	require.Greater(t, head.Seq, last.Seq)
	// The port is free only briefly, since another test could be given it.
	require.NoError(t, p.Stop())
	restored.Replica(func(s *app.Settings) { s.Listen = p.Address })

	export.Await(fmt.Sprintf("error: .*not the one that you have.*start a new export after %d", backedUp.Seq))
	require.ErrorContains(t, export.Wait(), "exit status 1")
	written, err := os.ReadFile(file)
	require.NoError(t, err)
	requireWholeTo(t, p, string(written), last)
	anew := portal(t, env, "audit", "export", "--api", "--after", fmt.Sprint(backedUp.Seq))
	requireWholeTo(t, p, anew.Stdout, head, "--after", backedUp.String())
}

func TestAnExportUsesItsKeyUnlessThereIsADatabase(t *testing.T) {
	t.Parallel()
	p, data := portaltest.Start(t), t.TempDir()
	env := append(siem(p), "PORTAL_DATA_DIR="+data)
	last := grow(t, p, p.Client("agent"), "pay")
	requireWholeTo(t, p, portal(t, env, "audit", "export").Stdout, last)
	require.NoDirExists(t, filepath.Join(data, "postgres"))

	env = []string{"PORTAL_URL=" + p.URL, "PORTAL_TOKEN=expired", "PORTAL_DATABASE_URL=" + p.Settings.DatabaseURL}
	requireWholeTo(t, p, portal(t, env, "audit", "export").Stdout, last)
	require.Contains(t, portal(t, env, "audit", "export", "--api").Stderr, client.CodeUnauthenticated)
}

func TestAnExportSaysWhatIsWrongWithItsFlags(t *testing.T) {
	t.Parallel()
	p := portaltest.Start(t)
	p.Admin.Get("/api/v1/events/export?after=-1").Problem(http.StatusUnprocessableEntity, client.CodeInvalidRequest)
	gateway := []string{"PORTAL_URL=" + p.URL, "PORTAL_TOKEN=" + p.Client("agent").Bearer}
	for complaint, failed := range map[string]portaltest.Result{
		"--after: give the seq":         portal(t, nil, "audit", "export", "--after", "yesterday"),
		"over the API needs PORTAL_URL": portal(t, nil, "audit", "export", "--api"),
		"Only an admin or an auditor":   portal(t, gateway, "audit", "export", "--api", "--follow"),
		"has no event 999":              portal(t, siem(p), "audit", "export", "--api", "--follow", "--after", "999"),
	} {
		require.Equal(t, 1, failed.Code, complaint)
		require.Contains(t, failed.Stderr, complaint)
	}
}
