package report_test

import (
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/audit/report"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/testkit/pgtest"
)

var admin = identity.CommandLine

// Event n is a function of n. Its time runs forward, but not strictly, as when transactions overlap. Every 4th is a
// person's vote, every 1500th is of a rare tool, and clients and tools never meet in some pairs.
const fillEvents = `WITH made AS (
	INSERT INTO events (occurred_at, type, actor_kind, actor_name, tool, payload)
	SELECT at, type, CASE WHEN n % 4 = 0 THEN 'person' ELSE 'client' END,
		CASE WHEN n % 4 = 0 THEN 'Approver' || n % 7 || '@example.com' ELSE client END, tool,
		json_build_object('client', client, 'tool', tool, 'on_behalf_of', 'user' || n % 499 || '@example.com',
			'operation_hash', md5(n::text) || md5(tool), 'run_id', 'run_' || n / 10, 'policy_version', 3, 'rule', 'refunds',
			'code', CASE WHEN n % 4 = 3 THEN (ARRAY['policy_denied', 'precondition_changed', 'authority_revoked'])[1 + n % 3] END)
	FROM generate_series($1::bigint, $2) n, LATERAL (SELECT
		date_trunc('hour', now()) - interval '80 days' * (1 - n / $3::float8) - interval '1 second' * (n % 5) * 60 AS at,
		(ARRAY['decision_recorded', 'tool_call_allowed', 'tool_call_require_approval', 'tool_call_denied',
			'decision_recorded', 'tool_call_allowed', 'tool_call_allowed', 'approval_stale'])[1 + n % 8] AS type,
		'client-' || n % 3 AS client, CASE WHEN n % 1500 = 1 THEN 'Rare' ELSE 'tool-' || n % 6 END AS tool) parts
	ORDER BY n RETURNING id),
sealed AS (INSERT INTO event_seals (seq, event_id, hash) SELECT id, id, sha256(id::text::bytea) FROM made)
UPDATE chain_head SET seq = $2`

func filled(t testing.TB, events int) *report.Reports {
	t.Helper()
	const atOnce = 200_000
	db := pgtest.Open(t)
	for first := 1; first <= events; first += atOnce {
		_, err := db.Pool().Exec(t.Context(), fillEvents, first, min(events, first+atOnce-1), events)
		require.NoError(t, err)
	}
	return &report.Reports{DB: db}
}

func query(t testing.TB, text string) report.Query {
	t.Helper()
	values, err := url.ParseQuery(text)
	require.NoError(t, err)
	q, err := report.ParseQuery(values)
	require.NoError(t, err)
	return q
}
