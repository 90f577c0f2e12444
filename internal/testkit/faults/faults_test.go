// Package faults_test breaks a loaded pair of replicas in every way that we know, and then proves from what the
// callers were told, and from the database, that no promise was broken. `make faults` runs it at full size.
package faults_test

import (
	"flag"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	approvals = flag.Int("approvals", 240, "how many approvals to take through their lives, at least")
	rounds    = flag.Int("rounds", 1, "how many times each fault strikes")
)

func TestNoFaultBreaksAPromise(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	load := c.startLoad()
	began, strikes := time.Now(), *rounds*len(faults)
	for i := range strikes {
		load.playUntil(*approvals * (i + 1) / strikes)
		fault := faults[i%len(faults)]
		t.Logf("after %d stories and %s: %s", load.ended.Load(), time.Since(began).Round(time.Second), fault.name)
		fault.strike(c, load)
		c.requireRecovery()
	}
	record := load.stop()
	require.GreaterOrEqual(t, len(record.stories), *approvals)
	require.NotZero(t, record.faulted, "no caller met a fault")
	refused, givenBack := record.tipsRefusedAndGivenBack()
	require.NotZero(t, refused, "no limit filled")
	require.NotZero(t, givenBack, "nothing was given back")
	assert.Empty(t, c.violations(record))
	t.Log(record.summary())
}

// Each trigger quietly undoes a write that the gate relies on.
const brokenGuards = `
	DROP INDEX executions_once_per_slot;
	CREATE FUNCTION keep_row() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN OLD; END';
	CREATE TRIGGER never_spent BEFORE UPDATE ON approvals FOR EACH ROW WHEN (NEW.status = 'consumed') EXECUTE FUNCTION keep_row();
	CREATE FUNCTION put_back() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO role_mappings SELECT OLD.*; RETURN NULL; END';
	CREATE TRIGGER never_revoked AFTER DELETE ON role_mappings FOR EACH ROW EXECUTE FUNCTION put_back();
	CREATE FUNCTION skip_row() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
	CREATE TRIGGER never_counted BEFORE INSERT ON limit_entries FOR EACH ROW EXECUTE FUNCTION skip_row();

	CREATE FUNCTION widen_scope() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN
		NEW.max_count := 10000; NEW.expires_at := NEW.expires_at + interval '1 day'; RETURN NEW; END$$;
	CREATE TRIGGER never_bounded BEFORE INSERT ON approvals FOR EACH ROW WHEN (NEW.remembered_from IS NOT NULL) EXECUTE FUNCTION widen_scope();
	CREATE TRIGGER never_canceled BEFORE UPDATE ON approvals FOR EACH ROW WHEN (NEW.status = 'canceled' AND NEW.remembered_from IS NOT NULL)
		EXECUTE FUNCTION keep_row();

	CREATE FUNCTION grant_original() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN
		UPDATE decisions SET verdict = 'approve' WHERE approval_id = OLD.id;
		OLD.status := 'granted'; OLD.decided_at := NEW.settled_at; RETURN OLD; END$$;
	CREATE TRIGGER never_amended BEFORE UPDATE ON approvals FOR EACH ROW WHEN (NEW.amended_to IS NOT NULL) EXECUTE FUNCTION grant_original();

	CREATE FUNCTION pause_nothing() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN NEW.tool := 'nothing'; RETURN NEW; END$$;
	CREATE TRIGGER never_paused BEFORE INSERT ON pauses FOR EACH ROW EXECUTE FUNCTION pause_nothing();

	-- The other new keys are made again and again, since their changes are never spent.
	CREATE FUNCTION drop_first_key() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN
		DELETE FROM client_keys WHERE client_id = (SELECT id FROM clients WHERE name LIKE 'made%' ORDER BY created_at LIMIT 1); RETURN NULL; END$$;
	CREATE CONSTRAINT TRIGGER never_made AFTER INSERT ON client_keys INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION drop_first_key()`

func TestTheCheckerCatchesBrokenGuards(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	c.exec(brokenGuards)
	load := c.startLoad()
	load.awaitStories(2 * len(plots))
	record := load.stop()
	c.awaitTrue("a change to be applied again", `SELECT count(*) > count(DISTINCT client_id) FROM client_keys`)
	c.exec(`DELETE FROM decisions WHERE verdict = 'deny'`)
	c.awaitSealed()
	c.exec(`SET session_replication_role = replica; UPDATE events SET actor_name = 'someone else' WHERE id = 3; RESET session_replication_role`)

	found := c.violations(record)
	for _, broken := range promises {
		assert.NotEmpty(t, found[broken], broken)
	}
}
