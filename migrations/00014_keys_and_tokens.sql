-- +goose Up

-- successor_id is the key that a rotation replaced this one with. A key with scopes can do only what they name.
ALTER TABLE client_keys
    ADD COLUMN successor_id uuid REFERENCES client_keys,
    ADD COLUMN scopes jsonb NOT NULL DEFAULT '[]';
CREATE INDEX client_keys_by_successor ON client_keys (successor_id) WHERE successor_id IS NOT NULL;

-- Earlier rotations are recorded only in the audit log.
UPDATE client_keys old SET successor_id = successor.id
FROM events e, client_keys successor
WHERE e.type = 'client_key_rotated'
    AND old.id::text = e.payload -> 'details' ->> 'key_id'
    AND successor.id::text = e.payload -> 'details' ->> 'successor_id';

CREATE FUNCTION key_works(revoked_at timestamptz, expires_at timestamptz) RETURNS boolean LANGUAGE sql VOLATILE
    AS 'SELECT revoked_at IS NULL AND (expires_at IS NULL OR expires_at > portal_now())';

-- The key that asked. It is null for approvals that were opened before this migration.
ALTER TABLE approvals ADD COLUMN key_id uuid;

-- Tokens that exist keep deciding. A new one decides only if it is asked to.
ALTER TABLE personal_tokens ADD COLUMN decide boolean NOT NULL DEFAULT true;
ALTER TABLE personal_tokens ALTER COLUMN decide SET DEFAULT false;
