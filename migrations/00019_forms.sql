-- +goose Up

-- Each form that a browser has sent, so that sending it again does not repeat its effect.
CREATE TABLE submissions (
    id         bytea PRIMARY KEY,
    started_at timestamptz NOT NULL DEFAULT portal_now(),
    effect     text NOT NULL CHECK (effect IN ('running', 'done', 'unknown')),
    -- Encrypted under a key that only the browser can supply, and erased after a few minutes.
    answer     bytea
);
CREATE INDEX submissions_by_start ON submissions (started_at);
CREATE INDEX submissions_with_answers ON submissions (started_at) WHERE answer IS NOT NULL;

-- Forms that wait for their sender to sign in again.
CREATE TABLE drafts (
    id      bytea PRIMARY KEY,
    kept_at timestamptz NOT NULL DEFAULT portal_now(),
    -- Encrypted under a key that only the browser can supply.
    fields  bytea NOT NULL
);
