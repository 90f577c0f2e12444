--
-- PostgreSQL database dump
--


-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: actor_kind; Type: DOMAIN; Schema: public; Owner: -
--

CREATE DOMAIN public.actor_kind AS text
	CONSTRAINT actor_kind_check CHECK ((VALUE = ANY (ARRAY['person'::text, 'client'::text, 'system'::text])));


--
-- Name: approval_kind; Type: DOMAIN; Schema: public; Owner: -
--

CREATE DOMAIN public.approval_kind AS text
	CONSTRAINT approval_kind_check CHECK ((VALUE = ANY (ARRAY['call'::text, 'batch'::text, 'scope'::text])));


--
-- Name: approval_status; Type: DOMAIN; Schema: public; Owner: -
--

CREATE DOMAIN public.approval_status AS text
	CONSTRAINT approval_status_check CHECK ((VALUE = ANY (ARRAY['pending'::text, 'granted'::text, 'consumed'::text, 'denied'::text, 'expired'::text, 'canceled'::text, 'stale'::text])));


--
-- Name: execution_status; Type: DOMAIN; Schema: public; Owner: -
--

CREATE DOMAIN public.execution_status AS text
	CONSTRAINT execution_status_check CHECK ((VALUE = ANY (ARRAY['unreported'::text, 'in_flight'::text, 'unknown'::text, 'succeeded'::text, 'failed'::text, 'not_submitted'::text])));


--
-- Name: member_count; Type: DOMAIN; Schema: public; Owner: -
--

CREATE DOMAIN public.member_count AS integer
	CONSTRAINT member_count_check CHECK ((VALUE >= 0));


--
-- Name: river_job_state; Type: TYPE; Schema: public; Owner: -
--

CREATE TYPE public.river_job_state AS ENUM (
    'available',
    'cancelled',
    'completed',
    'discarded',
    'pending',
    'retryable',
    'running',
    'scheduled'
);


--
-- Name: authority_of(uuid, interval); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.authority_of(person uuid, max_age interval) RETURNS json
    LANGUAGE plpgsql
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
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
                    m.email = '' AND stale AND m.group_name <> ALL (pushed_groups) AS unverified
                FROM role_mappings m
                WHERE m.email <> '' AND m.email = p.verified_email OR m.group_name <> '' AND m.group_name = ANY (held_groups)
            ) held
            WHERE NOT barred));
END
$$;


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: executions; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.executions (
    id uuid NOT NULL,
    approval_id uuid,
    slot text NOT NULL,
    action_id text NOT NULL,
    client_id uuid NOT NULL,
    client_profile text NOT NULL,
    on_behalf_of text NOT NULL,
    run_id text NOT NULL,
    operation_key text NOT NULL,
    idempotency_key text NOT NULL,
    attempt_key text COLLATE pg_catalog."C",
    tool text NOT NULL,
    tool_version text NOT NULL,
    arguments text NOT NULL,
    preconditions text NOT NULL,
    operation_hash text NOT NULL COLLATE pg_catalog."C",
    target_digest text NOT NULL,
    policy_version integer NOT NULL,
    released_at timestamp with time zone NOT NULL,
    report_by timestamp with time zone,
    status public.execution_status DEFAULT 'unreported'::text NOT NULL,
    reference text DEFAULT ''::text NOT NULL,
    detail text DEFAULT ''::text NOT NULL,
    reported_at timestamp with time zone,
    reported_by text DEFAULT ''::text NOT NULL,
    erased boolean DEFAULT false NOT NULL
);


--
-- Name: execution_json(public.executions); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.execution_json(e public.executions) RETURNS json
    LANGUAGE plpgsql STABLE
    AS $$
BEGIN
    RETURN json_build_object(
        'id', e.id, 'approval_id', e.approval_id, 'slot', e.slot, 'action_id', e.action_id, 'client_id', e.client_id,
        'tool', e.tool, 'operation_hash', e.operation_hash, 'on_behalf_of', e.on_behalf_of, 'run_id', e.run_id,
        'target_digest', e.target_digest, 'policy_version', e.policy_version, 'status', e.status,
        'reference', e.reference, 'detail', e.detail, 'released_at', e.released_at, 'report_by', e.report_by,
        'reported_at', e.reported_at, 'reported_by', e.reported_by);
END
$$;


