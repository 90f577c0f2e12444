-- +goose Up

-- The W3C trace that a call was made in, if any.
ALTER TABLE approvals ADD trace_id text NOT NULL DEFAULT '';
ALTER TABLE executions ADD trace_id text NOT NULL DEFAULT '';
ALTER TABLE refused_calls ADD trace_id text NOT NULL DEFAULT '';

-- +goose StatementBegin
CREATE OR REPLACE FUNCTION execution_json(e executions) RETURNS json LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN json_build_object(
        'id', e.id, 'approval_id', e.approval_id, 'slot', e.slot, 'action_id', e.action_id, 'client_id', e.client_id,
        'tool', e.tool, 'operation_hash', e.operation_hash, 'keyed_hash', e.keyed_hash, 'on_behalf_of', e.on_behalf_of,
        'run_id', e.run_id, 'target_digest', e.target_digest, 'policy_version', e.policy_version, 'status', e.status,
        'reference', e.reference, 'detail', e.detail, 'released_at', e.released_at, 'report_by', e.report_by,
        'reported_at', e.reported_at, 'reported_by', e.reported_by, 'observed', e.observed,
        'audience', e.audience, 'receipt_stands', e.receipt_stands, 'trace_id', e.trace_id);
END
$$;
-- +goose StatementEnd
