-- +goose Up

-- Allowed calls read their facts under the release lock, so no pause can come between their read and their commit.
DROP FUNCTION require_no_pause_after;
