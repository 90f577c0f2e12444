-- +goose Up

ALTER TABLE decisions
    -- The stage whose turn it was, counted from 0, and how long that stage had waited.
    ADD stage     integer NOT NULL DEFAULT 0,
    ADD waited_ns bigint NOT NULL DEFAULT 0;

-- A row with this time is awaited only from then on, when its request escalates. Announcing that clears it.
ALTER TABLE awaited_votes ADD awaited_from timestamptz;
CREATE INDEX awaited_votes_by_escalation ON awaited_votes (awaited_from) WHERE awaited_from IS NOT NULL;

ALTER TABLE notification_messages
    DROP CONSTRAINT notification_messages_purpose_check,
    ADD CONSTRAINT notification_messages_purpose_check
        CHECK (purpose IN ('ask', 'reminder', 'turn', 'result', 'override', 'summary', 'comment'));
