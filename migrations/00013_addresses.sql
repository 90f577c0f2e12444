-- +goose Up

-- Every address that a person has had. A row that is not verified is only the account's own claim, so it is used to
-- refuse and never to grant.
CREATE TABLE person_addresses (
    person_id uuid NOT NULL REFERENCES people,
    address   text NOT NULL CHECK (address <> ''),
    verified  boolean NOT NULL,
    -- When they last came to have it.
    taken_at  timestamptz NOT NULL,
    PRIMARY KEY (person_id, address)
);
CREATE INDEX person_addresses_by_address ON person_addresses (lower(address));

-- Set beside suspended_at by an offboarding, and cleared with it.
ALTER TABLE people ADD offboarded_at timestamptz;

-- Who had the address when the row was made. The row stays theirs when the address passes to someone else.
-- The column is null if nobody had it, until take_address fills it in. approvals has no foreign key, as for client_id.
ALTER TABLE approvals ADD for_person_id uuid;
ALTER TABLE role_mappings ADD person_id uuid REFERENCES people;
ALTER TABLE client_keys ADD person_id uuid REFERENCES people,
    -- The people who made or rotated this key, the keys that it replaces, or the keys that made it.
    ADD creators uuid[] NOT NULL DEFAULT '{}';

-- Everyone who has had an address or a look-alike of it. The row with rank 1 is the person whom it means now. holds
-- says that the provider or the directory still gives exactly this address as theirs.
-- +goose StatementBegin
CREATE FUNCTION people_at(wanted text) RETURNS TABLE (person_id uuid, verified boolean, holds boolean, inactive boolean, rank bigint)
LANGUAGE sql STABLE AS $$
    SELECT id, verified, holds, inactive, row_number() OVER (ORDER BY holds DESC, verified DESC, in_directory DESC, seen_at DESC, id) FROM (
        SELECT p.id, had.verified, greatest(had.taken_at, CASE had.address WHEN p.verified_email THEN p.signed_in_at END) AS seen_at,
            (had.verified AND same_email(had.address, wanted) AND had.address IN (p.verified_email, u.email)) IS TRUE AS holds,
            (u.active AND u.email = had.address) IS TRUE AS in_directory,
            p.offboarded_at IS NOT NULL OR p.deactivated_at IS NOT NULL AS inactive
        FROM person_addresses had JOIN people p ON p.id = had.person_id LEFT JOIN scim_users u ON u.person_id = p.id
        WHERE lower(had.address) = lower(wanted)
    ) candidates
$$;
-- +goose StatementEnd

-- The addresses of a person, and of the other accounts that the directory takes for them.
-- +goose StatementBegin
CREATE FUNCTION addresses_of(person uuid) RETURNS text[] LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN ARRAY(SELECT DISTINCT lower(address) FROM person_addresses WHERE person_id = ANY (person || ARRAY(
        SELECT id FROM people WHERE scim_user_id = (SELECT scim_user_id FROM people WHERE id = person))) ORDER BY 1);
END
$$;
-- +goose StatementEnd

-- Whom a call is for: the person that its key is fixed to, else the holder of its address. An address that has been given up
-- may already be a newcomer's, so person is then null, while inactive and addresses describe its last holder.
-- +goose StatementBegin
CREATE FUNCTION beneficiary_of(wanted text, key_person uuid, OUT person uuid, OUT inactive boolean, OUT addresses text[])
LANGUAGE plpgsql STABLE AS $$
DECLARE
    meant uuid := key_person;
BEGIN
    IF key_person IS NULL AND NOT EXISTS (SELECT FROM person_addresses WHERE lower(address) = lower(wanted)) THEN
        -- Nobody has had the address. Finding that out first costs far less than people_at does.
        NULL;
    ELSIF key_person IS NULL THEN
        SELECT a.person_id, CASE WHEN a.holds THEN a.person_id END, a.inactive INTO meant, person, inactive
        FROM people_at(wanted) a WHERE a.rank = 1;
    ELSE
        SELECT id, offboarded_at IS NOT NULL OR deactivated_at IS NOT NULL INTO person, inactive FROM people WHERE id = key_person;
    END IF;
    inactive := inactive IS TRUE;
    addresses := CASE WHEN meant IS NULL THEN '{}' ELSE addresses_of(meant) END;
END
$$;
-- +goose StatementEnd

