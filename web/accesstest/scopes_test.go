package accesstest

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/credential"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

// scopedRoutes is all that a key with each scope may use. It gets there what an admin key gets. Every other route of the
// table refuses it, unless that route ignores keys.
var scopedRoutes = map[identity.Scope][]string{
	identity.PolicyScope: {
		"GET /api/v1/policy", "PUT /api/v1/policy", "POST /api/v1/policy/simulate", "POST /api/v1/policy/try", "POST /api/v1/policy/rollback",
		"GET /api/v1/policy/versions", "GET /api/v1/policy/diff", "GET /api/v1/policy/starters",
	},
	identity.AuditScope: {
		"GET /api/v1/events", "GET /api/v1/audit", "GET /api/v1/audit/export", "GET /api/v1/approvals", "GET /api/v1/approvals/:id",
		"GET /api/v1/approvals/:id/review", "GET /api/v1/executions", "GET /api/v1/executions/:id", "GET /api/v1/events/export",
		"GET /api/v1/approvals/:id/evidence", "GET /api/v1/executions/:id/evidence",
	},
	identity.MetricsScope: {"GET /metrics"},
}

func TestAScopedKeyCanDoOnlyThat(t *testing.T) {
	t.Parallel()
	w, keys := newWorld(t), map[identity.Scope]portaltest.Caller{}
	for scope := range scopedRoutes {
		// They belong to the client whose requests the rows act on, which must give them no say over those.
		keys[scope] = w.Key(credential.NewKey{Client: "agent", Scopes: identity.Scopes{scope}})
	}
	for _, r := range slices.Concat(apiRows, pageRows, forwardAuthRows(), machineRows) {
		method, pattern, _ := strings.Cut(r.route, " ")
		fill := w.filler(approver)
		path, body := fill(cmp.Or(r.path, pattern)), fill(r.body)
		for scope, key := range keys {
			want, before := http.StatusForbidden, w.changes()
			if slices.Contains(scopedRoutes[scope], r.route) || r.want == everyone(r.want[nobody]) {
				want = r.want[adminKey]
			}
			reply, cell := withContentType(key, path).Do(method, path, body), r.route+", from a key with the scope "+string(scope)
			require.NoError(t, reply.Err)
			assert.Equal(t, want, reply.Status, "%s: %.300s", cell, reply.Body)
			if want == http.StatusForbidden {
				assert.Equal(t, before, w.changes(), "%s was refused, yet changed something", cell)
				assert.NotContains(t, reply.Body, confidential, cell)
			}
		}
	}
}
