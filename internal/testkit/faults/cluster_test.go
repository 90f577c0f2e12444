package faults_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/demo/idp"
	"github.com/countersign-portal/countersign/internal/demo/outage"
	"github.com/countersign-portal/countersign/internal/platform/localpg"
	"github.com/countersign-portal/countersign/internal/testkit/pgtest"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
	"github.com/countersign-portal/countersign/internal/testkit/slacktest"
	"github.com/countersign-portal/countersign/web/auth"
)

const (
	laneCount = 16
	channel   = "C0APPROVALS"
	// patience is long enough for a machine that is running every other test too.
	patience = 3 * time.Minute
	// A caller gives up before its wait of a minute ends, so a waiter that is never woken is seen to fail.
	callTimeout = 50 * time.Second
	backOff     = 20 * time.Millisecond

	// These repeat the policy's bounds.
	purseMax   = 100
	scopeCount = 3
	briefScope = time.Second
)

// Only the deadline of a brief scope passes during a run, so each approval ends as its story has it.
const policy = `
name: faults
changes: {require: [{role: security}]}
default: {require: [{role: approver}]}
rules:
  - {name: tips, tool: pay_tip, effect: allow}
  - {name: reading, tool: [look_up, upload], effect: allow}
  - {name: refunds, tool: issue_refund, decide_within: 24h, use_within: 24h, editable: [/amount]}
  - {name: edits, tool: edit_file, decide_within: 24h, use_within: 24h, remember: {count: 3, for: 24h}}
  - {name: drafts, tool: edit_draft, decide_within: 24h, use_within: 24h, remember: {count: 10000, for: 1s}}
  - {name: costly, tool: compare, effect: deny, when: "arguments.items.all(a, arguments.items.all(b, a + b >= 0))"}
  # A critical request has its own card even in a flood.
  - {name: probes, tool: probe, risk: critical, decide_within: 24h, use_within: 24h}
limits:
  - {name: purse, tool: pay_tip, sum: arguments.amount, max: 100, per: 24h, by: run_id, over: deny}
  # This one never fills. It counts the approved releases.
  - {name: refunds, tool: issue_refund, max: 1000000000, per: 24h, by: tool}
`

// cluster is two replicas in processes of their own, with a durable database behind a proxy, a provider and Slack.
type cluster struct {
	*portaltest.Portal
	t        *testing.T
	postgres *localpg.Server
	proxy    *outage.Proxy
	slack    *slacktest.Server
	// A replica comes back at the address that it had.
	addresses [2]string
	replicas  [2]*portaltest.Process
	// lean replicas have no Slack, and seldom ask the provider about groups.
	lean           bool
	gateway, noisy portaltest.Caller
	// prober approves calls and admins' changes. No story takes their roles away.
	prober portaltest.Caller
	lanes  []*lane
	probes int
}

func startCluster(t *testing.T) *cluster {
	c := &cluster{t: t, postgres: pgtest.Durable(t), slack: slacktest.Start()}
	t.Cleanup(c.slack.Close)
	c.slack.PutChannel(slacktest.Channel{ID: channel})
	c.proxy = pgtest.Proxy(t, c.postgres.URL())
	c.Portal = portaltest.StartOn(t, c.postgres.URL())

	impatient := &http.Client{Timeout: callTimeout, Transport: &http.Transport{MaxIdleConnsPerHost: 4 * laneCount}}
	t.Cleanup(impatient.CloseIdleConnections)
	c.gateway, c.noisy, c.prober = c.Client("gateway"), c.Client("noisy"), c.Person("prober").WithToken()
	for _, role := range []string{"approver", "security"} {
		c.Admin.Post("/api/v1/role-mappings", fmt.Sprintf(`{"role":%q,"email":%q}`, role, c.prober.Email)).Want(http.StatusCreated)
	}
	c.gateway.HTTP, c.noisy.HTTP, c.prober.HTTP, c.Admin.HTTP = impatient, impatient, impatient, impatient
	for i := range laneCount {
		name := fmt.Sprint("lane", i)
		l := &lane{cluster: c, name: name, mapping: c.MapGroup(name, "approver"), approver: c.Person(name, name).WithToken()}
		l.approver.HTTP = impatient
		c.lanes = append(c.lanes, l)
	}
	c.Publish(policy)

	require.NoError(t, c.Stop())
	c.Settings.DatabaseURL, c.Settings.SynchronousFailover = c.proxy.URL(), true
	for i := range c.addresses {
		port, err := localpg.FreePort()
		require.NoError(t, err)
		c.addresses[i] = "127.0.0.1:" + port
	}
	c.Settings.URL = "http://" + c.addresses[0]
	c.Provider.AllowRedirect(c.Settings.URL + "/auth/callback")
	c.startReplica(0)
	c.startReplica(1)
	return c
}

