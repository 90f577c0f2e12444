-- +goose Up

-- From this time on the mapping gives its role to nobody, whether or not its row has been deleted yet.
ALTER TABLE role_mappings ADD expires_at timestamptz;

-- expires_at is now also the end that a key is made with, so only successor_id says that it was rotated.
ALTER TABLE client_keys ADD created_by text NOT NULL DEFAULT '',
    -- When admins were told that it is about to expire.
    ADD warned_at timestamptz;
UPDATE client_keys k SET created_by = CASE e.actor_kind WHEN 'client' THEN 'a key of ' ELSE '' END || e.actor_name FROM events e
WHERE e.type = 'client_key_created' AND k.id::text = e.payload -> 'details' ->> 'key_id';

-- former_names is oldest first. No other client can take one of them, or the name of a retired client.
ALTER TABLE clients ADD former_names text[] NOT NULL DEFAULT '{}', ADD retired_at timestamptz;

-- The client that has or has had a name, in any letter case.
-- +goose StatementBegin
CREATE FUNCTION client_named(wanted text) RETURNS uuid LANGUAGE sql STABLE AS $$
    SELECT coalesce((SELECT id FROM clients WHERE lower(name) = lower(wanted)),
        (SELECT id FROM clients, unnest(former_names) former WHERE lower(former) = lower(wanted) LIMIT 1))
$$;
-- +goose StatementEnd

-- Everyone who holds one of these roles, on fresh groups or stale. It agrees with authority_of, starting from the roles.
-- +goose StatementBegin
CREATE OR REPLACE FUNCTION holders_of(roles text[]) RETURNS SETOF uuid LANGUAGE sql STABLE AS $$
    WITH in_force AS (
        SELECT * FROM role_mappings WHERE role = ANY (roles) AND (expires_at IS NULL OR expires_at > (SELECT portal_now()))),
    mapped AS (SELECT ARRAY(SELECT group_name FROM in_force WHERE group_name <> '') AS groups)
    SELECT id FROM (
        SELECT p.id, p.suspended_at, p.deactivated_at FROM in_force m JOIN people p ON p.verified_email = m.email
        WHERE m.email <> '' AND p.id = coalesce(m.person_id, p.id)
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
                WHERE (m.email <> '' AND m.email = p.verified_email AND p.id = coalesce(m.person_id, p.id)
                        OR m.group_name <> '' AND m.group_name = ANY (held_groups))
                    AND (m.expires_at IS NULL OR m.expires_at > moment)
            ) held
            WHERE NOT barred));
END
$$;
-- +goose StatementEnd
