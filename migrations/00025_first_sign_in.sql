-- +goose Up

-- A first sign-in does not hold releases, so a request for the person's address can be opened at the same moment. The
-- advisory lock (1129534286, 3) orders the two: either take_address finds the request, or the request finds the person.

-- Records that the provider or the directory now gives a person this address.
-- +goose StatementBegin
CREATE OR REPLACE FUNCTION take_address(person uuid, taken text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_advisory_xact_lock(1129534286, 3);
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
CREATE FUNCTION find_new_holder() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_advisory_xact_lock_shared(1129534286, 3);
    NEW.for_person_id := (beneficiary_of(NEW.on_behalf_of, NULL)).person;
    RETURN NEW;
END
$$;
-- +goose StatementEnd

CREATE TRIGGER find_new_holder BEFORE INSERT ON approvals FOR EACH ROW
    WHEN (NEW.for_person_id IS NULL AND NEW.on_behalf_of <> '') EXECUTE FUNCTION find_new_holder();
