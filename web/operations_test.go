package web_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/testkit/pgtest"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

const call = `{"tool":"deploy","arguments":{"env":"prod"}}`

func TestMetricsCountResultsUnderLabelsThatNoCallerChose(t *testing.T) {
	t.Parallel()
	p := portaltest.Start(t)
	gateway := p.Client("chosen-client")
	id := gateway.Check(call).Refused(client.CodePending).ApprovalID
	p.Advance(100 * time.Second)
	approver := p.Approver("ana", "approver")
	approver.Approve(id)
	approver.Approve(id)
	gateway.Consume(call).Released()
	gateway.Consume(call).Refused(client.CodeAlreadyConsumed)
	gateway.Check(`{"tool":"chosen-tool"}`).Refused(client.CodePending)
	gateway.Get("/chosen-path").Want(http.StatusNotFound)
	gateway.Do("CHOSEN", "/api/v1/check", "").Want(http.StatusMethodNotAllowed)

	text := p.Admin.Get("/metrics").Want(http.StatusOK).Body
	for _, line := range []string{
		`gate_results_total{code="pending"} 2`, `gate_results_total{code="released"} 1`, `gate_results_total{code="already_consumed"} 1`,
		`time_to_decide_seconds_bucket{status="granted",le="60"} 0`, `time_to_decide_seconds_count{status="granted"} 1`,
		`open_approvals{status="pending"} 1`, `notification_queue_depth{channel="webhook"} 0`,
		`http_request_seconds_count{route="/api/v1/approvals/:id/decisions",status="200"} 2`,
	} {
		require.Contains(t, text, "\ncountersign_"+line+"\n")
	}
	require.Contains(t, text, "\ncountersign_sealer_lag_seconds ")
	require.NotContains(t, strings.ToLower(text), "chosen")
	require.NotContains(t, text, id)
}

func TestALostDatabaseLeavesTheCountersAndATraceableError(t *testing.T) {
	t.Parallel()
	proxy := pgtest.Proxy(t, pgtest.URL(t))
	p := portaltest.StartOn(t, proxy.URL(), func(s *app.Settings) { s.InternalListen = "127.0.0.1:0" })
	gateway := p.Client("gateway").At(p.InternalAddress)
	gateway.Check(call).Refused(client.CodePending)
	proxy.Cut()
	defer proxy.Restore()

	failed := gateway.Check(call).Problem(http.StatusServiceUnavailable, client.CodeUnavailable)
	require.Regexp(t, `msg="request failed" .* request_id=`+failed.RequestID+"\n", p.Log.String())
	text := p.Nobody().At(p.InternalAddress).Get("/metrics").Want(http.StatusOK).Body
	require.Contains(t, text, `countersign_http_request_seconds_count{route="/api/v1/check",status="503"} 1`)
	require.NotContains(t, text, "countersign_open_approvals")
}

func TestAProxysRequestIDIsKeptOnlyIfItIsPlain(t *testing.T) {
	t.Parallel()
	p := portaltest.Start(t)
	gateway := p.Client("gateway")
	kept := gateway.With("X-Request-Id", "edge-4711-abc").Check(`{"tool":"t","hunter2":1}`).Problem(http.StatusUnprocessableEntity, client.CodeInvalidRequest)
	require.Equal(t, "edge-4711-abc", kept.RequestID)
	require.Contains(t, p.Log.String(), "code=invalid_request request_id=edge-4711-abc")
	require.NotContains(t, p.Log.String(), "hunter2")

	replaced := gateway.With("X-Request-Id", `forged level=ERROR`).Check("{")
	require.Regexp(t, `^[A-Z2-7]{26}$`, replaced.Header.Get("X-Request-Id"))
}

func TestKeysAndMetricsWorkOnlyOnTheInternalListener(t *testing.T) {
	t.Parallel()
	p := portaltest.Start(t, func(s *app.Settings) { s.InternalListen = "127.0.0.1:0" })
	gateway := p.Client("gateway")
	gateway.With("X-Forwarded-Host", p.InternalAddress).Check(call).Problem(http.StatusForbidden, client.CodeForbidden)
	p.Admin.Get("/api/v1/policy").Problem(http.StatusForbidden, client.CodeForbidden)
	p.Nobody().Get("/metrics").Want(http.StatusNotFound)
	require.Zero(t, p.Count("approvals"))

	inside := gateway.At(p.InternalAddress)
	pending := inside.Check(call).Refused(client.CodePending)
	require.Equal(t, p.URL+"/approvals/"+pending.ApprovalID, pending.ApprovalURL)
	p.Approver("ana", "approver").WithToken().Approve(pending.ApprovalID)
	inside.Check(call).Released()
	p.Nobody().At(p.InternalAddress).Get("/metrics").Want(http.StatusOK)
}

func TestStrangersAreLimitedAndGoodCredentialsNever(t *testing.T) {
	t.Parallel()
	// One a minute, so that no allowance comes back while the test runs.
	p := portaltest.Start(t, func(s *app.Settings) { s.RateLimit = 1 })
	gateway, guesser := p.Client("gateway"), p.Nobody()
	guesser.Bearer = "csk_guess"
	guesser.Check(call).Problem(http.StatusUnauthorized, client.CodeUnauthenticated)
	guesser.Check(call).Problem(http.StatusTooManyRequests, client.CodeRateLimited)

	p.Nobody().Get("/auth/login").Want(http.StatusFound)
	for i := range 3 {
		limited := p.Nobody().With("X-Forwarded-For", fmt.Sprint("192.0.2.", i)).Get("/auth/login").Want(http.StatusTooManyRequests)
		require.Equal(t, "60", limited.Header.Get("Retry-After"))
		gateway.Check(call).Refused(client.CodePending)
		p.Nobody().Get("/readyz").Want(http.StatusOK)
	}
	require.Equal(t, 1, p.Count("sign_ins"))
}

func TestBehindATrustedProxyEachAddressHasItsOwnAllowance(t *testing.T) {
	t.Parallel()
	p := portaltest.Start(t, func(s *app.Settings) { s.RateLimit, s.TrustedProxies = 1, []string{" 127.0.0.1", "10.0.0.0/8 "} })
	for _, step := range []struct {
		forwardedFor string
		want         int
	}{
		{"192.0.2.1", http.StatusFound}, {"192.0.2.2, 10.1.1.1", http.StatusFound}, {"198.51.100.9, 192.0.2.1", http.StatusTooManyRequests},
		{"2001:db8::1", http.StatusFound}, {"2001:db8::2", http.StatusTooManyRequests},
	} {
		p.Nobody().With("X-Forwarded-For", step.forwardedFor).Get("/auth/login").Want(step.want)
	}
}
