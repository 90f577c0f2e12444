-- +goose Up

-- Set by a call that fails, and cleared by one that gets through.
ALTER TABLE webhooks ADD failing_since timestamptz, ADD last_error text NOT NULL DEFAULT '';

-- Events are now also found by request, by chart and by each approver of a grant. The portal rebuilds the summaries,
-- and reads the events themselves until it has.
TRUNCATE event_blocks, event_tags, event_counts;
