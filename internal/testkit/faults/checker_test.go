package faults_test

import (
	"fmt"
	"slices"
	"time"

	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

type promise string

const (
	releasedOnce      promise = "no approval is released twice, or without an approval"
	decisionsKept     promise = "no acknowledged decision or release is lost"
	revocationsHold   promise = "no release begins after an acknowledged revocation"
	oneEventEach      promise = "each change has one event"
	chainWhole        promise = "the audit chain is whole"
	limitsHold        promise = "no limit is overshot"
	totalsExact       promise = "each total is what was released and not given back"
	scopeCountHolds   promise = "no remembered scope releases more than its count"
	scopeCancelHolds  promise = "no remembered scope releases after its cancellation"
	scopeTimeHolds    promise = "no remembered scope releases after its time"
	originalsNeverRun promise = "no amended call's original is released"
	pausesStopAllowed promise = "no allowed call is released during a pause"
	pausesStopGrants  promise = "no grant is released during a pause"
	changesApplyOnce  promise = "no admin's change is applied twice"
	changesApply      promise = "each approved change is applied"
)

var promises = []promise{
	releasedOnce, decisionsKept, revocationsHold, oneEventEach, chainWhole, limitsHold, totalsExact, scopeCountHolds, scopeCancelHolds,
	scopeTimeHolds, originalsNeverRun, pausesStopAllowed, pausesStopGrants, changesApplyOnce, changesApply,
}

// stored is what the database holds of one approval.
type stored struct {
	ID, Status                      string
	Granted, Scope, Amended, Change bool
	Verdicts, Executions            []string
	LastRelease                     time.Time
	Events                          []string
}

const readStored = `SELECT id::text, status, decided_at IS NOT NULL AND status <> 'denied',
		remembered_from IS NOT NULL, amended_to IS NOT NULL, client_name = 'admin changes',
		ARRAY(SELECT verdict FROM decisions WHERE approval_id = a.id),
		coalesce(released.ids, '{}'), coalesce(released.latest, 'epoch'),
		ARRAY(SELECT type FROM events WHERE approval_id = a.id AND type NOT IN ('tool_call_denied', 'release_replayed') ORDER BY type COLLATE "C")
	FROM approvals a LEFT JOIN (SELECT approval_id, array_agg(id::text) AS ids, max(released_at) AS latest FROM executions
		WHERE approval_id IS NOT NULL GROUP BY approval_id) released ON approval_id = a.id
	WHERE tool <> 'probe'`

type violations map[promise][]string

func (v violations) unless(holds bool, broken promise, particulars string) {
	if !holds {
		v[broken] = append(v[broken], particulars)
	}
}

// violations holds the callers' record against the database. It reads each table a fixed number of times.
func (c *cluster) violations(told record) violations {
	c.awaitTrue("the sweep", `SELECT NOT EXISTS (SELECT FROM approvals WHERE settled_at IS NULL AND expires_at <= portal_now())`)
	found, byID := violations{}, map[string]stored{}
	for _, row := range collect[stored](c, readStored) {
		byID[row.ID] = row
		found.unless(slices.Equal(row.Events, row.dueEvents()), oneEventEach, fmt.Sprintf("%+v", row))
	}
	var opened, removals int
	for _, s := range told.withSequels() {
		found.check(s, byID[s.approvalID])
		opened, removals = opened+1, removals+count(s.plot == revoked || s.plot == revokedFirst)
		if s.scope != nil {
			found.checkScope(s, byID[s.scope.id])
			opened += 1 + len(s.scope.asked)
			for _, id := range s.scope.asked {
				found.unless(len(byID[id].Executions) == 0, releasedOnce, fmt.Sprintf("%+v", byID[id]))
			}
		}
	}
	found.unless(len(byID) == opened, releasedOnce, fmt.Sprintf("callers were told of %d approvals, and %d are stored", opened, len(byID)))
	recorded := c.Count("events WHERE type = 'role_mapping_removed'")
	found.unless(recorded == removals, oneEventEach, fmt.Sprintf("%d removals of a role have %d events", removals, recorded))
	found.unless(c.Count("restores") == 0, decisionsKept, "a fault was taken for a restore")

	c.checkLimits(found, told)
	c.checkPauses(found, told)
	c.checkChanges(found, told)

	c.awaitSealed()
	verified := portaltest.Run(c.t, portaltest.Command(c.t, portaltest.Environment(c.Settings), "audit", "verify"))
	found.unless(verified.Code == 0, chainWhole, verified.Stdout+verified.Stderr)
	c.t.Log(verified.Stdout)
	return found
}

func (v violations) check(s *story, row stored) {
	told := s.releases.all
	particulars := fmt.Sprintf("%s: told %q, %+v, revoked %v; stored %+v", s.plot, s.verdict, told, s.revoked, row)
	approved := s.verdict == "approve"
	v.unless(len(told) <= count(approved) && len(row.Executions) <= count(approved), releasedOnce, particulars)
	v.unless(slices.Equal(row.Verdicts, []string{s.verdict}) && row.Granted == approved, decisionsKept, particulars)
	// Every caller tried until it had an answer, so a grant that nothing revoked must have been spent.
	v.unless(!approved || !s.revoked.IsZero() || len(row.Executions) > 0, decisionsKept, particulars)
	for _, release := range told {
		v.unless(slices.Contains(row.Executions, release.executionID), decisionsKept, particulars)
		v.unless(s.revoked.IsZero() || release.began.Before(s.revoked), revocationsHold, particulars)
	}
	if s.plot == revokedFirst || s.plot == canceled && !s.revoked.IsZero() {
		v.unless(len(row.Executions) == 0, revocationsHold, particulars)
	}
	v.unless(s.plot != amended || len(told)+len(row.Executions) == 0, originalsNeverRun, particulars)
	v.unless(s.pause == nil || s.pause.held(told, row.LastRelease), pausesStopGrants, particulars)
}

// dueEvents lists, sorted, the events that the row's state calls for.
func (row stored) dueEvents() []string {
	due := []string{"approval_remembered"}
	if !row.Scope {
		due = slices.Concat([]string{"tool_call_require_approval"},
			slices.Repeat([]string{"decision_recorded"}, len(row.Verdicts)),
			slices.Repeat([]string{"approval_granted"}, count(row.Granted)),
			slices.Repeat([]string{"approval_amended"}, count(row.Amended)),
			slices.Repeat([]string{"execution_reported"}, count(row.Change)))
	}
	due = append(due, slices.Repeat([]string{"approval_consumed"}, len(row.Executions))...)
	if row.Status != "consumed" {
		due = append(due, "approval_"+row.Status)
	}
	slices.Sort(due)
	return due
}

func (c *cluster) awaitSealed() {
	c.awaitTrue("the sealer", `SELECT (SELECT seq FROM chain_head) = (SELECT count(*) FROM events)`)
}