-- Gives one account's addresses, requests, keys and mappings to another account of the same person.
-- +goose StatementBegin
CREATE FUNCTION merge_account(earlier uuid, later uuid) RETURNS void LANGUAGE sql AS $$
    WITH moved AS (DELETE FROM person_addresses WHERE person_id = earlier RETURNING *)
    INSERT INTO person_addresses AS had SELECT later, address, verified, taken_at FROM moved
    ON CONFLICT (person_id, address) DO UPDATE SET verified = had.verified OR excluded.verified;
    UPDATE approvals SET for_person_id = later WHERE for_person_id = earlier;
    UPDATE role_mappings SET person_id = later WHERE person_id = earlier;
    UPDATE client_keys SET person_id = later WHERE person_id = earlier;
    UPDATE client_keys SET creators = creators || later WHERE earlier = ANY (creators);
$$;
-- +goose StatementEnd

-- Records that the provider or the directory now gives a person this address. Its callers hold releases.
-- +goose StatementBegin
CREATE FUNCTION take_address(person uuid, taken text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    -- A change of provider gives everyone a new account under the address that they had.
    PERFORM merge_account(earlier.id, person) FROM people earlier, people later
    WHERE later.id = person AND later.verified_email = taken AND earlier.verified_email = taken
        AND later.issuer <> '' AND earlier.issuer NOT IN ('', later.issuer) AND earlier.offboarded_at IS NULL AND earlier.deactivated_at IS NULL;
    -- Requests made before anyone was known by the address are its first holder's. Later ones may have meant an earlier holder.
    IF NOT EXISTS (SELECT FROM person_addresses WHERE lower(address) = lower(taken) AND address = taken AND verified AND person_id <> person) THEN
        UPDATE approvals SET for_person_id = person
        WHERE for_person_id IS NULL AND number = ANY (ARRAY(SELECT number FROM approval_tags WHERE tag = 'for:' || taken));
    END IF;
    UPDATE role_mappings SET person_id = person WHERE person_id IS NULL AND email <> '' AND email = taken;
    UPDATE client_keys SET person_id = person WHERE person_id IS NULL AND same_email(on_behalf_of, taken);
    INSERT INTO person_addresses VALUES (person, taken, true, portal_now())
    ON CONFLICT (person_id, address) DO UPDATE SET verified = true, taken_at = excluded.taken_at;
END
$$;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE FUNCTION record_provider_address() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF NEW.verified_email <> '' THEN
        PERFORM take_address(NEW.id, NEW.verified_email);
    ELSIF NEW.email <> '' THEN
        INSERT INTO person_addresses VALUES (NEW.id, lower(NEW.email), false, portal_now()) ON CONFLICT DO NOTHING;
    END IF;
    RETURN NULL;
END
$$;
-- +goose StatementEnd
CREATE TRIGGER record_first_address AFTER INSERT ON people FOR EACH ROW WHEN (NEW.issuer <> '') EXECUTE FUNCTION record_provider_address();
CREATE TRIGGER record_address AFTER UPDATE OF email, verified_email ON people FOR EACH ROW
    WHEN (NEW.issuer <> '' AND (OLD.email, OLD.verified_email) IS DISTINCT FROM (NEW.email, NEW.verified_email))
    EXECUTE FUNCTION record_provider_address();

-- +goose StatementBegin
CREATE FUNCTION record_directory_address() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF OLD.person_id <> NEW.person_id AND EXISTS (SELECT FROM people WHERE id = OLD.person_id AND issuer = '') THEN
        PERFORM merge_account(OLD.person_id, NEW.person_id);
    END IF;
    IF NEW.email <> '' AND (OLD.person_id, OLD.email) IS DISTINCT FROM (NEW.person_id, NEW.email) THEN
        PERFORM take_address(NEW.person_id, NEW.email);
    END IF;
    RETURN NULL;
END
$$;
-- +goose StatementEnd
CREATE TRIGGER record_address AFTER INSERT OR UPDATE OF person_id, email ON scim_users FOR EACH ROW
    WHEN (NEW.person_id IS NOT NULL) EXECUTE FUNCTION record_directory_address();

-- Whom a new key or mapping for an address belongs to. One for a leaver's address waits for its next holder.
CREATE FUNCTION active_holder(wanted text) RETURNS uuid LANGUAGE sql STABLE AS
    'SELECT person_id FROM people_at(wanted) WHERE rank = 1 AND holds AND NOT inactive';

-- Whose offboarding ends a key or a request that names an address and no person.
CREATE FUNCTION last_holder(wanted text) RETURNS uuid LANGUAGE sql STABLE AS
    'SELECT person_id FROM people_at(wanted) WHERE rank = 1 AND verified';

-- Everyone who holds one of these roles, on fresh groups or stale. It agrees with authority_of, starting from the roles.
-- +goose StatementBegin
CREATE OR REPLACE FUNCTION holders_of(roles text[]) RETURNS SETOF uuid LANGUAGE sql STABLE AS $$
    WITH mapped AS (
        SELECT ARRAY(SELECT group_name FROM role_mappings WHERE role = ANY (roles) AND group_name <> '') AS groups)
    SELECT id FROM (
        SELECT p.id, p.suspended_at, p.deactivated_at FROM role_mappings m JOIN people p ON p.verified_email = m.email
        WHERE m.role = ANY (roles) AND m.email <> '' AND p.id = coalesce(m.person_id, p.id)
        UNION
        SELECT p.id, p.suspended_at, p.deactivated_at FROM mapped, people p WHERE p.groups && mapped.groups
            AND (p.scim_user_id IS NULL OR EXISTS (SELECT FROM groups_of(p) g WHERE g.name = ANY (mapped.groups)))
        UNION
        SELECT p.id, p.suspended_at, p.deactivated_at
        FROM mapped, scim_groups g JOIN scim_members m ON m.group_id = g.id
            JOIN scim_users u ON u.id = m.user_id JOIN people p ON p.id = u.person_id
        WHERE ARRAY[g.display_name, g.external_id] && mapped.groups AND NOT g.deleted AND NOT m.departed
    ) holder WHERE suspended_at IS NULL AND deactivated_at IS NULL
$$;
-- +goose StatementEnd

-- The one place where a person's roles are derived. It answers null for an unknown person. The directory's groups never
-- go stale, because it reports each change. VOLATILE, so that it reads what has been committed by now, even in a
-- statement that first waited for a lock.
-- +goose StatementBegin
CREATE OR REPLACE FUNCTION authority_of(person uuid, max_age interval) RETURNS json LANGUAGE plpgsql VOLATILE
SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    moment timestamptz := portal_now();
    p people;
    stale boolean;
    barred boolean;
    pushed_email text;
    pushed_groups text[] := '{}';
    held_groups text[];
    addresses text[];
BEGIN
    SELECT * INTO p FROM people WHERE id = person;
    IF NOT FOUND THEN
        RETURN NULL;
    END IF;
    stale := p.issuer <> '' AND moment >= coalesce(p.groups_stand_until, p.groups_read_at + max_age);
    barred := p.suspended_at IS NOT NULL OR p.deactivated_at IS NOT NULL;
    held_groups := p.groups;
    -- A branch of its own, because setting up the directory's joins costs more than all the rest.
    IF p.scim_user_id IS NOT NULL THEN
        SELECT array_agg(name), coalesce(array_agg(name) FILTER (WHERE from_directory), '{}'),
            (SELECT email FROM scim_users WHERE id = p.scim_user_id)
        INTO held_groups, pushed_groups, pushed_email FROM groups_of(p);
        addresses := addresses_of(p.id) || array_remove(ARRAY[pushed_email], NULL);
    ELSE
        addresses := ARRAY(SELECT lower(address) FROM person_addresses WHERE person_id = p.id);
    END IF;
    RETURN json_build_object(
        'person_id', p.id, 'name', p.name, 'email', p.email, 'email_verified', p.verified_email IS NOT NULL,
        'addresses', addresses,
        'suspended', barred, 'deactivated', p.deactivated_at IS NOT NULL, 'groups_stale', stale,
        'grants', (
            SELECT coalesce(json_agg(held ORDER BY held.role, held.source), '[]')
            FROM (
                SELECT m.role, CASE m.email WHEN '' THEN 'group:' || m.group_name ELSE 'email:' || m.email END AS source,
                    stale AND m.group_name <> ALL (pushed_groups) AS unverified
                FROM role_mappings m
                WHERE m.email <> '' AND m.email = p.verified_email AND p.id = coalesce(m.person_id, p.id)
                    OR m.group_name <> '' AND m.group_name = ANY (held_groups)
            ) held
            WHERE NOT barred));
END
$$;
-- +goose StatementEnd

-- The rest fills in what schema 11 did not store, mostly from the audit log.

CREATE TEMPORARY TABLE history ON COMMIT DROP AS
SELECT id, type, occurred_at, actor_kind, actor_id, (payload -> 'details')::jsonb AS details FROM events
WHERE type IN ('person_changed', 'person_offboarded', 'person_reinstated', 'client_key_created', 'client_key_rotated')
    OR starts_with(type, 'directory_user_');

UPDATE people p SET offboarded_at = latest.occurred_at FROM (
    SELECT DISTINCT ON (1) details ->> 'person_id' AS person, type, occurred_at FROM history
    WHERE type IN ('person_offboarded', 'person_reinstated') ORDER BY 1, id DESC) latest
WHERE latest.person = p.id::text AND latest.type = 'person_offboarded' AND p.suspended_at IS NOT NULL;

-- Each stretch of time in which the provider or the directory gave a person one verified address.
CREATE TEMPORARY TABLE tenures ON COMMIT DROP AS
SELECT * FROM (
    SELECT person, address, since, lead(since, 1, 'infinity') OVER (PARTITION BY source ORDER BY since) AS until FROM (
        SELECT p.id AS source, p.id AS person, details ->> 'verified_email' AS address, occurred_at AS since
        FROM history JOIN people p ON p.id::text = details ->> 'person_id' WHERE type = 'person_changed' AND details ? 'verified_email'
        UNION ALL
        SELECT u.id, coalesce(u.person_id, p.id), details ->> 'email', occurred_at
        FROM history JOIN scim_users u ON u.id::text = details ->> 'user_id' JOIN people p ON p.id::text = details ->> 'person_id'
        UNION ALL
        SELECT id, id, verified_email, groups_read_at FROM people
        UNION ALL
        SELECT id, person_id, email, modified_at FROM scim_users WHERE NOT deleted
    ) told
) stretches WHERE address <> '';
CREATE INDEX ON tenures (lower(address));

INSERT INTO person_addresses SELECT person, address, true, max(since) FROM tenures GROUP BY person, address;
INSERT INTO person_addresses SELECT person, lower(address), false, max(since) FROM (
    SELECT id AS person, email AS address, groups_read_at AS since FROM people WHERE issuer <> ''
    UNION ALL
    SELECT p.id, details ->> 'previous_email', occurred_at FROM history JOIN people p ON p.id::text = details ->> 'person_id'
    WHERE type = 'person_changed'
) claimed WHERE address <> '' GROUP BY 1, 2 ON CONFLICT DO NOTHING;

-- Who had an address at a time, or its first holder if nobody had had it yet.
-- +goose StatementBegin
CREATE FUNCTION pg_temp.holder_at(wanted text, moment timestamptz) RETURNS uuid LANGUAGE sql STABLE AS $$
    WITH held AS (SELECT * FROM tenures WHERE lower(address) = lower(wanted) AND same_email(address, wanted))
    SELECT coalesce(
        (SELECT person FROM held WHERE since <= moment AND moment < until ORDER BY since DESC LIMIT 1),
        (SELECT person FROM (SELECT * FROM held ORDER BY since LIMIT 1) first WHERE moment < since))
$$;
-- +goose StatementEnd

-- What BareAddress in internal/approval does, for text that was stored as it was typed.
-- +goose StatementBegin
CREATE FUNCTION pg_temp.bare(typed text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT coalesce(substring(typed FROM
        '(?i)^(?:[^<>@]*<|[^<>,;]*<)?[\s"'']*(?:mailto:)?([^\s<>(),;:"''@][^\s<>(),;:"@]*@[^\s<>(),;:"''@]*[^\s<>(),;:"''@.])[\s"''.]*(?:>|\([^()@]*\))?[\s,;]*$'), typed)
$$;
-- +goose StatementEnd

CREATE TEMPORARY TABLE retyped ON COMMIT DROP AS
SELECT id, number, bare, encode(sha256(convert_to((
    SELECT string_agg(octet_length(part) || ':' || part, '' ORDER BY place)
    FROM unnest(ARRAY[client_id::text, operation_hash COLLATE "default", tool_version, lower(bare), run_id, operation_key, idempotency_key])
        WITH ORDINALITY parts (part, place)), 'UTF8')), 'hex') COLLATE "C" AS call_key
FROM approvals, pg_temp.bare(on_behalf_of) bare WHERE bare <> on_behalf_of;
UPDATE approvals a SET on_behalf_of = r.bare FROM retyped r WHERE r.id = a.id;
-- Two spellings of one call may both be open. One is then found by its call, and the others by their IDs.
UPDATE approvals a SET call_key = r.call_key FROM (SELECT DISTINCT ON (call_key) * FROM retyped ORDER BY call_key, number DESC) r
WHERE r.id = a.id AND NOT EXISTS (SELECT FROM approvals WHERE call_key = r.call_key AND settled_at IS NULL);
UPDATE approval_tags t SET tag = 'for:' || lower(r.bare) FROM retyped r WHERE r.number = t.number AND starts_with(t.tag, 'for:');
UPDATE denials d SET beneficiary = lower(r.bare) FROM retyped r WHERE r.id = d.approval_id;
UPDATE executions SET on_behalf_of = pg_temp.bare(on_behalf_of) WHERE on_behalf_of <> '' AND on_behalf_of <> pg_temp.bare(on_behalf_of);
UPDATE client_keys SET on_behalf_of = pg_temp.bare(on_behalf_of);

UPDATE approvals SET for_person_id = pg_temp.holder_at(on_behalf_of, requested_at) WHERE on_behalf_of <> '';
CREATE INDEX approvals_by_person ON approvals (for_person_id, number) WHERE for_person_id IS NOT NULL;
DELETE FROM approval_tags WHERE starts_with(tag, 'requester:');
UPDATE client_keys SET person_id = pg_temp.holder_at(on_behalf_of, created_at) WHERE on_behalf_of <> '';
UPDATE role_mappings SET person_id = coalesce(active_holder(email), pg_temp.holder_at(email, created_at)) WHERE email <> '';

-- An event names the client that made a key but not which of its keys, so each admin key that worked at the time counts.
-- A person who rotated a key after its creator was offboarded took it out of that creator's hands.
WITH RECURSIVE made AS (
    SELECT k.id AS key, h.* FROM history h JOIN client_keys k ON k.id::text = details ->> 'key_id' WHERE type = 'client_key_created'
), descent AS (
    SELECT parent.id AS parent, made.key AS child, NULL::timestamptz AS rotated_by_hand_at
    FROM made JOIN client_keys parent ON made.actor_kind = 'client' AND parent.client_id = made.actor_id AND parent.admin
        AND made.occurred_at BETWEEN parent.created_at AND coalesce(least(parent.revoked_at, parent.expires_at), 'infinity')
    UNION ALL
    SELECT (details ->> 'key_id')::uuid, (details ->> 'successor_id')::uuid, CASE WHEN actor_kind <> 'client' THEN occurred_at END
    FROM history WHERE type = 'client_key_rotated'
), behind (key, person) AS (
    SELECT key, actor_id FROM made WHERE actor_kind = 'person'
    UNION
    SELECT d.child, k.person_id FROM descent d JOIN client_keys k ON k.id = d.parent WHERE k.person_id IS NOT NULL
    UNION
    SELECT d.child, b.person FROM behind b JOIN descent d ON d.parent = b.key JOIN people p ON p.id = b.person
    WHERE (d.rotated_by_hand_at > p.offboarded_at) IS NOT TRUE
)
UPDATE client_keys k SET creators = found.people FROM (SELECT key, array_agg(person) AS people FROM behind GROUP BY key) found
WHERE found.key = k.id;

-- Admin keys that an earlier offboarding missed. Other keys that it missed are refused with person_inactive.
WITH revoked AS (
    UPDATE client_keys k SET revoked_at = portal_now()
    WHERE admin AND revoked_at IS NULL AND (expires_at > portal_now()) IS NOT FALSE
        AND EXISTS (SELECT FROM people WHERE offboarded_at IS NOT NULL AND id = ANY (k.creators || k.person_id))
    RETURNING *)
INSERT INTO events (type, actor_kind, actor_name, client_id, tool, payload)
SELECT 'client_key_revoked', 'system', 'upgrade', client_id, '', json_build_object('client_id', client_id, 'client', c.name,
    'details', json_build_object('admin', 'true', 'key_id', revoked.id, 'prefix', prefix))
FROM revoked JOIN clients c ON c.id = client_id;

DROP FUNCTION pg_temp.holder_at, pg_temp.bare;
