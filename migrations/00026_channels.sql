-- +goose Up

-- Each message about a request that has been sent on any channel, or is to be.
CREATE TABLE notification_messages (
    id          uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    approval_id uuid NOT NULL REFERENCES approvals ON DELETE CASCADE,
    channel     text NOT NULL,
    purpose     text NOT NULL CHECK (purpose IN ('ask', 'reminder', 'result', 'override')),
    -- "person:ID", or a room as the channel names it.
    audience    text NOT NULL,
    -- Tells apart messages that have the same purpose and audience but different news.
    version     text NOT NULL DEFAULT '',
    -- A closed message is still updated, but no longer counts as having told its audience.
    closed      boolean NOT NULL DEFAULT false,
    -- The channel's receipt. ref is empty until the message is sent.
    ref         text NOT NULL DEFAULT '',
    shown       text NOT NULL DEFAULT '',
    -- Whoever holds the lease is the only one sending or updating the message.
    lease       uuid,
    lease_until timestamptz,
    CHECK ((lease IS NULL) = (lease_until IS NULL))
);
CREATE INDEX ON notification_messages (approval_id);
CREATE UNIQUE INDEX ON notification_messages (approval_id, channel, purpose, audience, version) WHERE NOT closed;

INSERT INTO notification_messages (approval_id, channel, purpose, audience, closed, ref, shown)
SELECT approval_id, 'slack', CASE purpose WHEN 'card' THEN 'ask' ELSE purpose END, audience, audience LIKE 'stray:%',
    CASE WHEN ts = '' THEN '' ELSE channel || ' ' || ts END, shown
FROM slack_messages;

-- An email has been sent unless a job is still to send it. An occasion that is none of the first three is a result.
CREATE TEMPORARY TABLE old_emails ON COMMIT DROP AS
SELECT gen_random_uuid() AS id, *,
    CASE occasion WHEN 'asked' THEN 'ask' WHEN 'reminded' THEN 'reminder' WHEN 'overridden' THEN 'override' ELSE 'result' END AS purpose
FROM emails;

UPDATE river_job j SET args = jsonb_set(j.args, '{args}', to_jsonb(e.id))
FROM old_emails e
WHERE j.queue = 'email' AND j.args ->> 'task' = 'send' AND j.state <> 'completed' AND e.approval_id::text = j.args ->> 'approval_id'
    AND e.person_id::text = j.args #>> '{args,person_id}' AND e.occasion = j.args #>> '{args,occasion}';

INSERT INTO notification_messages (id, approval_id, channel, purpose, audience, version, ref)
SELECT e.id, approval_id, 'email', purpose, 'person:' || person_id, CASE purpose WHEN 'result' THEN occasion ELSE '' END,
    CASE WHEN waiting.id IS NULL THEN 'sent' ELSE '' END
FROM old_emails e LEFT JOIN (SELECT DISTINCT args ->> 'args' AS id FROM river_job WHERE queue = 'email') waiting ON waiting.id = e.id::text;

UPDATE river_job j SET args = j.args || jsonb_build_object('task', 'send', 'args', m.id)
FROM notification_messages m
WHERE j.queue = 'slack' AND j.args ->> 'task' = 'show' AND m.channel = 'slack' AND m.approval_id::text = j.args ->> 'approval_id'
    AND m.purpose = replace(j.args #>> '{args,purpose}', 'card', 'ask') AND m.audience = j.args #>> '{args,audience}';

-- What is left of these tasks has either been done, or is about a request or person that no longer exists.
DELETE FROM river_job WHERE queue IN ('email', 'slack') AND args ->> 'task' IN ('send', 'show') AND args -> 'args' ?| ARRAY['occasion', 'purpose'];

UPDATE river_job SET args = args || jsonb_build_object('task', 'plan', 'args', CASE
    WHEN args ->> 'args' IN ('asked', 'opened') THEN 'routed'
    WHEN args ->> 'args' IN ('reminded', 'deadline near') THEN 'deadline near'
    ELSE 'changed' END)
WHERE queue IN ('email', 'slack') AND args ->> 'task' IN ('choose recipients', 'plan');

-- Failures move from a job's metadata to River's own list. Only the times of the first and the last are known, and
-- the list is kept to 200 entries.
UPDATE river_job SET metadata = metadata - 'setback', errors = ARRAY(
    SELECT jsonb_build_object('attempt', n, 'error', metadata #>> '{setback,error}', 'trace', '',
        'at', metadata -> 'setback' -> CASE WHEN n = 1 THEN 'since' ELSE 'at' END)
    FROM generate_series(1, least(coalesce((metadata #>> '{setback,attempts}')::int, 1), 200)) n ORDER BY n)
WHERE metadata -> 'setback' IS NOT NULL;
UPDATE river_job SET max_attempts = 10000 WHERE state <> 'completed';

DROP TABLE slack_messages, emails;

-- Each person's account on each chat service. A removed link keeps its row, so that the person's email does not link
-- them again by itself.
CREATE TABLE chat_accounts (
    service   text NOT NULL,
    person_id uuid NOT NULL REFERENCES people ON DELETE CASCADE,
    method    text NOT NULL CHECK (method IN ('email', 'confirmed', 'removed')),
    user_id   text,
    name      text NOT NULL,
    email     text NOT NULL,
    linked_at timestamptz NOT NULL DEFAULT portal_now(),
    PRIMARY KEY (person_id, service),
    UNIQUE (service, user_id),
    CHECK ((method = 'removed') = (user_id IS NULL))
);
INSERT INTO chat_accounts SELECT 'slack', person_id, method, user_id, name, email, linked_at FROM slack_links;
DROP TABLE slack_links;

ALTER TABLE slack_link_offers RENAME TO chat_link_offers;
ALTER TABLE chat_link_offers ADD service text NOT NULL DEFAULT 'slack';
ALTER TABLE chat_link_offers ALTER service DROP DEFAULT;
