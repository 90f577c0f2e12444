// Package load_test measures the portal over HTTP, as a process of its own on a PostgreSQL that syncs to disk.
// `make bench` runs it, and fails only on a ratio between two figures of the same run.
package load_test

import (
	"flag"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/testkit/pgtest"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

const (
	connections = 32
	rounds      = 5
	ruleCount   = 200
	patience    = time.Minute
)

var (
	inProcess = flag.Bool("in-process", false, "run the portal inside the benchmark, where -cpuprofile can see it")
	base      = flag.String("base", "", "the portal command of another commit, to compare throughput with")
)

// rig is a portal with a gateway and an approver.
type rig struct {
	*portaltest.Portal
	b                 *testing.B
	address           string
	gateway, approver portaltest.Caller
	// browser is an admin who also approves, with a session.
	browser portaltest.Caller
	// bystander holds a role that no rule asks for.
	bystander portaltest.Caller
	orders    int
}

func roomy(s *app.Settings) { s.MaxPending, s.RateLimit = 20_000, 1_000_000 }

func startRig(b *testing.B) *rig {
	r := rigOn(b, portaltest.StartOn(b, pgtest.Durable(b).URL(), roomy))
	if !*inProcess {
		require.NoError(b, r.Stop())
		r.moveTo(r.Process().Address)
	}
	return r
}

// rigOn sets a portal up through its API alone, so that it may be of another commit.
func rigOn(b *testing.B, p *portaltest.Portal) *rig {
	r := &rig{b: b, Portal: p, address: p.Address, gateway: p.Nobody()}
	r.Publish(policyOf(otherTools))
	r.gateway.Bearer = portaltest.Decode[client.IssuedKey](r.Admin.Post("/api/v1/keys", `{"client":"gateway"}`).Want(http.StatusCreated)).Key
	r.Admin.Post("/api/v1/role-mappings", `{"role":"approver","group":"approver"}`).Want(http.StatusCreated)
	r.approver, r.browser = r.Person("ana", "approver"), r.Person("root", "approver", portaltest.AdminGroup)
	r.Admin.Post("/api/v1/role-mappings", `{"role":"finance","group":"finance"}`).Want(http.StatusCreated)
	r.bystander = r.Person("fay", "finance")
	return r
}

func otherTools(rule int) string { return fmt.Sprint("service", rule, ".*") }

func (r *rig) moveTo(address string) {
	r.address, r.bystander = address, r.bystander.At(address)
	r.gateway, r.approver, r.browser, r.Admin = r.gateway.At(address), r.approver.At(address), r.browser.At(address), r.Admin.At(address)
}

// policyOf allows "lookup" by its last rule but one, and asks about refunds by its last.
func policyOf(toolOf func(rule int) string) string {
	var source strings.Builder
	source.WriteString("name: bench\nrules:\n")
	for rule := range ruleCount - 2 {
		fmt.Fprintf(&source, "- {name: r%d, tool: %q, when: arguments.amount_minor > %d}\n", rule, toolOf(rule), 100_000+rule)
	}
	return source.String() + `- {name: lookups, tool: lookup, when: arguments.amount_minor <= 5000, effect: allow}
- {name: refunds, tool: "issue_*", require: [{role: approver}], title: '"Refund on " + arguments.order_id', decide_within: 24h, use_within: 24h}
`
}

// calls makes bodies that have not been sent before.
func (r *rig) calls(tool string, count int) []string {
	bodies := make([]string, count)
	for i := range bodies {
		r.orders++
		bodies[i] = fmt.Sprintf(`{"tool":%q,"arguments":{"order_id":"ord%d","amount_minor":4500,"currency":"GBP"},"run_id":"run%[2]d",`+
			`"on_behalf_of":"dana@example.com","preconditions":{"refunded_minor":0}}`, tool, r.orders)
	}
	return bodies
}

var approvalID = regexp.MustCompile(`"approval_id":"([^"]+)"`)

func (r *rig) open(c *connection, body string) (id string) {
	if match := approvalID.FindSubmatch(c.send(r.gateway, "/api/v1/check", body, http.StatusForbidden)); match != nil {
		id = string(match[1])
	}
	return id
}

func (r *rig) approve(c *connection, id string) {
	c.send(r.approver, "/api/v1/approvals/"+id+"/decisions", `{"decision":"approve"}`, http.StatusOK)
}

func (r *rig) consume(c *connection, body string) {
	c.send(r.gateway, "/api/v1/consume", body, http.StatusOK)
}

// grants returns calls that are approved and not yet released.
func (r *rig) grants(count int) []string {
	bodies := r.calls("issue_refund", count)
	r.drive(count, func(c *connection, i int) { r.approve(c, r.open(c, bodies[i])) })
	return bodies
}

func (r *rig) releaseRate(count int) float64 {
	bodies := r.grants(count)
	return r.drive(count, func(c *connection, i int) { r.consume(c, bodies[i]) })
}

func (r *rig) metric(name string) float64 {
	match := regexp.MustCompile(`(?m)^` + name + ` (\S+)$`).FindStringSubmatch(r.Admin.At(r.address).Get("/metrics").Body)
	require.NotNil(r.b, match, name)
	value, err := strconv.ParseFloat(match[1], 64)
	require.NoError(r.b, err)
	return value
}

func (r *rig) awaitMetric(name string, want float64, every time.Duration) {
	for deadline := time.Now().Add(patience); r.metric(name) != want; time.Sleep(every) {
		require.True(r.b, time.Now().Before(deadline), "%s never became %v", name, want)
	}
}

// awaitSummaries waits for the sealer and the summarizer, for as long as either gets on.
func (r *rig) awaitSummaries() {
	for behind, moved := -1, time.Now(); behind != 0; time.Sleep(time.Second) {
		var now int
		require.NoError(r.b, r.SQL.Pool().QueryRow(r.b.Context(), `SELECT (SELECT max(id) FROM events) - coalesce((SELECT max(event_id) FROM event_seals), 0)
			+ seq - (SELECT coalesce(max(last_seq), 0) FROM event_blocks) FROM chain_head`).Scan(&now))
		if now != behind {
			behind, moved = now, time.Now()
		}
		require.Less(r.b, time.Since(moved), patience, "the audit log is stuck")
	}
}

func (r *rig) exec(statements string) {
	_, err := r.SQL.Pool().Exec(r.b.Context(), statements)
	require.NoError(r.b, err)
}

func percentile(samples []float64, share float64) float64 {
	return slices.Sorted(slices.Values(samples))[int(share*float64(len(samples)))]
}

func median(samples []float64) float64 { return percentile(samples, 0.5) }

func millisecondsOf(work func()) float64 {
	began := time.Now()
	work()
	return time.Since(began).Seconds() * 1000
}

// judge prints a figure beside its target.
func judge(b *testing.B, met bool, figure string) {
	b.Helper()
	if met {
		b.Log("met   ", figure)
	} else {
		b.Error("MISSED", figure)
	}
}

// report prints a figure that has no target.
func report(b *testing.B, format string, args ...any) {
	b.Helper()
	b.Logf("       "+format, args...)
}
