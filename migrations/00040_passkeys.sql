-- +goose Up

-- A removed passkey keeps its row until an admin's reset, so that removing one never makes room for a "first" passkey.
CREATE TABLE passkeys (
    id            uuid PRIMARY KEY,
    person_id     uuid NOT NULL REFERENCES people,
    name          text NOT NULL,
    credential_id bytea NOT NULL UNIQUE,
    public_key    bytea NOT NULL,
    sign_count    bigint NOT NULL,
    created_at    timestamptz NOT NULL DEFAULT portal_now(),
    last_used_at  timestamptz,
    removed_at    timestamptz
);
CREATE INDEX passkeys_by_person ON passkeys (person_id);

-- A challenge is deleted when it is answered. Its statement is null if it is for adding a passkey.
CREATE TABLE passkey_challenges (
    challenge  bytea PRIMARY KEY,
    person_id  uuid NOT NULL REFERENCES people,
    statement  json,
    expires_at timestamptz NOT NULL
);
CREATE INDEX passkey_challenges_by_person ON passkey_challenges (person_id);

ALTER TABLE decisions ADD assertion json;

-- The provider's auth_time claim, if it gave one.
ALTER TABLE sessions ADD authenticated_at timestamptz;
ALTER TABLE sign_ins ADD fresh boolean NOT NULL DEFAULT false;
