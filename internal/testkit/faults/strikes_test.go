package faults_test

import (
	"crypto/sha256"
	"fmt"
	"syscall"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/demo/idp"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

const (
	cutsEachWay = 20
	listening   = `pg_stat_activity WHERE query ILIKE 'listen%'`
)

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
	{"cut connections just before COMMIT", func(c *cluster, _ *load) { c.cutAtCommit(false) }},
	{"cut connections just after COMMIT", func(c *cluster, _ *load) { c.cutAtCommit(true) }},
	{"drop the LISTEN connections", func(c *cluster, _ *load) {
		c.awaitTrue("listeners", `SELECT count(*) >= 2 FROM `+listening)
		c.exec(`SELECT pg_terminate_backend(pid) FROM ` + listening)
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
		l.paused(func() {
			insist(c.t.Context(), func(int) portaltest.Reply { return c.gateway.At(c.addresses[0]).Check(c.newProbe()) })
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

func (c *cluster) cutAtCommit(deliver bool) {
	for range cutsEachWay {
		c.await("a commit", c.proxy.CutAt(commitMessage, deliver))
	}
}
