-- +goose Up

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
    END IF;
    RETURN json_build_object(
        'person_id', p.id, 'name', p.name, 'email', p.email, 'email_verified', p.verified_email IS NOT NULL,
        'directory_email', pushed_email, 'suspended', barred, 'deactivated', p.deactivated_at IS NOT NULL, 'groups_stale', stale,
        'grants', (
            SELECT coalesce(json_agg(held ORDER BY held.role, held.source), '[]')
            FROM (
                SELECT m.role, CASE m.email WHEN '' THEN 'group:' || m.group_name ELSE 'email:' || m.email END AS source,
                    stale AND m.group_name <> ALL (pushed_groups) AS unverified
                FROM role_mappings m
                WHERE m.email <> '' AND m.email = p.verified_email OR m.group_name <> '' AND m.group_name = ANY (held_groups)
            ) held
            WHERE NOT barred));
END
$$;
-- +goose StatementEnd
