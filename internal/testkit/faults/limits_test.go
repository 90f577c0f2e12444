package faults_test

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"slices"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

// The tips of this many stories come from one purse. Together they are well over its limit.
const storiesPerPurse = 4

// tip is one allowed call under a limit, as its caller saw it. Its purse is its run, which has a total of its own.
type tip struct {
	purse  string
	amount int
	// executionID is set if the call was released, even if the reply was lost until too late to replay it.
	executionID        string
	refused, givenBack bool
}

// payTips races two calls at a purse that other lanes are spending too, one on each replica. Only the one with
// an idempotency key takes the gate's locks.
func (l *lane) payTips(number int) error {
	var racing errgroup.Group
	for i, key := range []string{"", fmt.Sprint("tip", number)} {
		paid := &tip{purse: fmt.Sprint("purse", number/storiesPerPurse), amount: 21 + (number+i)%13}
		l.load.note(func(r *record) { r.tips = append(r.tips, paid) })
		racing.Go(func() error { return l.pay(paid, number+i, key) })
	}
	return racing.Wait()
}

func (l *lane) pay(paid *tip, replica int, idempotencyKey string) error {
	gateway := l.gateway.With("Attempt-Id", rand.Text())
	body := fmt.Sprintf(`{"tool":"pay_tip","arguments":{"amount":%d},"run_id":%q,"idempotency_key":%q}`, paid.amount, paid.purse, idempotencyKey)
	got, err := l.call(replica, func(at string) portaltest.Reply { return gateway.At(at).Check(body) }, http.StatusOK, http.StatusForbidden)
	paid.executionID, paid.refused = got.ExecutionID, got.Code == string(client.CodeOverLimit)
	switch {
	case err != nil || paid.refused:
		return err
	case paid.executionID == "":
		return fmt.Errorf("a tip was refused with %s", got.Code)
	case paid.amount%5 != 0:
		return nil
	}
	paid.givenBack = true
	_, err = l.call(replica, func(at string) portaltest.Reply {
		return l.gateway.At(at).Post("/api/v1/executions/"+paid.executionID+"/outcome", `{"status":"not_submitted"}`)
	}, http.StatusOK)
	return err
}

func (r record) tipsRefusedAndGivenBack() (refused, givenBack int) {
	for _, paid := range r.tips {
		refused, givenBack = refused+count(paid.refused), givenBack+count(paid.givenBack)
	}
	return refused, givenBack
}

// purse is what the database holds of one purse. Released is added up from the executions, and Total is the limit's own.
type purse struct {
	Name            string
	Released, Total int
	Executions      []string
}

const (
	totalsByKey = `(SELECT key, sum(limit_used(id, '-infinity'))::int AS total FROM limit_totals GROUP BY key) totals`
	readPurses  = `SELECT run_id, released, coalesce(total, 0), executions FROM (
			SELECT run_id, coalesce(sum((arguments::json ->> 'amount')::int) FILTER (WHERE status <> 'not_submitted'), 0) AS released,
				array_agg(id::text) AS executions FROM executions WHERE tool = 'pay_tip' GROUP BY run_id) purses
		LEFT JOIN ` + totalsByKey + ` ON key = run_id COLLATE "default"`
)

func (c *cluster) checkLimits(found violations, told record) {
	byName := map[string]purse{}
	for _, p := range collect[purse](c, readPurses) {
		byName[p.Name] = p
		found.unless(p.Released <= purseMax, limitsHold, fmt.Sprintf("%+v", p))
		found.unless(p.Total == p.Released, totalsExact, fmt.Sprintf("%+v", p))
	}
	givenBack := map[string]int{}
	for _, paid := range told.tips {
		givenBack[paid.purse] += paid.amount * count(paid.givenBack)
	}
	for _, paid := range told.tips {
		p := byName[paid.purse]
		particulars := fmt.Sprintf("told %+v; stored %+v", *paid, p)
		if paid.refused {
			// At its fullest, the purse held no more than all that was ever released from it.
			found.unless(p.Released+givenBack[p.Name]+paid.amount > purseMax, totalsExact, particulars)
		} else {
			found.unless(slices.Contains(p.Executions, paid.executionID), decisionsKept, particulars)
		}
	}

	var counted int
	require.NoError(c.t, c.SQL.Pool().QueryRow(c.t.Context(), `SELECT coalesce(sum(total), 0) FROM `+totalsByKey+` WHERE key = 'issue_refund'`).Scan(&counted))
	released := c.Count("executions WHERE tool = 'issue_refund'")
	found.unless(counted == released, totalsExact, fmt.Sprintf("%d approved releases were counted as %d", released, counted))
}
