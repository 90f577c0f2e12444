-- +goose Up

-- The approved change that made the key, until its author has collected it. Until then nobody knows the key's secret.
ALTER TABLE client_keys ADD uncollected_from uuid;
