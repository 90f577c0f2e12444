-- +goose Up

-- Whose vote each pending request awaits, as approval.Progress last worked it out. An inbox is read from the primary
-- key in order of deadline, so its cost does not depend on the requests that await other people.
CREATE TABLE awaited_votes (
    -- "role:NAME", "requester:ADDRESS", or "person:ID" for someone who must vote again.
    awaited      text COLLATE "C" NOT NULL,
    expires_at   timestamptz NOT NULL,
    number       bigint NOT NULL,
    -- The next two say who is not awaited although they hold the role: whom the call is for, in lower case, and the
    -- IDs and addresses of those who have voted.
    on_behalf_of text NOT NULL,
    voters       text[] NOT NULL,
    PRIMARY KEY (awaited, expires_at, number)
);
CREATE INDEX awaited_votes_by_approval ON awaited_votes (number);

-- This is exact for a request with no votes. The portal corrects the others when it starts.
INSERT INTO awaited_votes
SELECT CASE seat.tag WHEN 'seat:requester' THEN 'requester:' || call.on_behalf_of ELSE 'role:' || substr(seat.tag, 6) END,
    a.expires_at, a.number, call.on_behalf_of, ARRAY(SELECT person_id::text FROM decisions WHERE approval_id = a.id)
FROM approvals a JOIN approval_tags seat ON seat.number = a.number AND starts_with(seat.tag, 'seat:'), LATERAL (
    -- The tag has letters outside ASCII in lower case, whatever the database's locale.
    SELECT coalesce((SELECT min(substr(tag, 5)) FROM approval_tags WHERE number = a.number AND starts_with(tag, 'for:')), '') AS on_behalf_of) call
WHERE a.status = 'pending';

DELETE FROM approval_tags WHERE tag >= 'seat:' AND tag < 'seat;';
