package main

import (
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/platform/localpg"
	"github.com/countersign-portal/countersign/internal/testkit/pgtest"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

func TestABadSettingStopsTheStartWithALineNamingIt(t *testing.T) {
	t.Parallel()
	portal := portaltest.Start(t)
	const password = "hunter2-hunter2"
	for _, setting := range []string{
		"PORTAL_LISTEN=8080", "PORTAL_LISTEN=" + portal.Address, "PORTAL_URL=approvals.example.com", "PORTAL_URL=https://example.com/portal",
		"PORTAL_DATABASE_URL=postgres://me:" + password + "@127.0.0.1:port/db", "PORTAL_SECRET_KEY=" + password, "PORTAL_SECRET_KEY=",
		"PORTAL_OLD_SECRET_KEYS=" + password, "PORTAL_SCIM_TOKEN=" + password, "PORTAL_SECRET_KEY_FILE=/dev/null", "PORTAL_OLD_SECRET_KEYS_FILE=missing",
		"PORTAL_OIDC_ISSUER=", "PORTAL_OIDC_CLIENT_ID= ", "PORTAL_OIDC_TRUST_EMAIL=perhaps", "PORTAL_ADMINS=dana",
		"PORTAL_AUTHORITY_MAX_AGE=5", "PORTAL_AUTHORITY_MAX_AGE=-1m", "PORTAL_MAX_PENDING=lots", "PORTAL_MAX_PENDING=0",
		"PORTAL_INTERNAL_LISTEN=8081", "PORTAL_INTERNAL_LISTEN=" + portal.Address, "PORTAL_TRUSTED_PROXIES=proxy", "PORTAL_RATE_LIMIT=0", "PORTAL_LOG_LEVEL=loud",
	} {
		result := portaltest.Run(t, portaltest.Command(t, append(portaltest.Environment(portal.Settings), setting), "serve"))
		variable, _, _ := strings.Cut(setting, "=")
		require.NotZero(t, result.Code, setting)
		require.Contains(t, result.Stderr, variable)
		require.Equal(t, 1, strings.Count(result.Stderr, "\n"), result.Stderr)
		require.NotContains(t, result.Stdout+result.Stderr, password)
	}
}

func TestSecretsComeFromFilesAsEditorsSaveThem(t *testing.T) {
	t.Parallel()
	portal := portaltest.Start(t)
	file := filepath.Join(t.TempDir(), "database-url")
	require.NoError(t, os.WriteFile(file, []byte("\uFEFF"+portal.Settings.DatabaseURL+" \r\n\r\n"), 0o600))

	created := portaltest.Run(t, portaltest.Command(t, []string{"PORTAL_DATABASE_URL_FILE=" + file}, "keys", "create", "agent", "--for", "dana@example.com"))
	require.Zero(t, created.Code, created.Stderr)
	require.Regexp(t, `^\S+\n$`, created.Stdout)
	agent := portal.Nobody()
	agent.Bearer = strings.TrimSpace(created.Stdout)
	opened := agent.Approval(agent.Open(deploy))
	require.Equal(t, "agent", opened.Client)
	require.Equal(t, "dana@example.com", opened.OnBehalfOf)
	agent.Get("/api/v1/policy").Problem(http.StatusForbidden, client.CodeForbidden)
}

func TestAPrivateDatabaseKeepsItsDataAndEndsWithThePortal(t *testing.T) {
	t.Parallel()
	portal := portaltest.Start(t)
	settings := portal.Settings
	settings.Storage = app.Storage{DataDir: t.TempDir()}
	createKey := func() portaltest.Caller {
		created := portaltest.Run(t, portaltest.Command(t, portaltest.Environment(settings), "keys", "create", "gateway"))
		require.Zero(t, created.Code, created.Stderr)
		gateway := portal.Nobody()
		gateway.Bearer = strings.TrimSpace(created.Stdout)
		return gateway
	}

	madeBefore := createKey()
	server := portaltest.Serve(t, settings)
	require.Contains(t, server.Output.String(), "PRIVATE DATABASE")
	id := madeBefore.At(server.Address).Open(deploy)
	madeBeside := createKey()
	server.Kill()

	server = portaltest.Serve(t, settings)
	require.Equal(t, client.StatusPending, madeBeside.At(server.Address).Approval(id).Status)
	running, err := localpg.RunningURL(filepath.Join(settings.DataDir, "postgres"))
	require.NoError(t, err)
	require.NoError(t, server.Stop(syscall.SIGTERM))
	database, err := url.Parse(running)
	require.NoError(t, err)
	_, err = net.Dial("tcp", database.Host)
	require.ErrorIs(t, err, syscall.ECONNREFUSED)
}

func TestShutdownAnswersThoseWhoWait(t *testing.T) {
	t.Parallel()
	portal := portaltest.Start(t)
	gateway, answered := portal.Client("gateway"), make(chan portaltest.Reply)
	go func() { answered <- gateway.Post("/api/v1/check?wait=60", deploy) }()
	require.Eventually(t, func() bool { return portal.Lifecycle.Waiting() == 1 }, time.Minute, time.Millisecond)
	require.NoError(t, portal.Stop())
	(<-answered).Refused(client.CodePending)
}

func TestReadinessFollowsTheDatabaseAndHealthDoesNot(t *testing.T) {
	t.Parallel()
	first := portaltest.Start(t)
	proxy := pgtest.Proxy(t, first.Settings.DatabaseURL)
	probe := first.Replica(func(s *app.Settings) { s.DatabaseURL = proxy.URL() }).Nobody()
	probe.Get("/readyz").Want(http.StatusOK)
	proxy.Cut()
	probe.Get("/readyz").Problem(http.StatusServiceUnavailable, client.CodeUnavailable)
	probe.Get("/healthz").Want(http.StatusOK)
	proxy.Restore()
	require.Eventually(t, func() bool { return probe.Get("/readyz").Status == http.StatusOK }, time.Minute, time.Millisecond)
}
