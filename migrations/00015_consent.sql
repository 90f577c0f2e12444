-- +goose Up

-- A sign-in that has asked for consent is not repeated, whether or not it brings a refresh token.
ALTER TABLE sign_ins ADD consent boolean NOT NULL DEFAULT false;
