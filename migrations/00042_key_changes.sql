-- +goose Up

-- Evidence finds the checkpoint that vouches for an old key without reading the chain. Only a change of key adds an entry.
CREATE INDEX event_seals_by_previous_key ON event_seals (previous_key, seq) WHERE previous_key IS NOT NULL;