func (c *cluster) startReplica(i int) {
	c.replicas[i] = c.Process(func(s *app.Settings) {
		if s.Listen = c.addresses[i]; !c.lean {
			s.AuthorityMaxAge = 2 * time.Second
			s.Slack = app.Slack{BotToken: slacktest.BotToken, SigningSecret: slacktest.SigningSecret, Channel: channel, APIURL: c.slack.APIURL()}
		}
	})
}

func collect[Row any](c *cluster, query string) []Row {
	c.t.Helper()
	rows, err := c.SQL.Pool().Query(c.t.Context(), query)
	require.NoError(c.t, err)
	all, err := pgx.CollectRows(rows, pgx.RowToStructByPos[Row])
	require.NoError(c.t, err)
	return all
}

func (c *cluster) exec(statements string) {
	_, err := c.SQL.Pool().Exec(c.t.Context(), statements)
	require.NoError(c.t, err)
}

func (c *cluster) await(what string, signal <-chan struct{}) {
	c.t.Helper()
	select {
	case <-signal:
	case <-time.After(patience):
		c.t.Fatal("gave up waiting for", what)
	}
}

func (c *cluster) awaitTrue(what, query string) {
	c.t.Helper()
	require.Eventuallyf(c.t, func() (holds bool) {
		return c.SQL.Pool().QueryRow(c.t.Context(), query).Scan(&holds) == nil && holds
	}, patience, backOff, "waiting for %s", what)
}

// insist repeats a call, as a gateway would, until its answer is neither lost nor a server's error.
func (c *cluster) insist(call func(try int) portaltest.Reply) portaltest.Reply {
	ctx, cancel := context.WithTimeout(c.t.Context(), patience)
	defer cancel()
	for try := 0; ; try++ {
		reply := call(try)
		if !faulted(reply) {
			return reply
		}
		if unverified(reply) {
			c.signInAgain("prober")
		}
		select {
		case <-ctx.Done():
			return reply
		case <-time.After(backOff):
		}
	}
}

func unverified(reply portaltest.Reply) bool {
	return strings.Contains(reply.Body, string(client.CodeAuthorityUnverified))
}

// signInAgain is what the portal asks of a person whose refresh token died, as one does that was rotated just before a kill.
func (c *cluster) signInAgain(subject string) {
	jar, _ := cookiejar.New(nil) // It fails only on options.
	browser := &http.Client{Jar: jar, Transport: c.gateway.HTTP.Transport, Timeout: callTimeout}
	_ = idp.SignIn(c.t.Context(), browser, c.Settings.URL+auth.LoginURL("/healthz"), subject) // The next refusal tries again.
}

func faulted(reply portaltest.Reply) bool {
	return reply.Err != nil || reply.Status >= http.StatusInternalServerError
}

func (c *cluster) newProbe() (body string) {
	c.probes++
	return fmt.Sprintf(`{"tool":"probe","arguments":{"n":%d}}`, c.probes)
}

// requireRecovery has each replica, unrestarted, wake a waiter with a decision made on the other, and release its call.
func (c *cluster) requireRecovery() {
	c.t.Helper()
	for i, address := range c.addresses {
		body := c.newProbe()
		gateway := c.gateway.At(address).With("Attempt-Id", fmt.Sprintf("probe-attempt-%020d", c.probes))
		id := c.insist(func(int) portaltest.Reply { return gateway.Check(body) }).Refused(client.CodePending).ApprovalID
		woken := make(chan portaltest.Reply, 1)
		go func() {
			woken <- c.insist(func(int) portaltest.Reply {
				reply := gateway.Post("/api/v1/consume?wait=60", body)
				if errors.Is(reply.Err, context.DeadlineExceeded) {
					c.t.Error("a waiter was not woken on replica", i)
				}
				return reply
			})
		}()
		// A round trip later the waiter is as good as asleep. If it is not, it is released all the same.
		c.insist(func(int) portaltest.Reply { return gateway.Check(body) }).Refused(client.CodePending)
		c.insist(func(int) portaltest.Reply {
			return c.prober.At(c.addresses[1-i]).Decide(id, client.Approve, "")
		}).Want(http.StatusOK)
		(<-woken).Released()
	}
}