--
-- Name: portal_now(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.portal_now() RETURNS timestamp with time zone
    LANGUAGE sql
    AS $$SELECT clock_timestamp() + coalesce(pg_sequence_last_value('portal_clock_offset'), 0) * interval '1 microsecond'$$;


--
-- Name: people; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.people (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    issuer text NOT NULL,
    subject text NOT NULL,
    name text DEFAULT ''::text NOT NULL,
    email text DEFAULT ''::text NOT NULL,
    verified_email text,
    groups text[] DEFAULT '{}'::text[] NOT NULL,
    groups_read_at timestamp with time zone DEFAULT public.portal_now() NOT NULL,
    groups_stand_until timestamp with time zone,
    claims json DEFAULT '{}'::json NOT NULL,
    revision bigint DEFAULT 1 NOT NULL,
    refresh_token bytea,
    refresh_lease uuid,
    refresh_lease_until timestamp with time zone,
    suspended_at timestamp with time zone,
    signed_in_at timestamp with time zone,
    created_at timestamp with time zone DEFAULT public.portal_now() NOT NULL,
    scim_user_id uuid,
    deactivated_at timestamp with time zone,
    CONSTRAINT people_check CHECK (((refresh_lease IS NULL) = (refresh_lease_until IS NULL)))
);


--
-- Name: groups_of(public.people); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.groups_of(person public.people) RETURNS TABLE(name text, from_directory boolean)
    LANGUAGE sql STABLE
    AS $$
    SELECT held.name, bool_or(held.from_directory) FROM (
        SELECT unnest(ARRAY[g.display_name, g.external_id]) AS name, true AS from_directory
        FROM scim_users u JOIN scim_members m ON m.user_id = u.id JOIN scim_groups g ON g.id = m.group_id
        WHERE u.id = person.scim_user_id AND u.person_id = person.id AND NOT m.departed AND NOT g.deleted
        UNION ALL
        SELECT claimed, false FROM unnest(person.groups) claimed WHERE claimed NOT IN (
            SELECT unnest(g.known_as) FROM scim_members m JOIN scim_groups g ON g.id = m.group_id
            WHERE m.user_id = person.scim_user_id AND (m.departed OR g.deleted))
    ) held WHERE held.name <> '' GROUP BY held.name
$$;


--
-- Name: holders_of(text[]); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.holders_of(roles text[]) RETURNS SETOF uuid
    LANGUAGE sql STABLE
    AS $$
    WITH mapped AS (
        SELECT ARRAY(SELECT group_name FROM role_mappings WHERE role = ANY (roles) AND group_name <> '') AS groups,
            ARRAY(SELECT email FROM role_mappings WHERE role = ANY (roles) AND email <> '') AS emails)
    SELECT id FROM (
        SELECT p.id, p.suspended_at, p.deactivated_at FROM mapped, people p WHERE p.verified_email = ANY (mapped.emails)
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


--
-- Name: river_job_state_in_bitmask(bit, public.river_job_state); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.river_job_state_in_bitmask(bitmask bit, state public.river_job_state) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT CASE state
        WHEN 'available' THEN get_bit(bitmask, 7)
        WHEN 'cancelled' THEN get_bit(bitmask, 6)
        WHEN 'completed' THEN get_bit(bitmask, 5)
        WHEN 'discarded' THEN get_bit(bitmask, 4)
        WHEN 'pending'   THEN get_bit(bitmask, 3)
        WHEN 'retryable' THEN get_bit(bitmask, 2)
        WHEN 'running'   THEN get_bit(bitmask, 1)
        WHEN 'scheduled' THEN get_bit(bitmask, 0)
        ELSE 0
    END = 1;
$$;


--
-- Name: same_email(text, text); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.same_email(a text, b text) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    AS $$SELECT lower(a) = lower(b) AND upper(a) = upper(b)$$;


--
-- Name: approval_tags; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.approval_tags (
    tag text NOT NULL COLLATE pg_catalog."C",
    number bigint NOT NULL
);


--
-- Name: approvals; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.approvals (
    id uuid NOT NULL,
    number bigint NOT NULL,
    kind public.approval_kind NOT NULL,
    client_id uuid NOT NULL,
    client_name text NOT NULL,
    client_profile text NOT NULL,
    on_behalf_of text NOT NULL,
    run_id text NOT NULL,
    operation_key text NOT NULL,
    idempotency_key text NOT NULL,
    tool text NOT NULL,
    tool_version text NOT NULL,
    arguments text NOT NULL,
    preconditions text NOT NULL,
    operation_hash text NOT NULL COLLATE pg_catalog."C",
    call_key text NOT NULL COLLATE pg_catalog."C",
    observed_at timestamp with time zone,
    prompt text NOT NULL,
    reason_code text NOT NULL,
    evidence json NOT NULL,
    metadata text NOT NULL,
    ttl_seconds integer NOT NULL,
    scope json,
    max_count integer NOT NULL,
    total_pointer text NOT NULL,
    max_total numeric,
    member_count public.member_count NOT NULL,
    replaces uuid,
    requested_at timestamp with time zone NOT NULL,
    status public.approval_status NOT NULL,
    terms json NOT NULL,
    policy_version integer NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    decided_at timestamp with time zone,
    settled_at timestamp with time zone,
    denied_until timestamp with time zone,
    stale_reason text DEFAULT ''::text NOT NULL,
    note text DEFAULT ''::text NOT NULL,
    used_count integer DEFAULT 0 NOT NULL,
    used_total numeric DEFAULT 0 NOT NULL,
    open_members public.member_count NOT NULL,
    erased_at timestamp with time zone,
    CONSTRAINT settled_unless_open CHECK ((((status)::text = ANY (ARRAY['pending'::text, 'granted'::text])) = (settled_at IS NULL))),
    CONSTRAINT used_only_once_granted CHECK (((used_count = 0) OR ((decided_at IS NOT NULL) AND ((status)::text <> 'denied'::text)))),
    CONSTRAINT within_count CHECK (((((kind)::text <> 'call'::text) OR (used_count <= 1)) AND ((max_count = 0) OR (used_count <= max_count)))),
    CONSTRAINT within_total CHECK ((used_total <= max_total))
);


--
-- Name: approvals_number_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.approvals ALTER COLUMN number ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.approvals_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: batch_members; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.batch_members (
    approval_id uuid NOT NULL,
    action_id text NOT NULL,
    "position" integer NOT NULL,
    tool text NOT NULL,
    tool_version text NOT NULL,
    arguments text NOT NULL,
    preconditions text NOT NULL,
    operation_hash text NOT NULL COLLATE pg_catalog."C",
    status text DEFAULT 'open'::text NOT NULL,
    CONSTRAINT batch_members_status_check CHECK ((status = ANY (ARRAY['open'::text, 'released'::text, 'stale'::text])))
);


--
-- Name: canceled_runs; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.canceled_runs (
    client_id uuid NOT NULL,
    run_id text NOT NULL,
    canceled_at timestamp with time zone DEFAULT public.portal_now() NOT NULL
);


--
-- Name: chain_head; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.chain_head (
    only_row boolean DEFAULT true NOT NULL,
    seq bigint DEFAULT 0 NOT NULL,
    hash bytea DEFAULT '\x'::bytea NOT NULL,
    public_key bytea,
    signed_at timestamp with time zone DEFAULT public.portal_now() NOT NULL,
    awaited jsonb DEFAULT '[{"last": 9223372036854775807, "first": 1}]'::jsonb NOT NULL,
    CONSTRAINT chain_head_only_row_check CHECK (only_row)
);


--
-- Name: client_keys; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.client_keys (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    client_id uuid NOT NULL,
    prefix text NOT NULL,
    secret_hash bytea NOT NULL,
    admin boolean DEFAULT false NOT NULL,
    on_behalf_of text DEFAULT ''::text NOT NULL,
    created_at timestamp with time zone DEFAULT public.portal_now() NOT NULL,
    last_used_at timestamp with time zone,
    revoked_at timestamp with time zone,
    expires_at timestamp with time zone
);


--
-- Name: clients; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.clients (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    name text NOT NULL,
    created_at timestamp with time zone DEFAULT public.portal_now() NOT NULL,
    CONSTRAINT clients_name_check CHECK ((name <> ''::text))
);


--
-- Name: decisions; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.decisions (
    approval_id uuid NOT NULL,
    person_id uuid NOT NULL,
    name text NOT NULL,
    email text NOT NULL,
    verdict text NOT NULL,
    role text NOT NULL,
    role_source text NOT NULL,
    grants json NOT NULL,
    policy_version integer NOT NULL,
    channel text NOT NULL,
    operation_hash text NOT NULL,
    reason text NOT NULL,
    decided_at timestamp with time zone NOT NULL,
    CONSTRAINT decisions_verdict_check CHECK ((verdict = ANY (ARRAY['approve'::text, 'deny'::text, 'override'::text])))
);


--
-- Name: denials; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.denials (
    client_id uuid NOT NULL,
    operation_hash text NOT NULL COLLATE pg_catalog."C",
    beneficiary text NOT NULL,
    approval_id uuid NOT NULL
);


--
-- Name: emails; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.emails (
    approval_id uuid NOT NULL,
    person_id uuid NOT NULL,
    occasion text NOT NULL
);


--
-- Name: event_blocks; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.event_blocks (
    block integer NOT NULL,
    earliest timestamp with time zone NOT NULL,
    latest timestamp with time zone NOT NULL,
    last_seq bigint NOT NULL
);


--
-- Name: event_counts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.event_counts (
    hour timestamp with time zone NOT NULL,
    measure text NOT NULL COLLATE pg_catalog."C",
    detail text NOT NULL COLLATE pg_catalog."C",
    count bigint NOT NULL
);


--
-- Name: event_seals; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.event_seals (
    seq bigint NOT NULL,
    event_id bigint NOT NULL,
    client_id uuid,
    hash bytea NOT NULL,
    signed_at timestamp with time zone,
    public_key bytea,
    previous_key bytea,
    signature bytea
);


--
-- Name: event_tags; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.event_tags (
    tag bigint NOT NULL,
    block integer NOT NULL,
    members bit(1024) NOT NULL
);


--
-- Name: events; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.events (
    id bigint NOT NULL,
    occurred_at timestamp with time zone DEFAULT public.portal_now() NOT NULL,
    type text NOT NULL,
    actor_kind public.actor_kind NOT NULL,
    actor_id uuid,
    actor_name text NOT NULL,
    client_id uuid,
    approval_id uuid,
    tool text NOT NULL,
    payload json NOT NULL
);


--
-- Name: events_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.events ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.events_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: goose_db_version; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.goose_db_version (
    id integer NOT NULL,
    version_id bigint NOT NULL,
    is_applied boolean NOT NULL,
    tstamp timestamp without time zone DEFAULT now() NOT NULL
);


--
-- Name: goose_db_version_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.goose_db_version ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.goose_db_version_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: logout_tokens; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.logout_tokens (
    id_hash bytea NOT NULL,
    expires_at timestamp with time zone NOT NULL
);


--
-- Name: notification_choices; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.notification_choices (
    person_id uuid NOT NULL,
    email boolean NOT NULL,
    direct_messages boolean NOT NULL
);


--
-- Name: notification_tests; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.notification_tests (
    channel text NOT NULL,
    sent_at timestamp with time zone NOT NULL
);


--
-- Name: personal_tokens; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.personal_tokens (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    person_id uuid NOT NULL,
    name text NOT NULL,
    prefix text NOT NULL,
    secret_hash bytea NOT NULL,
    created_at timestamp with time zone DEFAULT public.portal_now() NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    last_used_at timestamp with time zone
);


--
-- Name: policies; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.policies (
    version integer NOT NULL,
    source text NOT NULL,
    published_by text NOT NULL,
    published_at timestamp with time zone DEFAULT public.portal_now() NOT NULL,
    CONSTRAINT policies_version_check CHECK ((version > 0))
);


--
-- Name: portal_clock_offset; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.portal_clock_offset
    START WITH 0
    INCREMENT BY 1
    MINVALUE 0
    NO MAXVALUE
    CACHE 1;


--
-- Name: retention_progress; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.retention_progress (
    only_row boolean DEFAULT true NOT NULL,
    released_until timestamp with time zone DEFAULT '1970-01-01 00:00:00+00'::timestamp with time zone NOT NULL,
    CONSTRAINT retention_progress_only_row_check CHECK (only_row)
);


--
-- Name: river_job; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.river_job (
    id bigint NOT NULL,
    state public.river_job_state DEFAULT 'available'::public.river_job_state NOT NULL,
    attempt smallint DEFAULT 0 NOT NULL,
    max_attempts smallint DEFAULT 25 NOT NULL,
    attempted_at timestamp with time zone,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    finalized_at timestamp with time zone,
    scheduled_at timestamp with time zone DEFAULT now() NOT NULL,
    priority smallint DEFAULT 1 NOT NULL,
    args jsonb NOT NULL,
    attempted_by text[],
    errors jsonb[],
    kind text NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    queue text DEFAULT 'default'::text NOT NULL,
    tags character varying(255)[] DEFAULT '{}'::character varying[] NOT NULL,
    unique_key bytea,
    unique_states bit(8),
    CONSTRAINT finalized_or_finalized_at_null CHECK ((((finalized_at IS NULL) AND (state <> ALL (ARRAY['cancelled'::public.river_job_state, 'completed'::public.river_job_state, 'discarded'::public.river_job_state]))) OR ((finalized_at IS NOT NULL) AND (state = ANY (ARRAY['cancelled'::public.river_job_state, 'completed'::public.river_job_state, 'discarded'::public.river_job_state]))))),
    CONSTRAINT kind_length CHECK (((char_length(kind) > 0) AND (char_length(kind) < 128))),
    CONSTRAINT max_attempts_is_positive CHECK ((max_attempts > 0)),
    CONSTRAINT priority_in_range CHECK (((priority >= 1) AND (priority <= 4))),
    CONSTRAINT queue_length CHECK (((char_length(queue) > 0) AND (char_length(queue) < 128)))
);


--
-- Name: river_job_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.river_job_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: river_job_id_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: -
--

ALTER SEQUENCE public.river_job_id_seq OWNED BY public.river_job.id;


--
-- Name: river_leader; Type: TABLE; Schema: public; Owner: -
--

CREATE UNLOGGED TABLE public.river_leader (
    elected_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    leader_id text NOT NULL,
    name text DEFAULT 'default'::text NOT NULL,
    CONSTRAINT leader_id_length CHECK (((char_length(leader_id) > 0) AND (char_length(leader_id) < 128))),
    CONSTRAINT name_length CHECK ((name = 'default'::text))
);


--
-- Name: river_migration; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.river_migration (
    line text NOT NULL,
    version bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT line_length CHECK (((char_length(line) > 0) AND (char_length(line) < 128))),
    CONSTRAINT version_gte_1 CHECK ((version >= 1))
);


--
-- Name: river_notification; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.river_notification (
    id bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    payload text NOT NULL,
    topic text NOT NULL,
    CONSTRAINT topic_length CHECK (((length(topic) > 0) AND (length(topic) < 128)))
);


--
-- Name: river_notification_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.river_notification_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: river_notification_id_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: -
--

ALTER SEQUENCE public.river_notification_id_seq OWNED BY public.river_notification.id;


--
-- Name: river_queue; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.river_queue (
    name text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    paused_at timestamp with time zone,
    updated_at timestamp with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL
);


--
-- Name: role_mappings; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.role_mappings (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    role text NOT NULL,
    group_name text DEFAULT ''::text NOT NULL,
    email text DEFAULT ''::text NOT NULL,
    created_at timestamp with time zone DEFAULT public.portal_now() NOT NULL,
    CONSTRAINT role_mappings_check CHECK (((group_name = ''::text) <> (email = ''::text))),
    CONSTRAINT role_mappings_role_check CHECK ((role <> ALL (ARRAY[''::text, 'requester'::text])))
);


--
-- Name: scim_groups; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.scim_groups (
    id uuid NOT NULL,
    display_name text NOT NULL,
    external_id text NOT NULL,
    known_as text[] NOT NULL,
    created_at timestamp with time zone DEFAULT public.portal_now() NOT NULL,
    modified_at timestamp with time zone DEFAULT public.portal_now() NOT NULL,
    deleted boolean DEFAULT false NOT NULL
);


--
-- Name: scim_members; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.scim_members (
    group_id uuid NOT NULL,
    user_id uuid NOT NULL,
    departed boolean NOT NULL
);


--
-- Name: scim_users; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.scim_users (
    id uuid NOT NULL,
    person_id uuid,
    user_name text NOT NULL,
    external_id text NOT NULL,
    name text NOT NULL,
    email text NOT NULL,
    active boolean NOT NULL,
    attributes json NOT NULL,
    created_at timestamp with time zone DEFAULT public.portal_now() NOT NULL,
    modified_at timestamp with time zone DEFAULT public.portal_now() NOT NULL,
    deleted boolean DEFAULT false NOT NULL,
    CONSTRAINT scim_users_check CHECK ((deleted = (person_id IS NULL))),
    CONSTRAINT scim_users_check1 CHECK ((NOT (deleted AND active)))
);


--
-- Name: sessions; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.sessions (
    secret_hash bytea NOT NULL,
    person_id uuid NOT NULL,
    provider_session text DEFAULT ''::text NOT NULL,
    created_at timestamp with time zone DEFAULT public.portal_now() NOT NULL,
    expires_at timestamp with time zone NOT NULL
);


--
-- Name: sign_ins; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.sign_ins (
    state_hash bytea NOT NULL,
    verifier_hash bytea NOT NULL,
    nonce text NOT NULL,
    next_path text NOT NULL,
    expires_at timestamp with time zone NOT NULL
);


--
-- Name: slack_link_offers; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.slack_link_offers (
    token_hash bytea NOT NULL,
    user_id text NOT NULL,
    name text NOT NULL,
    email text NOT NULL,
    guest boolean NOT NULL,
    workspace text NOT NULL,
    expires_at timestamp with time zone NOT NULL
);


--
-- Name: slack_links; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.slack_links (
    person_id uuid NOT NULL,
    method text NOT NULL,
    user_id text,
    name text NOT NULL,
    email text NOT NULL,
    linked_at timestamp with time zone DEFAULT public.portal_now() NOT NULL,
    CONSTRAINT slack_links_check CHECK (((method = 'removed'::text) = (user_id IS NULL))),
    CONSTRAINT slack_links_method_check CHECK ((method = ANY (ARRAY['email'::text, 'confirmed'::text, 'removed'::text])))
);


--
-- Name: slack_messages; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.slack_messages (
    approval_id uuid NOT NULL,
    purpose text NOT NULL,
    audience text NOT NULL,
    channel text DEFAULT ''::text NOT NULL,
    ts text DEFAULT ''::text NOT NULL,
    shown text DEFAULT ''::text NOT NULL,
    lease uuid,
    lease_until timestamp with time zone,
    CONSTRAINT slack_messages_check CHECK (((lease IS NULL) = (lease_until IS NULL))),
    CONSTRAINT slack_messages_purpose_check CHECK ((purpose = ANY (ARRAY['card'::text, 'reminder'::text, 'result'::text, 'override'::text])))
);


--
-- Name: webhooks; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhooks (
    id uuid NOT NULL,
    client_id uuid NOT NULL,
    url text NOT NULL,
    secret bytea NOT NULL,
    created_at timestamp with time zone DEFAULT public.portal_now() NOT NULL,
    disabled_at timestamp with time zone
);


--
-- Name: river_job id; Type: DEFAULT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.river_job ALTER COLUMN id SET DEFAULT nextval('public.river_job_id_seq'::regclass);


--
-- Name: river_notification id; Type: DEFAULT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.river_notification ALTER COLUMN id SET DEFAULT nextval('public.river_notification_id_seq'::regclass);


--
-- Data for Name: approval_tags; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.approval_tags (tag, number) FROM stdin;
role:lead	1
tool:refund	1
word:agent	1
word:refund	1
seat:lead	1
role:lead	2
tool:refund	2
word:agent	2
word:expired	2
word:refund	2
seat:lead	2
role:lead	3
tool:refund	3
word:agent	3
word:com	3
word:dana	3
word:example	3
word:pending	3
word:please	3
word:refund	3
seat:lead	3
for:dana@example.com	3
role:finance	4
role:lead	4
role:owner	4
tool:payout	4
word:900	4
word:agent	4
word:payout	4
seat:lead	4
seat:finance	4
role:lead	5
tool:refund	5
word:agent	5
word:granted	5
word:refund	5
seat:lead	5
role:lead	6
tool:refund	6
word:agent	6
word:durable	6
word:r1	6
word:refund	6
seat:lead	6
run:r1	6
role:finance	7
role:lead	7
role:owner	7
tool:payout	7
word:901	7
word:agent	7
word:payout	7
seat:lead	7
seat:finance	7
role:lead	8
tool:refund	8
word:agent	8
word:refund	8
word:succeeded	8
seat:lead	8
role:lead	9
tool:refund	9
word:agent	9
word:refund	9
word:unknown	9
seat:lead	9
role:lead	10
tool:refund	10
word:agent	10
word:denied	10
word:refund	10
seat:lead	10
role:lead	11
tool:refund	11
word:agent	11
word:lifted	11
word:refund	11
seat:lead	11
role:lead	12
tool:refund	12
word:agent	12
word:canceled	12
word:refund	12
seat:lead	12
role:lead	13
tool:refund	13
word:agent	13
word:canceled	13
word:refund	13
word:run	13
word:stopped	13
seat:lead	13
run:stopped	13
role:lead	14
tool:refund	14
word:agent	14
word:refund	14
word:stale	14
seat:lead	14
role:lead	15
tool:refund	15
word:9	15
word:agent	15
word:card	15
word:correct	15
word:horse	15
word:redacted	15
word:refund	15
word:secret	15
seat:lead	15
role:lead	16
tool:refund	16
word:0	16
word:1234567890123456701	16
word:1234567890123456702	16
word:2	16
word:agent	16
word:batch	16
word:of	16
word:refund	16
seat:lead	16
role:lead	17
tool:refund	17
word:agent	17
word:calls	17
word:for	17
word:future	17
word:refund	17
word:scope	17
seat:lead	17
role:lead	18
tool:refund	18
word:0	18
word:1234567890123456704	18
word:agent	18
word:refund	18
seat:lead	18
role:lead	19
tool:refund	19
word:1	19
word:234567890123456705e18	19
word:agent	19
word:refund	19
seat:lead	19
role:lead	20
tool:refund	20
word:1234567890123456706	20
word:agent	20
word:refund	20
seat:lead	20
role:lead	21
tool:refund	21
word:0	21
word:1234567890123456706	21
word:agent	21
word:refund	21
seat:lead	21
role:lead	22
tool:refund	22
word:agent	22
word:refund	22
word:unannounced	22
seat:lead	22
role:lead	23
tool:refund	23
word:agent	23
word:refund	23
word:undelivered	23
seat:lead	23
\.


--
-- Data for Name: approvals; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.approvals (id, number, kind, client_id, client_name, client_profile, on_behalf_of, run_id, operation_key, idempotency_key, tool, tool_version, arguments, preconditions, operation_hash, call_key, observed_at, prompt, reason_code, evidence, metadata, ttl_seconds, scope, max_count, total_pointer, max_total, member_count, replaces, requested_at, status, terms, policy_version, expires_at, decided_at, settled_at, denied_until, stale_reason, note, used_count, used_total, open_members, erased_at) FROM stdin;
eb3d0331-461c-4d0e-b927-4a09df89f8b1	1	call	7e07dacb-7047-4767-9976-822d19e72820	agent	agent				old	refund				ed9d7bac39823b40408ee1fe6e414b09668b5bb4b8e9ad7c84d2a47dfebe6e4b	dc829a7011c9140cdf6fa37589d0a36efcb00d847f0cff327f6281768fe467d5	\N			[]		0	null	0		\N	0	\N	2026-12-29 14:58:23.817681+00	consumed	{"policy_version":2,"title":"refund","routes":[{"rule":"refunds","require":[{"role":"lead","count":1}],"authority":"resume_time","channels":["web","slack","api"],"fallback":false}],"risk":"medium","reason_code":"APPROVAL_REQUIRED","decide_within_ns":3600000000000,"use_within_ns":3600000000000,"deny_for_ns":3600000000000,"redact":["/card"]}	2	2026-12-29 15:58:23.842488+00	2026-12-29 14:58:23.842488+00	2026-12-29 14:58:23.849848+00	\N			1	0	0	2026-12-29 17:58:23.868882+00
6cf1e940-1658-4667-9615-72a1464abcef	2	call	7e07dacb-7047-4767-9976-822d19e72820	agent	agent					refund		{"order":"expired"}		0f4e668d3a6041955421e57f0092985a40dc2245a753dfa410f90c0ff981d310	2181b0209a90557c4482ee7bc58fcfc184d6d7ce8241388932c78147f6ba744e	\N			[]		0	null	0		\N	0	\N	2026-12-29 14:58:23.85716+00	expired	{"policy_version":2,"title":"Refund expired","routes":[{"rule":"refunds","require":[{"role":"lead","count":1}],"authority":"resume_time","channels":["web","slack","api"],"fallback":false}],"risk":"medium","reason_code":"APPROVAL_REQUIRED","decide_within_ns":3600000000000,"use_within_ns":3600000000000,"deny_for_ns":3600000000000,"redact":["/card"]}	2	2026-12-29 15:58:23.85716+00	\N	2026-12-29 15:58:23.85716+00	\N			0	0	0	\N
22560d68-ca2d-4ba2-bbc8-50b4afb86b01	3	call	7e07dacb-7047-4767-9976-822d19e72820	agent	agent	dana@example.com				refund		{"order":"pending"}		accff4ad6456cb89ef0a3c63e295db7b36a9a6317045c39d5a5682dcb5912121	1bcb5d0e79a8424d3bfc8a2b2f829cba19b093afa119783b663ff8f0fe3b3df7	\N	Please		[{"label":"Ticket","url":"https://example.com/1"}]		0	null	0		\N	0	\N	2026-12-29 17:58:23.992587+00	pending	{"policy_version":2,"title":"Refund pending","routes":[{"rule":"refunds","require":[{"role":"lead","count":1}],"authority":"resume_time","channels":["web","slack","api"],"fallback":false}],"risk":"medium","reason_code":"APPROVAL_REQUIRED","decide_within_ns":3600000000000,"use_within_ns":3600000000000,"deny_for_ns":3600000000000,"redact":["/card"]}	2	2026-12-29 18:58:23.992587+00	\N	\N	\N			0	0	0	\N
30e41c65-810e-4fa6-9b42-9214e9d0014f	4	call	7e07dacb-7047-4767-9976-822d19e72820	agent	agent					payout		{"amount":900}		25b8754123627480d350d6ef967b32362f81690ac363dc1f905c9336a482d8a7	e8bbd60b745810bb5882d866b3948de352977fc7caa96288e0e6e9434d128be1	\N			[]		0	null	0		\N	0	\N	2026-12-29 17:58:23.998266+00	pending	{"policy_version":2,"title":"payout","routes":[{"rule":"large","require":[{"role":"lead","count":1},{"role":"finance","count":1}],"authority":"resume_time","channels":["web","slack","api"],"override_role":"owner","fallback":false}],"risk":"medium","reason_code":"APPROVAL_REQUIRED","decide_within_ns":3600000000000,"use_within_ns":3600000000000,"deny_for_ns":3600000000000}	2	2026-12-29 18:58:23.998266+00	\N	\N	\N			0	0	0	\N
e2a68da9-28b4-4a63-9876-9d384d99b6f1	5	call	7e07dacb-7047-4767-9976-822d19e72820	agent	agent					refund	2	{"order":"granted"}	{"refunded":0}	3068aef85eefa20ae0ee07d2624dfe1e5f60f0f1f1581e9aa48ad1388cdd66ae	7e5a27d97a1fca81bea6b6162b29ea11478e912d8a8f6282e3ae64442b3e8547	\N			[]		0	null	0		\N	0	\N	2026-12-29 17:58:24.007242+00	granted	{"policy_version":2,"title":"Refund granted","routes":[{"rule":"refunds","require":[{"role":"lead","count":1}],"authority":"resume_time","channels":["web","slack","api"],"fallback":false}],"risk":"medium","reason_code":"APPROVAL_REQUIRED","decide_within_ns":3600000000000,"use_within_ns":3600000000000,"deny_for_ns":3600000000000,"redact":["/card"]}	2	2026-12-29 18:58:24.012387+00	2026-12-29 17:58:24.012387+00	\N	\N			0	0	0	\N
64c6af4b-2e42-49cc-99f3-8752d45b6747	6	call	7e07dacb-7047-4767-9976-822d19e72820	agent	agent		r1	step		refund		{"order":"durable"}		ffca8ed2cfdc8bc974a16fe1bcb8412b79c03c41817cd1ec608f08dbe7f7a723	377bc9d97a132131819fd134472097ad797cc8c856b20fe932e8d2159468edb9	\N			[]	{"checkpoint": "rev-1"}	0	null	0		\N	0	\N	2026-12-29 17:58:24.031951+00	granted	{"policy_version":2,"title":"Refund durable","routes":[{"rule":"refunds","require":[{"role":"lead","count":1}],"authority":"resume_time","channels":["web","slack","api"],"fallback":false}],"risk":"medium","reason_code":"APPROVAL_REQUIRED","decide_within_ns":3600000000000,"use_within_ns":3600000000000,"deny_for_ns":3600000000000,"redact":["/card"]}	2	2026-12-29 18:58:24.054669+00	2026-12-29 17:58:24.054669+00	\N	\N			0	0	0	\N
c8b7eddb-54bf-4855-bae6-d4a6e32a8948	7	call	7e07dacb-7047-4767-9976-822d19e72820	agent	agent					payout		{"amount":901}		d55935dc037830429df3788a679e6c9041bca55fab2c7fd160fda91c9ba90989	86866e9b33e99223c2f660576fb02c12cdc148982a0c51700507128e5b73dfb9	\N			[]		0	null	0		\N	0	\N	2026-12-29 17:58:24.08342+00	granted	{"policy_version":2,"title":"payout","routes":[{"rule":"large","require":[{"role":"lead","count":1},{"role":"finance","count":1}],"authority":"resume_time","channels":["web","slack","api"],"override_role":"owner","fallback":false}],"risk":"medium","reason_code":"APPROVAL_REQUIRED","decide_within_ns":3600000000000,"use_within_ns":3600000000000,"deny_for_ns":3600000000000}	2	2026-12-29 18:58:24.100354+00	2026-12-29 17:58:24.100354+00	\N	\N			0	0	0	\N
319c6a1d-ed45-4aba-b5b8-37e70e49522b	8	call	7e07dacb-7047-4767-9976-822d19e72820	agent	agent				succeeded	refund		{"order":"succeeded"}		7cdcd363cdef5103ef7a26aa3f0b5b0b88b0a282c644a78ace602dede0d2749c	0c8c08e08df3ad4ff14616c22178fcb41b3d43730ef2756e73a31e06357eb75f	\N			[]		0	null	0		\N	0	\N	2026-12-29 17:58:24.106076+00	consumed	{"policy_version":2,"title":"Refund succeeded","routes":[{"rule":"refunds","require":[{"role":"lead","count":1}],"authority":"resume_time","channels":["web","slack","api"],"fallback":false}],"risk":"medium","reason_code":"APPROVAL_REQUIRED","decide_within_ns":3600000000000,"use_within_ns":3600000000000,"deny_for_ns":3600000000000,"redact":["/card"]}	2	2026-12-29 18:58:24.122874+00	2026-12-29 17:58:24.122874+00	2026-12-29 17:58:24.142863+00	\N			1	0	0	\N
84077010-02c5-4319-bcb6-382695034374	9	call	7e07dacb-7047-4767-9976-822d19e72820	agent	agent				unknown	refund		{"order":"unknown"}		79210878cd571e1cf6ce4ae8f9e90cc118aeb2150c4d6d938af5e6ddb4d97824	c90943bb18e7d57417793cb72611bc069805df5501057e65ce5eea92976cdec1	\N			[]		0	null	0		\N	0	\N	2026-12-29 17:58:24.150569+00	consumed	{"policy_version":2,"title":"Refund unknown","routes":[{"rule":"refunds","require":[{"role":"lead","count":1}],"authority":"resume_time","channels":["web","slack","api"],"fallback":false}],"risk":"medium","reason_code":"APPROVAL_REQUIRED","decide_within_ns":3600000000000,"use_within_ns":3600000000000,"deny_for_ns":3600000000000,"redact":["/card"]}	2	2026-12-29 18:58:24.158005+00	2026-12-29 17:58:24.158005+00	2026-12-29 17:58:24.172619+00	\N			1	0	0	\N
72d40c80-e784-4008-8e7f-2d66aeb5b3ff	10	call	7e07dacb-7047-4767-9976-822d19e72820	agent	agent					refund		{"order":"denied"}		ecf357ee9f1c8b28370836825b5ec3057a6fc1657de250a8cee88b352ec53183	8b06292661d1218830d82ae7ad17f05af5724158c1751c577ade06bc3bc2be97	\N			[]		0	null	0		\N	0	\N	2026-12-29 17:58:24.187717+00	denied	{"policy_version":2,"title":"Refund denied","routes":[{"rule":"refunds","require":[{"role":"lead","count":1}],"authority":"resume_time","channels":["web","slack","api"],"fallback":false}],"risk":"medium","reason_code":"APPROVAL_REQUIRED","decide_within_ns":3600000000000,"use_within_ns":3600000000000,"deny_for_ns":3600000000000,"redact":["/card"]}	2	2026-12-29 18:58:24.187717+00	2026-12-29 17:58:24.197037+00	2026-12-29 17:58:24.197037+00	2026-12-29 18:58:24.197037+00			0	0	0	\N
d812a36a-842a-491c-9bbe-a4f924c5d69c	11	call	7e07dacb-7047-4767-9976-822d19e72820	agent	agent					refund		{"order":"lifted"}		73ca4f6b1e999ce7af7aab8724ab738622d39fa6598ca8f60c0ffa4cb297ea18	782a5da239d2248cdf1221d203632fff3614ae4eb3a10263abbc08dc5cae07b5	\N			[]		0	null	0		\N	0	\N	2026-12-29 17:58:24.209223+00	denied	{"policy_version":2,"title":"Refund lifted","routes":[{"rule":"refunds","require":[{"role":"lead","count":1}],"authority":"resume_time","channels":["web","slack","api"],"fallback":false}],"risk":"medium","reason_code":"APPROVAL_REQUIRED","decide_within_ns":3600000000000,"use_within_ns":3600000000000,"deny_for_ns":3600000000000,"redact":["/card"]}	2	2026-12-29 18:58:24.209223+00	2026-12-29 17:58:24.223552+00	2026-12-29 17:58:24.223552+00	\N			0	0	0	\N
ba462efa-9961-4429-aebd-e0ea12340ea1	12	call	7e07dacb-7047-4767-9976-822d19e72820	agent	agent					refund		{"order":"canceled"}		a7b4e84378df7b2d26cf426b511c2638f03d584de2131f24eff7bb84a04931bd	cba42d964392514329077b1448e32b064349f1b551d38565e97560f4ad1550b1	\N			[]		0	null	0		\N	0	\N	2026-12-29 17:58:24.238134+00	canceled	{"policy_version":2,"title":"Refund canceled","routes":[{"rule":"refunds","require":[{"role":"lead","count":1}],"authority":"resume_time","channels":["web","slack","api"],"fallback":false}],"risk":"medium","reason_code":"APPROVAL_REQUIRED","decide_within_ns":3600000000000,"use_within_ns":3600000000000,"deny_for_ns":3600000000000,"redact":["/card"]}	2	2026-12-29 18:58:24.238134+00	\N	2026-12-29 17:58:24.243642+00	\N		agent canceled this request	0	0	0	\N
35fc047c-3485-4b11-aa11-6d23b960211e	13	call	7e07dacb-7047-4767-9976-822d19e72820	agent	agent		stopped			refund		{"order":"canceled run"}		ff920a0e128c4544b177e2cc72cab1f041ddd89b9585cc67c3476ad945c2ec4e	aae89c8a936231c13be78b878448a9f5ae18652c0da5a331d8ef16aab6c65cdd	\N			[]		0	null	0		\N	0	\N	2026-12-29 17:58:24.250281+00	canceled	{"policy_version":2,"title":"Refund canceled run","routes":[{"rule":"refunds","require":[{"role":"lead","count":1}],"authority":"resume_time","channels":["web","slack","api"],"fallback":false}],"risk":"medium","reason_code":"APPROVAL_REQUIRED","decide_within_ns":3600000000000,"use_within_ns":3600000000000,"deny_for_ns":3600000000000,"redact":["/card"]}	2	2026-12-29 18:58:24.250281+00	\N	2026-12-29 17:58:24.259222+00	\N		agent canceled the run	0	0	0	\N
9ffcc67e-9afe-4831-b498-d718fc52a8a5	14	call	7e07dacb-7047-4767-9976-822d19e72820	agent	agent					refund		{"order":"stale"}	{"refunded":0}	f9cf091af2af544349799d33c7679cf7485c601bdbf536c70119d997177e8421	ea7f507610b78b784a732587f6e2f462ffe78786ffbc88e74a102d0f7fb51c24	\N			[]		0	null	0		\N	0	\N	2026-12-29 17:58:24.262126+00	stale	{"policy_version":2,"title":"Refund stale","routes":[{"rule":"refunds","require":[{"role":"lead","count":1}],"authority":"resume_time","channels":["web","slack","api"],"fallback":false}],"risk":"medium","reason_code":"APPROVAL_REQUIRED","decide_within_ns":3600000000000,"use_within_ns":3600000000000,"deny_for_ns":3600000000000,"redact":["/card"]}	2	2026-12-29 18:58:24.267956+00	2026-12-29 17:58:24.267956+00	2026-12-29 17:58:24.272649+00	\N	precondition_changed	The target changed after the request was made: /preconditions/refunded.	0	0	0	\N
11e06a04-daaa-41a1-b3fa-da4a135a46a1	15	call	7e07dacb-7047-4767-9976-822d19e72820	agent	agent					refund		{"card":"4242424242424242","order":"secret","password":"correct-horse-9"}		d79af3ebccce42eb667f7802c7f11863924ed11a3c2b2397468bfe838504d33e	9ae822dd8ced5bedba6714077bdd1ae3c7b1bebbfb24141c23d592f1e3b6f94e	\N	Card 4242424242424242		[]		0	null	0		\N	0	\N	2026-12-29 17:58:24.290805+00	granted	{"policy_version":2,"title":"Refund secret","routes":[{"rule":"refunds","require":[{"role":"lead","count":1}],"authority":"resume_time","channels":["web","slack","api"],"fallback":false}],"risk":"medium","reason_code":"APPROVAL_REQUIRED","decide_within_ns":3600000000000,"use_within_ns":3600000000000,"deny_for_ns":3600000000000,"redact":["/card"]}	2	2026-12-29 18:58:24.30127+00	2026-12-29 17:58:24.30127+00	\N	\N			0	0	0	\N
f8bd84ae-688e-471d-8aee-a437d1fe4173	16	batch	7e07dacb-7047-4767-9976-822d19e72820	agent	agent					refund				48e71967a392b58a276a3bf822da444bc91efcab2992b1fbdc57b16b5c4a4e6e	bce85797f5858347e81bf5e49ab5255a19b26fa7051db3da7853df9746abc020	\N			[]		0	null	0		\N	2	\N	2026-12-29 17:58:24.310797+00	granted	{"policy_version":2,"title":"Batch of 2: refund","routes":[{"rule":"refunds","require":[{"role":"lead","count":1}],"authority":"resume_time","channels":["web","slack","api"],"fallback":false}],"risk":"medium","reason_code":"APPROVAL_REQUIRED","decide_within_ns":3600000000000,"use_within_ns":3600000000000,"deny_for_ns":3600000000000,"redact":["/card"]}	2	2026-12-29 18:58:24.330645+00	2026-12-29 17:58:24.330645+00	\N	\N			1	0	1	\N
d965aef4-53e4-40c7-b37c-df3eb1561aee	17	scope	7e07dacb-7047-4767-9976-822d19e72820	agent	agent					refund				88b69f8b0e407762a3af9c3cfe2f5a621bc18843c53b8aed4390ca2617c6d3ca	d20a4f2fac3d1a7b65df736ca34de18931f0fcdbf5597fc320ce1cd3757c5dad	\N			[]		0	{"tools":["refund"],"targets":{"/id":[1234567890123456703.0,7,8]}}	2		\N	0	\N	2026-12-29 17:58:24.347527+00	granted	{"policy_version":2,"title":"Scope for future calls: refund","routes":[{"rule":"refunds","require":[{"role":"lead","count":1}],"authority":"resume_time","channels":["web","slack","api"],"fallback":false}],"risk":"medium","reason_code":"APPROVAL_REQUIRED","decide_within_ns":3600000000000,"use_within_ns":3600000000000,"deny_for_ns":3600000000000,"redact":["/card"]}	2	2026-12-29 18:58:24.359002+00	2026-12-29 17:58:24.359002+00	\N	\N			1	0	0	\N
cf40e478-b15c-4afe-a65d-54cfa706e981	18	call	7e07dacb-7047-4767-9976-822d19e72820	agent	agent					refund		{"id":1234567890123456704.0}		5138a0573f2ddae2365ea75005686a71df7b05c7a94f48b3a183e432c984a000	7333dcb2d4bd7b2e5ff31bb408fe437a1534fa0c5f975a9f6789ccf423ea9f56	\N			[]		0	null	0		\N	0	\N	2026-12-29 17:58:24.373818+00	denied	{"policy_version":2,"title":"Refund","routes":[{"rule":"refunds","require":[{"role":"lead","count":1}],"authority":"resume_time","channels":["web","slack","api"],"fallback":false}],"risk":"medium","reason_code":"APPROVAL_REQUIRED","decide_within_ns":3600000000000,"use_within_ns":3600000000000,"deny_for_ns":3600000000000,"redact":["/card"]}	2	2026-12-29 18:58:24.373818+00	2026-12-29 17:58:24.383211+00	2026-12-29 17:58:24.383211+00	2026-12-29 18:58:24.383211+00			0	0	0	\N
58cf4f8d-c957-4f56-b1ce-5def0f4616a5	19	call	7e07dacb-7047-4767-9976-822d19e72820	agent	agent					refund		{"id":1.234567890123456705e18}	{"version":1234567890123456705.00}	46c888fea9750c1d0f9058c92fd4ec5e13cf6e52b55ec3ab8ee587ad5fa6b101	ab8a4f33aeb7a3e10869d8a18220fb474b713cae8e0c7eda7b7791adcd5b3608	\N			[]		0	null	0		\N	0	\N	2026-12-29 17:58:24.389033+00	granted	{"policy_version":2,"title":"Refund","routes":[{"rule":"refunds","require":[{"role":"lead","count":1}],"authority":"resume_time","channels":["web","slack","api"],"fallback":false}],"risk":"medium","reason_code":"APPROVAL_REQUIRED","decide_within_ns":3600000000000,"use_within_ns":3600000000000,"deny_for_ns":3600000000000,"redact":["/card"]}	2	2026-12-29 18:58:24.39345+00	2026-12-29 17:58:24.39345+00	\N	\N			0	0	0	\N
6d458ac3-725d-4308-8467-adf61ae50cb3	20	call	7e07dacb-7047-4767-9976-822d19e72820	agent	agent					refund		{"id":1234567890123456706}		e0106057fba898e7d55d592963d3e9a8a93c98ed6df55a44180fa984dac05130	bfc362c4d2f5728f0ec404a288718834c7b8be98f4b9f9572d48dada8fab5be9	\N			[]		0	null	0		\N	0	\N	2026-12-29 17:58:24.396361+00	pending	{"policy_version":2,"title":"Refund","routes":[{"rule":"refunds","require":[{"role":"lead","count":1}],"authority":"resume_time","channels":["web","slack","api"],"fallback":false}],"risk":"medium","reason_code":"APPROVAL_REQUIRED","decide_within_ns":3600000000000,"use_within_ns":3600000000000,"deny_for_ns":3600000000000,"redact":["/card"]}	2	2026-12-29 18:58:24.396361+00	\N	\N	\N			0	0	0	\N
3fdc965e-f9e4-4c8d-b21a-7bed69e0f836	21	call	7e07dacb-7047-4767-9976-822d19e72820	agent	agent					refund		{"id":1234567890123456706.0}		8ea34819a0bdfdbc6a2c89e48e31f0cbccede13dd2573b21175d0576032bf079	893e92ae1527d608843e8a98d2b028805961c6fa68b4b63d3b6d57d47f490737	\N			[]		0	null	0		\N	0	\N	2026-12-29 17:58:24.398537+00	pending	{"policy_version":2,"title":"Refund","routes":[{"rule":"refunds","require":[{"role":"lead","count":1}],"authority":"resume_time","channels":["web","slack","api"],"fallback":false}],"risk":"medium","reason_code":"APPROVAL_REQUIRED","decide_within_ns":3600000000000,"use_within_ns":3600000000000,"deny_for_ns":3600000000000,"redact":["/card"]}	2	2026-12-29 18:58:24.398537+00	\N	\N	\N			0	0	0	\N
dbf47c3d-6ca3-4043-9867-9ec22e105b37	22	call	7e07dacb-7047-4767-9976-822d19e72820	agent	agent					refund		{"order":"unannounced"}		961632f578b694bd8c37b5d42ef2352d5c16f0f4a115b58b025407b436caaf8f	f185c2b492567de5aeb090c3d49241b8d9ac41d79531f0df1dd37e850a788497	\N			[]		0	null	0		\N	0	\N	2026-12-29 17:58:24.671837+00	pending	{"policy_version":2,"title":"Refund unannounced","routes":[{"rule":"refunds","require":[{"role":"lead","count":1}],"authority":"resume_time","channels":["web","slack","api"],"fallback":false}],"risk":"medium","reason_code":"APPROVAL_REQUIRED","decide_within_ns":3600000000000,"use_within_ns":3600000000000,"deny_for_ns":3600000000000,"redact":["/card"]}	2	2026-12-29 18:58:24.671837+00	\N	\N	\N			0	0	0	\N
26f6938a-f61b-4d37-b0c8-4425c41275c3	23	call	7e07dacb-7047-4767-9976-822d19e72820	agent	agent					refund		{"order":"undelivered"}		10ff51a3dda2d057a270f50871ec7b62830cd8c42dc6b1ec5f120c15091fcf53	4e7092a001ac46e86af9caf39eab904109ca440fe61bc50e9e9d9b4dd8bc1a0c	\N			[]	{"wake":"me"}	0	null	0		\N	0	\N	2026-12-29 17:58:24.691204+00	granted	{"policy_version":2,"title":"Refund undelivered","routes":[{"rule":"refunds","require":[{"role":"lead","count":1}],"authority":"resume_time","channels":["web","slack","api"],"fallback":false}],"risk":"medium","reason_code":"APPROVAL_REQUIRED","decide_within_ns":3600000000000,"use_within_ns":3600000000000,"deny_for_ns":3600000000000,"redact":["/card"]}	2	2026-12-29 18:58:24.731153+00	2026-12-29 17:58:24.731153+00	\N	\N			0	0	0	\N
\.


--
-- Data for Name: batch_members; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.batch_members (approval_id, action_id, "position", tool, tool_version, arguments, preconditions, operation_hash, status) FROM stdin;
f8bd84ae-688e-471d-8aee-a437d1fe4173	b	2	refund		{"id":1234567890123456702.0}		533317d9047f336c7f8694dce4154223aeb05efb4261b79d5282a4cb6caf868d	open
f8bd84ae-688e-471d-8aee-a437d1fe4173	a	1	refund		{"id":1234567890123456701.0}		b703409b9cc913309d46c876dd11353566486d18921f5b84f9cbc047cfbea44e	released
\.


--
-- Data for Name: canceled_runs; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.canceled_runs (client_id, run_id, canceled_at) FROM stdin;
7e07dacb-7047-4767-9976-822d19e72820	stopped	2026-12-29 17:58:24.255519+00
\.


--
-- Data for Name: chain_head; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.chain_head (only_row, seq, hash, public_key, signed_at, awaited) FROM stdin;
t	104	\\x63e7914140c8f62f3aacdab4f69d91936371822dc67b7819c5b52999b638b929	\\x574a1054ab40fba774c8c47ec78dce557ded14c124174c065118695abe095691	2026-12-29 17:58:24.796447+00	[{"last": 9223372036854775807, "first": 105, "writers": null}]
\.


--
-- Data for Name: client_keys; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.client_keys (id, client_id, prefix, secret_hash, admin, on_behalf_of, created_at, last_used_at, revoked_at, expires_at) FROM stdin;
8689715e-5f16-4bf0-893a-b00d7c0586e8	1e7ec1d9-df4e-4e08-97a9-72825347bf5b	csk_W3HFGO	\\x490c3c82582783078da31d1727570cf5bc89afa24d2b0cd9a935f86813c65a97	t		2026-12-29 14:58:23.774826+00	2026-12-29 17:58:23.956328+00	\N	\N
116c844a-8fcc-44b7-92a8-3b7c60a02dcc	7e07dacb-7047-4767-9976-822d19e72820	csk_IXQQ4V	\\x64dbb8b159a780f62c5fdb22d6027905f7e99f7e68c6932e017e1e161f256116	f		2026-12-29 17:58:23.957271+00	\N	2026-12-29 17:58:23.96535+00	\N
72465387-ddb7-428c-9796-01d01bea31cd	a80df968-0906-4303-a724-8c5c5401a32f	csk_EZFYDI	\\xbc319bcdcf51af6bdb23ed00c75ec0e0874262c5854383aafcf86d605f212de1	f	ann@example.com	2026-12-29 17:58:23.983877+00	\N	\N	\N
9c3d9ad8-59c8-42bf-90ec-304cf2a8b466	4dfdfbc5-f81a-4474-8844-353d5b391fcd	csk_LMNWUQ	\\xdbfe8e780c9a51e96c936cbc1e8647137c1bbe7e901f23c53bc2e9f8e6d203d7	t		2026-12-29 17:58:23.986519+00	\N	\N	\N
21068b62-1151-4420-8f14-b6dfaa97e04e	7e07dacb-7047-4767-9976-822d19e72820	csk_7WWXTN	\\x5db8e0145794b1f0ec02b74337c203120442272809a4dc48e5b3950217479f19	f		2026-12-29 14:58:23.797219+00	2026-12-29 17:58:23.990315+00	\N	\N
\.


--
-- Data for Name: clients; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.clients (id, name, created_at) FROM stdin;
1e7ec1d9-df4e-4e08-97a9-72825347bf5b	operator	2026-12-29 14:58:23.774415+00
7e07dacb-7047-4767-9976-822d19e72820	agent	2026-12-29 14:58:23.797026+00
a80df968-0906-4303-a724-8c5c5401a32f	own	2026-12-29 17:58:23.983804+00
4dfdfbc5-f81a-4474-8844-353d5b391fcd	ci	2026-12-29 17:58:23.986475+00
\.


--
-- Data for Name: decisions; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.decisions (approval_id, person_id, name, email, verdict, role, role_source, grants, policy_version, channel, operation_hash, reason, decided_at) FROM stdin;
eb3d0331-461c-4d0e-b927-4a09df89f8b1	3f85b01f-4963-49ae-a901-f771a66b8d54	Ann	ann@example.com	approve	lead	group:lead	[{"role":"lead","source":"group:lead","unverified":false}]	2	web	ed9d7bac39823b40408ee1fe6e414b09668b5bb4b8e9ad7c84d2a47dfebe6e4b		2026-12-29 14:58:23.842488+00
30e41c65-810e-4fa6-9b42-9214e9d0014f	3f85b01f-4963-49ae-a901-f771a66b8d54	Ann	ann@example.com	approve	lead	group:lead	[{"role":"lead","source":"group:lead","unverified":false}]	2	web	25b8754123627480d350d6ef967b32362f81690ac363dc1f905c9336a482d8a7		2026-12-29 17:58:24.004858+00
e2a68da9-28b4-4a63-9876-9d384d99b6f1	3f85b01f-4963-49ae-a901-f771a66b8d54	Ann	ann@example.com	approve	lead	group:lead	[{"role":"lead","source":"group:lead","unverified":false}]	2	web	3068aef85eefa20ae0ee07d2624dfe1e5f60f0f1f1581e9aa48ad1388cdd66ae		2026-12-29 17:58:24.012387+00
64c6af4b-2e42-49cc-99f3-8752d45b6747	3f85b01f-4963-49ae-a901-f771a66b8d54	Ann	ann@example.com	approve	lead	group:lead	[{"role":"lead","source":"group:lead","unverified":false}]	2	web	ffca8ed2cfdc8bc974a16fe1bcb8412b79c03c41817cd1ec608f08dbe7f7a723		2026-12-29 17:58:24.054669+00
c8b7eddb-54bf-4855-bae6-d4a6e32a8948	6cc8f76f-f6a0-42c2-a94a-cd758a7e37c1	Oli	oli@example.com	override	owner	group:owner	[{"role":"owner","source":"group:owner","unverified":false}]	2	web	d55935dc037830429df3788a679e6c9041bca55fab2c7fd160fda91c9ba90989	Outage	2026-12-29 17:58:24.100354+00
319c6a1d-ed45-4aba-b5b8-37e70e49522b	3f85b01f-4963-49ae-a901-f771a66b8d54	Ann	ann@example.com	approve	lead	group:lead	[{"role":"lead","source":"group:lead","unverified":false}]	2	web	7cdcd363cdef5103ef7a26aa3f0b5b0b88b0a282c644a78ace602dede0d2749c		2026-12-29 17:58:24.122874+00
84077010-02c5-4319-bcb6-382695034374	3f85b01f-4963-49ae-a901-f771a66b8d54	Ann	ann@example.com	approve	lead	group:lead	[{"role":"lead","source":"group:lead","unverified":false}]	2	web	79210878cd571e1cf6ce4ae8f9e90cc118aeb2150c4d6d938af5e6ddb4d97824		2026-12-29 17:58:24.158005+00
72d40c80-e784-4008-8e7f-2d66aeb5b3ff	3f85b01f-4963-49ae-a901-f771a66b8d54	Ann	ann@example.com	deny	lead	group:lead	[{"role":"lead","source":"group:lead","unverified":false}]	2	web	ecf357ee9f1c8b28370836825b5ec3057a6fc1657de250a8cee88b352ec53183	Wrong order	2026-12-29 17:58:24.197037+00
d812a36a-842a-491c-9bbe-a4f924c5d69c	3f85b01f-4963-49ae-a901-f771a66b8d54	Ann	ann@example.com	deny	lead	group:lead	[{"role":"lead","source":"group:lead","unverified":false}]	2	web	73ca4f6b1e999ce7af7aab8724ab738622d39fa6598ca8f60c0ffa4cb297ea18	Not yet	2026-12-29 17:58:24.223552+00
9ffcc67e-9afe-4831-b498-d718fc52a8a5	3f85b01f-4963-49ae-a901-f771a66b8d54	Ann	ann@example.com	approve	lead	group:lead	[{"role":"lead","source":"group:lead","unverified":false}]	2	web	f9cf091af2af544349799d33c7679cf7485c601bdbf536c70119d997177e8421		2026-12-29 17:58:24.267956+00
11e06a04-daaa-41a1-b3fa-da4a135a46a1	3f85b01f-4963-49ae-a901-f771a66b8d54	Ann	ann@example.com	approve	lead	group:lead	[{"role":"lead","source":"group:lead","unverified":false}]	2	web	d79af3ebccce42eb667f7802c7f11863924ed11a3c2b2397468bfe838504d33e		2026-12-29 17:58:24.30127+00
f8bd84ae-688e-471d-8aee-a437d1fe4173	3f85b01f-4963-49ae-a901-f771a66b8d54	Ann	ann@example.com	approve	lead	group:lead	[{"role":"lead","source":"group:lead","unverified":false}]	2	web	48e71967a392b58a276a3bf822da444bc91efcab2992b1fbdc57b16b5c4a4e6e		2026-12-29 17:58:24.330645+00
d965aef4-53e4-40c7-b37c-df3eb1561aee	3f85b01f-4963-49ae-a901-f771a66b8d54	Ann	ann@example.com	approve	lead	group:lead	[{"role":"lead","source":"group:lead","unverified":false}]	2	web	88b69f8b0e407762a3af9c3cfe2f5a621bc18843c53b8aed4390ca2617c6d3ca		2026-12-29 17:58:24.359002+00
cf40e478-b15c-4afe-a65d-54cfa706e981	3f85b01f-4963-49ae-a901-f771a66b8d54	Ann	ann@example.com	deny	lead	group:lead	[{"role":"lead","source":"group:lead","unverified":false}]	2	web	5138a0573f2ddae2365ea75005686a71df7b05c7a94f48b3a183e432c984a000		2026-12-29 17:58:24.383211+00
58cf4f8d-c957-4f56-b1ce-5def0f4616a5	3f85b01f-4963-49ae-a901-f771a66b8d54	Ann	ann@example.com	approve	lead	group:lead	[{"role":"lead","source":"group:lead","unverified":false}]	2	web	46c888fea9750c1d0f9058c92fd4ec5e13cf6e52b55ec3ab8ee587ad5fa6b101		2026-12-29 17:58:24.39345+00
26f6938a-f61b-4d37-b0c8-4425c41275c3	3f85b01f-4963-49ae-a901-f771a66b8d54	Ann	ann@example.com	approve	lead	group:lead	[{"role":"lead","source":"group:lead","unverified":false}]	2	web	10ff51a3dda2d057a270f50871ec7b62830cd8c42dc6b1ec5f120c15091fcf53		2026-12-29 17:58:24.731153+00
\.


--
-- Data for Name: denials; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.denials (client_id, operation_hash, beneficiary, approval_id) FROM stdin;
7e07dacb-7047-4767-9976-822d19e72820	ecf357ee9f1c8b28370836825b5ec3057a6fc1657de250a8cee88b352ec53183		72d40c80-e784-4008-8e7f-2d66aeb5b3ff
7e07dacb-7047-4767-9976-822d19e72820	73ca4f6b1e999ce7af7aab8724ab738622d39fa6598ca8f60c0ffa4cb297ea18		d812a36a-842a-491c-9bbe-a4f924c5d69c
7e07dacb-7047-4767-9976-822d19e72820	5138a0573f2ddae2365ea75005686a71df7b05c7a94f48b3a183e432c984a000		cf40e478-b15c-4afe-a65d-54cfa706e981
\.


--
-- Data for Name: emails; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.emails (approval_id, person_id, occasion) FROM stdin;
22560d68-ca2d-4ba2-bbc8-50b4afb86b01	3f85b01f-4963-49ae-a901-f771a66b8d54	asked
22560d68-ca2d-4ba2-bbc8-50b4afb86b01	cc34edb1-2378-4851-8ddc-edab67b8e524	asked
30e41c65-810e-4fa6-9b42-9214e9d0014f	cc34edb1-2378-4851-8ddc-edab67b8e524	asked
30e41c65-810e-4fa6-9b42-9214e9d0014f	eade7740-3670-4d25-9980-c149007cfa59	asked
c8b7eddb-54bf-4855-bae6-d4a6e32a8948	3f85b01f-4963-49ae-a901-f771a66b8d54	overridden
c8b7eddb-54bf-4855-bae6-d4a6e32a8948	cc34edb1-2378-4851-8ddc-edab67b8e524	overridden
c8b7eddb-54bf-4855-bae6-d4a6e32a8948	eade7740-3670-4d25-9980-c149007cfa59	overridden
6d458ac3-725d-4308-8467-adf61ae50cb3	3f85b01f-4963-49ae-a901-f771a66b8d54	asked
6d458ac3-725d-4308-8467-adf61ae50cb3	cc34edb1-2378-4851-8ddc-edab67b8e524	asked
3fdc965e-f9e4-4c8d-b21a-7bed69e0f836	3f85b01f-4963-49ae-a901-f771a66b8d54	asked
3fdc965e-f9e4-4c8d-b21a-7bed69e0f836	cc34edb1-2378-4851-8ddc-edab67b8e524	asked
dbf47c3d-6ca3-4043-9867-9ec22e105b37	3f85b01f-4963-49ae-a901-f771a66b8d54	asked
dbf47c3d-6ca3-4043-9867-9ec22e105b37	cc34edb1-2378-4851-8ddc-edab67b8e524	asked
\.


--
-- Data for Name: event_blocks; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.event_blocks (block, earliest, latest, last_seq) FROM stdin;
0	2026-12-29 14:58:23.782593+00	2026-12-29 17:58:24.416158+00	99
\.


--
-- Data for Name: event_counts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.event_counts (hour, measure, detail, count) FROM stdin;
2026-12-29 17:00:00+00	expired_undecided		1
2026-12-29 14:00:00+00	granted		1
2026-12-29 14:00:00+00	decided	0	1
2026-12-29 17:00:00+00	decided	0	13
2026-12-29 17:00:00+00	refused		2
2026-12-29 17:00:00+00	denied_by_policy		1
2026-12-29 17:00:00+00	overridden		1
2026-12-29 14:00:00+00	asked		2
2026-12-29 17:00:00+00	allowed		4
2026-12-29 17:00:00+00	asked		19
2026-12-29 17:00:00+00	granted		10
2026-12-29 17:00:00+00	denied_by_person		3
2026-12-29 17:00:00+00	stale	precondition_changed	1
\.


--
-- Data for Name: event_seals; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.event_seals (seq, event_id, client_id, hash, signed_at, public_key, previous_key, signature) FROM stdin;
1	1	1e7ec1d9-df4e-4e08-97a9-72825347bf5b	\\xeab1ddeaa792dce8236faf4e2c1cf84f760ff92938ca39ff8bc7cd88a044fc8e	\N	\N	\N	\N
2	2	\N	\\x3f313ae3d37e5932c3448707a738ed826353c85e5996ca19a1e438af57687a5b	\N	\N	\N	\N
3	3	7e07dacb-7047-4767-9976-822d19e72820	\\xe8df45c8951a5df96c78cef7144ff25460edac50e728854d08944b188b9d7c87	\N	\N	\N	\N
4	4	\N	\\x50e5fe68cbf15543bc75938dd0f7a3c03c99fc7e4c366bdaea2db0a54151547a	\N	\N	\N	\N
5	5	\N	\\x0e6c283631ba2c3d8a34f618c8f202670beb42750a7ae12b0105c6a2518e789b	\N	\N	\N	\N
6	6	\N	\\xb80a86d2385ce94eb5a1f7fa9c8376646b8ca25e9742a12ee1a1b09cb888d914	\N	\N	\N	\N
7	7	7e07dacb-7047-4767-9976-822d19e72820	\\x55456727307044b72c440a3ce7be6c232712c2429d17c65caeb1f7663900a329	\N	\N	\N	\N
8	8	7e07dacb-7047-4767-9976-822d19e72820	\\x9ff7e5e290b80f8ac71b9c6e33f9a362e454540b62e14ad7bcd3364232c83d05	\N	\N	\N	\N
9	9	7e07dacb-7047-4767-9976-822d19e72820	\\x1593c82a349318e2ec7abe4df1bf6af778c23063068684cbbdcef4c8cb36cb7a	\N	\N	\N	\N
10	10	7e07dacb-7047-4767-9976-822d19e72820	\\x4b56b9628ea56e7da9f9aabb51beb23a52dccb610b2f2b3ea560dca21e7c0e45	\N	\N	\N	\N
11	11	7e07dacb-7047-4767-9976-822d19e72820	\\x07a1c1afe6c64dfec59f903cffb64b36df66ed1b24d65524e2879acb28ad19c4	\N	\N	\N	\N
12	12	\N	\\xb91056b3defe7496aec8617e75b77f4698ee4f9df94f91010d4aa9e9b57e868e	\N	\N	\N	\N
13	13	7e07dacb-7047-4767-9976-822d19e72820	\\xd12fc809b763fd3f539eceeba614566e21f88635374a70f0ca5eeb1c30102a6b	\N	\N	\N	\N
14	14	\N	\\x55d19980fed96e9e6241d2486354602bde07f863ab2270335e14b982f2559520	\N	\N	\N	\N
15	15	\N	\\x8289d61a91bd9909b0476711a22a4e93284307bf8c742a5dacd24495a7100c88	\N	\N	\N	\N
16	16	\N	\\x79239689de1f190a52f15ed260c4a721d54910269ed78edc461e2a27d733b47a	\N	\N	\N	\N
17	17	\N	\\x6d8fe47b1cf4369809b78755d930047837d5d92efd4372859fbdc92b85b9a2b7	\N	\N	\N	\N
18	18	\N	\\x8eac7614d0658dfe0e5e28e2d0361c0f2f1ccda51595d90e4e8a0acd3160af84	\N	\N	\N	\N
19	19	\N	\\x342c07467ce278a7f87e4bf0f9b7e2668d38ca628e5293b8ddfb4a0113ce613b	\N	\N	\N	\N
20	20	\N	\\xa92ae321b235f7430402dc01b1b88345591d68d1a2c094ad3025dea8b3cb3110	\N	\N	\N	\N
21	21	\N	\\xe75d2fa7dbb8e771923e6e2a0a2e97ae3deeaec541612f712aa08926c9bd9a8c	\N	\N	\N	\N
22	22	\N	\\x66f61f65d3e6f1bb995f7cf23ec184f7a74b92b293ab9f6c6a90903fc6a2972a	\N	\N	\N	\N
23	23	\N	\\xbeeddd445bc6f1d65308b87c40e50e0d9bd7cc9b2a37740b68c9ceab2dd8c977	\N	\N	\N	\N
24	24	\N	\\x6395dafedb0eb08cd8f437415dd48fa2d934fc9cc2f7af9a4f189d3916e20fd6	\N	\N	\N	\N
25	25	\N	\\x5651725e460d55f278e497de7b91c32c624b0295a710942236c05daa8503a463	\N	\N	\N	\N
26	26	7e07dacb-7047-4767-9976-822d19e72820	\\x31b965789058164722f11b1ee4160a6f16b81c809da11e8424ba06e2208ba186	\N	\N	\N	\N
27	27	7e07dacb-7047-4767-9976-822d19e72820	\\x0e9476c3afb9e694be8bd52a52b27ccc3417e5b9142a86913c6f9679704b9fa3	\N	\N	\N	\N
28	28	\N	\\xcc76ac2fda4ca0daf3326a2c313ee7f4bec028dcac3e056aff8032ebc7dc7763	\N	\N	\N	\N
29	29	\N	\\x7e9d2a4f90b7edb94f236a214014e7452a310943a0b776e98deeb6981a4d7c86	\N	\N	\N	\N
30	30	\N	\\x2cfa6ea48e65f2a2827d0efdbadedd8ce7ad65282edc3033a7dd8b20ffed5287	\N	\N	\N	\N
31	31	\N	\\xec8be76c527e2ea3610a4185ac715217f50bc92b35eb7129de583072a342f365	\N	\N	\N	\N
32	32	\N	\\x85d649b536ca9ed9c6918f54c6d6593402bbe493bd9a149ec89a492dca4f5064	\N	\N	\N	\N
33	33	a80df968-0906-4303-a724-8c5c5401a32f	\\xe04e20bb6f990423fd2c29f3f56a92e24a44d9b5d7178f1d3a7c363cdc23acc4	\N	\N	\N	\N
34	34	4dfdfbc5-f81a-4474-8844-353d5b391fcd	\\x9b57d2fbb280834d702b4c426cf964f169f32d4f57bd293d1673aec842d193ee	\N	\N	\N	\N
35	35	\N	\\x496ea62c04e68aea56c9e7a091d383405ade3c17fbf51acc7c02228da1257e39	\N	\N	\N	\N
36	36	7e07dacb-7047-4767-9976-822d19e72820	\\x8e16eb2bbb1dec5813a43cdc74875aae320f6d8574a401b0757757e955f5767a	\N	\N	\N	\N
37	37	7e07dacb-7047-4767-9976-822d19e72820	\\x9be7a2eeacbe2b3dcaf000e9e792db53c0b0bbc608da1e9b1539e5823ff1a96d	\N	\N	\N	\N
38	38	7e07dacb-7047-4767-9976-822d19e72820	\\xb24fbaec6c27d3ae8602cf7389dad7f6f5757ed3bc356641425ffe1320352f97	\N	\N	\N	\N
39	39	7e07dacb-7047-4767-9976-822d19e72820	\\x1fc3dc67f1147da06358c674c95214d92ae443aba053827bc5d306d75af05790	\N	\N	\N	\N
40	40	7e07dacb-7047-4767-9976-822d19e72820	\\xbc939330572be25d7133ca98f9a2a0759c119862078109252c9d47b94b4a2f5c	\N	\N	\N	\N
41	41	7e07dacb-7047-4767-9976-822d19e72820	\\x0e13bf1f64c66e7239ce2bee5eba8ec0d2f9241739c4bef0258c707afafd72d3	2026-12-29 17:58:24.032288+00	\\x574a1054ab40fba774c8c47ec78dce557ded14c124174c065118695abe095691	\N	\\x892b77abe152d41c47a64660d7c19fd261556fc0198ae7e8e0a6b00766727dc98069f86a1cc2d9573161934e718fa8b8dfa7bde3b1382c3fa115c43f5d616501
42	42	7e07dacb-7047-4767-9976-822d19e72820	\\x699664c9a730d8db8bb5c101b71e7fe8130596288a01cda403b98e15cb7f2e4e	\N	\N	\N	\N
43	43	7e07dacb-7047-4767-9976-822d19e72820	\\x487253e7e7d0fb4d12dc517fa6b0c124aad44d0065f1ca2ffaafcb5da099c10d	\N	\N	\N	\N
44	44	7e07dacb-7047-4767-9976-822d19e72820	\\x083a4e3e6aadbe1491fd75b26a6d65736e30300e391aa8f485cc543f88508bca	\N	\N	\N	\N
45	45	7e07dacb-7047-4767-9976-822d19e72820	\\x6412246c38cc8f618763846204ef06e73429c3da0f55cd484900763e2e666c44	\N	\N	\N	\N
46	46	7e07dacb-7047-4767-9976-822d19e72820	\\x018bd930e0810bf0c1361e6a01ec0e2fc0168166043970f8cb99aafd950c5f40	\N	\N	\N	\N
47	47	7e07dacb-7047-4767-9976-822d19e72820	\\x840c07ebfc8b95437ec3e52fef091c1c06967e7385e4d07434eabed360e514a2	\N	\N	\N	\N
48	48	7e07dacb-7047-4767-9976-822d19e72820	\\x76df6a117b5484cee200ff92cb7ab9f804257db072e7d054d02fabc83e7caf97	\N	\N	\N	\N
49	49	7e07dacb-7047-4767-9976-822d19e72820	\\xc29c8b206ca3ef98fbdcf1881ea2b817fc7075ea56802a23e71cd546e8f9e0f8	\N	\N	\N	\N
50	50	7e07dacb-7047-4767-9976-822d19e72820	\\x7b213cac507825240b3e0620a32ae82b9fbfbeba68e7a4f11d89c9c75c5f60b5	\N	\N	\N	\N
51	51	7e07dacb-7047-4767-9976-822d19e72820	\\xd09cc34a00fd4cda03206029a0eac0633ea0179cd8121712afaf4ed0e8998b4e	\N	\N	\N	\N
52	52	7e07dacb-7047-4767-9976-822d19e72820	\\x399be2d8134976d7ad83e83095ed2b93879ab2e7f46764827fc53427ad6ed21c	\N	\N	\N	\N
53	53	7e07dacb-7047-4767-9976-822d19e72820	\\x7b24633974304dce3a51084c1806cf639a17c411fa4a3fb7c73b120665c88fc8	\N	\N	\N	\N
54	54	7e07dacb-7047-4767-9976-822d19e72820	\\x7e7a828798cf23cfcada69f19a06119cefdd7fbea052917508e8d2a4a1341ec1	\N	\N	\N	\N
55	55	7e07dacb-7047-4767-9976-822d19e72820	\\xcfa9f70b99cba0070f030bdd35c08a84c85dcff564755bd860e678ddadd04373	\N	\N	\N	\N
56	56	7e07dacb-7047-4767-9976-822d19e72820	\\x900ab3a9228d921d8045f6df4ffa3b66b447197168fba0824741abc3a0586d7c	\N	\N	\N	\N
57	57	7e07dacb-7047-4767-9976-822d19e72820	\\x6f63fa3b2578ef2e189941bdb37ce9e286b3a1f04dca144f31a4320a1fcf341d	\N	\N	\N	\N
58	58	7e07dacb-7047-4767-9976-822d19e72820	\\x9fcba7d0ac44558972dd79b53a3319c3b56ba1cf548ec20bdaa0bff93500c5b0	\N	\N	\N	\N
59	59	7e07dacb-7047-4767-9976-822d19e72820	\\xe80aa4ebfbd668b256b65bc7c4d1b54d54a88864fcde95e19d1026d0ff66cc02	\N	\N	\N	\N
60	60	7e07dacb-7047-4767-9976-822d19e72820	\\xccfd94f0e1ba3e2c5800f6f19a5027ebb65639d35eea5b96143f8ddf13e6fbef	\N	\N	\N	\N
61	61	7e07dacb-7047-4767-9976-822d19e72820	\\xf0202c0b6069810e74870c1afda45976e87c824647ef6d3646bdc7f68db220cd	\N	\N	\N	\N
62	62	7e07dacb-7047-4767-9976-822d19e72820	\\x0daf9c480471bd3aed4e67c91965b4da473b0d2836fcf9afe7a713c07eafff90	\N	\N	\N	\N
63	63	7e07dacb-7047-4767-9976-822d19e72820	\\x2217b58b2ce6e1067bdce185f8d5ef22adcbd916cfbb72d26c3439cb1b2e9512	\N	\N	\N	\N
64	64	7e07dacb-7047-4767-9976-822d19e72820	\\xe66b9c91f0f22a9a0d7fc414c5d0e1ec8597fa22154484ec9564bc71724231b0	\N	\N	\N	\N
65	65	7e07dacb-7047-4767-9976-822d19e72820	\\x7f97be3636e8399e614425052ffee7824d003ea38cd6fe946969dfa28f12d75a	\N	\N	\N	\N
66	66	7e07dacb-7047-4767-9976-822d19e72820	\\x5c31eba5b1b461636b0dfdb36b99a9449b2deb2296c7838f7ed7a1564b867864	\N	\N	\N	\N
67	67	7e07dacb-7047-4767-9976-822d19e72820	\\x49700c62c51d6562829cdc0fa18c8d26384bc5ae0e0c08369621dd486c9f8143	\N	\N	\N	\N
68	68	7e07dacb-7047-4767-9976-822d19e72820	\\x91e544735e21c816f1c9731bddbe606c060f93aa1005c575f731d7b32feabaf1	\N	\N	\N	\N
69	69	7e07dacb-7047-4767-9976-822d19e72820	\\x482c85390bf2c7ffd0638c17a7d5834eeb2155e69f4daed70e6113cf0be2d79b	\N	\N	\N	\N
70	70	7e07dacb-7047-4767-9976-822d19e72820	\\x1344ec92dfa7be10cb6513f8e676fac04492f1fe60bd1776da1ddff04971cdcf	\N	\N	\N	\N
71	71	7e07dacb-7047-4767-9976-822d19e72820	\\xde9360598c951b0ed8cd461f0797336ba2dcf228236b224e71850d30481a07d9	\N	\N	\N	\N
72	72	7e07dacb-7047-4767-9976-822d19e72820	\\x0c3bb6599e43d950831fd8baaf1d5be3d708b12e44428a39b819bc6eb340be4e	\N	\N	\N	\N
73	73	7e07dacb-7047-4767-9976-822d19e72820	\\x161cb271e712e133bd54796c14366f37966f416fd3beabd955cadd1b19846876	\N	\N	\N	\N
74	74	7e07dacb-7047-4767-9976-822d19e72820	\\x0e6d8256a3e89596efed5d13713688afbea00b8c79a72ce5e3f9aba2edb57929	\N	\N	\N	\N
75	75	7e07dacb-7047-4767-9976-822d19e72820	\\x3bce65febe171b7467eea55d5d18a01bea028588ad1b4f2fc3e2b948e58347b7	\N	\N	\N	\N
76	76	7e07dacb-7047-4767-9976-822d19e72820	\\x375f5ea9493ca4bff9567acbafca7b7ca4a0273a1ff5d2baa2449cf5b4651424	\N	\N	\N	\N
77	77	7e07dacb-7047-4767-9976-822d19e72820	\\x11bb700dce02138e35e9e23c8c65e5cdcbe45b8f8ffec5d41ac02029668719b0	\N	\N	\N	\N
78	78	7e07dacb-7047-4767-9976-822d19e72820	\\x638481fc78521796e6c7571d8f405369f5630b513b87a9761ba156b8898c3744	\N	\N	\N	\N
79	79	7e07dacb-7047-4767-9976-822d19e72820	\\x0ee020d6477d335038f6d39b56575cbe47d088e4539891a0d1245cd8f0ceee3d	2026-12-29 17:58:24.306662+00	\\x574a1054ab40fba774c8c47ec78dce557ded14c124174c065118695abe095691	\N	\\x4d111459ac94baaa31ff31f5f1a2da0aaaf3b8821a91e4525ef91b4df9ca8073e4c19d22cfc3e34ae61e5bd6489a609a4c087de65d69c96cfc5cf919eb137004
80	80	7e07dacb-7047-4767-9976-822d19e72820	\\xde454e9d7b162a7779b90a880fc30a7672b5d3264ab00a33f8b9c82b27c62057	\N	\N	\N	\N
81	81	7e07dacb-7047-4767-9976-822d19e72820	\\xfc8528a27214e37430861ff990d868e04718667eb41d3c114f43ada20eafd144	\N	\N	\N	\N
82	82	7e07dacb-7047-4767-9976-822d19e72820	\\x78b82d9afbecb11d58efff15869be41b4a8b2bfc248799db0358d5390a1f59a2	\N	\N	\N	\N
83	83	7e07dacb-7047-4767-9976-822d19e72820	\\xbeb29af7691dd3de44ae2a47c70982a69697a9be236682f28d9968cdb3c2f56c	\N	\N	\N	\N
84	84	7e07dacb-7047-4767-9976-822d19e72820	\\xba98a2f02c4c9f8836654a49b768e7a8b67b714d18a2be7986a6dbeaf14f9fc9	\N	\N	\N	\N
85	85	7e07dacb-7047-4767-9976-822d19e72820	\\x921bf35819341b7a7847a398566a1674c22e3de8e5dc4d0830d060cb7c70f40a	\N	\N	\N	\N
86	86	7e07dacb-7047-4767-9976-822d19e72820	\\xfe4c1107d4ea486c1434eacba126072e25e604dbcac1ec4e968205c084779217	\N	\N	\N	\N
87	87	7e07dacb-7047-4767-9976-822d19e72820	\\x699b5638e08e75d299924c36efd22f8918d7f8c23cbd764c8ee2749d7298f2c9	\N	\N	\N	\N
88	88	7e07dacb-7047-4767-9976-822d19e72820	\\x5b5688aa00b01c0edfd05b2b6fcafa0a8272c8edb77886183f30f7b160ae5ef1	\N	\N	\N	\N
89	89	7e07dacb-7047-4767-9976-822d19e72820	\\x37929129c275028c0972fba7227653ad28c7b016397667147caf694cf3246e96	\N	\N	\N	\N
90	90	7e07dacb-7047-4767-9976-822d19e72820	\\x505555d127549756a8aa5d92ef0e5abc8074dc8ae5a5f0ee5b6ea4aa741c78a0	\N	\N	\N	\N
91	91	7e07dacb-7047-4767-9976-822d19e72820	\\x02e213a7bfedfb22126c3872e12689ed1df1b5f3a50a0ed3bfe7f0b51afa42a8	\N	\N	\N	\N
92	92	7e07dacb-7047-4767-9976-822d19e72820	\\x7cabc7131f9726910ed0997d4525899da65f8a65068e06d989dc7b2a812dd24c	\N	\N	\N	\N
93	93	7e07dacb-7047-4767-9976-822d19e72820	\\xb153398d86af4fb8cb47947a366908c12ba23ea8fb15ad0754b9bcb897815ef0	\N	\N	\N	\N
94	94	7e07dacb-7047-4767-9976-822d19e72820	\\xa79b177f2a6a89a87b0b525cc0cd59273da4265579f9f7bec002bc81996740eb	\N	\N	\N	\N
95	95	7e07dacb-7047-4767-9976-822d19e72820	\\x366c90a4b4818c66deea395c8364385fee07077948e060fb5d68682b4044e402	\N	\N	\N	\N
96	96	7e07dacb-7047-4767-9976-822d19e72820	\\x44e2ac0f48472643beb7012d3e3560df47b0be47b0c44972baba0c9ec5341915	\N	\N	\N	\N
97	97	7e07dacb-7047-4767-9976-822d19e72820	\\xa8d8386dc0a097481c8f3aa832c033fbbb6d57762300cddb3ef3e5004a1adf0b	\N	\N	\N	\N
98	98	7e07dacb-7047-4767-9976-822d19e72820	\\xe7ec8065c0687b009dd8b5b49363491b8029812e9f825c4190ab50ff84577b94	\N	\N	\N	\N
99	99	7e07dacb-7047-4767-9976-822d19e72820	\\xc14558a46f92be09f10ce7a4038e8176ed03a5e4b9bed114ca0726cf102be285	2026-12-29 17:58:24.564456+00	\\x574a1054ab40fba774c8c47ec78dce557ded14c124174c065118695abe095691	\N	\\xe476096e2e53819bd4ad8d918c72ed6cd1ce91fcd3f65eade9cb534fcd76fbb6ae98ad3006963c8b89501588c57a6ecc7e6c1b3f8e16716dd7812df8e2caf307
100	100	\N	\\xc03e48bd53480ca9e3c696a8668a19c820ecc852973251c01a454f0ed98529da	\N	\N	\N	\N
101	101	7e07dacb-7047-4767-9976-822d19e72820	\\x2592f4272cf3db2780a29f06089f7a063f484d7eec20a37c590a457aebbb070c	\N	\N	\N	\N
102	102	7e07dacb-7047-4767-9976-822d19e72820	\\x2cdf393ce9fd4f233bbcff6010efdc91796eed1e93c3caa15bf6dfa3dd9f26de	\N	\N	\N	\N
103	103	7e07dacb-7047-4767-9976-822d19e72820	\\x806a2b35d88cebeb460a23fddfffca80f6f3da4fc959c8036d306eb706c1f7a3	\N	\N	\N	\N
104	104	7e07dacb-7047-4767-9976-822d19e72820	\\x63e7914140c8f62f3aacdab4f69d91936371822dc67b7819c5b52999b638b929	2026-12-29 17:58:24.796447+00	\\x574a1054ab40fba774c8c47ec78dce557ded14c124174c065118695abe095691	\N	\\xdba534a90f0a9781e4368ddf937c0a93807cdabc6aa7c47cdfa718a31be44a9cf729d58ee3c0b300e7438877311bec223f4b61424091d7ce204d815d8df57d08
\.


--
-- Data for Name: event_tags; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.event_tags (tag, block, members) FROM stdin;
-6880699241361450003	0	0000000000000000000000000001000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
5495215315252964978	0	0000000000000000000000000010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
6065962171012285145	0	0000001111101000000000000000000000010011111100011111111111111111111011111100111111111111111111100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
319475388089661484	0	0000000001000000000000000000000000000000000000000010000100000000000000000000000000100010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
2593559136726559427	0	0000000000000000000000000000000000000000000000000000000000000001000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
-8310979398472426971	0	0000000000000000000000000000000000010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
8572080416229790650	0	0000000000000000000000000000000010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
-1996973053199362991	0	0000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
6822910760068861170	0	0001000000000010000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
-2392052650579498801	0	0000110110000100000000000000000010000101101100001100011000110111000000110000011011001100110110000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
-6561424647851752321	0	0000000000000000000000000000000000000000000000000000000000010010000000000000000000000000010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
1513095529723570462	0	0000000000000000000000000000000000000000000000000000000000000000000000001000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
-8436901317623182682	0	0000000000000000000000000000000000000000000001000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
2719019079717566353	0	1100000000000000000000000111100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
368283135573399889	0	0000000000000000000000000000000000000000000000000000000000000000000000000010000000000000000000011110000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
-5091963685407590537	0	0000000000000000000000000000000000000000000000000000000000000000000000000101000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
-5723311224264078150	0	0000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
-8072875187287448396	0	0000000000000000000000000000000000001100000011100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
-382225330920088998	0	0000000000000000000111000000000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
-9195124479887598001	0	1010000000000000000000000100000011000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
-1774586567158648306	0	0000000000000000011000000000000001000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
5174378258038063858	0	0000000000001000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
-3806579373727073025	0	0000000000000000000000000000000000000000000000000000000000000000000000000001000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
6609990210137110147	0	0000000000000000000000000000010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
-9001382662179893089	0	0000010000000100101001010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
-1890163818472796294	0	0000000000010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
8505951683562007646	0	0010001111101000000000000110000000011111111111111111111111111111111111111111111111111111111111111110000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
6363594192919497913	0	0000000100000000000000000000000000000101001000001000010000100100000000100000010010001000100100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
-5551351272193238072	0	0000000000000000000000001000000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
-2627212566772956137	0	0000100000000001010010100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
7541695487649248732	0	0100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
8110878506729272922	0	0000000000000000000000000000000001000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
-7129130545961170902	0	0000000000000000000000000000000000000000000000000000000000000000000000000010000000000000000000010110000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
3506044491307373199	0	0000000000000000000000000000000000000000000000000001000010000000000000000000000000000000000000001000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
-237433512984801301	0	0000000010000000000000000000000000000000100100100100001000000000000000010000001001000100000010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
8362081791021870730	0	0000000000000000000000000000000000000000000000000000000000000000010010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
1438155003354413164	0	0000000000000000000000000000010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
8801953673463160733	0	0000001000100000000000000000000000011010010010010000100001001000101001000000100100010001001001100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
-3182199019929782359	0	0000000000000001100000000000000000000000000001100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
-4045471897022448261	0	0000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
-3022350374066028997	0	0000000000000000000000111001100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
2900007438033862884	0	0000000000000000000000000000001000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
\.


--
-- Data for Name: events; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.events (id, occurred_at, type, actor_kind, actor_id, actor_name, client_id, approval_id, tool, payload) FROM stdin;
1	2026-12-29 14:58:23.782593+00	client_key_created	system	\N	command line	1e7ec1d9-df4e-4e08-97a9-72825347bf5b	\N		{"client_id":"1e7ec1d9-df4e-4e08-97a9-72825347bf5b","client":"operator","details":{"admin":"true","key_id":"8689715e-5f16-4bf0-893a-b00d7c0586e8","prefix":"csk_W3HFGO"}}
2	2026-12-29 14:58:23.794464+00	policy_published	client	1e7ec1d9-df4e-4e08-97a9-72825347bf5b	operator	\N	\N		{"policy_version":2,"details":{"sha256":"7d9fc61e76341864a634cb180dba94b92b07cd7da0263d4df9f00ec94443174d"}}
3	2026-12-29 14:58:23.797859+00	client_key_created	system	\N	command line	7e07dacb-7047-4767-9976-822d19e72820	\N		{"client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","details":{"admin":"false","key_id":"21068b62-1151-4420-8f14-b6dfaa97e04e","prefix":"csk_7WWXTN"}}
4	2026-12-29 14:58:23.799059+00	role_mapping_added	system	\N	command line	\N	\N		{"details":{"group":"lead","mapping_id":"2918ccec-70b7-44d3-a866-48b3b247dd76","role":"lead"}}
5	2026-12-29 14:58:23.808891+00	person_changed	system	\N	sign-in provider	\N	\N		{"details":{"email":"ann@example.com","groups_added":"lead","person_id":"3f85b01f-4963-49ae-a901-f771a66b8d54","previous_email":"","verified_email":"ann@example.com"}}
6	2026-12-29 14:58:23.8109+00	person_signed_in	person	3f85b01f-4963-49ae-a901-f771a66b8d54	ann@example.com	\N	\N		{}
7	2026-12-29 14:58:23.821897+00	tool_call_require_approval	client	7e07dacb-7047-4767-9976-822d19e72820	agent	7e07dacb-7047-4767-9976-822d19e72820	eb3d0331-461c-4d0e-b927-4a09df89f8b1	refund	{"approval_id":"eb3d0331-461c-4d0e-b927-4a09df89f8b1","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"ed9d7bac39823b40408ee1fe6e414b09668b5bb4b8e9ad7c84d2a47dfebe6e4b","policy_version":2,"rule":"refunds","reason_code":"APPROVAL_REQUIRED","status":"pending","expires_at":"2026-12-29T15:58:23.817681Z"}
8	2026-12-29 14:58:23.846158+00	decision_recorded	person	3f85b01f-4963-49ae-a901-f771a66b8d54	ann@example.com	7e07dacb-7047-4767-9976-822d19e72820	eb3d0331-461c-4d0e-b927-4a09df89f8b1	refund	{"approval_id":"eb3d0331-461c-4d0e-b927-4a09df89f8b1","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"ed9d7bac39823b40408ee1fe6e414b09668b5bb4b8e9ad7c84d2a47dfebe6e4b","policy_version":2,"rule":"refunds","decision":"approve","role":"lead","role_source":"group:lead","channel":"web","status":"granted"}
9	2026-12-29 14:58:23.846758+00	approval_granted	person	3f85b01f-4963-49ae-a901-f771a66b8d54	ann@example.com	7e07dacb-7047-4767-9976-822d19e72820	eb3d0331-461c-4d0e-b927-4a09df89f8b1	refund	{"approval_id":"eb3d0331-461c-4d0e-b927-4a09df89f8b1","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"ed9d7bac39823b40408ee1fe6e414b09668b5bb4b8e9ad7c84d2a47dfebe6e4b","policy_version":2,"rule":"refunds","status":"granted","expires_at":"2026-12-29T15:58:23.842488Z","details":{"ann@example.com":"lead"}}
10	2026-12-29 14:58:23.852904+00	approval_consumed	client	7e07dacb-7047-4767-9976-822d19e72820	agent	7e07dacb-7047-4767-9976-822d19e72820	eb3d0331-461c-4d0e-b927-4a09df89f8b1	refund	{"approval_id":"eb3d0331-461c-4d0e-b927-4a09df89f8b1","execution_id":"be416780-91cc-4aa6-bf86-e052904f86c0","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"ed9d7bac39823b40408ee1fe6e414b09668b5bb4b8e9ad7c84d2a47dfebe6e4b","policy_version":2,"rule":"refunds","status":"consumed"}
11	2026-12-29 14:58:23.858976+00	tool_call_require_approval	client	7e07dacb-7047-4767-9976-822d19e72820	agent	7e07dacb-7047-4767-9976-822d19e72820	6cf1e940-1658-4667-9615-72a1464abcef	refund	{"approval_id":"6cf1e940-1658-4667-9615-72a1464abcef","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"0f4e668d3a6041955421e57f0092985a40dc2245a753dfa410f90c0ff981d310","policy_version":2,"rule":"refunds","reason_code":"APPROVAL_REQUIRED","status":"pending","expires_at":"2026-12-29T15:58:23.85716Z"}
12	2026-12-29 17:58:23.869475+00	records_erased	system	\N	retention	\N	\N		{"details":{"allowed_calls":"0","approvals":"1","before":"2026-12-29T15:28:23Z"}}
13	2026-12-29 17:58:23.872597+00	approval_expired	system	\N	deadline	7e07dacb-7047-4767-9976-822d19e72820	6cf1e940-1658-4667-9615-72a1464abcef	refund	{"approval_id":"6cf1e940-1658-4667-9615-72a1464abcef","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"0f4e668d3a6041955421e57f0092985a40dc2245a753dfa410f90c0ff981d310","policy_version":2,"rule":"refunds","status":"expired"}
14	2026-12-29 17:58:23.884587+00	person_signed_in	person	3f85b01f-4963-49ae-a901-f771a66b8d54	ann@example.com	\N	\N		{}
15	2026-12-29 17:58:23.88834+00	role_mapping_added	system	\N	command line	\N	\N		{"details":{"group":"owner","mapping_id":"43a15b2a-6c6d-4873-9e52-c84c14184150","role":"owner"}}
16	2026-12-29 17:58:23.901693+00	person_changed	system	\N	sign-in provider	\N	\N		{"details":{"email":"oli@example.com","groups_added":"owner","person_id":"6cc8f76f-f6a0-42c2-a94a-cd758a7e37c1","previous_email":"","verified_email":"oli@example.com"}}
17	2026-12-29 17:58:23.903275+00	person_signed_in	person	6cc8f76f-f6a0-42c2-a94a-cd758a7e37c1	oli@example.com	\N	\N		{}
18	2026-12-29 17:58:23.91538+00	person_changed	system	\N	sign-in provider	\N	\N		{"details":{"email":"root@example.com","groups_added":"portal-admins","person_id":"c405c4ba-39bd-41b6-a0b3-37fda842c085","previous_email":"","verified_email":"root@example.com"}}
19	2026-12-29 17:58:23.920785+00	person_signed_in	person	c405c4ba-39bd-41b6-a0b3-37fda842c085	root@example.com	\N	\N		{}
20	2026-12-29 17:58:23.925138+00	role_mapping_added	system	\N	command line	\N	\N		{"details":{"email":"fay@example.com","mapping_id":"e18e6bd0-d507-4c24-93bb-6c97510b0215","role":"finance"}}
21	2026-12-29 17:58:23.933529+00	person_changed	system	\N	sign-in provider	\N	\N		{"details":{"email":"fay@example.com","person_id":"eade7740-3670-4d25-9980-c149007cfa59","previous_email":"","verified_email":"fay@example.com"}}
22	2026-12-29 17:58:23.934353+00	person_signed_in	person	eade7740-3670-4d25-9980-c149007cfa59	fay@example.com	\N	\N		{}
23	2026-12-29 17:58:23.94148+00	person_changed	system	\N	sign-in provider	\N	\N		{"details":{"email":"lee@example.com","groups_added":"lead","person_id":"923fc077-6312-45c1-a001-1582635853ef","previous_email":"","verified_email":"lee@example.com"}}
24	2026-12-29 17:58:23.942226+00	person_signed_in	person	923fc077-6312-45c1-a001-1582635853ef	lee@example.com	\N	\N		{}
25	2026-12-29 17:58:23.953825+00	personal_token_created	person	923fc077-6312-45c1-a001-1582635853ef	lee@example.com	\N	\N		{"details":{"name":"test","prefix":"csp_HHBZ35","token_id":"7ac60be6-a666-4111-8fa8-df2cf8a7ecc4"}}
26	2026-12-29 17:58:23.957657+00	client_key_created	client	1e7ec1d9-df4e-4e08-97a9-72825347bf5b	operator	7e07dacb-7047-4767-9976-822d19e72820	\N		{"client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","details":{"admin":"false","key_id":"116c844a-8fcc-44b7-92a8-3b7c60a02dcc","prefix":"csk_IXQQ4V"}}
27	2026-12-29 17:58:23.965408+00	client_key_revoked	client	1e7ec1d9-df4e-4e08-97a9-72825347bf5b	operator	7e07dacb-7047-4767-9976-822d19e72820	\N		{"client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","details":{"admin":"false","key_id":"116c844a-8fcc-44b7-92a8-3b7c60a02dcc","prefix":"csk_IXQQ4V"}}
28	2026-12-29 17:58:23.97227+00	person_suspended	client	1e7ec1d9-df4e-4e08-97a9-72825347bf5b	operator	\N	\N		{"details":{"email":"lee@example.com","person_id":"923fc077-6312-45c1-a001-1582635853ef"}}
29	2026-12-29 17:58:23.972374+00	person_offboarded	client	1e7ec1d9-df4e-4e08-97a9-72825347bf5b	operator	\N	\N		{"details":{"email":"lee@example.com","person_id":"923fc077-6312-45c1-a001-1582635853ef","sessions_ended":"1","tokens_revoked":"1"}}
30	2026-12-29 17:58:23.978748+00	directory_user_created	system	\N	directory	\N	\N		{"details":{"active":"true","email":"pat@example.com","person_id":"cc34edb1-2378-4851-8ddc-edab67b8e524","user_id":"5b064eec-7a97-42e7-98f9-8e84b16d3fc3","user_name":"pat@example.com"}}
31	2026-12-29 17:58:23.980349+00	directory_group_created	system	\N	directory	\N	\N		{"details":{"external_id":"","group":"lead","group_id":"f90a0d7a-3e16-4f02-bbae-e96085207e49"}}
32	2026-12-29 17:58:23.982141+00	directory_members_added	system	\N	directory	\N	\N		{"details":{"external_id":"","group":"lead","group_id":"f90a0d7a-3e16-4f02-bbae-e96085207e49","user_names":"pat@example.com"}}
33	2026-12-29 17:58:23.984195+00	client_key_created	system	\N	command line	a80df968-0906-4303-a724-8c5c5401a32f	\N		{"client_id":"a80df968-0906-4303-a724-8c5c5401a32f","client":"own","on_behalf_of":"ann@example.com","details":{"admin":"false","key_id":"72465387-ddb7-428c-9796-01d01bea31cd","prefix":"csk_EZFYDI"}}
34	2026-12-29 17:58:23.986851+00	client_key_created	person	c405c4ba-39bd-41b6-a0b3-37fda842c085	root@example.com	4dfdfbc5-f81a-4474-8844-353d5b391fcd	\N		{"client_id":"4dfdfbc5-f81a-4474-8844-353d5b391fcd","client":"ci","details":{"admin":"true","key_id":"9c3d9ad8-59c8-42bf-90ec-304cf2a8b466","prefix":"csk_LMNWUQ"}}
35	2026-12-29 17:58:23.989347+00	personal_token_created	person	eade7740-3670-4d25-9980-c149007cfa59	fay@example.com	\N	\N		{"details":{"name":"test","prefix":"csp_3SDM6L","token_id":"0042c1da-ec0d-4ff0-a1c1-5ad4bd623f65"}}
36	2026-12-29 17:58:23.994162+00	tool_call_require_approval	client	7e07dacb-7047-4767-9976-822d19e72820	agent	7e07dacb-7047-4767-9976-822d19e72820	22560d68-ca2d-4ba2-bbc8-50b4afb86b01	refund	{"approval_id":"22560d68-ca2d-4ba2-bbc8-50b4afb86b01","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"accff4ad6456cb89ef0a3c63e295db7b36a9a6317045c39d5a5682dcb5912121","on_behalf_of":"dana@example.com","policy_version":2,"rule":"refunds","reason_code":"APPROVAL_REQUIRED","status":"pending","expires_at":"2026-12-29T18:58:23.992587Z"}
37	2026-12-29 17:58:23.999113+00	tool_call_require_approval	client	7e07dacb-7047-4767-9976-822d19e72820	agent	7e07dacb-7047-4767-9976-822d19e72820	30e41c65-810e-4fa6-9b42-9214e9d0014f	payout	{"approval_id":"30e41c65-810e-4fa6-9b42-9214e9d0014f","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"payout","operation_hash":"25b8754123627480d350d6ef967b32362f81690ac363dc1f905c9336a482d8a7","policy_version":2,"rule":"large","reason_code":"APPROVAL_REQUIRED","status":"pending","expires_at":"2026-12-29T18:58:23.998266Z"}
38	2026-12-29 17:58:24.005831+00	decision_recorded	person	3f85b01f-4963-49ae-a901-f771a66b8d54	ann@example.com	7e07dacb-7047-4767-9976-822d19e72820	30e41c65-810e-4fa6-9b42-9214e9d0014f	payout	{"approval_id":"30e41c65-810e-4fa6-9b42-9214e9d0014f","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"payout","operation_hash":"25b8754123627480d350d6ef967b32362f81690ac363dc1f905c9336a482d8a7","policy_version":2,"rule":"large","decision":"approve","role":"lead","role_source":"group:lead","channel":"web","status":"pending"}
39	2026-12-29 17:58:24.008052+00	tool_call_require_approval	client	7e07dacb-7047-4767-9976-822d19e72820	agent	7e07dacb-7047-4767-9976-822d19e72820	e2a68da9-28b4-4a63-9876-9d384d99b6f1	refund	{"approval_id":"e2a68da9-28b4-4a63-9876-9d384d99b6f1","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"3068aef85eefa20ae0ee07d2624dfe1e5f60f0f1f1581e9aa48ad1388cdd66ae","policy_version":2,"rule":"refunds","reason_code":"APPROVAL_REQUIRED","status":"pending","expires_at":"2026-12-29T18:58:24.007242Z"}
40	2026-12-29 17:58:24.017999+00	decision_recorded	person	3f85b01f-4963-49ae-a901-f771a66b8d54	ann@example.com	7e07dacb-7047-4767-9976-822d19e72820	e2a68da9-28b4-4a63-9876-9d384d99b6f1	refund	{"approval_id":"e2a68da9-28b4-4a63-9876-9d384d99b6f1","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"3068aef85eefa20ae0ee07d2624dfe1e5f60f0f1f1581e9aa48ad1388cdd66ae","policy_version":2,"rule":"refunds","decision":"approve","role":"lead","role_source":"group:lead","channel":"web","status":"granted"}
41	2026-12-29 17:58:24.02146+00	approval_granted	person	3f85b01f-4963-49ae-a901-f771a66b8d54	ann@example.com	7e07dacb-7047-4767-9976-822d19e72820	e2a68da9-28b4-4a63-9876-9d384d99b6f1	refund	{"approval_id":"e2a68da9-28b4-4a63-9876-9d384d99b6f1","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"3068aef85eefa20ae0ee07d2624dfe1e5f60f0f1f1581e9aa48ad1388cdd66ae","policy_version":2,"rule":"refunds","status":"granted","expires_at":"2026-12-29T18:58:24.012387Z","details":{"ann@example.com":"lead"}}
42	2026-12-29 17:58:24.042117+00	tool_call_require_approval	client	7e07dacb-7047-4767-9976-822d19e72820	agent	7e07dacb-7047-4767-9976-822d19e72820	64c6af4b-2e42-49cc-99f3-8752d45b6747	refund	{"approval_id":"64c6af4b-2e42-49cc-99f3-8752d45b6747","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"ffca8ed2cfdc8bc974a16fe1bcb8412b79c03c41817cd1ec608f08dbe7f7a723","run_id":"r1","policy_version":2,"rule":"refunds","reason_code":"APPROVAL_REQUIRED","status":"pending","expires_at":"2026-12-29T18:58:24.031951Z"}
43	2026-12-29 17:58:24.056428+00	decision_recorded	person	3f85b01f-4963-49ae-a901-f771a66b8d54	ann@example.com	7e07dacb-7047-4767-9976-822d19e72820	64c6af4b-2e42-49cc-99f3-8752d45b6747	refund	{"approval_id":"64c6af4b-2e42-49cc-99f3-8752d45b6747","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"ffca8ed2cfdc8bc974a16fe1bcb8412b79c03c41817cd1ec608f08dbe7f7a723","run_id":"r1","policy_version":2,"rule":"refunds","decision":"approve","role":"lead","role_source":"group:lead","channel":"web","status":"granted"}
44	2026-12-29 17:58:24.056917+00	approval_granted	person	3f85b01f-4963-49ae-a901-f771a66b8d54	ann@example.com	7e07dacb-7047-4767-9976-822d19e72820	64c6af4b-2e42-49cc-99f3-8752d45b6747	refund	{"approval_id":"64c6af4b-2e42-49cc-99f3-8752d45b6747","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"ffca8ed2cfdc8bc974a16fe1bcb8412b79c03c41817cd1ec608f08dbe7f7a723","run_id":"r1","policy_version":2,"rule":"refunds","status":"granted","expires_at":"2026-12-29T18:58:24.054669Z","details":{"ann@example.com":"lead"}}
51	2026-12-29 17:58:24.14569+00	approval_consumed	client	7e07dacb-7047-4767-9976-822d19e72820	agent	7e07dacb-7047-4767-9976-822d19e72820	319c6a1d-ed45-4aba-b5b8-37e70e49522b	refund	{"approval_id":"319c6a1d-ed45-4aba-b5b8-37e70e49522b","execution_id":"750397b8-a776-4a7c-bbdb-96c36bd83b91","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"7cdcd363cdef5103ef7a26aa3f0b5b0b88b0a282c644a78ace602dede0d2749c","policy_version":2,"rule":"refunds","status":"consumed"}
52	2026-12-29 17:58:24.149316+00	execution_reported	client	7e07dacb-7047-4767-9976-822d19e72820	agent	7e07dacb-7047-4767-9976-822d19e72820	319c6a1d-ed45-4aba-b5b8-37e70e49522b	refund	{"approval_id":"319c6a1d-ed45-4aba-b5b8-37e70e49522b","execution_id":"750397b8-a776-4a7c-bbdb-96c36bd83b91","client_id":"7e07dacb-7047-4767-9976-822d19e72820","tool":"refund","operation_hash":"7cdcd363cdef5103ef7a26aa3f0b5b0b88b0a282c644a78ace602dede0d2749c","status":"succeeded","reference":"re_1"}
70	2026-12-29 17:58:24.264154+00	tool_call_require_approval	client	7e07dacb-7047-4767-9976-822d19e72820	agent	7e07dacb-7047-4767-9976-822d19e72820	9ffcc67e-9afe-4831-b498-d718fc52a8a5	refund	{"approval_id":"9ffcc67e-9afe-4831-b498-d718fc52a8a5","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"f9cf091af2af544349799d33c7679cf7485c601bdbf536c70119d997177e8421","policy_version":2,"rule":"refunds","reason_code":"APPROVAL_REQUIRED","status":"pending","expires_at":"2026-12-29T18:58:24.262126Z"}
71	2026-12-29 17:58:24.269538+00	decision_recorded	person	3f85b01f-4963-49ae-a901-f771a66b8d54	ann@example.com	7e07dacb-7047-4767-9976-822d19e72820	9ffcc67e-9afe-4831-b498-d718fc52a8a5	refund	{"approval_id":"9ffcc67e-9afe-4831-b498-d718fc52a8a5","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"f9cf091af2af544349799d33c7679cf7485c601bdbf536c70119d997177e8421","policy_version":2,"rule":"refunds","decision":"approve","role":"lead","role_source":"group:lead","channel":"web","status":"granted"}
45	2026-12-29 17:58:24.091159+00	tool_call_require_approval	client	7e07dacb-7047-4767-9976-822d19e72820	agent	7e07dacb-7047-4767-9976-822d19e72820	c8b7eddb-54bf-4855-bae6-d4a6e32a8948	payout	{"approval_id":"c8b7eddb-54bf-4855-bae6-d4a6e32a8948","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"payout","operation_hash":"d55935dc037830429df3788a679e6c9041bca55fab2c7fd160fda91c9ba90989","policy_version":2,"rule":"large","reason_code":"APPROVAL_REQUIRED","status":"pending","expires_at":"2026-12-29T18:58:24.08342Z"}
46	2026-12-29 17:58:24.101799+00	approval_overridden	person	6cc8f76f-f6a0-42c2-a94a-cd758a7e37c1	oli@example.com	7e07dacb-7047-4767-9976-822d19e72820	c8b7eddb-54bf-4855-bae6-d4a6e32a8948	payout	{"approval_id":"c8b7eddb-54bf-4855-bae6-d4a6e32a8948","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"payout","operation_hash":"d55935dc037830429df3788a679e6c9041bca55fab2c7fd160fda91c9ba90989","policy_version":2,"rule":"large","decision":"override","role":"owner","role_source":"group:owner","channel":"web","reason":"Outage","status":"granted"}
47	2026-12-29 17:58:24.102422+00	approval_granted	person	6cc8f76f-f6a0-42c2-a94a-cd758a7e37c1	oli@example.com	7e07dacb-7047-4767-9976-822d19e72820	c8b7eddb-54bf-4855-bae6-d4a6e32a8948	payout	{"approval_id":"c8b7eddb-54bf-4855-bae6-d4a6e32a8948","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"payout","operation_hash":"d55935dc037830429df3788a679e6c9041bca55fab2c7fd160fda91c9ba90989","policy_version":2,"rule":"large","status":"granted","expires_at":"2026-12-29T18:58:24.100354Z","details":{"oli@example.com":"owner"}}
48	2026-12-29 17:58:24.111272+00	tool_call_require_approval	client	7e07dacb-7047-4767-9976-822d19e72820	agent	7e07dacb-7047-4767-9976-822d19e72820	319c6a1d-ed45-4aba-b5b8-37e70e49522b	refund	{"approval_id":"319c6a1d-ed45-4aba-b5b8-37e70e49522b","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"7cdcd363cdef5103ef7a26aa3f0b5b0b88b0a282c644a78ace602dede0d2749c","policy_version":2,"rule":"refunds","reason_code":"APPROVAL_REQUIRED","status":"pending","expires_at":"2026-12-29T18:58:24.106076Z"}
49	2026-12-29 17:58:24.131135+00	decision_recorded	person	3f85b01f-4963-49ae-a901-f771a66b8d54	ann@example.com	7e07dacb-7047-4767-9976-822d19e72820	319c6a1d-ed45-4aba-b5b8-37e70e49522b	refund	{"approval_id":"319c6a1d-ed45-4aba-b5b8-37e70e49522b","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"7cdcd363cdef5103ef7a26aa3f0b5b0b88b0a282c644a78ace602dede0d2749c","policy_version":2,"rule":"refunds","decision":"approve","role":"lead","role_source":"group:lead","channel":"web","status":"granted"}
50	2026-12-29 17:58:24.131815+00	approval_granted	person	3f85b01f-4963-49ae-a901-f771a66b8d54	ann@example.com	7e07dacb-7047-4767-9976-822d19e72820	319c6a1d-ed45-4aba-b5b8-37e70e49522b	refund	{"approval_id":"319c6a1d-ed45-4aba-b5b8-37e70e49522b","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"7cdcd363cdef5103ef7a26aa3f0b5b0b88b0a282c644a78ace602dede0d2749c","policy_version":2,"rule":"refunds","status":"granted","expires_at":"2026-12-29T18:58:24.122874Z","details":{"ann@example.com":"lead"}}
53	2026-12-29 17:58:24.151302+00	tool_call_require_approval	client	7e07dacb-7047-4767-9976-822d19e72820	agent	7e07dacb-7047-4767-9976-822d19e72820	84077010-02c5-4319-bcb6-382695034374	refund	{"approval_id":"84077010-02c5-4319-bcb6-382695034374","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"79210878cd571e1cf6ce4ae8f9e90cc118aeb2150c4d6d938af5e6ddb4d97824","policy_version":2,"rule":"refunds","reason_code":"APPROVAL_REQUIRED","status":"pending","expires_at":"2026-12-29T18:58:24.150569Z"}
54	2026-12-29 17:58:24.160156+00	decision_recorded	person	3f85b01f-4963-49ae-a901-f771a66b8d54	ann@example.com	7e07dacb-7047-4767-9976-822d19e72820	84077010-02c5-4319-bcb6-382695034374	refund	{"approval_id":"84077010-02c5-4319-bcb6-382695034374","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"79210878cd571e1cf6ce4ae8f9e90cc118aeb2150c4d6d938af5e6ddb4d97824","policy_version":2,"rule":"refunds","decision":"approve","role":"lead","role_source":"group:lead","channel":"web","status":"granted"}
55	2026-12-29 17:58:24.160861+00	approval_granted	person	3f85b01f-4963-49ae-a901-f771a66b8d54	ann@example.com	7e07dacb-7047-4767-9976-822d19e72820	84077010-02c5-4319-bcb6-382695034374	refund	{"approval_id":"84077010-02c5-4319-bcb6-382695034374","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"79210878cd571e1cf6ce4ae8f9e90cc118aeb2150c4d6d938af5e6ddb4d97824","policy_version":2,"rule":"refunds","status":"granted","expires_at":"2026-12-29T18:58:24.158005Z","details":{"ann@example.com":"lead"}}
56	2026-12-29 17:58:24.174858+00	approval_consumed	client	7e07dacb-7047-4767-9976-822d19e72820	agent	7e07dacb-7047-4767-9976-822d19e72820	84077010-02c5-4319-bcb6-382695034374	refund	{"approval_id":"84077010-02c5-4319-bcb6-382695034374","execution_id":"385fd286-0f88-4b05-9557-3b3c1d4f1303","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"79210878cd571e1cf6ce4ae8f9e90cc118aeb2150c4d6d938af5e6ddb4d97824","policy_version":2,"rule":"refunds","status":"consumed"}
57	2026-12-29 17:58:24.184892+00	execution_reported	client	7e07dacb-7047-4767-9976-822d19e72820	agent	7e07dacb-7047-4767-9976-822d19e72820	84077010-02c5-4319-bcb6-382695034374	refund	{"approval_id":"84077010-02c5-4319-bcb6-382695034374","execution_id":"385fd286-0f88-4b05-9557-3b3c1d4f1303","client_id":"7e07dacb-7047-4767-9976-822d19e72820","tool":"refund","operation_hash":"79210878cd571e1cf6ce4ae8f9e90cc118aeb2150c4d6d938af5e6ddb4d97824","status":"unknown","reference":"re_1"}
58	2026-12-29 17:58:24.188413+00	tool_call_require_approval	client	7e07dacb-7047-4767-9976-822d19e72820	agent	7e07dacb-7047-4767-9976-822d19e72820	72d40c80-e784-4008-8e7f-2d66aeb5b3ff	refund	{"approval_id":"72d40c80-e784-4008-8e7f-2d66aeb5b3ff","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"ecf357ee9f1c8b28370836825b5ec3057a6fc1657de250a8cee88b352ec53183","policy_version":2,"rule":"refunds","reason_code":"APPROVAL_REQUIRED","status":"pending","expires_at":"2026-12-29T18:58:24.187717Z"}
59	2026-12-29 17:58:24.202106+00	decision_recorded	person	3f85b01f-4963-49ae-a901-f771a66b8d54	ann@example.com	7e07dacb-7047-4767-9976-822d19e72820	72d40c80-e784-4008-8e7f-2d66aeb5b3ff	refund	{"approval_id":"72d40c80-e784-4008-8e7f-2d66aeb5b3ff","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"ecf357ee9f1c8b28370836825b5ec3057a6fc1657de250a8cee88b352ec53183","policy_version":2,"rule":"refunds","decision":"deny","role":"lead","role_source":"group:lead","channel":"web","reason":"Wrong order","status":"denied"}
60	2026-12-29 17:58:24.202971+00	approval_denied	person	3f85b01f-4963-49ae-a901-f771a66b8d54	ann@example.com	7e07dacb-7047-4767-9976-822d19e72820	72d40c80-e784-4008-8e7f-2d66aeb5b3ff	refund	{"approval_id":"72d40c80-e784-4008-8e7f-2d66aeb5b3ff","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"ecf357ee9f1c8b28370836825b5ec3057a6fc1657de250a8cee88b352ec53183","policy_version":2,"rule":"refunds","reason":"Wrong order","status":"denied"}
61	2026-12-29 17:58:24.212393+00	tool_call_require_approval	client	7e07dacb-7047-4767-9976-822d19e72820	agent	7e07dacb-7047-4767-9976-822d19e72820	d812a36a-842a-491c-9bbe-a4f924c5d69c	refund	{"approval_id":"d812a36a-842a-491c-9bbe-a4f924c5d69c","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"73ca4f6b1e999ce7af7aab8724ab738622d39fa6598ca8f60c0ffa4cb297ea18","policy_version":2,"rule":"refunds","reason_code":"APPROVAL_REQUIRED","status":"pending","expires_at":"2026-12-29T18:58:24.209223Z"}
62	2026-12-29 17:58:24.225156+00	decision_recorded	person	3f85b01f-4963-49ae-a901-f771a66b8d54	ann@example.com	7e07dacb-7047-4767-9976-822d19e72820	d812a36a-842a-491c-9bbe-a4f924c5d69c	refund	{"approval_id":"d812a36a-842a-491c-9bbe-a4f924c5d69c","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"73ca4f6b1e999ce7af7aab8724ab738622d39fa6598ca8f60c0ffa4cb297ea18","policy_version":2,"rule":"refunds","decision":"deny","role":"lead","role_source":"group:lead","channel":"web","reason":"Not yet","status":"denied"}
63	2026-12-29 17:58:24.225983+00	approval_denied	person	3f85b01f-4963-49ae-a901-f771a66b8d54	ann@example.com	7e07dacb-7047-4767-9976-822d19e72820	d812a36a-842a-491c-9bbe-a4f924c5d69c	refund	{"approval_id":"d812a36a-842a-491c-9bbe-a4f924c5d69c","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"73ca4f6b1e999ce7af7aab8724ab738622d39fa6598ca8f60c0ffa4cb297ea18","policy_version":2,"rule":"refunds","reason":"Not yet","status":"denied"}
64	2026-12-29 17:58:24.235538+00	denial_lifted	person	3f85b01f-4963-49ae-a901-f771a66b8d54	ann@example.com	7e07dacb-7047-4767-9976-822d19e72820	d812a36a-842a-491c-9bbe-a4f924c5d69c	refund	{"approval_id":"d812a36a-842a-491c-9bbe-a4f924c5d69c","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"73ca4f6b1e999ce7af7aab8724ab738622d39fa6598ca8f60c0ffa4cb297ea18","policy_version":2,"rule":"refunds","status":"denied"}
65	2026-12-29 17:58:24.2402+00	tool_call_require_approval	client	7e07dacb-7047-4767-9976-822d19e72820	agent	7e07dacb-7047-4767-9976-822d19e72820	ba462efa-9961-4429-aebd-e0ea12340ea1	refund	{"approval_id":"ba462efa-9961-4429-aebd-e0ea12340ea1","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"a7b4e84378df7b2d26cf426b511c2638f03d584de2131f24eff7bb84a04931bd","policy_version":2,"rule":"refunds","reason_code":"APPROVAL_REQUIRED","status":"pending","expires_at":"2026-12-29T18:58:24.238134Z"}
66	2026-12-29 17:58:24.245264+00	approval_canceled	client	7e07dacb-7047-4767-9976-822d19e72820	agent	7e07dacb-7047-4767-9976-822d19e72820	ba462efa-9961-4429-aebd-e0ea12340ea1	refund	{"approval_id":"ba462efa-9961-4429-aebd-e0ea12340ea1","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"a7b4e84378df7b2d26cf426b511c2638f03d584de2131f24eff7bb84a04931bd","policy_version":2,"rule":"refunds","reason":"agent canceled this request","status":"canceled"}
67	2026-12-29 17:58:24.252612+00	tool_call_require_approval	client	7e07dacb-7047-4767-9976-822d19e72820	agent	7e07dacb-7047-4767-9976-822d19e72820	35fc047c-3485-4b11-aa11-6d23b960211e	refund	{"approval_id":"35fc047c-3485-4b11-aa11-6d23b960211e","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"ff920a0e128c4544b177e2cc72cab1f041ddd89b9585cc67c3476ad945c2ec4e","run_id":"stopped","policy_version":2,"rule":"refunds","reason_code":"APPROVAL_REQUIRED","status":"pending","expires_at":"2026-12-29T18:58:24.250281Z"}
68	2026-12-29 17:58:24.259758+00	run_canceled	client	7e07dacb-7047-4767-9976-822d19e72820	agent	7e07dacb-7047-4767-9976-822d19e72820	\N		{"client_id":"7e07dacb-7047-4767-9976-822d19e72820","run_id":"stopped"}
69	2026-12-29 17:58:24.260032+00	approval_canceled	client	7e07dacb-7047-4767-9976-822d19e72820	agent	7e07dacb-7047-4767-9976-822d19e72820	35fc047c-3485-4b11-aa11-6d23b960211e	refund	{"approval_id":"35fc047c-3485-4b11-aa11-6d23b960211e","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"ff920a0e128c4544b177e2cc72cab1f041ddd89b9585cc67c3476ad945c2ec4e","run_id":"stopped","policy_version":2,"rule":"refunds","reason":"agent canceled the run","status":"canceled"}
83	2026-12-29 17:58:24.339457+00	approval_consumed	client	7e07dacb-7047-4767-9976-822d19e72820	agent	7e07dacb-7047-4767-9976-822d19e72820	f8bd84ae-688e-471d-8aee-a437d1fe4173	refund	{"approval_id":"f8bd84ae-688e-471d-8aee-a437d1fe4173","execution_id":"4ced7ba3-5a52-4de6-9b53-43c1aa4b009e","action_id":"a","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"b703409b9cc913309d46c876dd11353566486d18921f5b84f9cbc047cfbea44e","policy_version":2,"rule":"refunds","status":"granted"}
72	2026-12-29 17:58:24.270553+00	approval_granted	person	3f85b01f-4963-49ae-a901-f771a66b8d54	ann@example.com	7e07dacb-7047-4767-9976-822d19e72820	9ffcc67e-9afe-4831-b498-d718fc52a8a5	refund	{"approval_id":"9ffcc67e-9afe-4831-b498-d718fc52a8a5","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"f9cf091af2af544349799d33c7679cf7485c601bdbf536c70119d997177e8421","policy_version":2,"rule":"refunds","status":"granted","expires_at":"2026-12-29T18:58:24.267956Z","details":{"ann@example.com":"lead"}}
73	2026-12-29 17:58:24.273481+00	approval_stale	client	7e07dacb-7047-4767-9976-822d19e72820	agent	7e07dacb-7047-4767-9976-822d19e72820	9ffcc67e-9afe-4831-b498-d718fc52a8a5	refund	{"approval_id":"9ffcc67e-9afe-4831-b498-d718fc52a8a5","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"f9cf091af2af544349799d33c7679cf7485c601bdbf536c70119d997177e8421","policy_version":2,"rule":"refunds","reason":"The target changed after the request was made: /preconditions/refunded.","code":"precondition_changed","status":"stale"}
74	2026-12-29 17:58:24.27381+00	tool_call_denied	client	7e07dacb-7047-4767-9976-822d19e72820	agent	7e07dacb-7047-4767-9976-822d19e72820	9ffcc67e-9afe-4831-b498-d718fc52a8a5	refund	{"approval_id":"9ffcc67e-9afe-4831-b498-d718fc52a8a5","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"f9cf091af2af544349799d33c7679cf7485c601bdbf536c70119d997177e8421","policy_version":2,"rule":"refunds","code":"precondition_changed","status":"stale","changed":["/preconditions/refunded"]}
75	2026-12-29 17:58:24.283016+00	tool_call_allowed	client	7e07dacb-7047-4767-9976-822d19e72820	agent	7e07dacb-7047-4767-9976-822d19e72820	\N	lookup	{"execution_id":"378314aa-3e29-4d0b-8476-1ff9aab70a40","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"lookup","operation_hash":"4a5f2f844ad0937b3136be19cd98a675994b0f9ae5df135d0de5e78e3748ebc8","policy_version":2,"rule":"lookups"}
76	2026-12-29 17:58:24.287169+00	tool_call_denied	client	7e07dacb-7047-4767-9976-822d19e72820	agent	7e07dacb-7047-4767-9976-822d19e72820	\N	delete_‮all	{"client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"delete_‮all","operation_hash":"ece9a44d6a5af77a6789d40cf6c62dd01ba871ae27cfccc0acbe7e7f4c905ffc","policy_version":2,"rule":"no-deletes","code":"policy_denied"}
77	2026-12-29 17:58:24.292407+00	tool_call_require_approval	client	7e07dacb-7047-4767-9976-822d19e72820	agent	7e07dacb-7047-4767-9976-822d19e72820	11e06a04-daaa-41a1-b3fa-da4a135a46a1	refund	{"approval_id":"11e06a04-daaa-41a1-b3fa-da4a135a46a1","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"d79af3ebccce42eb667f7802c7f11863924ed11a3c2b2397468bfe838504d33e","policy_version":2,"rule":"refunds","reason_code":"APPROVAL_REQUIRED","status":"pending","expires_at":"2026-12-29T18:58:24.290805Z"}
78	2026-12-29 17:58:24.302723+00	decision_recorded	person	3f85b01f-4963-49ae-a901-f771a66b8d54	ann@example.com	7e07dacb-7047-4767-9976-822d19e72820	11e06a04-daaa-41a1-b3fa-da4a135a46a1	refund	{"approval_id":"11e06a04-daaa-41a1-b3fa-da4a135a46a1","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"d79af3ebccce42eb667f7802c7f11863924ed11a3c2b2397468bfe838504d33e","policy_version":2,"rule":"refunds","decision":"approve","role":"lead","role_source":"group:lead","channel":"web","status":"granted"}
79	2026-12-29 17:58:24.30609+00	approval_granted	person	3f85b01f-4963-49ae-a901-f771a66b8d54	ann@example.com	7e07dacb-7047-4767-9976-822d19e72820	11e06a04-daaa-41a1-b3fa-da4a135a46a1	refund	{"approval_id":"11e06a04-daaa-41a1-b3fa-da4a135a46a1","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"d79af3ebccce42eb667f7802c7f11863924ed11a3c2b2397468bfe838504d33e","policy_version":2,"rule":"refunds","status":"granted","expires_at":"2026-12-29T18:58:24.30127Z","details":{"ann@example.com":"lead"}}
97	2026-12-29 17:58:24.407333+00	execution_reported	client	7e07dacb-7047-4767-9976-822d19e72820	agent	7e07dacb-7047-4767-9976-822d19e72820	\N	lookup	{"execution_id":"dca677bc-5967-4526-a68a-742697602ebb","client_id":"7e07dacb-7047-4767-9976-822d19e72820","tool":"lookup","operation_hash":"16077fae4cc7326ad7ac38b016e26592a445d98a3a3f8cd8c3c7854fdbe98a34","status":"unknown"}
98	2026-12-29 17:58:24.41146+00	tool_call_allowed	client	7e07dacb-7047-4767-9976-822d19e72820	agent	7e07dacb-7047-4767-9976-822d19e72820	\N	lookup	{"execution_id":"f66c2113-fce2-43e3-b6a7-619f621167c2","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"lookup","operation_hash":"bba21dfd8f79b99e8e686939fc05018fd0d34148989b13240dcde3a7bca64d61","policy_version":2,"rule":"lookups"}
99	2026-12-29 17:58:24.416158+00	tool_call_allowed	client	7e07dacb-7047-4767-9976-822d19e72820	agent	7e07dacb-7047-4767-9976-822d19e72820	\N	lookup	{"execution_id":"d374fde0-b406-4f18-8d3a-dd1005456991","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"lookup","operation_hash":"5ab55cc5654fb7a0cddd1517990f3014131845cb23035693c7dead2e1028e4cc","policy_version":2,"rule":"lookups"}
80	2026-12-29 17:58:24.314552+00	tool_call_require_approval	client	7e07dacb-7047-4767-9976-822d19e72820	agent	7e07dacb-7047-4767-9976-822d19e72820	f8bd84ae-688e-471d-8aee-a437d1fe4173	refund	{"approval_id":"f8bd84ae-688e-471d-8aee-a437d1fe4173","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"48e71967a392b58a276a3bf822da444bc91efcab2992b1fbdc57b16b5c4a4e6e","policy_version":2,"rule":"refunds","reason_code":"APPROVAL_REQUIRED","status":"pending","expires_at":"2026-12-29T18:58:24.310797Z"}
81	2026-12-29 17:58:24.333661+00	decision_recorded	person	3f85b01f-4963-49ae-a901-f771a66b8d54	ann@example.com	7e07dacb-7047-4767-9976-822d19e72820	f8bd84ae-688e-471d-8aee-a437d1fe4173	refund	{"approval_id":"f8bd84ae-688e-471d-8aee-a437d1fe4173","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"48e71967a392b58a276a3bf822da444bc91efcab2992b1fbdc57b16b5c4a4e6e","policy_version":2,"rule":"refunds","decision":"approve","role":"lead","role_source":"group:lead","channel":"web","status":"granted"}
82	2026-12-29 17:58:24.334152+00	approval_granted	person	3f85b01f-4963-49ae-a901-f771a66b8d54	ann@example.com	7e07dacb-7047-4767-9976-822d19e72820	f8bd84ae-688e-471d-8aee-a437d1fe4173	refund	{"approval_id":"f8bd84ae-688e-471d-8aee-a437d1fe4173","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"48e71967a392b58a276a3bf822da444bc91efcab2992b1fbdc57b16b5c4a4e6e","policy_version":2,"rule":"refunds","status":"granted","expires_at":"2026-12-29T18:58:24.330645Z","details":{"ann@example.com":"lead"}}
88	2026-12-29 17:58:24.37516+00	tool_call_require_approval	client	7e07dacb-7047-4767-9976-822d19e72820	agent	7e07dacb-7047-4767-9976-822d19e72820	cf40e478-b15c-4afe-a65d-54cfa706e981	refund	{"approval_id":"cf40e478-b15c-4afe-a65d-54cfa706e981","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"5138a0573f2ddae2365ea75005686a71df7b05c7a94f48b3a183e432c984a000","policy_version":2,"rule":"refunds","reason_code":"APPROVAL_REQUIRED","status":"pending","expires_at":"2026-12-29T18:58:24.373818Z"}
91	2026-12-29 17:58:24.39005+00	tool_call_require_approval	client	7e07dacb-7047-4767-9976-822d19e72820	agent	7e07dacb-7047-4767-9976-822d19e72820	58cf4f8d-c957-4f56-b1ce-5def0f4616a5	refund	{"approval_id":"58cf4f8d-c957-4f56-b1ce-5def0f4616a5","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"46c888fea9750c1d0f9058c92fd4ec5e13cf6e52b55ec3ab8ee587ad5fa6b101","policy_version":2,"rule":"refunds","reason_code":"APPROVAL_REQUIRED","status":"pending","expires_at":"2026-12-29T18:58:24.389033Z"}
92	2026-12-29 17:58:24.394105+00	decision_recorded	person	3f85b01f-4963-49ae-a901-f771a66b8d54	ann@example.com	7e07dacb-7047-4767-9976-822d19e72820	58cf4f8d-c957-4f56-b1ce-5def0f4616a5	refund	{"approval_id":"58cf4f8d-c957-4f56-b1ce-5def0f4616a5","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"46c888fea9750c1d0f9058c92fd4ec5e13cf6e52b55ec3ab8ee587ad5fa6b101","policy_version":2,"rule":"refunds","decision":"approve","role":"lead","role_source":"group:lead","channel":"web","status":"granted"}
93	2026-12-29 17:58:24.394584+00	approval_granted	person	3f85b01f-4963-49ae-a901-f771a66b8d54	ann@example.com	7e07dacb-7047-4767-9976-822d19e72820	58cf4f8d-c957-4f56-b1ce-5def0f4616a5	refund	{"approval_id":"58cf4f8d-c957-4f56-b1ce-5def0f4616a5","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"46c888fea9750c1d0f9058c92fd4ec5e13cf6e52b55ec3ab8ee587ad5fa6b101","policy_version":2,"rule":"refunds","status":"granted","expires_at":"2026-12-29T18:58:24.39345Z","details":{"ann@example.com":"lead"}}
94	2026-12-29 17:58:24.397004+00	tool_call_require_approval	client	7e07dacb-7047-4767-9976-822d19e72820	agent	7e07dacb-7047-4767-9976-822d19e72820	6d458ac3-725d-4308-8467-adf61ae50cb3	refund	{"approval_id":"6d458ac3-725d-4308-8467-adf61ae50cb3","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"e0106057fba898e7d55d592963d3e9a8a93c98ed6df55a44180fa984dac05130","policy_version":2,"rule":"refunds","reason_code":"APPROVAL_REQUIRED","status":"pending","expires_at":"2026-12-29T18:58:24.396361Z"}
95	2026-12-29 17:58:24.399255+00	tool_call_require_approval	client	7e07dacb-7047-4767-9976-822d19e72820	agent	7e07dacb-7047-4767-9976-822d19e72820	3fdc965e-f9e4-4c8d-b21a-7bed69e0f836	refund	{"approval_id":"3fdc965e-f9e4-4c8d-b21a-7bed69e0f836","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"8ea34819a0bdfdbc6a2c89e48e31f0cbccede13dd2573b21175d0576032bf079","policy_version":2,"rule":"refunds","reason_code":"APPROVAL_REQUIRED","status":"pending","expires_at":"2026-12-29T18:58:24.398537Z"}
96	2026-12-29 17:58:24.403229+00	tool_call_allowed	client	7e07dacb-7047-4767-9976-822d19e72820	agent	7e07dacb-7047-4767-9976-822d19e72820	\N	lookup	{"execution_id":"dca677bc-5967-4526-a68a-742697602ebb","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"lookup","operation_hash":"16077fae4cc7326ad7ac38b016e26592a445d98a3a3f8cd8c3c7854fdbe98a34","policy_version":2,"rule":"lookups"}
84	2026-12-29 17:58:24.352684+00	tool_call_require_approval	client	7e07dacb-7047-4767-9976-822d19e72820	agent	7e07dacb-7047-4767-9976-822d19e72820	d965aef4-53e4-40c7-b37c-df3eb1561aee	refund	{"approval_id":"d965aef4-53e4-40c7-b37c-df3eb1561aee","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"88b69f8b0e407762a3af9c3cfe2f5a621bc18843c53b8aed4390ca2617c6d3ca","policy_version":2,"rule":"refunds","reason_code":"APPROVAL_REQUIRED","status":"pending","expires_at":"2026-12-29T18:58:24.347527Z"}
85	2026-12-29 17:58:24.364613+00	decision_recorded	person	3f85b01f-4963-49ae-a901-f771a66b8d54	ann@example.com	7e07dacb-7047-4767-9976-822d19e72820	d965aef4-53e4-40c7-b37c-df3eb1561aee	refund	{"approval_id":"d965aef4-53e4-40c7-b37c-df3eb1561aee","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"88b69f8b0e407762a3af9c3cfe2f5a621bc18843c53b8aed4390ca2617c6d3ca","policy_version":2,"rule":"refunds","decision":"approve","role":"lead","role_source":"group:lead","channel":"web","status":"granted"}
86	2026-12-29 17:58:24.365138+00	approval_granted	person	3f85b01f-4963-49ae-a901-f771a66b8d54	ann@example.com	7e07dacb-7047-4767-9976-822d19e72820	d965aef4-53e4-40c7-b37c-df3eb1561aee	refund	{"approval_id":"d965aef4-53e4-40c7-b37c-df3eb1561aee","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"88b69f8b0e407762a3af9c3cfe2f5a621bc18843c53b8aed4390ca2617c6d3ca","policy_version":2,"rule":"refunds","status":"granted","expires_at":"2026-12-29T18:58:24.359002Z","details":{"ann@example.com":"lead"}}
87	2026-12-29 17:58:24.372667+00	approval_consumed	client	7e07dacb-7047-4767-9976-822d19e72820	agent	7e07dacb-7047-4767-9976-822d19e72820	d965aef4-53e4-40c7-b37c-df3eb1561aee	refund	{"approval_id":"d965aef4-53e4-40c7-b37c-df3eb1561aee","execution_id":"b50bfbbe-b3a9-451e-b57d-c0d38d410c81","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"cab2d66bb3d8afc7d4983893c9e034760c66ac21644ecc1a76c7be24e04e42c9","policy_version":2,"rule":"refunds","status":"granted"}
89	2026-12-29 17:58:24.385452+00	decision_recorded	person	3f85b01f-4963-49ae-a901-f771a66b8d54	ann@example.com	7e07dacb-7047-4767-9976-822d19e72820	cf40e478-b15c-4afe-a65d-54cfa706e981	refund	{"approval_id":"cf40e478-b15c-4afe-a65d-54cfa706e981","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"5138a0573f2ddae2365ea75005686a71df7b05c7a94f48b3a183e432c984a000","policy_version":2,"rule":"refunds","decision":"deny","role":"lead","role_source":"group:lead","channel":"web","status":"denied"}
90	2026-12-29 17:58:24.386234+00	approval_denied	person	3f85b01f-4963-49ae-a901-f771a66b8d54	ann@example.com	7e07dacb-7047-4767-9976-822d19e72820	cf40e478-b15c-4afe-a65d-54cfa706e981	refund	{"approval_id":"cf40e478-b15c-4afe-a65d-54cfa706e981","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"5138a0573f2ddae2365ea75005686a71df7b05c7a94f48b3a183e432c984a000","policy_version":2,"rule":"refunds","status":"denied"}
100	2026-12-29 17:58:24.653183+00	webhook_set	client	1e7ec1d9-df4e-4e08-97a9-72825347bf5b	operator	\N	\N		{"details":{"client":"agent","host":"127.0.0.1:44795","webhook_id":"259cc002-1b9c-4a07-a33a-0dc92208e7ca"}}
101	2026-12-29 17:58:24.676745+00	tool_call_require_approval	client	7e07dacb-7047-4767-9976-822d19e72820	agent	7e07dacb-7047-4767-9976-822d19e72820	dbf47c3d-6ca3-4043-9867-9ec22e105b37	refund	{"approval_id":"dbf47c3d-6ca3-4043-9867-9ec22e105b37","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"961632f578b694bd8c37b5d42ef2352d5c16f0f4a115b58b025407b436caaf8f","policy_version":2,"rule":"refunds","reason_code":"APPROVAL_REQUIRED","status":"pending","expires_at":"2026-12-29T18:58:24.671837Z"}
102	2026-12-29 17:58:24.703495+00	tool_call_require_approval	client	7e07dacb-7047-4767-9976-822d19e72820	agent	7e07dacb-7047-4767-9976-822d19e72820	26f6938a-f61b-4d37-b0c8-4425c41275c3	refund	{"approval_id":"26f6938a-f61b-4d37-b0c8-4425c41275c3","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"10ff51a3dda2d057a270f50871ec7b62830cd8c42dc6b1ec5f120c15091fcf53","policy_version":2,"rule":"refunds","reason_code":"APPROVAL_REQUIRED","status":"pending","expires_at":"2026-12-29T18:58:24.691204Z"}
103	2026-12-29 17:58:24.737714+00	decision_recorded	person	3f85b01f-4963-49ae-a901-f771a66b8d54	ann@example.com	7e07dacb-7047-4767-9976-822d19e72820	26f6938a-f61b-4d37-b0c8-4425c41275c3	refund	{"approval_id":"26f6938a-f61b-4d37-b0c8-4425c41275c3","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"10ff51a3dda2d057a270f50871ec7b62830cd8c42dc6b1ec5f120c15091fcf53","policy_version":2,"rule":"refunds","decision":"approve","role":"lead","role_source":"group:lead","channel":"web","status":"granted"}
104	2026-12-29 17:58:24.738437+00	approval_granted	person	3f85b01f-4963-49ae-a901-f771a66b8d54	ann@example.com	7e07dacb-7047-4767-9976-822d19e72820	26f6938a-f61b-4d37-b0c8-4425c41275c3	refund	{"approval_id":"26f6938a-f61b-4d37-b0c8-4425c41275c3","client_id":"7e07dacb-7047-4767-9976-822d19e72820","client":"agent","client_profile":"agent","tool":"refund","operation_hash":"10ff51a3dda2d057a270f50871ec7b62830cd8c42dc6b1ec5f120c15091fcf53","policy_version":2,"rule":"refunds","status":"granted","expires_at":"2026-12-29T18:58:24.731153Z","details":{"ann@example.com":"lead"}}
\.


--
-- Data for Name: executions; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.executions (id, approval_id, slot, action_id, client_id, client_profile, on_behalf_of, run_id, operation_key, idempotency_key, attempt_key, tool, tool_version, arguments, preconditions, operation_hash, target_digest, policy_version, released_at, report_by, status, reference, detail, reported_at, reported_by, erased) FROM stdin;
be416780-91cc-4aa6-bf86-e052904f86c0	eb3d0331-461c-4d0e-b927-4a09df89f8b1			7e07dacb-7047-4767-9976-822d19e72820	agent				old	\N	refund				ed9d7bac39823b40408ee1fe6e414b09668b5bb4b8e9ad7c84d2a47dfebe6e4b	ba768b331fd86cec803be04e56ab2b3d4c0e98ef4ee4fcd4e72ad7cce61a1d1f	2	2026-12-29 14:58:23.849848+00	\N	unreported			\N		t
750397b8-a776-4a7c-bbdb-96c36bd83b91	319c6a1d-ed45-4aba-b5b8-37e70e49522b			7e07dacb-7047-4767-9976-822d19e72820	agent				succeeded	\N	refund				7cdcd363cdef5103ef7a26aa3f0b5b0b88b0a282c644a78ace602dede0d2749c	ba768b331fd86cec803be04e56ab2b3d4c0e98ef4ee4fcd4e72ad7cce61a1d1f	2	2026-12-29 17:58:24.142863+00	\N	succeeded	re_1		2026-12-29 17:58:24.147646+00	agent	f
385fd286-0f88-4b05-9557-3b3c1d4f1303	84077010-02c5-4319-bcb6-382695034374			7e07dacb-7047-4767-9976-822d19e72820	agent				unknown	\N	refund				79210878cd571e1cf6ce4ae8f9e90cc118aeb2150c4d6d938af5e6ddb4d97824	ba768b331fd86cec803be04e56ab2b3d4c0e98ef4ee4fcd4e72ad7cce61a1d1f	2	2026-12-29 17:58:24.172619+00	\N	unknown	re_1		2026-12-29 17:58:24.181512+00	agent	f
378314aa-3e29-4d0b-8476-1ff9aab70a40	\N			7e07dacb-7047-4767-9976-822d19e72820	agent				once	\N	lookup		{"card":"4000056655665556","order":"allowed"}		4a5f2f844ad0937b3136be19cd98a675994b0f9ae5df135d0de5e78e3748ebc8	ba768b331fd86cec803be04e56ab2b3d4c0e98ef4ee4fcd4e72ad7cce61a1d1f	2	2026-12-29 17:58:24.278038+00	\N	unreported			\N		f
4ced7ba3-5a52-4de6-9b53-43c1aa4b009e	f8bd84ae-688e-471d-8aee-a437d1fe4173	a	a	7e07dacb-7047-4767-9976-822d19e72820	agent					\N	refund				b703409b9cc913309d46c876dd11353566486d18921f5b84f9cbc047cfbea44e	ba768b331fd86cec803be04e56ab2b3d4c0e98ef4ee4fcd4e72ad7cce61a1d1f	2	2026-12-29 17:58:24.337167+00	\N	unreported			\N		f
b50bfbbe-b3a9-451e-b57d-c0d38d410c81	d965aef4-53e4-40c7-b37c-df3eb1561aee	1c1bd3bab09803a563fdbbb16781df1d9285d1d976239906cf5e616f6fcf2323		7e07dacb-7047-4767-9976-822d19e72820	agent					\N	refund		{"id":1234567890123456703.0}		cab2d66bb3d8afc7d4983893c9e034760c66ac21644ecc1a76c7be24e04e42c9	ba768b331fd86cec803be04e56ab2b3d4c0e98ef4ee4fcd4e72ad7cce61a1d1f	2	2026-12-29 17:58:24.370852+00	\N	unreported			\N		f
dca677bc-5967-4526-a68a-742697602ebb	\N			7e07dacb-7047-4767-9976-822d19e72820	agent					\N	lookup		{"id":1234567890123456707.0}		16077fae4cc7326ad7ac38b016e26592a445d98a3a3f8cd8c3c7854fdbe98a34	ba768b331fd86cec803be04e56ab2b3d4c0e98ef4ee4fcd4e72ad7cce61a1d1f	2	2026-12-29 17:58:24.402037+00	\N	unknown			2026-12-29 17:58:24.405235+00	agent	f
f66c2113-fce2-43e3-b6a7-619f621167c2	\N			7e07dacb-7047-4767-9976-822d19e72820	agent				twice	\N	lookup		{"id":1234567890123456708.0}		bba21dfd8f79b99e8e686939fc05018fd0d34148989b13240dcde3a7bca64d61	ba768b331fd86cec803be04e56ab2b3d4c0e98ef4ee4fcd4e72ad7cce61a1d1f	2	2026-12-29 17:58:24.410435+00	\N	unreported			\N		f
d374fde0-b406-4f18-8d3a-dd1005456991	\N			7e07dacb-7047-4767-9976-822d19e72820	agent				twice	\N	lookup		{"id":1234567890123456708.00}		5ab55cc5654fb7a0cddd1517990f3014131845cb23035693c7dead2e1028e4cc	ba768b331fd86cec803be04e56ab2b3d4c0e98ef4ee4fcd4e72ad7cce61a1d1f	2	2026-12-29 17:58:24.415713+00	\N	unreported			\N		f
\.


--
-- Data for Name: goose_db_version; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.goose_db_version (id, version_id, is_applied, tstamp) FROM stdin;
1	0	t	2026-12-29 14:58:23.36639
2	1	t	2026-12-29 14:58:23.371864
3	2	t	2026-12-29 14:58:23.376032
4	3	t	2026-12-29 14:58:23.397798
5	4	t	2026-12-29 14:58:23.494382
6	5	t	2026-12-29 14:58:23.494683
7	6	t	2026-12-29 14:58:23.507196
8	7	t	2026-12-29 14:58:23.514126
9	8	t	2026-12-29 14:58:23.521
10	9	t	2026-12-29 14:58:23.524679
11	10	t	2026-12-29 14:58:23.527255
12	11	t	2026-12-29 14:58:23.528492
\.


--
-- Data for Name: logout_tokens; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.logout_tokens (id_hash, expires_at) FROM stdin;
\.


--
-- Data for Name: notification_choices; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.notification_choices (person_id, email, direct_messages) FROM stdin;
\.


--
-- Data for Name: notification_tests; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.notification_tests (channel, sent_at) FROM stdin;
\.


--
-- Data for Name: people; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.people (id, issuer, subject, name, email, verified_email, groups, groups_read_at, groups_stand_until, claims, revision, refresh_token, refresh_lease, refresh_lease_until, suspended_at, signed_in_at, created_at, scim_user_id, deactivated_at) FROM stdin;
3f85b01f-4963-49ae-a901-f771a66b8d54	http://127.0.0.1:44873	ann	Ann	ann@example.com	ann@example.com	{lead}	2026-12-29 17:58:23.883601+00	\N	{"aud":"countersign","auth_time":1798556303,"email":"ann@example.com","email_verified":true,"exp":1798559903,"groups":["lead"],"iat":1798556303,"iss":"http://127.0.0.1:44873","name":"Ann","nonce":"QH7NTAN2L6E7EGQU4ZBOHDIQ7GJURVVTGYMKJKMPZG4RRYEHM323","sid":"JA4HZNELIBOVNB4OARFQHQF4MJ","sub":"ann"}	3	\\x4ce1b095e3389ba0380aeb8aeef0834bb38fd8f0d508aa888a70b1897cbca71bd092d925bb0a15c453cf6880e19b4e1bbb86401fc942	\N	\N	\N	2026-12-29 17:58:23.883082+00	2026-12-29 14:58:23.807286+00	\N	\N
6cc8f76f-f6a0-42c2-a94a-cd758a7e37c1	http://127.0.0.1:44873	oli	Oli	oli@example.com	oli@example.com	{owner}	2026-12-29 17:58:23.901518+00	\N	{"aud":"countersign","auth_time":1798556303,"email":"oli@example.com","email_verified":true,"exp":1798559903,"groups":["owner"],"iat":1798556303,"iss":"http://127.0.0.1:44873","name":"Oli","nonce":"Y56DTJZUMSVPO7KC7FZJ25G4YAPYJRFG3W5W6IDYBPFKAOMNLT5B","sid":"MDPSJJ5XY7WWDZPJPEGRWTOZUD","sub":"oli"}	2	\\xba1c877f95979459cb7e77aaaebcad2b7da99d544895280f5422e6beb0dc49e1906c6140273106ed9cedc0f6c8a2f2bc0174d4918202	\N	\N	\N	2026-12-29 17:58:23.900621+00	2026-12-29 17:58:23.900621+00	\N	\N
c405c4ba-39bd-41b6-a0b3-37fda842c085	http://127.0.0.1:44873	root	Root	root@example.com	root@example.com	{portal-admins}	2026-12-29 17:58:23.91514+00	\N	{"aud":"countersign","auth_time":1798556303,"email":"root@example.com","email_verified":true,"exp":1798559903,"groups":["portal-admins"],"iat":1798556303,"iss":"http://127.0.0.1:44873","name":"Root","nonce":"CCXD5JWLN7NUP5UJWW45772HHCJWGYIXF2TK7CQMG4FCHE7LP2AV","sid":"OJCVZA5QHUKUWPQBX7FS53NRPR","sub":"root"}	2	\\xbcb1522e3b2fd020e7bfa928d1703617ec99bb309fc7e59a3743e246581e4bc3549680116bb1f7b8eb4304340430437f3488c1809cf7	\N	\N	\N	2026-12-29 17:58:23.913965+00	2026-12-29 17:58:23.913966+00	\N	\N
eade7740-3670-4d25-9980-c149007cfa59	http://127.0.0.1:44873	fay	Fay	fay@example.com	fay@example.com	{}	2026-12-29 17:58:23.933399+00	\N	{"aud":"countersign","auth_time":1798556303,"email":"fay@example.com","email_verified":true,"exp":1798559903,"groups":[],"iat":1798556303,"iss":"http://127.0.0.1:44873","name":"Fay","nonce":"UCYT5KX422TJSZWIAO5MZ2X5N7EFMRYXFUIEJC3ZQB7I7UPOGWC2","sid":"2COLI4F6IRP3NUYNTR2P6N57FE","sub":"fay"}	2	\\xff987ba6e2b4d92e6ec985fc26717216a01b88f4e0b2335d49b90ab19d6c8d4ef1f2f3bb98df5cea96a169bff96fd0029f81cd3fd61f	\N	\N	\N	2026-12-29 17:58:23.932947+00	2026-12-29 17:58:23.932947+00	\N	\N
923fc077-6312-45c1-a001-1582635853ef	http://127.0.0.1:44873	lee	Lee	lee@example.com	lee@example.com	{lead}	2026-12-29 17:58:23.94135+00	\N	{"aud":"countersign","auth_time":1798556303,"email":"lee@example.com","email_verified":true,"exp":1798559903,"groups":["lead"],"iat":1798556303,"iss":"http://127.0.0.1:44873","name":"Lee","nonce":"T7HAM6DPJX3WARWMJSGEJMZRVGEPKAGCDD23EBAT43AWRUV2IQSU","sid":"ZK475GTX6SR7YXVI53HYBDAO3W","sub":"lee"}	2	\\x1359ce55d731df4cbaae1c20d774c77e87188d638984e1eec7fabe6cd2883911b39e181dd7d9d59d3798f130de158b587258b6d73b68	\N	\N	2026-12-29 17:58:23.972145+00	2026-12-29 17:58:23.940912+00	2026-12-29 17:58:23.940913+00	\N	\N
cc34edb1-2378-4851-8ddc-edab67b8e524		cc34edb1-2378-4851-8ddc-edab67b8e524	pat@example.com	pat@example.com	pat@example.com	{}	2026-12-29 17:58:23.976828+00	\N	{}	1	\N	\N	\N	\N	\N	2026-12-29 17:58:23.976833+00	5b064eec-7a97-42e7-98f9-8e84b16d3fc3	\N
\.


--
-- Data for Name: personal_tokens; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.personal_tokens (id, person_id, name, prefix, secret_hash, created_at, expires_at, last_used_at) FROM stdin;
0042c1da-ec0d-4ff0-a1c1-5ad4bd623f65	eade7740-3670-4d25-9980-c149007cfa59	test	csp_3SDM6L	\\xa509ba0a3329d61fed85723106a51603a07e78bc2ff52ee79dd37220d4e3a67f	2026-12-29 17:58:23.989004+00	2027-01-28 17:58:23.988985+00	\N
\.


--
-- Data for Name: policies; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.policies (version, source, published_by, published_at) FROM stdin;
1	# Every call waits for one person with the role "approver".\nname: initial\ndefault:\n  require: [{role: approver}]\nrules: []\n	installation	2026-12-29 14:58:23.748056+00
2	name: released\ndefault:\n  require: [{role: lead}]\n  decide_within: 1h\n  use_within: 1h\nrules:\n  - {name: no-deletes, tool: "delete_*", effect: deny}\n  - {name: lookups, tool: lookup, effect: allow, redact: [/card]}\n  - {name: large, tool: payout, require: [{role: lead}, {role: finance}], override_role: owner, decide_within: 1h, use_within: 1h}\n  - {name: refunds, tool: refund, title: '"Refund " + string(arguments.?order.orValue(""))', redact: [/card], allow_scope: true, decide_within: 1h, use_within: 1h}\n	operator	2026-12-29 14:58:23.793659+00
\.


--
-- Data for Name: retention_progress; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.retention_progress (only_row, released_until) FROM stdin;
t	2026-12-29 14:58:23.849848+00
\.


--
-- Data for Name: river_job; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.river_job (id, state, attempt, max_attempts, attempted_at, created_at, finalized_at, scheduled_at, priority, args, attempted_by, errors, kind, metadata, queue, tags, unique_key, unique_states) FROM stdin;
4	available	0	25	\N	2026-12-29 14:58:23.83654+00	\N	2026-12-29 15:43:23.816833+00	1	{"args": "deadline near", "task": "plan", "approval_id": "eb3d0331-461c-4d0e-b927-4a09df89f8b1"}	\N	\N	notification	{}	slack	{}	\N	\N
8	available	0	25	\N	2026-12-29 14:58:23.848637+00	\N	2026-12-29 15:43:23.816957+00	1	{"args": "reminded", "task": "choose recipients", "approval_id": "eb3d0331-461c-4d0e-b927-4a09df89f8b1"}	\N	\N	notification	{}	email	{}	\N	\N
21	available	0	25	\N	2026-12-29 14:58:23.997611+00	\N	2026-12-29 15:43:23.990162+00	1	{"args": "deadline near", "task": "plan", "approval_id": "22560d68-ca2d-4ba2-bbc8-50b4afb86b01"}	\N	\N	notification	{}	slack	{}	\N	\N
1	completed	1	25	2026-12-29 14:58:23.823593+00	2026-12-29 14:58:23.814176+00	2026-12-29 14:58:23.853836+00	2026-12-29 14:58:23.814176+00	1	{"args": "asked", "task": "choose recipients", "approval_id": "eb3d0331-461c-4d0e-b927-4a09df89f8b1"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	email	{}	\N	\N
2	completed	1	25	2026-12-29 14:58:23.828144+00	2026-12-29 14:58:23.814176+00	2026-12-29 14:58:23.83902+00	2026-12-29 14:58:23.814176+00	1	{"args": "opened", "task": "plan", "approval_id": "eb3d0331-461c-4d0e-b927-4a09df89f8b1"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
3	completed	1	25	2026-12-29 14:58:23.843628+00	2026-12-29 14:58:23.83654+00	2026-12-29 14:58:23.851991+00	2026-12-29 14:58:23.83654+00	1	{"args": {"purpose": "card", "audience": "C0APPROVALS"}, "task": "show", "approval_id": "eb3d0331-461c-4d0e-b927-4a09df89f8b1"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
9	completed	1	25	2026-12-29 14:58:23.854886+00	2026-12-29 14:58:23.848637+00	2026-12-29 14:58:23.860159+00	2026-12-29 14:58:23.848637+00	1	{"args": {"occasion": "asked", "person_id": "3f85b01f-4963-49ae-a901-f771a66b8d54"}, "task": "send", "approval_id": "eb3d0331-461c-4d0e-b927-4a09df89f8b1"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	email	{}	\N	\N
62	available	0	25	\N	2026-12-29 14:58:24.130803+00	\N	2026-12-29 15:43:24.103915+00	1	{"args": "reminded", "task": "choose recipients", "approval_id": "319c6a1d-ed45-4aba-b5b8-37e70e49522b"}	\N	\N	notification	{}	email	{}	\N	\N
45	completed	1	25	2026-12-29 14:58:24.091982+00	2026-12-29 14:58:24.082033+00	2026-12-29 14:58:24.100971+00	2026-12-29 14:58:24.082033+00	1	{"args": "opened", "task": "plan", "approval_id": "c8b7eddb-54bf-4855-bae6-d4a6e32a8948"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
26	available	0	25	\N	2026-12-29 14:58:24.013052+00	\N	2026-12-29 15:43:23.992426+00	1	{"args": "reminded", "task": "choose recipients", "approval_id": "22560d68-ca2d-4ba2-bbc8-50b4afb86b01"}	\N	\N	notification	{}	email	{}	\N	\N
31	available	0	25	\N	2026-12-29 14:58:24.025716+00	\N	2026-12-29 15:43:24.00683+00	1	{"args": "deadline near", "task": "plan", "approval_id": "e2a68da9-28b4-4a63-9876-9d384d99b6f1"}	\N	\N	notification	{}	slack	{}	\N	\N
41	available	0	25	\N	2026-12-29 14:58:24.06048+00	\N	2026-12-29 15:43:23.998178+00	1	{"args": "reminded", "task": "choose recipients", "approval_id": "30e41c65-810e-4fa6-9b42-9214e9d0014f"}	\N	\N	notification	{}	email	{}	\N	\N
54	available	0	25	\N	2026-12-29 14:58:24.120344+00	\N	2026-12-29 15:43:24.105236+00	1	{"args": "deadline near", "task": "plan", "approval_id": "319c6a1d-ed45-4aba-b5b8-37e70e49522b"}	\N	\N	notification	{}	slack	{}	\N	\N
30	completed	1	25	2026-12-29 14:58:24.038133+00	2026-12-29 14:58:24.025716+00	2026-12-29 14:58:24.084969+00	2026-12-29 14:58:24.025716+00	1	{"args": {"purpose": "card", "audience": "C0APPROVALS"}, "task": "show", "approval_id": "e2a68da9-28b4-4a63-9876-9d384d99b6f1"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
34	completed	1	25	2026-12-29 14:58:24.038133+00	2026-12-29 14:58:24.029698+00	2026-12-29 14:58:24.084917+00	2026-12-29 14:58:24.029698+00	1	{"args": {"purpose": "card", "audience": "C0APPROVALS"}, "task": "show", "approval_id": "30e41c65-810e-4fa6-9b42-9214e9d0014f"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
27	completed	1	25	2026-12-29 14:58:24.040163+00	2026-12-29 14:58:24.013052+00	2026-12-29 14:58:24.103755+00	2026-12-29 14:58:24.013052+00	1	{"args": {"occasion": "asked", "person_id": "3f85b01f-4963-49ae-a901-f771a66b8d54"}, "task": "send", "approval_id": "22560d68-ca2d-4ba2-bbc8-50b4afb86b01"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	email	{}	\N	\N
28	completed	1	25	2026-12-29 14:58:24.040163+00	2026-12-29 14:58:24.013052+00	2026-12-29 14:58:24.089632+00	2026-12-29 14:58:24.013052+00	1	{"args": {"occasion": "asked", "person_id": "cc34edb1-2378-4851-8ddc-edab67b8e524"}, "task": "send", "approval_id": "22560d68-ca2d-4ba2-bbc8-50b4afb86b01"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	email	{}	\N	\N
134	available	0	25	\N	2026-12-29 14:58:24.33878+00	\N	2026-12-29 15:43:24.308639+00	1	{"args": "deadline near", "task": "plan", "approval_id": "f8bd84ae-688e-471d-8aee-a437d1fe4173"}	\N	\N	notification	{}	slack	{}	\N	\N
172	available	0	25	\N	2026-12-29 14:58:24.413506+00	\N	2026-12-29 15:43:24.394525+00	1	{"args": "reminded", "task": "choose recipients", "approval_id": "6d458ac3-725d-4308-8467-adf61ae50cb3"}	\N	\N	notification	{}	email	{}	\N	\N
130	available	0	25	2026-12-29 14:58:24.342623+00	2026-12-29 14:58:24.337523+00	\N	2026-12-29 14:58:25.348773+00	1	{"args": {"purpose": "card", "audience": "C0APPROVALS"}, "task": "show", "approval_id": "11e06a04-daaa-41a1-b3fa-da4a135a46a1"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{"snoozes": 1}	slack	{}	\N	\N
133	completed	1	25	2026-12-29 14:58:24.342623+00	2026-12-29 14:58:24.33878+00	2026-12-29 14:58:24.351021+00	2026-12-29 14:58:24.33878+00	1	{"args": {"purpose": "card", "audience": "C0APPROVALS"}, "task": "show", "approval_id": "f8bd84ae-688e-471d-8aee-a437d1fe4173"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
141	completed	1	25	2026-12-29 14:58:24.355757+00	2026-12-29 14:58:24.346259+00	2026-12-29 14:58:24.372381+00	2026-12-29 14:58:24.346259+00	1	{"args": "asked", "task": "choose recipients", "approval_id": "d965aef4-53e4-40c7-b37c-df3eb1561aee"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	email	{}	\N	\N
142	completed	1	25	2026-12-29 14:58:24.363423+00	2026-12-29 14:58:24.346259+00	2026-12-29 14:58:24.373288+00	2026-12-29 14:58:24.346259+00	1	{"args": "opened", "task": "plan", "approval_id": "d965aef4-53e4-40c7-b37c-df3eb1561aee"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
33	available	0	25	\N	2026-12-29 14:58:24.025722+00	\N	2026-12-29 15:43:23.997499+00	1	{"args": "deadline near", "task": "plan", "approval_id": "30e41c65-810e-4fa6-9b42-9214e9d0014f"}	\N	\N	notification	{}	slack	{}	\N	\N
32	available	0	25	2026-12-29 14:58:24.038133+00	2026-12-29 14:58:24.025722+00	\N	2026-12-29 14:58:25.046148+00	1	{"args": {"purpose": "card", "audience": "C0APPROVALS"}, "task": "show", "approval_id": "30e41c65-810e-4fa6-9b42-9214e9d0014f"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{"snoozes": 1}	slack	{}	\N	\N
123	available	0	25	\N	2026-12-29 14:58:24.306698+00	\N	2026-12-29 15:43:24.290162+00	1	{"args": "reminded", "task": "choose recipients", "approval_id": "11e06a04-daaa-41a1-b3fa-da4a135a46a1"}	\N	\N	notification	{}	email	{}	\N	\N
83	available	0	25	2026-12-29 14:58:24.201091+00	2026-12-29 14:58:24.185843+00	\N	2026-12-29 14:58:25.208297+00	1	{"args": {"purpose": "card", "audience": "C0APPROVALS"}, "task": "show", "approval_id": "84077010-02c5-4319-bcb6-382695034374"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{"snoozes": 1}	slack	{}	\N	\N
88	completed	1	25	2026-12-29 14:58:24.221031+00	2026-12-29 14:58:24.208093+00	2026-12-29 14:58:24.228059+00	2026-12-29 14:58:24.208093+00	1	{"args": {"purpose": "card", "audience": "C0APPROVALS"}, "task": "show", "approval_id": "84077010-02c5-4319-bcb6-382695034374"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
94	completed	1	25	2026-12-29 14:58:24.241396+00	2026-12-29 14:58:24.22084+00	2026-12-29 14:58:24.246414+00	2026-12-29 14:58:24.22084+00	1	{"args": "changed", "task": "plan", "approval_id": "d812a36a-842a-491c-9bbe-a4f924c5d69c"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
95	completed	1	25	2026-12-29 14:58:24.241396+00	2026-12-29 14:58:24.22084+00	2026-12-29 14:58:24.249018+00	2026-12-29 14:58:24.22084+00	1	{"args": "changed", "task": "plan", "approval_id": "d812a36a-842a-491c-9bbe-a4f924c5d69c"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
99	completed	1	25	2026-12-29 14:58:24.241396+00	2026-12-29 14:58:24.236885+00	2026-12-29 14:58:24.251534+00	2026-12-29 14:58:24.236885+00	1	{"args": "opened", "task": "plan", "approval_id": "ba462efa-9961-4429-aebd-e0ea12340ea1"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
98	completed	1	25	2026-12-29 14:58:24.254199+00	2026-12-29 14:58:24.236885+00	2026-12-29 14:58:24.25963+00	2026-12-29 14:58:24.236885+00	1	{"args": "asked", "task": "choose recipients", "approval_id": "ba462efa-9961-4429-aebd-e0ea12340ea1"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	email	{}	\N	\N
105	completed	1	25	2026-12-29 14:58:24.254199+00	2026-12-29 14:58:24.249535+00	2026-12-29 14:58:24.26374+00	2026-12-29 14:58:24.249535+00	1	{"args": "asked", "task": "choose recipients", "approval_id": "35fc047c-3485-4b11-aa11-6d23b960211e"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	email	{}	\N	\N
100	completed	1	25	2026-12-29 14:58:24.262185+00	2026-12-29 14:58:24.243065+00	2026-12-29 14:58:24.271165+00	2026-12-29 14:58:24.243065+00	1	{"args": "changed", "task": "plan", "approval_id": "ba462efa-9961-4429-aebd-e0ea12340ea1"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
106	completed	1	25	2026-12-29 14:58:24.262185+00	2026-12-29 14:58:24.249535+00	2026-12-29 14:58:24.274068+00	2026-12-29 14:58:24.249535+00	1	{"args": "opened", "task": "plan", "approval_id": "35fc047c-3485-4b11-aa11-6d23b960211e"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
107	completed	1	25	2026-12-29 14:58:24.262185+00	2026-12-29 14:58:24.255116+00	2026-12-29 14:58:24.272797+00	2026-12-29 14:58:24.255116+00	1	{"args": "changed", "task": "plan", "approval_id": "35fc047c-3485-4b11-aa11-6d23b960211e"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
145	available	0	25	\N	2026-12-29 14:58:24.363246+00	\N	2026-12-29 15:43:24.346747+00	1	{"args": "reminded", "task": "choose recipients", "approval_id": "d965aef4-53e4-40c7-b37c-df3eb1561aee"}	\N	\N	notification	{}	email	{}	\N	\N
151	available	0	25	\N	2026-12-29 14:58:24.380559+00	\N	2026-12-29 15:43:24.373691+00	1	{"args": "reminded", "task": "choose recipients", "approval_id": "cf40e478-b15c-4afe-a65d-54cfa706e981"}	\N	\N	notification	{}	email	{}	\N	\N
157	available	0	25	\N	2026-12-29 14:58:24.387034+00	\N	2026-12-29 15:43:24.373384+00	1	{"args": "deadline near", "task": "plan", "approval_id": "cf40e478-b15c-4afe-a65d-54cfa706e981"}	\N	\N	notification	{}	slack	{}	\N	\N
143	completed	1	25	2026-12-29 14:58:24.383889+00	2026-12-29 14:58:24.358315+00	2026-12-29 14:58:24.38869+00	2026-12-29 14:58:24.358315+00	1	{"args": "changed", "task": "plan", "approval_id": "d965aef4-53e4-40c7-b37c-df3eb1561aee"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
37	available	0	25	2026-12-29 14:58:24.066345+00	2026-12-29 14:58:24.046031+00	\N	2026-12-29 14:58:25.081996+00	1	{"args": {"purpose": "card", "audience": "C0APPROVALS"}, "task": "show", "approval_id": "e2a68da9-28b4-4a63-9876-9d384d99b6f1"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{"snoozes": 1}	slack	{}	\N	\N
57	completed	1	25	2026-12-29 14:58:24.134746+00	2026-12-29 14:58:24.122148+00	2026-12-29 14:58:24.146496+00	2026-12-29 14:58:24.122148+00	1	{"args": "changed", "task": "plan", "approval_id": "319c6a1d-ed45-4aba-b5b8-37e70e49522b"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
58	completed	1	25	2026-12-29 14:58:24.134746+00	2026-12-29 14:58:24.122148+00	2026-12-29 14:58:24.147208+00	2026-12-29 14:58:24.122148+00	1	{"args": "changed", "task": "plan", "approval_id": "319c6a1d-ed45-4aba-b5b8-37e70e49522b"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
122	completed	1	25	2026-12-29 14:58:24.322575+00	2026-12-29 14:58:24.300627+00	2026-12-29 14:58:24.33832+00	2026-12-29 14:58:24.300627+00	1	{"args": "changed", "task": "plan", "approval_id": "11e06a04-daaa-41a1-b3fa-da4a135a46a1"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
47	available	0	25	\N	2026-12-29 14:58:24.094268+00	\N	2026-12-29 15:43:24.08211+00	1	{"args": "deadline near", "task": "plan", "approval_id": "c8b7eddb-54bf-4855-bae6-d4a6e32a8948"}	\N	\N	notification	{}	slack	{}	\N	\N
91	available	0	25	\N	2026-12-29 14:58:24.220438+00	\N	2026-12-29 15:43:24.208886+00	1	{"args": "reminded", "task": "choose recipients", "approval_id": "d812a36a-842a-491c-9bbe-a4f924c5d69c"}	\N	\N	notification	{}	email	{}	\N	\N
44	completed	1	25	2026-12-29 14:58:24.110862+00	2026-12-29 14:58:24.082033+00	2026-12-29 14:58:24.12023+00	2026-12-29 14:58:24.082033+00	1	{"args": "asked", "task": "choose recipients", "approval_id": "c8b7eddb-54bf-4855-bae6-d4a6e32a8948"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	email	{}	\N	\N
48	completed	1	25	2026-12-29 14:58:24.110862+00	2026-12-29 14:58:24.09963+00	2026-12-29 14:58:24.140853+00	2026-12-29 14:58:24.09963+00	1	{"args": "overridden", "task": "choose recipients", "approval_id": "c8b7eddb-54bf-4855-bae6-d4a6e32a8948"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	email	{}	\N	\N
51	completed	1	25	2026-12-29 14:58:24.110862+00	2026-12-29 14:58:24.105251+00	2026-12-29 14:58:24.139684+00	2026-12-29 14:58:24.105251+00	1	{"args": "asked", "task": "choose recipients", "approval_id": "319c6a1d-ed45-4aba-b5b8-37e70e49522b"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	email	{}	\N	\N
49	completed	1	25	2026-12-29 14:58:24.111935+00	2026-12-29 14:58:24.09963+00	2026-12-29 14:58:24.130132+00	2026-12-29 14:58:24.09963+00	1	{"args": "changed", "task": "plan", "approval_id": "c8b7eddb-54bf-4855-bae6-d4a6e32a8948"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
50	completed	1	25	2026-12-29 14:58:24.111935+00	2026-12-29 14:58:24.09963+00	2026-12-29 14:58:24.134826+00	2026-12-29 14:58:24.09963+00	1	{"args": "changed", "task": "plan", "approval_id": "c8b7eddb-54bf-4855-bae6-d4a6e32a8948"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
52	completed	1	25	2026-12-29 14:58:24.111935+00	2026-12-29 14:58:24.105251+00	2026-12-29 14:58:24.123519+00	2026-12-29 14:58:24.105251+00	1	{"args": "opened", "task": "plan", "approval_id": "319c6a1d-ed45-4aba-b5b8-37e70e49522b"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
63	completed	1	25	2026-12-29 14:58:24.156381+00	2026-12-29 14:58:24.130803+00	2026-12-29 14:58:24.179793+00	2026-12-29 14:58:24.130803+00	1	{"args": {"occasion": "asked", "person_id": "3f85b01f-4963-49ae-a901-f771a66b8d54"}, "task": "send", "approval_id": "319c6a1d-ed45-4aba-b5b8-37e70e49522b"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	email	{}	\N	\N
64	completed	1	25	2026-12-29 14:58:24.156381+00	2026-12-29 14:58:24.130803+00	2026-12-29 14:58:24.170311+00	2026-12-29 14:58:24.130803+00	1	{"args": {"occasion": "asked", "person_id": "cc34edb1-2378-4851-8ddc-edab67b8e524"}, "task": "send", "approval_id": "319c6a1d-ed45-4aba-b5b8-37e70e49522b"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	email	{}	\N	\N
68	completed	1	25	2026-12-29 14:58:24.154873+00	2026-12-29 14:58:24.144563+00	2026-12-29 14:58:24.177427+00	2026-12-29 14:58:24.144563+00	1	{"args": {"purpose": "card", "audience": "C0APPROVALS"}, "task": "show", "approval_id": "319c6a1d-ed45-4aba-b5b8-37e70e49522b"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
72	completed	1	25	2026-12-29 14:58:24.154873+00	2026-12-29 14:58:24.150375+00	2026-12-29 14:58:24.174039+00	2026-12-29 14:58:24.150375+00	1	{"args": "opened", "task": "plan", "approval_id": "84077010-02c5-4319-bcb6-382695034374"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
117	completed	1	25	2026-12-29 14:58:24.296207+00	2026-12-29 14:58:24.290169+00	2026-12-29 14:58:24.312061+00	2026-12-29 14:58:24.290169+00	1	{"args": "asked", "task": "choose recipients", "approval_id": "11e06a04-daaa-41a1-b3fa-da4a135a46a1"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	email	{}	\N	\N
119	completed	1	25	2026-12-29 14:58:24.322575+00	2026-12-29 14:58:24.300627+00	2026-12-29 14:58:24.341552+00	2026-12-29 14:58:24.300627+00	1	{"args": "changed", "task": "plan", "approval_id": "11e06a04-daaa-41a1-b3fa-da4a135a46a1"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
97	available	0	25	\N	2026-12-29 14:58:24.224445+00	\N	2026-12-29 15:43:24.20728+00	1	{"args": "deadline near", "task": "plan", "approval_id": "d812a36a-842a-491c-9bbe-a4f924c5d69c"}	\N	\N	notification	{}	slack	{}	\N	\N
104	available	0	25	\N	2026-12-29 14:58:24.247772+00	\N	2026-12-29 15:43:24.236482+00	1	{"args": "deadline near", "task": "plan", "approval_id": "ba462efa-9961-4429-aebd-e0ea12340ea1"}	\N	\N	notification	{}	slack	{}	\N	\N
82	available	0	25	2026-12-29 14:58:24.201091+00	2026-12-29 14:58:24.184503+00	\N	2026-12-29 14:58:25.208004+00	1	{"args": {"purpose": "card", "audience": "C0APPROVALS"}, "task": "show", "approval_id": "84077010-02c5-4319-bcb6-382695034374"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{"snoozes": 1}	slack	{}	\N	\N
96	completed	1	25	2026-12-29 14:58:24.241396+00	2026-12-29 14:58:24.224445+00	2026-12-29 14:58:24.253074+00	2026-12-29 14:58:24.224445+00	1	{"args": {"purpose": "card", "audience": "C0APPROVALS"}, "task": "show", "approval_id": "d812a36a-842a-491c-9bbe-a4f924c5d69c"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
103	completed	1	25	2026-12-29 14:58:24.262185+00	2026-12-29 14:58:24.247772+00	2026-12-29 14:58:24.274052+00	2026-12-29 14:58:24.247772+00	1	{"args": {"purpose": "card", "audience": "C0APPROVALS"}, "task": "show", "approval_id": "ba462efa-9961-4429-aebd-e0ea12340ea1"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
111	completed	1	25	2026-12-29 14:58:24.2746+00	2026-12-29 14:58:24.261912+00	2026-12-29 14:58:24.281189+00	2026-12-29 14:58:24.261912+00	1	{"args": "asked", "task": "choose recipients", "approval_id": "9ffcc67e-9afe-4831-b498-d718fc52a8a5"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	email	{}	\N	\N
112	completed	1	25	2026-12-29 14:58:24.282016+00	2026-12-29 14:58:24.261912+00	2026-12-29 14:58:24.286362+00	2026-12-29 14:58:24.261912+00	1	{"args": "opened", "task": "plan", "approval_id": "9ffcc67e-9afe-4831-b498-d718fc52a8a5"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
113	completed	1	25	2026-12-29 14:58:24.282016+00	2026-12-29 14:58:24.267344+00	2026-12-29 14:58:24.287047+00	2026-12-29 14:58:24.267344+00	1	{"args": "changed", "task": "plan", "approval_id": "9ffcc67e-9afe-4831-b498-d718fc52a8a5"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
115	completed	1	25	2026-12-29 14:58:24.282016+00	2026-12-29 14:58:24.267344+00	2026-12-29 14:58:24.288472+00	2026-12-29 14:58:24.267344+00	1	{"args": "changed", "task": "plan", "approval_id": "9ffcc67e-9afe-4831-b498-d718fc52a8a5"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
116	completed	1	25	2026-12-29 14:58:24.282016+00	2026-12-29 14:58:24.27229+00	2026-12-29 14:58:24.288272+00	2026-12-29 14:58:24.27229+00	1	{"args": "changed", "task": "plan", "approval_id": "9ffcc67e-9afe-4831-b498-d718fc52a8a5"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
135	available	0	25	\N	2026-12-29 14:58:24.337893+00	\N	2026-12-29 15:43:24.310652+00	1	{"args": "reminded", "task": "choose recipients", "approval_id": "f8bd84ae-688e-471d-8aee-a437d1fe4173"}	\N	\N	notification	{}	email	{}	\N	\N
167	available	0	25	\N	2026-12-29 14:58:24.407989+00	\N	2026-12-29 15:43:24.398255+00	1	{"args": "deadline near", "task": "plan", "approval_id": "3fdc965e-f9e4-4c8d-b21a-7bed69e0f836"}	\N	\N	notification	{}	slack	{}	\N	\N
171	available	0	25	\N	2026-12-29 14:58:24.411042+00	\N	2026-12-29 15:43:24.396114+00	1	{"args": "deadline near", "task": "plan", "approval_id": "6d458ac3-725d-4308-8467-adf61ae50cb3"}	\N	\N	notification	{}	slack	{}	\N	\N
136	completed	1	25	2026-12-29 14:58:24.355757+00	2026-12-29 14:58:24.337893+00	2026-12-29 14:58:24.369759+00	2026-12-29 14:58:24.337893+00	1	{"args": {"occasion": "asked", "person_id": "3f85b01f-4963-49ae-a901-f771a66b8d54"}, "task": "send", "approval_id": "f8bd84ae-688e-471d-8aee-a437d1fe4173"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	email	{}	\N	\N
137	completed	1	25	2026-12-29 14:58:24.355757+00	2026-12-29 14:58:24.337893+00	2026-12-29 14:58:24.366075+00	2026-12-29 14:58:24.337893+00	1	{"args": {"occasion": "asked", "person_id": "cc34edb1-2378-4851-8ddc-edab67b8e524"}, "task": "send", "approval_id": "f8bd84ae-688e-471d-8aee-a437d1fe4173"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	email	{}	\N	\N
139	available	0	25	2026-12-29 14:58:24.363423+00	2026-12-29 14:58:24.347632+00	\N	2026-12-29 14:58:25.368527+00	1	{"args": {"purpose": "card", "audience": "C0APPROVALS"}, "task": "show", "approval_id": "f8bd84ae-688e-471d-8aee-a437d1fe4173"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{"snoozes": 1}	slack	{}	\N	\N
108	available	0	25	\N	2026-12-29 14:58:24.260851+00	\N	2026-12-29 15:43:24.250169+00	1	{"args": "reminded", "task": "choose recipients", "approval_id": "35fc047c-3485-4b11-aa11-6d23b960211e"}	\N	\N	notification	{}	email	{}	\N	\N
121	available	0	25	\N	2026-12-29 14:58:24.304859+00	\N	2026-12-29 15:43:24.290421+00	1	{"args": "deadline near", "task": "plan", "approval_id": "11e06a04-daaa-41a1-b3fa-da4a135a46a1"}	\N	\N	notification	{}	slack	{}	\N	\N
89	completed	1	25	2026-12-29 14:58:24.213909+00	2026-12-29 14:58:24.208484+00	2026-12-29 14:58:24.224601+00	2026-12-29 14:58:24.208484+00	1	{"args": "asked", "task": "choose recipients", "approval_id": "d812a36a-842a-491c-9bbe-a4f924c5d69c"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	email	{}	\N	\N
87	completed	1	25	2026-12-29 14:58:24.221031+00	2026-12-29 14:58:24.194338+00	2026-12-29 14:58:24.227851+00	2026-12-29 14:58:24.194338+00	1	{"args": "changed", "task": "plan", "approval_id": "72d40c80-e784-4008-8e7f-2d66aeb5b3ff"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
90	completed	1	25	2026-12-29 14:58:24.221031+00	2026-12-29 14:58:24.208484+00	2026-12-29 14:58:24.22725+00	2026-12-29 14:58:24.208484+00	1	{"args": "opened", "task": "plan", "approval_id": "d812a36a-842a-491c-9bbe-a4f924c5d69c"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
101	completed	1	25	2026-12-29 14:58:24.262185+00	2026-12-29 14:58:24.245663+00	2026-12-29 14:58:24.27278+00	2026-12-29 14:58:24.245663+00	1	{"args": {"purpose": "card", "audience": "C0APPROVALS"}, "task": "show", "approval_id": "d812a36a-842a-491c-9bbe-a4f924c5d69c"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
109	completed	1	25	2026-12-29 14:58:24.2746+00	2026-12-29 14:58:24.260851+00	2026-12-29 14:58:24.281506+00	2026-12-29 14:58:24.260851+00	1	{"args": {"occasion": "asked", "person_id": "3f85b01f-4963-49ae-a901-f771a66b8d54"}, "task": "send", "approval_id": "35fc047c-3485-4b11-aa11-6d23b960211e"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	email	{}	\N	\N
110	completed	1	25	2026-12-29 14:58:24.2746+00	2026-12-29 14:58:24.260851+00	2026-12-29 14:58:24.287155+00	2026-12-29 14:58:24.260851+00	1	{"args": {"occasion": "asked", "person_id": "cc34edb1-2378-4851-8ddc-edab67b8e524"}, "task": "send", "approval_id": "35fc047c-3485-4b11-aa11-6d23b960211e"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	email	{}	\N	\N
114	completed	1	25	2026-12-29 14:58:24.282016+00	2026-12-29 14:58:24.268388+00	2026-12-29 14:58:24.289188+00	2026-12-29 14:58:24.268388+00	1	{"args": {"purpose": "card", "audience": "C0APPROVALS"}, "task": "show", "approval_id": "ba462efa-9961-4429-aebd-e0ea12340ea1"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
126	completed	1	25	2026-12-29 14:58:24.315335+00	2026-12-29 14:58:24.310581+00	2026-12-29 14:58:24.342982+00	2026-12-29 14:58:24.310581+00	1	{"args": "asked", "task": "choose recipients", "approval_id": "f8bd84ae-688e-471d-8aee-a437d1fe4173"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	email	{}	\N	\N
120	completed	1	25	2026-12-29 14:58:24.322575+00	2026-12-29 14:58:24.304859+00	2026-12-29 14:58:24.343189+00	2026-12-29 14:58:24.304859+00	1	{"args": {"purpose": "card", "audience": "C0APPROVALS"}, "task": "show", "approval_id": "11e06a04-daaa-41a1-b3fa-da4a135a46a1"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
73	completed	1	25	2026-12-29 14:58:24.175596+00	2026-12-29 14:58:24.157284+00	2026-12-29 14:58:24.185575+00	2026-12-29 14:58:24.157284+00	1	{"args": "changed", "task": "plan", "approval_id": "84077010-02c5-4319-bcb6-382695034374"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
74	completed	1	25	2026-12-29 14:58:24.175596+00	2026-12-29 14:58:24.157284+00	2026-12-29 14:58:24.185878+00	2026-12-29 14:58:24.157284+00	1	{"args": "changed", "task": "plan", "approval_id": "84077010-02c5-4319-bcb6-382695034374"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
79	completed	1	25	2026-12-29 14:58:24.175596+00	2026-12-29 14:58:24.172187+00	2026-12-29 14:58:24.186631+00	2026-12-29 14:58:24.172187+00	1	{"args": "changed", "task": "plan", "approval_id": "84077010-02c5-4319-bcb6-382695034374"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
71	completed	1	25	2026-12-29 14:58:24.193265+00	2026-12-29 14:58:24.150375+00	2026-12-29 14:58:24.207643+00	2026-12-29 14:58:24.150375+00	1	{"args": "asked", "task": "choose recipients", "approval_id": "84077010-02c5-4319-bcb6-382695034374"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	email	{}	\N	\N
80	completed	1	25	2026-12-29 14:58:24.201091+00	2026-12-29 14:58:24.180009+00	2026-12-29 14:58:24.208992+00	2026-12-29 14:58:24.180009+00	1	{"args": "changed", "task": "plan", "approval_id": "84077010-02c5-4319-bcb6-382695034374"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
85	completed	1	25	2026-12-29 14:58:24.201091+00	2026-12-29 14:58:24.187517+00	2026-12-29 14:58:24.208573+00	2026-12-29 14:58:24.187517+00	1	{"args": "opened", "task": "plan", "approval_id": "72d40c80-e784-4008-8e7f-2d66aeb5b3ff"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
84	completed	1	25	2026-12-29 14:58:24.213909+00	2026-12-29 14:58:24.187517+00	2026-12-29 14:58:24.219344+00	2026-12-29 14:58:24.187517+00	1	{"args": "asked", "task": "choose recipients", "approval_id": "72d40c80-e784-4008-8e7f-2d66aeb5b3ff"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	email	{}	\N	\N
86	completed	1	25	2026-12-29 14:58:24.221031+00	2026-12-29 14:58:24.194338+00	2026-12-29 14:58:24.223405+00	2026-12-29 14:58:24.194338+00	1	{"args": "changed", "task": "plan", "approval_id": "72d40c80-e784-4008-8e7f-2d66aeb5b3ff"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
39	available	0	25	2026-12-29 14:58:24.066345+00	2026-12-29 14:58:24.046254+00	\N	2026-12-29 14:58:25.08236+00	1	{"args": {"purpose": "card", "audience": "C0APPROVALS"}, "task": "show", "approval_id": "e2a68da9-28b4-4a63-9876-9d384d99b6f1"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{"snoozes": 1}	slack	{}	\N	\N
42	completed	1	25	2026-12-29 14:58:24.070822+00	2026-12-29 14:58:24.06048+00	2026-12-29 14:58:24.103788+00	2026-12-29 14:58:24.06048+00	1	{"args": {"occasion": "asked", "person_id": "cc34edb1-2378-4851-8ddc-edab67b8e524"}, "task": "send", "approval_id": "30e41c65-810e-4fa6-9b42-9214e9d0014f"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	email	{}	\N	\N
43	completed	1	25	2026-12-29 14:58:24.089716+00	2026-12-29 14:58:24.06048+00	2026-12-29 14:58:24.108379+00	2026-12-29 14:58:24.06048+00	1	{"args": {"occasion": "asked", "person_id": "eade7740-3670-4d25-9980-c149007cfa59"}, "task": "send", "approval_id": "30e41c65-810e-4fa6-9b42-9214e9d0014f"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	email	{}	\N	\N
53	completed	1	25	2026-12-29 14:58:24.134746+00	2026-12-29 14:58:24.120344+00	2026-12-29 14:58:24.14969+00	2026-12-29 14:58:24.120344+00	1	{"args": {"purpose": "card", "audience": "C0APPROVALS"}, "task": "show", "approval_id": "319c6a1d-ed45-4aba-b5b8-37e70e49522b"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
55	completed	1	25	2026-12-29 14:58:24.134746+00	2026-12-29 14:58:24.122122+00	2026-12-29 14:58:24.149019+00	2026-12-29 14:58:24.122122+00	1	{"args": {"purpose": "override", "audience": "C0APPROVALS"}, "task": "show", "approval_id": "c8b7eddb-54bf-4855-bae6-d4a6e32a8948"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
56	completed	1	25	2026-12-29 14:58:24.134746+00	2026-12-29 14:58:24.122122+00	2026-12-29 14:58:24.148632+00	2026-12-29 14:58:24.122122+00	1	{"args": {"purpose": "card", "audience": "C0APPROVALS"}, "task": "show", "approval_id": "c8b7eddb-54bf-4855-bae6-d4a6e32a8948"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
59	available	0	25	2026-12-29 14:58:24.134746+00	2026-12-29 14:58:24.132145+00	\N	2026-12-29 14:58:25.146262+00	1	{"args": {"purpose": "override", "audience": "C0APPROVALS"}, "task": "show", "approval_id": "c8b7eddb-54bf-4855-bae6-d4a6e32a8948"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{"snoozes": 1}	slack	{}	\N	\N
60	completed	1	25	2026-12-29 14:58:24.154873+00	2026-12-29 14:58:24.132145+00	2026-12-29 14:58:24.175443+00	2026-12-29 14:58:24.132145+00	1	{"args": {"purpose": "card", "audience": "C0APPROVALS"}, "task": "show", "approval_id": "c8b7eddb-54bf-4855-bae6-d4a6e32a8948"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
75	completed	1	25	2026-12-29 14:58:24.175596+00	2026-12-29 14:58:24.171548+00	2026-12-29 14:58:24.18681+00	2026-12-29 14:58:24.171548+00	1	{"args": {"purpose": "card", "audience": "C0APPROVALS"}, "task": "show", "approval_id": "319c6a1d-ed45-4aba-b5b8-37e70e49522b"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
46	completed	1	25	2026-12-29 14:58:24.111935+00	2026-12-29 14:58:24.094268+00	2026-12-29 14:58:24.135081+00	2026-12-29 14:58:24.094268+00	1	{"args": {"purpose": "card", "audience": "C0APPROVALS"}, "task": "show", "approval_id": "c8b7eddb-54bf-4855-bae6-d4a6e32a8948"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
61	completed	1	25	2026-12-29 14:58:24.156381+00	2026-12-29 14:58:24.133104+00	2026-12-29 14:58:24.194372+00	2026-12-29 14:58:24.133104+00	1	{"args": {"occasion": "overridden", "person_id": "3f85b01f-4963-49ae-a901-f771a66b8d54"}, "task": "send", "approval_id": "c8b7eddb-54bf-4855-bae6-d4a6e32a8948"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	email	{}	\N	\N
65	completed	1	25	2026-12-29 14:58:24.156381+00	2026-12-29 14:58:24.133104+00	2026-12-29 14:58:24.193278+00	2026-12-29 14:58:24.133104+00	1	{"args": {"occasion": "overridden", "person_id": "cc34edb1-2378-4851-8ddc-edab67b8e524"}, "task": "send", "approval_id": "c8b7eddb-54bf-4855-bae6-d4a6e32a8948"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	email	{}	\N	\N
69	available	0	25	2026-12-29 14:58:24.154873+00	2026-12-29 14:58:24.146377+00	\N	2026-12-29 14:58:25.169633+00	1	{"args": {"purpose": "card", "audience": "C0APPROVALS"}, "task": "show", "approval_id": "319c6a1d-ed45-4aba-b5b8-37e70e49522b"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{"snoozes": 1}	slack	{}	\N	\N
66	completed	1	25	2026-12-29 14:58:24.173448+00	2026-12-29 14:58:24.133104+00	2026-12-29 14:58:24.202378+00	2026-12-29 14:58:24.133104+00	1	{"args": {"occasion": "overridden", "person_id": "eade7740-3670-4d25-9980-c149007cfa59"}, "task": "send", "approval_id": "c8b7eddb-54bf-4855-bae6-d4a6e32a8948"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	email	{}	\N	\N
78	available	0	25	2026-12-29 14:58:24.175596+00	2026-12-29 14:58:24.17214+00	\N	2026-12-29 14:58:25.182139+00	1	{"args": {"purpose": "card", "audience": "C0APPROVALS"}, "task": "show", "approval_id": "319c6a1d-ed45-4aba-b5b8-37e70e49522b"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{"snoozes": 1}	slack	{}	\N	\N
81	completed	1	25	2026-12-29 14:58:24.201091+00	2026-12-29 14:58:24.184142+00	2026-12-29 14:58:24.209658+00	2026-12-29 14:58:24.184142+00	1	{"args": {"purpose": "card", "audience": "C0APPROVALS"}, "task": "show", "approval_id": "84077010-02c5-4319-bcb6-382695034374"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
92	completed	1	25	2026-12-29 14:58:24.234646+00	2026-12-29 14:58:24.220438+00	2026-12-29 14:58:24.244563+00	2026-12-29 14:58:24.220438+00	1	{"args": {"occasion": "asked", "person_id": "3f85b01f-4963-49ae-a901-f771a66b8d54"}, "task": "send", "approval_id": "d812a36a-842a-491c-9bbe-a4f924c5d69c"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	email	{}	\N	\N
93	completed	1	25	2026-12-29 14:58:24.234646+00	2026-12-29 14:58:24.220438+00	2026-12-29 14:58:24.242796+00	2026-12-29 14:58:24.220438+00	1	{"args": {"occasion": "asked", "person_id": "cc34edb1-2378-4851-8ddc-edab67b8e524"}, "task": "send", "approval_id": "d812a36a-842a-491c-9bbe-a4f924c5d69c"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	email	{}	\N	\N
102	available	0	25	2026-12-29 14:58:24.262185+00	2026-12-29 14:58:24.246914+00	\N	2026-12-29 14:58:25.268456+00	1	{"args": {"purpose": "card", "audience": "C0APPROVALS"}, "task": "show", "approval_id": "d812a36a-842a-491c-9bbe-a4f924c5d69c"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{"snoozes": 1}	slack	{}	\N	\N
118	completed	1	25	2026-12-29 14:58:24.303218+00	2026-12-29 14:58:24.290169+00	2026-12-29 14:58:24.307043+00	2026-12-29 14:58:24.290169+00	1	{"args": "opened", "task": "plan", "approval_id": "11e06a04-daaa-41a1-b3fa-da4a135a46a1"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
38	completed	1	25	2026-12-29 14:58:24.066345+00	2026-12-29 14:58:24.053558+00	2026-12-29 14:58:24.085846+00	2026-12-29 14:58:24.053558+00	1	{"args": "changed", "task": "plan", "approval_id": "64c6af4b-2e42-49cc-99f3-8752d45b6747"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
40	completed	1	25	2026-12-29 14:58:24.066345+00	2026-12-29 14:58:24.053558+00	2026-12-29 14:58:24.082774+00	2026-12-29 14:58:24.053558+00	1	{"args": "changed", "task": "plan", "approval_id": "64c6af4b-2e42-49cc-99f3-8752d45b6747"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
35	completed	1	25	2026-12-29 14:58:24.070822+00	2026-12-29 14:58:24.025208+00	2026-12-29 14:58:24.091816+00	2026-12-29 14:58:24.025208+00	1	{"args": "asked", "task": "choose recipients", "approval_id": "64c6af4b-2e42-49cc-99f3-8752d45b6747"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	email	{}	\N	\N
67	completed	1	25	2026-12-29 14:58:24.154873+00	2026-12-29 14:58:24.141572+00	2026-12-29 14:58:24.174196+00	2026-12-29 14:58:24.141572+00	1	{"args": "changed", "task": "plan", "approval_id": "319c6a1d-ed45-4aba-b5b8-37e70e49522b"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
70	completed	1	25	2026-12-29 14:58:24.154873+00	2026-12-29 14:58:24.147416+00	2026-12-29 14:58:24.172372+00	2026-12-29 14:58:24.147416+00	1	{"args": "changed", "task": "plan", "approval_id": "319c6a1d-ed45-4aba-b5b8-37e70e49522b"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
76	completed	1	25	2026-12-29 14:58:24.175596+00	2026-12-29 14:58:24.169528+00	2026-12-29 14:58:24.186344+00	2026-12-29 14:58:24.169528+00	1	{"args": {"purpose": "card", "audience": "C0APPROVALS"}, "task": "show", "approval_id": "84077010-02c5-4319-bcb6-382695034374"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
175	available	0	25	\N	2026-12-29 14:58:24.422268+00	\N	2026-12-29 15:43:24.398371+00	1	{"args": "reminded", "task": "choose recipients", "approval_id": "3fdc965e-f9e4-4c8d-b21a-7bed69e0f836"}	\N	\N	notification	{}	email	{}	\N	\N
176	completed	1	25	2026-12-29 14:58:24.436404+00	2026-12-29 14:58:24.422268+00	2026-12-29 14:58:24.451114+00	2026-12-29 14:58:24.422268+00	1	{"args": {"occasion": "asked", "person_id": "3f85b01f-4963-49ae-a901-f771a66b8d54"}, "task": "send", "approval_id": "3fdc965e-f9e4-4c8d-b21a-7bed69e0f836"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	email	{}	\N	\N
177	completed	1	25	2026-12-29 14:58:24.436404+00	2026-12-29 14:58:24.422268+00	2026-12-29 14:58:24.449784+00	2026-12-29 14:58:24.422268+00	1	{"args": {"occasion": "asked", "person_id": "cc34edb1-2378-4851-8ddc-edab67b8e524"}, "task": "send", "approval_id": "3fdc965e-f9e4-4c8d-b21a-7bed69e0f836"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	email	{}	\N	\N
163	completed	1	25	2026-12-29 14:58:24.403826+00	2026-12-29 14:58:24.396163+00	2026-12-29 14:58:24.412668+00	2026-12-29 14:58:24.396163+00	1	{"args": "opened", "task": "plan", "approval_id": "6d458ac3-725d-4308-8467-adf61ae50cb3"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
165	completed	1	25	2026-12-29 14:58:24.403826+00	2026-12-29 14:58:24.398385+00	2026-12-29 14:58:24.409386+00	2026-12-29 14:58:24.398385+00	1	{"args": "opened", "task": "plan", "approval_id": "3fdc965e-f9e4-4c8d-b21a-7bed69e0f836"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
144	completed	1	25	2026-12-29 14:58:24.383889+00	2026-12-29 14:58:24.358315+00	2026-12-29 14:58:24.389332+00	2026-12-29 14:58:24.358315+00	1	{"args": "changed", "task": "plan", "approval_id": "d965aef4-53e4-40c7-b37c-df3eb1561aee"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
148	completed	1	25	2026-12-29 14:58:24.383889+00	2026-12-29 14:58:24.369919+00	2026-12-29 14:58:24.389954+00	2026-12-29 14:58:24.369919+00	1	{"args": "changed", "task": "plan", "approval_id": "d965aef4-53e4-40c7-b37c-df3eb1561aee"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
154	completed	1	25	2026-12-29 14:58:24.403826+00	2026-12-29 14:58:24.382436+00	2026-12-29 14:58:24.410686+00	2026-12-29 14:58:24.382436+00	1	{"args": "changed", "task": "plan", "approval_id": "cf40e478-b15c-4afe-a65d-54cfa706e981"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
155	completed	1	25	2026-12-29 14:58:24.403826+00	2026-12-29 14:58:24.382436+00	2026-12-29 14:58:24.410026+00	2026-12-29 14:58:24.382436+00	1	{"args": "changed", "task": "plan", "approval_id": "cf40e478-b15c-4afe-a65d-54cfa706e981"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
173	completed	1	25	2026-12-29 14:58:24.436404+00	2026-12-29 14:58:24.413506+00	2026-12-29 14:58:24.449696+00	2026-12-29 14:58:24.413506+00	1	{"args": {"occasion": "asked", "person_id": "3f85b01f-4963-49ae-a901-f771a66b8d54"}, "task": "send", "approval_id": "6d458ac3-725d-4308-8467-adf61ae50cb3"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	email	{}	\N	\N
174	completed	1	25	2026-12-29 14:58:24.436404+00	2026-12-29 14:58:24.413506+00	2026-12-29 14:58:24.451083+00	2026-12-29 14:58:24.413506+00	1	{"args": {"occasion": "asked", "person_id": "cc34edb1-2378-4851-8ddc-edab67b8e524"}, "task": "send", "approval_id": "6d458ac3-725d-4308-8467-adf61ae50cb3"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	email	{}	\N	\N
124	completed	1	25	2026-12-29 14:58:24.315335+00	2026-12-29 14:58:24.306698+00	2026-12-29 14:58:24.327383+00	2026-12-29 14:58:24.306698+00	1	{"args": {"occasion": "asked", "person_id": "3f85b01f-4963-49ae-a901-f771a66b8d54"}, "task": "send", "approval_id": "11e06a04-daaa-41a1-b3fa-da4a135a46a1"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	email	{}	\N	\N
125	completed	1	25	2026-12-29 14:58:24.315335+00	2026-12-29 14:58:24.306698+00	2026-12-29 14:58:24.333221+00	2026-12-29 14:58:24.306698+00	1	{"args": {"occasion": "asked", "person_id": "cc34edb1-2378-4851-8ddc-edab67b8e524"}, "task": "send", "approval_id": "11e06a04-daaa-41a1-b3fa-da4a135a46a1"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	email	{}	\N	\N
131	completed	1	25	2026-12-29 14:58:24.342623+00	2026-12-29 14:58:24.33641+00	2026-12-29 14:58:24.350685+00	2026-12-29 14:58:24.33641+00	1	{"args": "changed", "task": "plan", "approval_id": "f8bd84ae-688e-471d-8aee-a437d1fe4173"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
140	completed	1	25	2026-12-29 14:58:24.363423+00	2026-12-29 14:58:24.348978+00	2026-12-29 14:58:24.371533+00	2026-12-29 14:58:24.348978+00	1	{"args": {"purpose": "card", "audience": "C0APPROVALS"}, "task": "show", "approval_id": "f8bd84ae-688e-471d-8aee-a437d1fe4173"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
146	completed	1	25	2026-12-29 14:58:24.375743+00	2026-12-29 14:58:24.363246+00	2026-12-29 14:58:24.381596+00	2026-12-29 14:58:24.363246+00	1	{"args": {"occasion": "asked", "person_id": "3f85b01f-4963-49ae-a901-f771a66b8d54"}, "task": "send", "approval_id": "d965aef4-53e4-40c7-b37c-df3eb1561aee"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	email	{}	\N	\N
147	completed	1	25	2026-12-29 14:58:24.375743+00	2026-12-29 14:58:24.363246+00	2026-12-29 14:58:24.382138+00	2026-12-29 14:58:24.363246+00	1	{"args": {"occasion": "asked", "person_id": "cc34edb1-2378-4851-8ddc-edab67b8e524"}, "task": "send", "approval_id": "d965aef4-53e4-40c7-b37c-df3eb1561aee"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	email	{}	\N	\N
152	completed	1	25	2026-12-29 14:58:24.40016+00	2026-12-29 14:58:24.380559+00	2026-12-29 14:58:24.405758+00	2026-12-29 14:58:24.380559+00	1	{"args": {"occasion": "asked", "person_id": "3f85b01f-4963-49ae-a901-f771a66b8d54"}, "task": "send", "approval_id": "cf40e478-b15c-4afe-a65d-54cfa706e981"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	email	{}	\N	\N
153	completed	1	25	2026-12-29 14:58:24.40016+00	2026-12-29 14:58:24.380559+00	2026-12-29 14:58:24.405431+00	2026-12-29 14:58:24.380559+00	1	{"args": {"occasion": "asked", "person_id": "cc34edb1-2378-4851-8ddc-edab67b8e524"}, "task": "send", "approval_id": "cf40e478-b15c-4afe-a65d-54cfa706e981"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	email	{}	\N	\N
156	completed	1	25	2026-12-29 14:58:24.403826+00	2026-12-29 14:58:24.387034+00	2026-12-29 14:58:24.412965+00	2026-12-29 14:58:24.387034+00	1	{"args": {"purpose": "card", "audience": "C0APPROVALS"}, "task": "show", "approval_id": "cf40e478-b15c-4afe-a65d-54cfa706e981"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
168	completed	1	25	2026-12-29 14:58:24.424824+00	2026-12-29 14:58:24.407869+00	2026-12-29 14:58:24.43003+00	2026-12-29 14:58:24.407869+00	1	{"args": {"purpose": "card", "audience": "C0APPROVALS"}, "task": "show", "approval_id": "cf40e478-b15c-4afe-a65d-54cfa706e981"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
166	completed	1	25	2026-12-29 14:58:24.424824+00	2026-12-29 14:58:24.407989+00	2026-12-29 14:58:24.431092+00	2026-12-29 14:58:24.407989+00	1	{"args": {"purpose": "card", "audience": "C0APPROVALS"}, "task": "show", "approval_id": "3fdc965e-f9e4-4c8d-b21a-7bed69e0f836"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
169	available	0	25	2026-12-29 14:58:24.424824+00	2026-12-29 14:58:24.409438+00	\N	2026-12-29 14:58:25.430087+00	1	{"args": {"purpose": "card", "audience": "C0APPROVALS"}, "task": "show", "approval_id": "cf40e478-b15c-4afe-a65d-54cfa706e981"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{"snoozes": 1}	slack	{}	\N	\N
170	completed	1	25	2026-12-29 14:58:24.424824+00	2026-12-29 14:58:24.411042+00	2026-12-29 14:58:24.430512+00	2026-12-29 14:58:24.411042+00	1	{"args": {"purpose": "card", "audience": "C0APPROVALS"}, "task": "show", "approval_id": "6d458ac3-725d-4308-8467-adf61ae50cb3"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
127	completed	1	25	2026-12-29 14:58:24.322575+00	2026-12-29 14:58:24.310581+00	2026-12-29 14:58:24.342501+00	2026-12-29 14:58:24.310581+00	1	{"args": "opened", "task": "plan", "approval_id": "f8bd84ae-688e-471d-8aee-a437d1fe4173"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
128	completed	1	25	2026-12-29 14:58:24.342623+00	2026-12-29 14:58:24.32987+00	2026-12-29 14:58:24.348607+00	2026-12-29 14:58:24.32987+00	1	{"args": "changed", "task": "plan", "approval_id": "f8bd84ae-688e-471d-8aee-a437d1fe4173"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
129	completed	1	25	2026-12-29 14:58:24.342623+00	2026-12-29 14:58:24.32987+00	2026-12-29 14:58:24.348237+00	2026-12-29 14:58:24.32987+00	1	{"args": "changed", "task": "plan", "approval_id": "f8bd84ae-688e-471d-8aee-a437d1fe4173"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
132	completed	1	25	2026-12-29 14:58:24.342623+00	2026-12-29 14:58:24.336367+00	2026-12-29 14:58:24.349467+00	2026-12-29 14:58:24.336367+00	1	{"args": {"purpose": "card", "audience": "C0APPROVALS"}, "task": "show", "approval_id": "11e06a04-daaa-41a1-b3fa-da4a135a46a1"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
138	available	0	25	2026-12-29 14:58:24.363423+00	2026-12-29 14:58:24.34438+00	\N	2026-12-29 14:58:25.367548+00	1	{"args": {"purpose": "card", "audience": "C0APPROVALS"}, "task": "show", "approval_id": "f8bd84ae-688e-471d-8aee-a437d1fe4173"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{"snoozes": 1}	slack	{}	\N	\N
149	completed	1	25	2026-12-29 14:58:24.375743+00	2026-12-29 14:58:24.373617+00	2026-12-29 14:58:24.384256+00	2026-12-29 14:58:24.373617+00	1	{"args": "asked", "task": "choose recipients", "approval_id": "cf40e478-b15c-4afe-a65d-54cfa706e981"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	email	{}	\N	\N
150	completed	1	25	2026-12-29 14:58:24.383889+00	2026-12-29 14:58:24.373617+00	2026-12-29 14:58:24.389972+00	2026-12-29 14:58:24.373617+00	1	{"args": "opened", "task": "plan", "approval_id": "cf40e478-b15c-4afe-a65d-54cfa706e981"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
158	completed	1	25	2026-12-29 14:58:24.40016+00	2026-12-29 14:58:24.38884+00	2026-12-29 14:58:24.405789+00	2026-12-29 14:58:24.38884+00	1	{"args": "asked", "task": "choose recipients", "approval_id": "58cf4f8d-c957-4f56-b1ce-5def0f4616a5"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	email	{}	\N	\N
162	completed	1	25	2026-12-29 14:58:24.40016+00	2026-12-29 14:58:24.396163+00	2026-12-29 14:58:24.419801+00	2026-12-29 14:58:24.396163+00	1	{"args": "asked", "task": "choose recipients", "approval_id": "6d458ac3-725d-4308-8467-adf61ae50cb3"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	email	{}	\N	\N
159	completed	1	25	2026-12-29 14:58:24.403826+00	2026-12-29 14:58:24.38884+00	2026-12-29 14:58:24.410366+00	2026-12-29 14:58:24.38884+00	1	{"args": "opened", "task": "plan", "approval_id": "58cf4f8d-c957-4f56-b1ce-5def0f4616a5"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
160	completed	1	25	2026-12-29 14:58:24.403826+00	2026-12-29 14:58:24.392872+00	2026-12-29 14:58:24.411005+00	2026-12-29 14:58:24.392872+00	1	{"args": "changed", "task": "plan", "approval_id": "58cf4f8d-c957-4f56-b1ce-5def0f4616a5"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
161	completed	1	25	2026-12-29 14:58:24.403826+00	2026-12-29 14:58:24.392872+00	2026-12-29 14:58:24.413044+00	2026-12-29 14:58:24.392872+00	1	{"args": "changed", "task": "plan", "approval_id": "58cf4f8d-c957-4f56-b1ce-5def0f4616a5"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
164	completed	1	25	2026-12-29 14:58:24.416824+00	2026-12-29 14:58:24.398385+00	2026-12-29 14:58:24.423606+00	2026-12-29 14:58:24.398385+00	1	{"args": "asked", "task": "choose recipients", "approval_id": "3fdc965e-f9e4-4c8d-b21a-7bed69e0f836"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	email	{}	\N	\N
181	available	0	25	\N	2026-12-29 14:58:24.684323+00	\N	2026-12-29 15:43:24.671083+00	1	{"args": "deadline near", "task": "plan", "approval_id": "dbf47c3d-6ca3-4043-9867-9ec22e105b37"}	\N	\N	notification	{}	slack	{}	\N	\N
188	available	0	25	\N	2026-12-29 14:58:24.723267+00	\N	2026-12-29 15:43:24.685919+00	1	{"args": "deadline near", "task": "plan", "approval_id": "26f6938a-f61b-4d37-b0c8-4425c41275c3"}	\N	\N	notification	{}	slack	{}	\N	\N
179	completed	1	25	2026-12-29 14:58:24.682134+00	2026-12-29 14:58:24.667398+00	2026-12-29 14:58:24.686547+00	2026-12-29 14:58:24.667398+00	1	{"args": "opened", "task": "plan", "approval_id": "dbf47c3d-6ca3-4043-9867-9ec22e105b37"}	{vm_2026_12_29T14_58_24_625051}	\N	notification	{}	slack	{}	\N	\N
178	completed	1	25	2026-12-29 14:58:24.681857+00	2026-12-29 14:58:24.667398+00	2026-12-29 14:58:24.720563+00	2026-12-29 14:58:24.667398+00	1	{"args": "asked", "task": "choose recipients", "approval_id": "dbf47c3d-6ca3-4043-9867-9ec22e105b37"}	{vm_2026_12_29T14_58_24_625051}	\N	notification	{}	email	{}	\N	\N
180	available	0	25	2026-12-29 14:58:24.701149+00	2026-12-29 14:58:24.684323+00	\N	2026-12-29 14:58:25.545283+00	1	{"args": {"purpose": "card", "audience": "C0APPROVALS"}, "task": "show", "approval_id": "dbf47c3d-6ca3-4043-9867-9ec22e105b37"}	{vm_2026_12_29T14_58_24_625051}	\N	notification	{"setback": {"at": "2026-12-29T14:58:24.721070796Z", "error": "post to C0APPROVALS: slack server error: 503 Service Unavailable", "since": "2026-12-29T14:58:24.721070796Z", "attempts": 1}, "snoozes": 1}	slack	{}	\N	\N
187	completed	1	25	2026-12-29 14:58:24.742621+00	2026-12-29 14:58:24.723267+00	2026-12-29 14:58:24.764697+00	2026-12-29 14:58:24.723267+00	1	{"args": {"purpose": "card", "audience": "C0APPROVALS"}, "task": "show", "approval_id": "26f6938a-f61b-4d37-b0c8-4425c41275c3"}	{vm_2026_12_29T14_58_24_625051}	\N	notification	{}	slack	{}	\N	\N
182	completed	1	25	2026-12-29 14:58:24.705086+00	2026-12-29 14:58:24.686925+00	2026-12-29 14:58:24.744325+00	2026-12-29 14:58:24.686925+00	1	{"args": "asked", "task": "choose recipients", "approval_id": "26f6938a-f61b-4d37-b0c8-4425c41275c3"}	{vm_2026_12_29T14_58_24_625051}	\N	notification	{}	email	{}	\N	\N
183	completed	1	25	2026-12-29 14:58:24.721283+00	2026-12-29 14:58:24.686925+00	2026-12-29 14:58:24.730776+00	2026-12-29 14:58:24.686925+00	1	{"args": "opened", "task": "plan", "approval_id": "26f6938a-f61b-4d37-b0c8-4425c41275c3"}	{vm_2026_12_29T14_58_24_625051}	\N	notification	{}	slack	{}	\N	\N
190	available	0	25	2026-12-29 14:58:24.739601+00	2026-12-29 14:58:24.730314+00	\N	2026-12-29 14:58:25.651041+00	1	{"args": {"at": "2026-12-29T14:58:24.731553871Z", "id": "msg_VHXJAPYCISU67PN5SEK72VDDRT", "type": "approval_granted", "client_id": "7e07dacb-7047-4767-9976-822d19e72820"}, "task": "call", "approval_id": "26f6938a-f61b-4d37-b0c8-4425c41275c3"}	{vm_2026_12_29T14_58_24_625051}	\N	notification	{"setback": {"at": "2026-12-29T14:58:24.755299997Z", "error": "the target answered 503 Service Unavailable", "since": "2026-12-29T14:58:24.755299997Z", "attempts": 1}, "snoozes": 1}	webhook	{}	\N	\N
189	completed	1	25	2026-12-29 14:58:24.742621+00	2026-12-29 14:58:24.730314+00	2026-12-29 14:58:24.76687+00	2026-12-29 14:58:24.730314+00	1	{"args": "changed", "task": "plan", "approval_id": "26f6938a-f61b-4d37-b0c8-4425c41275c3"}	{vm_2026_12_29T14_58_24_625051}	\N	notification	{}	slack	{}	\N	\N
191	completed	1	25	2026-12-29 14:58:24.742621+00	2026-12-29 14:58:24.730314+00	2026-12-29 14:58:24.755856+00	2026-12-29 14:58:24.730314+00	1	{"args": "changed", "task": "plan", "approval_id": "26f6938a-f61b-4d37-b0c8-4425c41275c3"}	{vm_2026_12_29T14_58_24_625051}	\N	notification	{}	slack	{}	\N	\N
195	completed	1	25	2026-12-29 14:58:24.762306+00	2026-12-29 14:58:24.749711+00	2026-12-29 14:58:24.769221+00	2026-12-29 14:58:24.749711+00	1	{"args": {"purpose": "card", "audience": "C0APPROVALS"}, "task": "show", "approval_id": "26f6938a-f61b-4d37-b0c8-4425c41275c3"}	{vm_2026_12_29T14_58_24_625051}	\N	notification	{}	slack	{}	\N	\N
184	available	0	25	\N	2026-12-29 14:58:24.713793+00	\N	2026-12-29 15:43:24.67111+00	1	{"args": "reminded", "task": "choose recipients", "approval_id": "dbf47c3d-6ca3-4043-9867-9ec22e105b37"}	\N	\N	notification	{}	email	{}	\N	\N
185	available	0	25	2026-12-29 14:58:24.729047+00	2026-12-29 14:58:24.713793+00	\N	2026-12-29 14:58:25.674718+00	1	{"args": {"occasion": "asked", "person_id": "3f85b01f-4963-49ae-a901-f771a66b8d54"}, "task": "send", "approval_id": "dbf47c3d-6ca3-4043-9867-9ec22e105b37"}	{vm_2026_12_29T14_58_24_625051}	\N	notification	{"setback": {"at": "2026-12-29T14:58:24.737695613Z", "error": "dial failed: dial tcp 127.0.0.1:46411: connect: connection refused", "since": "2026-12-29T14:58:24.737695613Z", "attempts": 1}, "snoozes": 1}	email	{}	\N	\N
186	available	0	25	2026-12-29 14:58:24.729047+00	2026-12-29 14:58:24.713793+00	\N	2026-12-29 14:58:25.719095+00	1	{"args": {"occasion": "asked", "person_id": "cc34edb1-2378-4851-8ddc-edab67b8e524"}, "task": "send", "approval_id": "dbf47c3d-6ca3-4043-9867-9ec22e105b37"}	{vm_2026_12_29T14_58_24_625051}	\N	notification	{"setback": {"at": "2026-12-29T14:58:24.748937492Z", "error": "dial failed: dial tcp 127.0.0.1:46411: connect: connection refused", "since": "2026-12-29T14:58:24.748937492Z", "attempts": 1}, "snoozes": 1}	email	{}	\N	\N
196	completed	1	25	2026-12-29 14:58:24.782473+00	2026-12-29 14:58:24.763447+00	2026-12-29 14:58:24.788229+00	2026-12-29 14:58:24.763447+00	1	{"args": {"purpose": "card", "audience": "C0APPROVALS"}, "task": "show", "approval_id": "26f6938a-f61b-4d37-b0c8-4425c41275c3"}	{vm_2026_12_29T14_58_24_625051}	\N	notification	{}	slack	{}	\N	\N
192	available	0	25	\N	2026-12-29 14:58:24.736715+00	\N	2026-12-29 15:43:24.690818+00	1	{"args": "reminded", "task": "choose recipients", "approval_id": "26f6938a-f61b-4d37-b0c8-4425c41275c3"}	\N	\N	notification	{}	email	{}	\N	\N
193	completed	1	25	2026-12-29 14:58:24.748874+00	2026-12-29 14:58:24.736715+00	2026-12-29 14:58:24.770709+00	2026-12-29 14:58:24.736715+00	1	{"args": {"occasion": "asked", "person_id": "3f85b01f-4963-49ae-a901-f771a66b8d54"}, "task": "send", "approval_id": "26f6938a-f61b-4d37-b0c8-4425c41275c3"}	{vm_2026_12_29T14_58_24_625051}	\N	notification	{}	email	{}	\N	\N
194	completed	1	25	2026-12-29 14:58:24.748874+00	2026-12-29 14:58:24.736715+00	2026-12-29 14:58:24.777553+00	2026-12-29 14:58:24.736715+00	1	{"args": {"occasion": "asked", "person_id": "cc34edb1-2378-4851-8ddc-edab67b8e524"}, "task": "send", "approval_id": "26f6938a-f61b-4d37-b0c8-4425c41275c3"}	{vm_2026_12_29T14_58_24_625051}	\N	notification	{}	email	{}	\N	\N
5	completed	1	25	2026-12-29 14:58:23.863954+00	2026-12-29 14:58:23.839931+00	2026-12-29 14:58:23.882191+00	2026-12-29 14:58:23.839931+00	1	{"args": "changed", "task": "plan", "approval_id": "eb3d0331-461c-4d0e-b927-4a09df89f8b1"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
6	completed	1	25	2026-12-29 14:58:23.863954+00	2026-12-29 14:58:23.839931+00	2026-12-29 14:58:23.881134+00	2026-12-29 14:58:23.839931+00	1	{"args": "changed", "task": "plan", "approval_id": "eb3d0331-461c-4d0e-b927-4a09df89f8b1"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
7	completed	1	25	2026-12-29 14:58:23.863954+00	2026-12-29 14:58:23.84939+00	2026-12-29 14:58:23.885425+00	2026-12-29 14:58:23.84939+00	1	{"args": "changed", "task": "plan", "approval_id": "eb3d0331-461c-4d0e-b927-4a09df89f8b1"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
11	completed	1	25	2026-12-29 14:58:23.863954+00	2026-12-29 14:58:23.856435+00	2026-12-29 14:58:23.88148+00	2026-12-29 14:58:23.856435+00	1	{"args": "opened", "task": "plan", "approval_id": "6cf1e940-1658-4667-9615-72a1464abcef"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
10	completed	1	25	2026-12-29 14:58:23.874958+00	2026-12-29 14:58:23.856435+00	2026-12-29 14:58:23.88201+00	2026-12-29 14:58:23.856435+00	1	{"args": "asked", "task": "choose recipients", "approval_id": "6cf1e940-1658-4667-9615-72a1464abcef"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	email	{}	\N	\N
12	completed	1	25	2026-12-29 14:58:23.884568+00	2026-12-29 14:58:23.868574+00	2026-12-29 14:58:23.889168+00	2026-12-29 14:58:23.868574+00	1	{"args": "changed", "task": "plan", "approval_id": "6cf1e940-1658-4667-9615-72a1464abcef"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
13	completed	1	25	2026-12-29 14:58:23.884568+00	2026-12-29 14:58:23.873287+00	2026-12-29 14:58:23.892356+00	2026-12-29 14:58:23.873287+00	1	{"args": {"purpose": "card", "audience": "C0APPROVALS"}, "task": "show", "approval_id": "eb3d0331-461c-4d0e-b927-4a09df89f8b1"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
14	available	0	25	2026-12-29 14:58:23.884568+00	2026-12-29 14:58:23.879943+00	\N	2026-12-29 14:58:24.892263+00	1	{"args": {"purpose": "card", "audience": "C0APPROVALS"}, "task": "show", "approval_id": "eb3d0331-461c-4d0e-b927-4a09df89f8b1"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{"snoozes": 1}	slack	{}	\N	\N
15	available	0	25	2026-12-29 14:58:23.884568+00	2026-12-29 14:58:23.882059+00	\N	2026-12-29 14:58:24.888461+00	1	{"args": {"purpose": "card", "audience": "C0APPROVALS"}, "task": "show", "approval_id": "eb3d0331-461c-4d0e-b927-4a09df89f8b1"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{"snoozes": 1}	slack	{}	\N	\N
17	completed	1	25	2026-12-29 14:58:23.994931+00	2026-12-29 14:58:23.991375+00	2026-12-29 14:58:24.002096+00	2026-12-29 14:58:23.991375+00	1	{"args": "opened", "task": "plan", "approval_id": "22560d68-ca2d-4ba2-bbc8-50b4afb86b01"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
16	completed	1	25	2026-12-29 14:58:23.994886+00	2026-12-29 14:58:23.991375+00	2026-12-29 14:58:24.024251+00	2026-12-29 14:58:23.991375+00	1	{"args": "asked", "task": "choose recipients", "approval_id": "22560d68-ca2d-4ba2-bbc8-50b4afb86b01"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	email	{}	\N	\N
20	completed	1	25	2026-12-29 14:58:24.016356+00	2026-12-29 14:58:23.997611+00	2026-12-29 14:58:24.036619+00	2026-12-29 14:58:23.997611+00	1	{"args": {"purpose": "card", "audience": "C0APPROVALS"}, "task": "show", "approval_id": "22560d68-ca2d-4ba2-bbc8-50b4afb86b01"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
19	completed	1	25	2026-12-29 14:58:24.016356+00	2026-12-29 14:58:23.998066+00	2026-12-29 14:58:24.029552+00	2026-12-29 14:58:23.998066+00	1	{"args": "opened", "task": "plan", "approval_id": "30e41c65-810e-4fa6-9b42-9214e9d0014f"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
22	completed	1	25	2026-12-29 14:58:24.016356+00	2026-12-29 14:58:24.003965+00	2026-12-29 14:58:24.030545+00	2026-12-29 14:58:24.003965+00	1	{"args": "changed", "task": "plan", "approval_id": "30e41c65-810e-4fa6-9b42-9214e9d0014f"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
24	completed	1	25	2026-12-29 14:58:24.016356+00	2026-12-29 14:58:24.007044+00	2026-12-29 14:58:24.029642+00	2026-12-29 14:58:24.007044+00	1	{"args": "opened", "task": "plan", "approval_id": "e2a68da9-28b4-4a63-9876-9d384d99b6f1"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
18	completed	1	25	2026-12-29 14:58:24.017094+00	2026-12-29 14:58:23.998066+00	2026-12-29 14:58:24.066049+00	2026-12-29 14:58:23.998066+00	1	{"args": "asked", "task": "choose recipients", "approval_id": "30e41c65-810e-4fa6-9b42-9214e9d0014f"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	email	{}	\N	\N
23	completed	1	25	2026-12-29 14:58:24.017094+00	2026-12-29 14:58:24.007044+00	2026-12-29 14:58:24.036185+00	2026-12-29 14:58:24.007044+00	1	{"args": "asked", "task": "choose recipients", "approval_id": "e2a68da9-28b4-4a63-9876-9d384d99b6f1"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	email	{}	\N	\N
25	completed	1	25	2026-12-29 14:58:24.038133+00	2026-12-29 14:58:24.011629+00	2026-12-29 14:58:24.05486+00	2026-12-29 14:58:24.011629+00	1	{"args": "changed", "task": "plan", "approval_id": "e2a68da9-28b4-4a63-9876-9d384d99b6f1"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
29	completed	1	25	2026-12-29 14:58:24.038133+00	2026-12-29 14:58:24.011629+00	2026-12-29 14:58:24.059611+00	2026-12-29 14:58:24.011629+00	1	{"args": "changed", "task": "plan", "approval_id": "e2a68da9-28b4-4a63-9876-9d384d99b6f1"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
77	available	0	25	\N	2026-12-29 14:58:24.169528+00	\N	2026-12-29 15:43:24.147325+00	1	{"args": "deadline near", "task": "plan", "approval_id": "84077010-02c5-4319-bcb6-382695034374"}	\N	\N	notification	{}	slack	{}	\N	\N
36	completed	1	25	2026-12-29 14:58:24.066345+00	2026-12-29 14:58:24.025208+00	2026-12-29 14:58:24.085768+00	2026-12-29 14:58:24.025208+00	1	{"args": "opened", "task": "plan", "approval_id": "64c6af4b-2e42-49cc-99f3-8752d45b6747"}	{vm_2026_12_29T14_58_23_756376}	\N	notification	{}	slack	{}	\N	\N
\.


--
-- Data for Name: river_leader; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.river_leader (elected_at, expires_at, leader_id, name) FROM stdin;
\.


--
-- Data for Name: river_migration; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.river_migration (line, version, created_at) FROM stdin;
main	1	2026-12-29 14:58:23.436837+00
main	2	2026-12-29 14:58:23.440897+00
main	3	2026-12-29 14:58:23.454391+00
main	4	2026-12-29 14:58:23.460799+00
main	5	2026-12-29 14:58:23.465185+00
main	6	2026-12-29 14:58:23.477357+00
main	7	2026-12-29 14:58:23.485457+00
main	8	2026-12-29 14:58:23.493334+00
\.


--
-- Data for Name: river_notification; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.river_notification (id, created_at, payload, topic) FROM stdin;
\.


--
-- Data for Name: river_queue; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.river_queue (name, created_at, metadata, paused_at, updated_at) FROM stdin;
webhook	2026-12-29 14:58:23.770794+00	{}	\N	2026-12-29 14:58:24.651306+00
email	2026-12-29 14:58:23.772554+00	{}	\N	2026-12-29 14:58:24.657799+00
slack	2026-12-29 14:58:23.773031+00	{}	\N	2026-12-29 14:58:24.658378+00
\.


--
-- Data for Name: role_mappings; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.role_mappings (id, role, group_name, email, created_at) FROM stdin;
2918ccec-70b7-44d3-a866-48b3b247dd76	lead	lead		2026-12-29 14:58:23.798506+00
43a15b2a-6c6d-4873-9e52-c84c14184150	owner	owner		2026-12-29 17:58:23.885319+00
e18e6bd0-d507-4c24-93bb-6c97510b0215	finance		fay@example.com	2026-12-29 17:58:23.924699+00
\.


--
-- Data for Name: scim_groups; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.scim_groups (id, display_name, external_id, known_as, created_at, modified_at, deleted) FROM stdin;
f90a0d7a-3e16-4f02-bbae-e96085207e49	lead		{"",lead}	2026-12-29 17:58:23.979919+00	2026-12-29 17:58:23.980259+00	f
\.


--
-- Data for Name: scim_members; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.scim_members (group_id, user_id, departed) FROM stdin;
f90a0d7a-3e16-4f02-bbae-e96085207e49	5b064eec-7a97-42e7-98f9-8e84b16d3fc3	f
\.


--
-- Data for Name: scim_users; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.scim_users (id, person_id, user_name, external_id, name, email, active, attributes, created_at, modified_at, deleted) FROM stdin;
5b064eec-7a97-42e7-98f9-8e84b16d3fc3	cc34edb1-2378-4851-8ddc-edab67b8e524	pat@example.com			pat@example.com	t	{"active":true,"userName":"pat@example.com"}	2026-12-29 17:58:23.97699+00	2026-12-29 17:58:23.976992+00	f
\.


--
-- Data for Name: sessions; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.sessions (secret_hash, person_id, provider_session, created_at, expires_at) FROM stdin;
\\xbe41bcb449e84108a8e0ccca914b707cbc0b24592af674d5ceab2fe0ba4b70fa	3f85b01f-4963-49ae-a901-f771a66b8d54	IHGWQ4GQSNROHPDNXPA66UPS2O	2026-12-29 14:58:23.810552+00	2026-12-30 02:58:23.810554+00
\\x2fd989b6026d8fd8a7e0f2f01a8d129d3c6b9a407b67efc522e7e02c63a6f6c9	3f85b01f-4963-49ae-a901-f771a66b8d54	JA4HZNELIBOVNB4OARFQHQF4MJ	2026-12-29 17:58:23.884472+00	2026-12-30 05:58:23.884474+00
\\x7a0a107557891403b4db33336b35d04390a6212046d45dc87249998a673c924c	6cc8f76f-f6a0-42c2-a94a-cd758a7e37c1	MDPSJJ5XY7WWDZPJPEGRWTOZUD	2026-12-29 17:58:23.903069+00	2026-12-30 05:58:23.903071+00
\\x6a71d908b5176475725489ae661f52084b07ddb6d85beac9c0f727610ae8e889	c405c4ba-39bd-41b6-a0b3-37fda842c085	OJCVZA5QHUKUWPQBX7FS53NRPR	2026-12-29 17:58:23.920509+00	2026-12-30 05:58:23.920512+00
\\xf7d81cbbf1c80facf460dcf9ce31278f3635a660ad07aade52ed6a4751c58161	eade7740-3670-4d25-9980-c149007cfa59	2COLI4F6IRP3NUYNTR2P6N57FE	2026-12-29 17:58:23.934195+00	2026-12-30 05:58:23.934197+00
\.


--
-- Data for Name: sign_ins; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.sign_ins (state_hash, verifier_hash, nonce, next_path, expires_at) FROM stdin;
\.


--
-- Data for Name: slack_link_offers; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.slack_link_offers (token_hash, user_id, name, email, guest, workspace, expires_at) FROM stdin;
\.


--
-- Data for Name: slack_links; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.slack_links (person_id, method, user_id, name, email, linked_at) FROM stdin;
\.


--
-- Data for Name: slack_messages; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.slack_messages (approval_id, purpose, audience, channel, ts, shown, lease, lease_until) FROM stdin;
eb3d0331-461c-4d0e-b927-4a09df89f8b1	card	C0APPROVALS				\N	\N
22560d68-ca2d-4ba2-bbc8-50b4afb86b01	card	C0APPROVALS	C0APPROVALS	1700000000.000001	3cfa126b571e2655c1ac5ada5e2d329397175ba3b6634bfd263877b0deaf14b0	\N	\N
30e41c65-810e-4fa6-9b42-9214e9d0014f	card	C0APPROVALS	C0APPROVALS	1700000000.000002	3370836667790d7d4a23ca13a9735c42305dd5b4a629993fefb5443e286f0e03	\N	\N
e2a68da9-28b4-4a63-9876-9d384d99b6f1	card	C0APPROVALS				\N	\N
c8b7eddb-54bf-4855-bae6-d4a6e32a8948	override	C0APPROVALS	C0APPROVALS	1700000000.000003	8605ab9adca243fdf48d69b3ce6dc5d99f822eea393393443070d9ccddaef23a	\N	\N
c8b7eddb-54bf-4855-bae6-d4a6e32a8948	card	C0APPROVALS				\N	\N
319c6a1d-ed45-4aba-b5b8-37e70e49522b	card	C0APPROVALS				\N	\N
84077010-02c5-4319-bcb6-382695034374	card	C0APPROVALS				\N	\N
d812a36a-842a-491c-9bbe-a4f924c5d69c	card	C0APPROVALS				\N	\N
ba462efa-9961-4429-aebd-e0ea12340ea1	card	C0APPROVALS				\N	\N
11e06a04-daaa-41a1-b3fa-da4a135a46a1	card	C0APPROVALS				\N	\N
f8bd84ae-688e-471d-8aee-a437d1fe4173	card	C0APPROVALS				\N	\N
cf40e478-b15c-4afe-a65d-54cfa706e981	card	C0APPROVALS				\N	\N
6d458ac3-725d-4308-8467-adf61ae50cb3	card	C0APPROVALS	C0APPROVALS	1700000000.000004	01140b18469335dd576e5a6e51b9d89e0ae03769b50c3d74a8ec52a3a23bac8e	\N	\N
3fdc965e-f9e4-4c8d-b21a-7bed69e0f836	card	C0APPROVALS	C0APPROVALS	1700000000.000005	ba4d45d50cce95e1c1677fd3b51ff0e554ab3116ece29baabab1162644ad4ba9	\N	\N
dbf47c3d-6ca3-4043-9867-9ec22e105b37	card	C0APPROVALS				\N	\N
26f6938a-f61b-4d37-b0c8-4425c41275c3	card	C0APPROVALS				\N	\N
\.


--
-- Data for Name: webhooks; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhooks (id, client_id, url, secret, created_at, disabled_at) FROM stdin;
259cc002-1b9c-4a07-a33a-0dc92208e7ca	7e07dacb-7047-4767-9976-822d19e72820	http://127.0.0.1:44795	\\xff5496c60f702ff38e57af6e4633df723e81a75e5a9fb6e64edef50e5271fe37bf1e63cf6126922ca0788350d5088a4a832c1e9f33731d2e98684b6d	2026-12-29 17:58:24.649563+00	\N
\.


--
-- Name: approvals_number_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.approvals_number_seq', 23, true);


--
-- Name: events_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.events_id_seq', 104, true);


--
-- Name: goose_db_version_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.goose_db_version_id_seq', 12, true);


--
-- Name: portal_clock_offset; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.portal_clock_offset', 10800000000, true);


--
-- Name: river_job_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.river_job_id_seq', 196, true);


--
-- Name: river_notification_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.river_notification_id_seq', 1, false);


--
-- Name: approval_tags approval_tags_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.approval_tags
    ADD CONSTRAINT approval_tags_pkey PRIMARY KEY (tag, number);


--
-- Name: approvals approvals_number_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.approvals
    ADD CONSTRAINT approvals_number_key UNIQUE (number);


--
-- Name: approvals approvals_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.approvals
    ADD CONSTRAINT approvals_pkey PRIMARY KEY (id);


--
-- Name: batch_members batch_members_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.batch_members
    ADD CONSTRAINT batch_members_pkey PRIMARY KEY (approval_id, action_id);


--
-- Name: canceled_runs canceled_runs_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.canceled_runs
    ADD CONSTRAINT canceled_runs_pkey PRIMARY KEY (client_id, run_id);


--
-- Name: chain_head chain_head_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.chain_head
    ADD CONSTRAINT chain_head_pkey PRIMARY KEY (only_row);


--
-- Name: client_keys client_keys_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.client_keys
    ADD CONSTRAINT client_keys_pkey PRIMARY KEY (id);


--
-- Name: client_keys client_keys_secret_hash_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.client_keys
    ADD CONSTRAINT client_keys_secret_hash_key UNIQUE (secret_hash);


--
-- Name: clients clients_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.clients
    ADD CONSTRAINT clients_pkey PRIMARY KEY (id);


--
-- Name: decisions decisions_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.decisions
    ADD CONSTRAINT decisions_pkey PRIMARY KEY (approval_id, person_id);


--
-- Name: denials denials_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.denials
    ADD CONSTRAINT denials_pkey PRIMARY KEY (operation_hash, client_id, beneficiary, approval_id);


--
-- Name: emails emails_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.emails
    ADD CONSTRAINT emails_pkey PRIMARY KEY (approval_id, person_id, occasion);


--
-- Name: event_blocks event_blocks_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.event_blocks
    ADD CONSTRAINT event_blocks_pkey PRIMARY KEY (block);


--
-- Name: event_counts event_counts_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.event_counts
    ADD CONSTRAINT event_counts_pkey PRIMARY KEY (hour, measure, detail);


--
-- Name: event_seals event_seals_event_id_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.event_seals
    ADD CONSTRAINT event_seals_event_id_key UNIQUE (event_id);


--
-- Name: event_seals event_seals_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.event_seals
    ADD CONSTRAINT event_seals_pkey PRIMARY KEY (seq);


--
-- Name: event_tags event_tags_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.event_tags
    ADD CONSTRAINT event_tags_pkey PRIMARY KEY (tag, block);


--
-- Name: events events_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (id);


--
-- Name: executions executions_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.executions
    ADD CONSTRAINT executions_pkey PRIMARY KEY (id);


--
-- Name: goose_db_version goose_db_version_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.goose_db_version
    ADD CONSTRAINT goose_db_version_pkey PRIMARY KEY (id);


--
-- Name: logout_tokens logout_tokens_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.logout_tokens
    ADD CONSTRAINT logout_tokens_pkey PRIMARY KEY (id_hash);


--
-- Name: notification_choices notification_choices_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.notification_choices
    ADD CONSTRAINT notification_choices_pkey PRIMARY KEY (person_id);


--
-- Name: notification_tests notification_tests_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.notification_tests
    ADD CONSTRAINT notification_tests_pkey PRIMARY KEY (channel);


--
-- Name: people people_issuer_subject_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.people
    ADD CONSTRAINT people_issuer_subject_key UNIQUE (issuer, subject);


--
-- Name: people people_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.people
    ADD CONSTRAINT people_pkey PRIMARY KEY (id);


--
-- Name: personal_tokens personal_tokens_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.personal_tokens
    ADD CONSTRAINT personal_tokens_pkey PRIMARY KEY (id);


--
-- Name: personal_tokens personal_tokens_secret_hash_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.personal_tokens
    ADD CONSTRAINT personal_tokens_secret_hash_key UNIQUE (secret_hash);


--
-- Name: policies policies_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.policies
    ADD CONSTRAINT policies_pkey PRIMARY KEY (version);


--
-- Name: retention_progress retention_progress_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.retention_progress
    ADD CONSTRAINT retention_progress_pkey PRIMARY KEY (only_row);


--
-- Name: river_job river_job_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.river_job
    ADD CONSTRAINT river_job_pkey PRIMARY KEY (id);


--
-- Name: river_leader river_leader_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.river_leader
    ADD CONSTRAINT river_leader_pkey PRIMARY KEY (name);


--
-- Name: river_migration river_migration_pkey1; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.river_migration
    ADD CONSTRAINT river_migration_pkey1 PRIMARY KEY (line, version);


--
-- Name: river_notification river_notification_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.river_notification
    ADD CONSTRAINT river_notification_pkey PRIMARY KEY (id);


--
-- Name: river_queue river_queue_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.river_queue
    ADD CONSTRAINT river_queue_pkey PRIMARY KEY (name);


--
-- Name: role_mappings role_mappings_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.role_mappings
    ADD CONSTRAINT role_mappings_pkey PRIMARY KEY (id);


--
-- Name: role_mappings role_mappings_role_group_name_email_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.role_mappings
    ADD CONSTRAINT role_mappings_role_group_name_email_key UNIQUE (role, group_name, email);


--
-- Name: scim_groups scim_groups_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.scim_groups
    ADD CONSTRAINT scim_groups_pkey PRIMARY KEY (id);


--
-- Name: scim_members scim_members_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.scim_members
    ADD CONSTRAINT scim_members_pkey PRIMARY KEY (group_id, user_id);


--
-- Name: scim_users scim_users_person_id_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.scim_users
    ADD CONSTRAINT scim_users_person_id_key UNIQUE (person_id);


--
-- Name: scim_users scim_users_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.scim_users
    ADD CONSTRAINT scim_users_pkey PRIMARY KEY (id);


--
-- Name: sessions sessions_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (secret_hash);


--
-- Name: sign_ins sign_ins_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.sign_ins
    ADD CONSTRAINT sign_ins_pkey PRIMARY KEY (state_hash);


--
-- Name: slack_link_offers slack_link_offers_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.slack_link_offers
    ADD CONSTRAINT slack_link_offers_pkey PRIMARY KEY (token_hash);


--
-- Name: slack_links slack_links_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.slack_links
    ADD CONSTRAINT slack_links_pkey PRIMARY KEY (person_id);


--
-- Name: slack_links slack_links_user_id_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.slack_links
    ADD CONSTRAINT slack_links_user_id_key UNIQUE (user_id);


--
-- Name: slack_messages slack_messages_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.slack_messages
    ADD CONSTRAINT slack_messages_pkey PRIMARY KEY (approval_id, purpose, audience);


--
-- Name: webhooks webhooks_client_id_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhooks
    ADD CONSTRAINT webhooks_client_id_key UNIQUE (client_id);


--
-- Name: webhooks webhooks_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhooks
    ADD CONSTRAINT webhooks_pkey PRIMARY KEY (id);


--
-- Name: approval_tags_by_approval; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX approval_tags_by_approval ON public.approval_tags USING btree (number);


--
-- Name: approvals_by_call; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX approvals_by_call ON public.approvals USING btree (call_key, number);


--
-- Name: approvals_by_client; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX approvals_by_client ON public.approvals USING btree (client_id, number);


--
-- Name: approvals_by_operation_key; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX approvals_by_operation_key ON public.approvals USING btree (client_id, run_id, operation_key, number) WHERE (operation_key <> ''::text);


--
-- Name: approvals_by_status; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX approvals_by_status ON public.approvals USING btree (status, number);


--
-- Name: approvals_one_open_per_call; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX approvals_one_open_per_call ON public.approvals USING btree (call_key) WHERE (settled_at IS NULL);


--
-- Name: approvals_open_by_deadline; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX approvals_open_by_deadline ON public.approvals USING btree (expires_at, number) WHERE (settled_at IS NULL);


--
-- Name: approvals_pending_by_client; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX approvals_pending_by_client ON public.approvals USING btree (client_id, expires_at) WHERE ((status)::text = 'pending'::text);


--
-- Name: approvals_pending_by_policy; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX approvals_pending_by_policy ON public.approvals USING btree (policy_version) WHERE ((status)::text = 'pending'::text);


--
-- Name: approvals_to_erase; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX approvals_to_erase ON public.approvals USING btree (settled_at) WHERE ((settled_at IS NOT NULL) AND (erased_at IS NULL));


--
-- Name: client_keys_by_client; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX client_keys_by_client ON public.client_keys USING btree (client_id);


--
-- Name: clients_by_name; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX clients_by_name ON public.clients USING btree (lower(name));


--
-- Name: event_seals_by_client; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX event_seals_by_client ON public.event_seals USING btree (client_id, seq) WHERE (client_id IS NOT NULL);


--
-- Name: events_by_approval; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX events_by_approval ON public.events USING btree (approval_id, id) WHERE (approval_id IS NOT NULL);


--
-- Name: executions_awaited; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX executions_awaited ON public.executions USING btree (operation_hash, report_by) WHERE (((status)::text = 'unreported'::text) AND (report_by IS NOT NULL));


--
-- Name: executions_by_operation; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX executions_by_operation ON public.executions USING btree (operation_hash, released_at);


--
-- Name: executions_by_report_deadline; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX executions_by_report_deadline ON public.executions USING btree (report_by) WHERE (((status)::text = 'unreported'::text) AND (report_by IS NOT NULL));


--
-- Name: executions_by_time; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX executions_by_time ON public.executions USING btree (released_at);


--
-- Name: executions_once_per_attempt; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX executions_once_per_attempt ON public.executions USING btree (attempt_key) WHERE (attempt_key IS NOT NULL);


--
-- Name: executions_once_per_idempotency_key; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX executions_once_per_idempotency_key ON public.executions USING btree (operation_hash, client_id, idempotency_key) WHERE ((idempotency_key <> ''::text) AND ((status)::text <> ALL (ARRAY['failed'::text, 'not_submitted'::text])));


--
-- Name: executions_once_per_operation_key; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX executions_once_per_operation_key ON public.executions USING btree (client_id, run_id, operation_key) WHERE ((operation_key <> ''::text) AND ((status)::text <> ALL (ARRAY['failed'::text, 'not_submitted'::text])));


--
-- Name: executions_once_per_slot; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX executions_once_per_slot ON public.executions USING btree (approval_id, slot) WHERE (approval_id IS NOT NULL);


--
-- Name: executions_unsettled; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX executions_unsettled ON public.executions USING btree (operation_hash, client_id) WHERE ((status)::text = ANY (ARRAY['in_flight'::text, 'unknown'::text]));


--
-- Name: people_by_email; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX people_by_email ON public.people USING btree (lower(email));


--
-- Name: people_by_group; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX people_by_group ON public.people USING gin (groups) WITH (fastupdate=off);


--
-- Name: people_by_name; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX people_by_name ON public.people USING btree (lower(COALESCE(NULLIF(name, ''::text), email)), id);


--
-- Name: people_by_scim_user; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX people_by_scim_user ON public.people USING btree (scim_user_id) WHERE (scim_user_id IS NOT NULL);


--
-- Name: people_by_verified_email; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX people_by_verified_email ON public.people USING btree (verified_email);


--
-- Name: personal_tokens_by_person; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX personal_tokens_by_person ON public.personal_tokens USING btree (person_id);


--
-- Name: river_job_args_index; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX river_job_args_index ON public.river_job USING gin (args);


--
-- Name: river_job_kind; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX river_job_kind ON public.river_job USING btree (kind);


--
-- Name: river_job_metadata_index; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX river_job_metadata_index ON public.river_job USING gin (metadata);


--
-- Name: river_job_prioritized_fetching_index; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX river_job_prioritized_fetching_index ON public.river_job USING btree (state, queue, priority, scheduled_at, id);


--
-- Name: river_job_state_and_finalized_at_index; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX river_job_state_and_finalized_at_index ON public.river_job USING btree (state, finalized_at) WHERE (finalized_at IS NOT NULL);


--
-- Name: river_job_unique_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX river_job_unique_idx ON public.river_job USING btree (unique_key) WHERE ((unique_key IS NOT NULL) AND (unique_states IS NOT NULL) AND public.river_job_state_in_bitmask(unique_states, state));


--
-- Name: river_notification_created_at_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX river_notification_created_at_idx ON public.river_notification USING btree (created_at);


--
-- Name: river_notification_topic_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX river_notification_topic_id_idx ON public.river_notification USING btree (topic, id);


--
-- Name: role_mappings_by_email; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX role_mappings_by_email ON public.role_mappings USING btree (email) WHERE (email <> ''::text);


--
-- Name: role_mappings_by_group; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX role_mappings_by_group ON public.role_mappings USING btree (group_name) WHERE (group_name <> ''::text);


--
-- Name: scim_groups_by_external_id; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX scim_groups_by_external_id ON public.scim_groups USING btree (external_id) WHERE (NOT deleted);


--
-- Name: scim_groups_by_name; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX scim_groups_by_name ON public.scim_groups USING btree (lower(display_name)) WHERE (NOT deleted);


--
-- Name: scim_members_by_user; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX scim_members_by_user ON public.scim_members USING btree (user_id);


--
-- Name: scim_users_by_active_email; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX scim_users_by_active_email ON public.scim_users USING btree (email) WHERE (active AND (email <> ''::text));


--
-- Name: scim_users_by_email; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX scim_users_by_email ON public.scim_users USING btree (lower(email));


--
-- Name: scim_users_by_external_id; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX scim_users_by_external_id ON public.scim_users USING btree (external_id) WHERE (NOT deleted);


--
-- Name: scim_users_by_name; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX scim_users_by_name ON public.scim_users USING btree (lower(user_name)) WHERE (NOT deleted);


--
-- Name: scim_users_in_order; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX scim_users_in_order ON public.scim_users USING btree (created_at, id) WHERE (NOT deleted);


--
-- Name: sessions_by_person; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX sessions_by_person ON public.sessions USING btree (person_id);


--
-- Name: sessions_by_provider_session; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX sessions_by_provider_session ON public.sessions USING btree (provider_session) WHERE (provider_session <> ''::text);


--
-- Name: batch_members batch_members_approval_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.batch_members
    ADD CONSTRAINT batch_members_approval_id_fkey FOREIGN KEY (approval_id) REFERENCES public.approvals(id);


--
-- Name: client_keys client_keys_client_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.client_keys
    ADD CONSTRAINT client_keys_client_id_fkey FOREIGN KEY (client_id) REFERENCES public.clients(id);


--
-- Name: decisions decisions_approval_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.decisions
    ADD CONSTRAINT decisions_approval_id_fkey FOREIGN KEY (approval_id) REFERENCES public.approvals(id);


--
-- Name: decisions decisions_person_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.decisions
    ADD CONSTRAINT decisions_person_id_fkey FOREIGN KEY (person_id) REFERENCES public.people(id);


--
-- Name: denials denials_approval_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.denials
    ADD CONSTRAINT denials_approval_id_fkey FOREIGN KEY (approval_id) REFERENCES public.approvals(id);


--
-- Name: emails emails_approval_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.emails
    ADD CONSTRAINT emails_approval_id_fkey FOREIGN KEY (approval_id) REFERENCES public.approvals(id) ON DELETE CASCADE;


--
-- Name: emails emails_person_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.emails
    ADD CONSTRAINT emails_person_id_fkey FOREIGN KEY (person_id) REFERENCES public.people(id) ON DELETE CASCADE;


--
-- Name: executions executions_approval_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.executions
    ADD CONSTRAINT executions_approval_id_fkey FOREIGN KEY (approval_id) REFERENCES public.approvals(id);


--
-- Name: notification_choices notification_choices_person_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.notification_choices
    ADD CONSTRAINT notification_choices_person_id_fkey FOREIGN KEY (person_id) REFERENCES public.people(id) ON DELETE CASCADE;


--
-- Name: people people_scim_user_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.people
    ADD CONSTRAINT people_scim_user_id_fkey FOREIGN KEY (scim_user_id) REFERENCES public.scim_users(id);


--
-- Name: personal_tokens personal_tokens_person_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.personal_tokens
    ADD CONSTRAINT personal_tokens_person_id_fkey FOREIGN KEY (person_id) REFERENCES public.people(id);


--
-- Name: scim_members scim_members_group_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.scim_members
    ADD CONSTRAINT scim_members_group_id_fkey FOREIGN KEY (group_id) REFERENCES public.scim_groups(id);


--
-- Name: scim_members scim_members_user_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.scim_members
    ADD CONSTRAINT scim_members_user_id_fkey FOREIGN KEY (user_id) REFERENCES public.scim_users(id);


--
-- Name: scim_users scim_users_person_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.scim_users
    ADD CONSTRAINT scim_users_person_id_fkey FOREIGN KEY (person_id) REFERENCES public.people(id);


--
-- Name: sessions sessions_person_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT sessions_person_id_fkey FOREIGN KEY (person_id) REFERENCES public.people(id);


--
-- Name: slack_links slack_links_person_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.slack_links
    ADD CONSTRAINT slack_links_person_id_fkey FOREIGN KEY (person_id) REFERENCES public.people(id) ON DELETE CASCADE;


--
-- Name: slack_messages slack_messages_approval_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.slack_messages
    ADD CONSTRAINT slack_messages_approval_id_fkey FOREIGN KEY (approval_id) REFERENCES public.approvals(id) ON DELETE CASCADE;


--
-- Name: webhooks webhooks_client_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhooks
    ADD CONSTRAINT webhooks_client_id_fkey FOREIGN KEY (client_id) REFERENCES public.clients(id);


--
-- PostgreSQL database dump complete
--


