package faults_test

import (
	"crypto/sha256"
	"fmt"
	"syscall"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/demo/idp"
	"github.com/countersign-portal/countersign/internal/testkit/pgtest"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

const cutsOfEachKind = 7

// commitMessage is the name under which the driver prepares COMMIT, and then runs it.
var commitMessage = fmt.Sprintf("stmtcache_%.24x", sha256.Sum256([]byte("COMMIT")))

// Each fault has healed by the time that strike returns.
var faults = []struct {
	name   string
	strike func(*cluster, *load)
}{
	{"kill -9 each replica", func(c *cluster, l *load) { c.stopInTurn(l, syscall.SIGKILL) }},
	{"crash PostgreSQL", func(c *cluster, _ *load) {
		require.NoError(c.t, c.postgres.Crash())
		require.NoError(c.t, c.postgres.Restart(c.t.Context()))
		c.SQL.Pool().Reset()
	}},
	{"promote a synchronous standby", (*cluster).failOver},
	{"flood from another client", (*cluster).flood},
	{"cut connections just before COMMIT", func(c *cluster, _ *load) { c.cutAtCommit(false) }},
	{"cut connections just after COMMIT", func(c *cluster, _ *load) { c.cutAtCommit(true) }},
	// A listener is idle. Its last statement cannot pick it out, since it pings after a quiet spell.
	{"drop the LISTEN connections, and the other idle ones", func(c *cluster, _ *load) {
		c.exec(`SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE state = 'idle'`)
		c.SQL.Pool().Reset()
	}},
	{"stall the OIDC provider", func(c *cluster, l *load) {
		c.Provider.SetBehaviour(idp.Behaviour{Stalled: true})
		defer c.Provider.SetBehaviour(idp.Behaviour{})
		c.await("a refusal for unverified authority", l.unverified)
	}},
	{"stall Slack", func(c *cluster, l *load) {
		hold := c.slack.Hold("chat.postMessage")
		defer hold.Release()
		c.slack.Down()
		defer c.slack.Up()
		// The stories settle before their turn for a card comes, so this request is left pending.
		l.whileIdle(func() {
			c.insist(func(int) portaltest.Reply { return c.gateway.At(c.addresses[0]).Check(c.newProbe()) })
			c.await("a post to Slack", hold.Arrived)
		})
		l.awaitStories(2 * laneCount)
	}},
	{"restart the replicas in turn", func(c *cluster, l *load) { c.stopInTurn(l, syscall.SIGTERM) }},
}

func (c *cluster) stopInTurn(l *load, signal syscall.Signal) {
	for i, replica := range c.replicas {
		if err := replica.Stop(signal); signal != syscall.SIGKILL {
			require.NoError(c.t, err)
		}
		l.awaitStories(2)
		c.startReplica(i)
	}
}

// commits holds what is sent together with each kind of commit. Releases share transactions, so left to chance they
// would seldom be the one that is cut.
var commits = map[string][]string{
	"any commit":                    nil,
	"the commit of allowed calls":   {"unreported", "pay_tip"},
	"the commit that spends grants": {"unreported", "issue_refund"},
}

func (c *cluster) cutAtCommit(deliver bool) {
	for range cutsOfEachKind {
		for kind, alongside := range commits {
			c.await(kind, c.proxy.CutAt(commitMessage, deliver, alongside...))
		}
	}
}

// failOver leaves the standby as the only server, so that the next round can do the same to it.
func (c *cluster) failOver(l *load) {
	standby := pgtest.SynchronousStandby(c.t, c.postgres)
	l.awaitStories(laneCount)
	require.NoError(c.t, c.postgres.Crash())
	// The replicas meet it before its promotion too, and must not use it then.
	require.NoError(c.t, c.proxy.Retarget(standby.URL()))
	c.postgres, c.SQL = standby, pgtest.Connect(c.t, standby.URL())
	c.exec(`SELECT pg_promote(wait => false)`)
	c.awaitTrue("the promotion", `SELECT NOT pg_is_in_recovery()`)
}
