-- +goose Up

-- A person who has approved may still override, and both decisions are kept.
ALTER TABLE decisions DROP CONSTRAINT decisions_pkey, ADD PRIMARY KEY (approval_id, person_id, verdict);

-- The rule that allowed a call. It is empty under an approval, which names its own rules. Of the existing calls,
-- only those that may yet need settling get theirs, so that the upgrade does not rewrite the table.
ALTER TABLE executions ADD rule text NOT NULL DEFAULT '';
UPDATE executions e SET rule = coalesce(allowed.payload ->> 'rule', '')
FROM events allowed
WHERE allowed.type = 'tool_call_allowed' AND allowed.payload ->> 'execution_id' = e.id::text AND e.approval_id IS NULL
    AND (e.status IN ('in_flight', 'unknown') OR e.status = 'unreported' AND e.report_by IS NOT NULL);

CREATE INDEX executions_unknown ON executions (released_at, id) WHERE status = 'unknown';

-- The approvals numbered up to last_number lack the search words that this version adds. The portal adds them when it
-- starts, since masking them takes the data keys, and then deletes the row.
CREATE TABLE search_backlog (last_number bigint NOT NULL);
INSERT INTO search_backlog SELECT max(number) FROM approvals HAVING count(*) > 0;
