-- +goose Up

-- Each client's latest refused calls. Like executions, it has no foreign key, so that a call locks no client's row.
CREATE TABLE refused_calls (
    id             uuid PRIMARY KEY,
    number         bigint GENERATED ALWAYS AS IDENTITY,
    client_id      uuid NOT NULL,
    client_name    text NOT NULL,
    client_profile text NOT NULL,
    on_behalf_of   text NOT NULL,
    run_id         text NOT NULL,
    tool           text NOT NULL,
    code           text NOT NULL,
    rule           text NOT NULL,
    -- The caller wanted a person, whatever the policy says.
    asked          boolean NOT NULL,
    -- The policy refused a new call, as opposed to a denial, a spent approval or the like.
    by_policy      boolean NOT NULL,
    -- The rest of the call as JSON, masked. Where that differs from the original, encrypted holds the original.
    content        text NOT NULL,
    encrypted      bytea,
    bytes          integer NOT NULL,
    refused_at     timestamptz NOT NULL
);
CREATE INDEX refused_calls_by_client ON refused_calls (client_id, number) INCLUDE (bytes);
CREATE INDEX refused_calls_by_time ON refused_calls (refused_at);

-- A rule can read it.
ALTER TABLE executions ADD reason_code text NOT NULL DEFAULT '';

-- The request came from POST /approvals, or had require_approval. Of earlier requests, that is known only where the policy
-- allowed the call. A replay reads no further back than this.
ALTER TABLE approvals ADD asked boolean NOT NULL DEFAULT false;
UPDATE approvals SET asked = true
WHERE number IN (SELECT number FROM approvals ORDER BY number DESC LIMIT 5000) AND terms::text ~ '"fallback": ?true';
