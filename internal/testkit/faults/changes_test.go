package faults_test

import (
	"fmt"
	"net/http"
	"time"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

func (s *story) isChange() bool { return s.plot == keyCreated || s.plot == mappingAdded }

func keysClient(s *story) string { return fmt.Sprint("made", s.number) }

// createKey is a change that would leave a second key if it were applied again.
func (l *lane) createKey(s *story) error {
	proposed, err := l.call(s.number, func(at string) portaltest.Reply {
		return l.Admin.At(at).Post("/api/v1/keys", fmt.Sprintf(`{"client":%q}`, keysClient(s)))
	}, http.StatusAccepted)
	if s.approvalID = proposed.ApprovalID; err == nil {
		_, err = l.approveChange(s)
	}
	return err
}

func (l *lane) reinstate(s *story) error {
	// A 201 says that the mapping was never removed, which the checker will find.
	got, err := l.call(s.number, func(at string) portaltest.Reply {
		return l.Admin.At(at).Post("/api/v1/role-mappings", fmt.Sprintf(`{"role":"approver","group":%q}`, l.name))
	}, http.StatusAccepted, http.StatusCreated)
	if got.status == http.StatusAccepted {
		s.sequel = &story{number: s.number, plot: mappingAdded, approvalID: got.ApprovalID}
		l.mapping, err = l.approveChange(s.sequel)
	}
	return err
}

// approveChange returns the ID of what the change made. Each repeat of the vote has its replica try to apply the change.
// If a fault stops them all, the portal must apply it unasked.
func (l *lane) approveChange(s *story) (made string, err error) {
	approve := func(replica int) func() error {
		return func() error {
			_, err := l.vote(s, l.prober, replica, `{"decision":"approve"}`)
			return err
		}
	}
	if err := perform(scene{approve(0), approve(1)}); err != nil {
		return "", err
	}
	s.verdict = string(client.Approve)
	pace := time.NewTicker(25 * backOff)
	defer pace.Stop()
	for began := time.Now(); ; <-pace.C {
		got, err := l.call(s.number, func(at string) portaltest.Reply { return l.Admin.At(at).Get("/api/v1/approvals/" + s.approvalID) }, http.StatusOK)
		switch {
		case err != nil:
			return "", err
		case len(got.Executions) > 0:
			return got.Executions[0].Reference, nil
		case got.StaleReason != "" || time.Since(began) > patience:
			return "", fmt.Errorf("an approved change was not applied (stale_reason %q)", got.StaleReason)
		}
		// A change waits while its approver cannot be confirmed.
		l.signInAgain("prober")
	}
}

// checkChanges counts what the changes made.
func (c *cluster) checkChanges(found violations, told record) {
	keys := map[string]int{}
	for _, row := range collect[struct {
		Client string
		Keys   int
	}](c, `SELECT clients.name, count(*) FROM client_keys JOIN clients ON clients.id = client_id GROUP BY clients.name`) {
		keys[row.Client] = row.Keys
	}
	applied := func(made, approved int, what string) {
		particulars := fmt.Sprintf("%s: %d approved, %d made", what, approved, made)
		found.unless(made <= approved, changesApplyOnce, particulars)
		found.unless(made >= approved, changesApply, particulars)
	}
	mappings := 0
	for _, s := range told.withSequels() {
		if mappings += count(s.plot == mappingAdded); s.plot == keyCreated {
			applied(keys[keysClient(s)], 1, "keys of "+keysClient(s))
		}
	}
	applied(c.Count(`events WHERE type = 'role_mapping_added' AND id > (SELECT max(id) FROM events WHERE type = 'policy_published')`), mappings, "mappings")
}
