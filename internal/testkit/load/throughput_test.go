package load_test

import (
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/platform/localpg"
	"github.com/countersign-portal/countersign/internal/testkit/pgtest"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

const (
	baselineTables = `CREATE TABLE baseline_rows AS SELECT id, 0 AS uses FROM generate_series(1, 100000) id;
		ALTER TABLE baseline_rows ADD PRIMARY KEY (id);
		CREATE TABLE baseline_audit (id bigserial PRIMARY KEY, row_id integer, at timestamptz);
		ANALYZE baseline_rows`
	baselineScript = `\set id random(1, 100000)
		WITH spent AS (UPDATE baseline_rows SET uses = uses + 1 WHERE id = :id AND uses < 1000000 RETURNING id)
		INSERT INTO baseline_audit (row_id, at) SELECT id, clock_timestamp() FROM spent;`
)

func (r *rig) baselineRate() float64 {
	dir, err := localpg.BinDir()
	require.NoError(r.b, err)
	pgbench := exec.Command(filepath.Join(dir, "pgbench"), "--no-vacuum", "--protocol=prepared", "--time=4", "--jobs=2",
		fmt.Sprint("--client=", connections), "--file=-", r.Settings.DatabaseURL)
	pgbench.Stdin = strings.NewReader(baselineScript)
	result := portaltest.Run(r.b, pgbench)
	require.Zero(r.b, result.Code, result.Stderr)
	rate, err := strconv.ParseFloat(regexp.MustCompile(`tps = (\S+)`).FindStringSubmatch(result.Stdout)[1], 64)
	require.NoError(r.b, err)
	return rate
}

func (r *rig) cycleRate(count int) float64 {
	bodies := r.calls("issue_refund", count)
	return r.drive(count, func(c *connection, i int) {
		r.approve(c, r.open(c, bodies[i]))
		r.consume(c, bodies[i])
	})
}

// allowedRate publishes a policy in which toolOf decides how many conditions each call has to get past.
func (r *rig) allowedRate(count int, toolOf func(int) string) float64 {
	r.Publish(policyOf(toolOf))
	bodies := r.calls("lookup", count)
	return r.drive(count, func(c *connection, i int) { c.send(r.gateway, "/api/v1/check", bodies[i], http.StatusOK) })
}

// BenchmarkThroughput gives this checkout and the base commit the same loads in turn, each on a PostgreSQL of its own.
func BenchmarkThroughput(b *testing.B) {
	const allowedCalls = 8000
	require.NotEmpty(b, *base, "-base names the portal to compare with; `make bench` builds it")
	rigs := [2]*rig{startRig(b), rigOn(b, portaltest.StartProgram(b, *base, pgtest.Durable(b).URL(), roomy))}
	rigs[0].exec(baselineTables)
	for _, r := range rigs {
		r.cycleRate(500)
	}
	loads := []struct {
		name   string
		target float64
		run    func(*rig) float64
		rates  [2][]float64
		shares []float64
	}{
		{name: "releases", target: 1, run: func(r *rig) float64 { return r.releaseRate(2000) }},
		{name: "whole cycles", target: 1, run: func(r *rig) float64 { return r.cycleRate(800) }},
		{name: "allowed calls, after 199 conditions", target: 1.25, run: func(r *rig) float64 { return r.allowedRate(allowedCalls, func(int) string { return "lookup" }) }},
		{name: "allowed calls, after 198 other tools' rules", target: 1.25, run: func(r *rig) float64 { return r.allowedRate(allowedCalls, otherTools) }},
	}
	var baselines []float64
	for round := range rounds {
		baselines = append(baselines, rigs[0].baselineRate())
		for i := range loads {
			load := &loads[i]
			// They take turns to go first, since each leaves background work that slows whichever comes next.
			for _, side := range []int{round % 2, 1 - round%2} {
				load.rates[side] = append(load.rates[side], load.run(rigs[side]))
			}
			load.shares = append(load.shares, load.rates[0][round]/load.rates[1][round])
		}
	}
	report(b, "pgbench: %.0f a second, of %.0f", median(baselines), baselines)
	for _, load := range loads {
		rate, share := median(load.rates[0]), median(load.shares)
		judge(b, share >= load.target, fmt.Sprintf("%s: %.0f a second, %.2f of the base's %.0f (target %.2f); %.3f of pgbench",
			load.name, rate, share, median(load.rates[1]), load.target, rate/median(baselines)))
	}
	for _, r := range rigs {
		require.Equal(b, rounds*2*allowedCalls, r.Count("events WHERE type = 'tool_call_allowed'"))
	}
}
