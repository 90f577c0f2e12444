package upgrade_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/testkit/pgtest"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

// earlierHistory adds rows in the forms that the release wrote. Ann once had another address, and made a chain of admin
// keys. Lee made one before he was offboarded. Some calls and keys were given more, or less, than a bare address.
const earlierHistory = `
INSERT INTO events (occurred_at, type, actor_kind, actor_name, tool, payload)
SELECT created_at - interval '1 day', 'person_changed', 'system', 'sign-in provider', '', json_build_object('details',
	json_build_object('person_id', id, 'email', 'ann.old@example.com', 'previous_email', '', 'verified_email', 'ann.old@example.com'))
FROM people WHERE subject = 'ann';

CREATE TEMPORARY TABLE added (name, admin, on_behalf_of, maker) AS VALUES
	('made', true, '', 'ann'), ('child', true, '', NULL), ('rotated', true, '', NULL), ('leavers', true, '', 'lee'), ('others', true, '', 'root'),
	('named', false, '"Lee, Ann" <Ann.Old@example.com>', NULL), ('nickname', false, 'ann', NULL);
INSERT INTO clients (id, name) SELECT md5(name)::uuid, name FROM added;
INSERT INTO client_keys (id, client_id, prefix, secret_hash, admin, on_behalf_of, created_at)
SELECT md5(name)::uuid, md5(name)::uuid, name, sha256(name::bytea), admin, on_behalf_of, portal_now() - interval '1 day' FROM added;
INSERT INTO events (type, actor_kind, actor_id, actor_name, tool, payload)
SELECT 'client_key_created', 'person', p.id, p.email, '', json_build_object('details', json_build_object('key_id', md5(added.name)::uuid))
FROM added JOIN people p ON p.subject = maker
UNION ALL VALUES
	('client_key_created', 'client', md5('made')::uuid, 'made', '', json_build_object('details', json_build_object('key_id', md5('child')::uuid))),
	('client_key_rotated', 'system', NULL, 'command line', '',
		json_build_object('details', json_build_object('key_id', md5('child')::uuid, 'successor_id', md5('rotated')::uuid)));

CREATE TEMPORARY TABLE retyped AS SELECT id, number FROM approvals WHERE arguments IN ('{"order":"pending"}', '{"order":"denied"}');
UPDATE approvals SET on_behalf_of = 'Ann <ann.old@example.com>', call_key = md5(call_key) WHERE id IN (SELECT id FROM retyped);
UPDATE denials SET beneficiary = 'ann <ann.old@example.com>' WHERE approval_id IN (SELECT id FROM retyped);
DELETE FROM approval_tags WHERE starts_with(tag, 'for:') AND number IN (SELECT number FROM retyped);
INSERT INTO approval_tags SELECT 'for:ann <ann.old@example.com>', number FROM retyped;`

func TestAddressesAndCreatorsAreRecoveredFromTheAuditLog(t *testing.T) {
	t.Parallel()
	u := upgrade(t, func(s *app.Settings) {
		_, err := pgtest.Connect(t, s.DatabaseURL).Pool().Exec(t.Context(), earlierHistory)
		require.NoError(t, err)
	})
	pluck := func(table, column, condition string, args ...any) (found []string) {
		require.NoError(t, u.SQL.Query(t.Context()).Table(table).Where(condition, args...).Pluck(column, &found).Error)
		return found
	}
	refundFor := func(order, named string) portaltest.Reply {
		return u.agent.Check(`{"tool":"refund","arguments":{"order":"` + order + `"},"on_behalf_of":"` + named + `"}`)
	}
	require.Equal(t, u.id("pending"), refundFor("pending", "Ann <ann.old@example.com>").Refused(client.CodePending).ApprovalID)
	u.lead.Decide(u.id("pending"), client.Approve, "").Problem(http.StatusForbidden, client.CodeNotEligible)
	refundFor("denied", "ann@example.com").Refused(client.CodeDenied)
	refundFor("new", "lee@example.com").Refused(client.CodePersonInactive)

	require.Equal(t, []string{"leavers"}, pluck("client_keys", "prefix", "admin AND revoked_at IS NOT NULL"))
	require.Equal(t, 1, u.Count("events WHERE type = 'client_key_revoked' AND actor_name = 'upgrade'"))
	require.Equal(t, []string{"Ann.Old@example.com"}, pluck("client_keys", "on_behalf_of", "prefix = 'named'"))
	ann := pluck("people", "id", "subject = 'ann'")[0]
	ended := portaltest.Decode[client.Offboarding](u.get("admin key", "/people/"+ann+"/offboard"))
	require.Subset(t, pluck("client_keys", "prefix", "id IN ?", ended.KeyIDs), []string{"made", "child", "rotated", "named", "nickname"})
	require.NotContains(t, pluck("client_keys", "prefix", "id IN ?", ended.KeyIDs), "others")
	require.Contains(t, ended.Canceled, u.id("pending"))
}
