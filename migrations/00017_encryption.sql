-- +goose Up

-- The keys that encrypt masked values and make keyed hashes. The newest is the one in use.
CREATE TABLE data_keys (
    id      uuid PRIMARY KEY,
    number  integer GENERATED ALWAYS AS IDENTITY UNIQUE,
    -- Encrypted under the secret key, and bound to the row's id.
    wrapped bytea NOT NULL
);

-- Where a row has anything masked, its other columns hold the masked form and "encrypted" holds the original.
-- keyed_hash is what people and events get in place of operation_hash, or empty if nothing is masked.
ALTER TABLE approvals ADD encrypted bytea, ADD keyed_hash text NOT NULL DEFAULT '';
ALTER TABLE batch_members ADD encrypted bytea, ADD keyed_hash text NOT NULL DEFAULT '';
ALTER TABLE executions ADD encrypted bytea, ADD keyed_hash text NOT NULL DEFAULT '';

-- A replica of the previous version that is still running would store secrets in the clear, and release what this one
-- refuses. It does not name this column, so without a default it can neither open a request nor release a call.
ALTER TABLE approvals ALTER keyed_hash DROP DEFAULT;
ALTER TABLE executions ALTER keyed_hash DROP DEFAULT;

-- A migration has no secret key, so the portal encrypts the existing rows before it serves. Each row here is a table
-- that it has yet to finish, and how far it has got.
CREATE TABLE encryption_backlogs (
    table_name text PRIMARY KEY,
    after_id   uuid NOT NULL DEFAULT '00000000-0000-0000-0000-000000000000'
);
INSERT INTO encryption_backlogs SELECT 'approvals' WHERE EXISTS (SELECT FROM approvals);
INSERT INTO encryption_backlogs SELECT 'executions' WHERE EXISTS (SELECT FROM executions);

-- +goose StatementBegin
CREATE OR REPLACE FUNCTION execution_json(e executions) RETURNS json LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN json_build_object(
        'id', e.id, 'approval_id', e.approval_id, 'slot', e.slot, 'action_id', e.action_id, 'client_id', e.client_id,
        'tool', e.tool, 'operation_hash', e.operation_hash, 'keyed_hash', e.keyed_hash, 'on_behalf_of', e.on_behalf_of,
        'run_id', e.run_id, 'target_digest', e.target_digest, 'policy_version', e.policy_version, 'status', e.status,
        'reference', e.reference, 'detail', e.detail, 'released_at', e.released_at, 'report_by', e.report_by,
        'reported_at', e.reported_at, 'reported_by', e.reported_by);
END
$$;
-- +goose StatementEnd
