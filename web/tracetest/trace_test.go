package tracetest

import (
	"context"
	"encoding/hex"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	otlp "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	spans "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

const (
	policy = `
default: {require: [{role: lead}]}
rules:
  - {name: reads, tool: read, effect: allow}
  - {name: drops, tool: drop, effect: deny}
`
	parentSpan = "00f067aa0ba902b7"
	secret     = "hunter2hunter2"
)

func traceID(digit string) string { return strings.Repeat(digit, 32) }

func in(caller portaltest.Caller, trace string) portaltest.Caller {
	return caller.With("traceparent", "00-"+trace+"-"+parentSpan+"-01")
}

func call(tool string) string { return `{"tool":"` + tool + `","arguments":{"note":"` + secret + `"}}` }

// collector is an OTLP/HTTP receiver. It refuses an address that has a key in its path.
type collector struct {
	*httptest.Server
	mutex   sync.Mutex
	bodies  []string
	headers http.Header
}

func newCollector(t *testing.T) *collector {
	c, routes := &collector{}, http.NewServeMux()
	routes.HandleFunc("POST /v1/traces", func(_ http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		assert.NoError(t, err)
		c.mutex.Lock()
		defer c.mutex.Unlock()
		c.bodies, c.headers = append(c.bodies, string(body)), r.Header
	})
	routes.HandleFunc("POST /{key}/v1/traces", func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, "unknown key "+r.Header.Get("Authorization"), http.StatusUnauthorized)
	})
	c.Server = httptest.NewServer(routes)
	t.Cleanup(c.Close)
	return c
}

// received ends the collector, and returns all that it was sent.
func (c *collector) received() string {
	c.Close()
	return strings.Join(c.bodies, "")
}

func (c *collector) spans(t *testing.T) (all []*spans.Span) {
	// Messages that are joined read as one, with their lists joined.
	var request otlp.ExportTraceServiceRequest
	require.NoError(t, proto.Unmarshal([]byte(c.received()), &request))
	for _, resource := range request.ResourceSpans {
		for _, scope := range resource.ScopeSpans {
			all = append(all, scope.Spans...)
		}
	}
	return all
}

func attributesOf(span *spans.Span) map[string]string {
	found := map[string]string{}
	for _, attribute := range span.Attributes {
		found[attribute.Key] = attribute.Value.GetStringValue()
	}
	return found
}

// replica serves p's database in a process of its own, with further variables.
func replica(t *testing.T, p *portaltest.Portal, env ...string) *portaltest.Process {
	t.Helper()
	process := portaltest.Launch(t, portaltest.Command(t, append(portaltest.Environment(p.Settings), env...), "serve"))
	process.Address = process.Await(`msg=serving listen=(\S+) `)[1]
	return process
}

func TestATraceIDFollowsItsCallThoughNothingIsExported(t *testing.T) {
	t.Parallel()
	p := portaltest.Start(t)
	p.Publish(policy)
	agent, dana := p.Client("agent"), p.Approver("dana", "lead", "auditor")
	asking, releasing, allowed, refused := traceID("a"), traceID("b"), traceID("c"), traceID("d")

	id := in(agent, asking).Open(call("pay"))
	require.Equal(t, asking, dana.Approve(id).TraceID)
	released := in(agent, releasing).Check(call("pay")).Released().ExecutionID
	agent.Post("/api/v1/executions/"+released+"/outcome", `{"status":"succeeded"}`).Want(http.StatusOK)
	read := in(agent, allowed).Check(call("read")).Released().ExecutionID
	in(agent, refused).Check(call("drop")).Want(http.StatusForbidden)
	in(agent, traceID("0")).Check(call("read")).Released()
	in(agent, "<b>").Check(call("read")).Released()

	require.NoError(t, p.Chain.Seal(t.Context()))
	traces := map[string][]string{}
	for _, event := range portaltest.Decode[client.EventList](agent.Get("/api/v1/events")).Items {
		if event.Payload.Tool != "" {
			traces[event.Type] = append(traces[event.Type], event.Payload.TraceID)
		}
	}
	require.Equal(t, map[string][]string{
		"tool_call_require_approval": {asking}, "decision_recorded": {asking}, "approval_granted": {asking},
		"approval_consumed": {releasing}, "execution_reported": {releasing},
		"tool_call_allowed": {allowed, "", ""}, "tool_call_denied": {refused},
	}, traces)

	var refusedID string
	require.NoError(t, p.SQL.Pool().QueryRow(t.Context(), "SELECT id FROM refused_calls").Scan(&refusedID))
	for path, trace := range map[string]string{
		"/approvals/" + id: asking, "/activity/" + released: releasing, "/activity/" + read: allowed, "/activity/" + refusedID: refused,
		"/api/v1/executions/" + read: allowed, "/api/v1/audit/export": refused,
	} {
		require.Contains(t, dana.Get(path).Want(http.StatusOK).Body, trace, path)
	}
}

