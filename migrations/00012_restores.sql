-- +goose Up

-- Where this database lives. A backup carries the row along, so in a restored database it no longer matches.
CREATE TABLE database_marker (
    only_row        boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    -- Each of these three is zero until a portal has read it.
    cluster_id      bigint NOT NULL DEFAULT 0,
    database_id     bigint NOT NULL DEFAULT 0,
    timeline        bigint NOT NULL DEFAULT 0,
    -- Loading a dump makes the table anew, or at least writes this row again in another transaction.
    approvals_table oid NOT NULL,
    written_by      xid NOT NULL
);

-- Schema 11 had no marker, but its dumps leave a trace: each table is loaded in one transaction, where a live database
-- wrote each migration's row, and each request's event, in its own. If an approval that came in a dump is still open,
-- the marker starts out not matching.
INSERT INTO database_marker (approvals_table, written_by)
SELECT CASE
        WHEN (SELECT count(DISTINCT xmin::text) = 1 FROM goose_db_version WHERE version_id BETWEEN 1 AND 11)
            AND EXISTS (SELECT FROM approvals a JOIN events e ON e.approval_id = a.id
                WHERE a.settled_at IS NULL AND e.xmin = (SELECT xmin FROM events ORDER BY id LIMIT 1))
        THEN 0::oid ELSE 'approvals'::regclass::oid END,
    pg_current_xact_id()::xid;

-- A dump can be loaded under a connection that stays open, so whatever locks an approval calls this.
-- +goose StatementBegin
CREATE FUNCTION require_original_tables() RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF EXISTS (SELECT FROM database_marker WHERE xmin = written_by AND approvals_table = 'approvals'::regclass::oid) THEN
        RETURN true;
    END IF;
    RAISE 'the database has been restored from a dump' USING ERRCODE = 'CS001';
END
$$;
-- +goose StatementEnd

CREATE TABLE restores (
    id               bigint PRIMARY KEY,
    noticed_at       timestamptz NOT NULL,
    cause            text NOT NULL,
    approvals_voided integer NOT NULL,
    sessions_ended   integer NOT NULL,
    last_seq         bigint NOT NULL,
    -- The restore's own events come after this one.
    last_event_id    bigint NOT NULL,
    -- Whether the notifications of those events have been queued.
    announced        boolean NOT NULL,
    dismissed_at     timestamptz
);

-- The calls that a voided approval could have released in the history that was lost.
CREATE TABLE voided_calls (
    operation_hash text COLLATE "C" NOT NULL,
    approval_id    uuid NOT NULL REFERENCES approvals,
    PRIMARY KEY (operation_hash, approval_id)
);