func TestSpansContinueTheCallersTraceAndHoldNoContent(t *testing.T) {
	t.Parallel()
	p, collector := portaltest.Start(t), newCollector(t)
	p.Publish(policy)
	process := replica(t, p, "OTEL_EXPORTER_OTLP_ENDPOINT="+collector.URL, "OTEL_SERVICE_NAME=approvals-eu",
		"OTEL_EXPORTER_OTLP_HEADERS=X-Team=ops,Authorization Bearer collector-key")
	agent := p.Client("agent").At(process.Address).With("tracestate", "vendor="+secret).With("baggage", "user="+secret)

	id := in(agent, traceID("a")).Post("/api/v1/check?wait=1", call("pay")).Refused(client.CodePending).ApprovalID
	own := agent.Check(call("read")).Released().ExecutionID
	unsampled := agent.With("traceparent", "00-"+traceID("b")+"-"+parentSpan+"-00").Check(call("read")).Released().ExecutionID
	agent.Check(`{"tool":"pay","` + secret + `":1}`)
	for _, path := range []string{"/a/" + secret, "/" + secret, "/auth/callback?code=" + secret, "/healthz", "/readyz"} {
		p.Nobody().At(process.Address).Get(path)
	}
	agent.Do(secret, "/api/v1/check", "")
	require.NoError(t, process.Stop(syscall.SIGTERM))

	all := collector.spans(t)
	find := func(trace, name string) *spans.Span {
		at := slices.IndexFunc(all, func(s *spans.Span) bool { return hex.EncodeToString(s.TraceId) == trace && s.Name == name })
		require.NotEqual(t, -1, at, "no span %q in trace %q", name, trace)
		return all[at]
	}
	traceOf := func(executionID string) string {
		return portaltest.Decode[client.ReleasedCall](p.Admin.Get("/api/v1/executions/" + executionID)).TraceID
	}
	check := find(traceID("a"), "POST /api/v1/check")
	require.Equal(t, parentSpan, hex.EncodeToString(check.ParentSpanId))
	require.Subset(t, attributesOf(check), map[string]string{
		"countersign.result": "pending", "countersign.client": "agent", "countersign.tool": "pay", "countersign.approval_id": id,
	})
	require.Equal(t, check.SpanId, find(traceID("a"), "wait for a decision").ParentSpanId)
	require.Equal(t, own, attributesOf(find(traceOf(own), "POST /api/v1/check"))["countersign.execution_id"])
	require.Equal(t, traceID("b"), traceOf(unsampled))
	require.Len(t, all, 8, "probes and the unsampled call have no span")

	require.Equal(t, "ops", collector.headers.Get("X-Team"))
	require.Contains(t, collector.received(), "approvals-eu")
	require.NotContains(t, collector.received(), secret)
	require.NotContains(t, collector.received(), agent.Bearer)
	require.Contains(t, process.Output.String(), "OpenTelemetry: parse headers")
	require.NotContains(t, process.Output.String(), "collector-key")
}

func TestACollectorsRefusalIsLoggedWithoutItsKeys(t *testing.T) {
	t.Parallel()
	p := portaltest.Start(t)
	process := replica(t, p, "OTEL_EXPORTER_OTLP_ENDPOINT="+newCollector(t).URL+"/Path-"+secret,
		"OTEL_EXPORTER_OTLP_HEADERS=X-Shard=1,Authorization=Bearer%20Header-"+secret)
	p.Client("agent").At(process.Address).Open(call("pay"))
	require.NoError(t, process.Stop(syscall.SIGTERM))
	require.Contains(t, process.Output.String(), "401 Unauthorized (body: unknown key Bearer [hidden]")
	require.NotContains(t, process.Output.String(), secret)
}

// grpcCollector is an OTLP/gRPC receiver.
type grpcCollector struct {
	otlp.UnimplementedTraceServiceServer
	requests chan *otlp.ExportTraceServiceRequest
}

func (c grpcCollector) Export(_ context.Context, request *otlp.ExportTraceServiceRequest) (*otlp.ExportTraceServiceResponse, error) {
	c.requests <- request
	return &otlp.ExportTraceServiceResponse{}, nil
}

func TestSpansAreSentOverGRPC(t *testing.T) {
	t.Parallel()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	server, collector := grpc.NewServer(), grpcCollector{requests: make(chan *otlp.ExportTraceServiceRequest, 1)}
	otlp.RegisterTraceServiceServer(server, collector)
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(server.Stop)

	p := portaltest.Start(t)
	process := replica(t, p, "OTEL_EXPORTER_OTLP_ENDPOINT=http://"+listener.Addr().String(), "OTEL_EXPORTER_OTLP_PROTOCOL=grpc")
	in(p.Client("agent").At(process.Address), traceID("a")).Open(call("pay"))
	require.NoError(t, process.Stop(syscall.SIGTERM))
	require.Len(t, collector.requests, 1, process.Output.String())
	require.Equal(t, traceID("a"), hex.EncodeToString((<-collector.requests).ResourceSpans[0].ScopeSpans[0].Spans[0].TraceId))
}

func TestTheVariablesDecideWhatIsSent(t *testing.T) {
	t.Parallel()
	p := portaltest.Start(t)
	p.Publish(policy)
	agent := p.Client("agent")
	for variable, want := range map[string]struct{ contentType, logged string }{
		"OTEL_EXPORTER_OTLP_PROTOCOL=http/json":             {"application/json", "sending traces"},
		"OTEL_RESOURCE_ATTRIBUTES=team=ops,stray":           {"application/x-protobuf", "reported an error.*stray"},
		"OTEL_TRACES_SAMPLER=always_off":                    {"", "sending traces"},
		"OTEL_EXPORTER_OTLP_PROTOCOL=thrift":                {"", "traces are off.*http/protobuf"},
		"OTEL_TRACES_EXPORTER=zipkin":                       {"", "traces are off.*give otlp"},
		"OTEL_EXPORTER_OTLP_TRACES_ENDPOINT=localhost:4318": {"", "traces are off.*give an address"},
		"OTEL_SDK_DISABLED=TRUE":                            {},
		"OTEL_TRACES_EXPORTER=none":                         {},
	} {
		collector := newCollector(t)
		process := replica(t, p, "OTEL_EXPORTER_OTLP_ENDPOINT="+collector.URL, variable)
		agent.At(process.Address).Check(call("read")).Released()
		require.NoError(t, process.Stop(syscall.SIGTERM))
		require.Equal(t, want.contentType == "", collector.received() == "", variable)
		require.Equal(t, want.contentType, collector.headers.Get("Content-Type"), variable)
		require.Regexp(t, want.logged, process.Output.String())
	}
}
