package database

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	relistenDelay = 250 * time.Millisecond
	// A connection that was cut without a word is found by a ping after this much silence.
	listenPingInterval = 10 * time.Second
)

// Listen calls notified with the payload of each NOTIFY on channel until ctx ends, on a connection of its own.
// It reconnects by itself and calls connected each time, because notifications sent meanwhile are lost.
func (db *DB) Listen(ctx context.Context, log *slog.Logger, channel string, connected func(), notified func(payload string)) {
	for reported := false; ; reported = true {
		err := db.listenOnce(ctx, channel, func() { reported = false; connected() }, notified)
		if ctx.Err() == nil && !reported {
			log.Warn("lost the connection that listens for decisions; reconnecting", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(relistenDelay):
		}
	}
}

func (db *DB) listenOnce(ctx context.Context, channel string, connected func(), notified func(string)) error {
	conn, err := pgx.ConnectConfig(ctx, db.ConnConfig())
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(ctx) }()
	if err := db.watchPooler(ctx, conn); err != nil {
		return err
	}
	if err := db.examine(ctx, conn); err != nil {
		return err
	}
	if _, err := conn.Exec(ctx, "LISTEN "+pgx.Identifier{channel}.Sanitize()); err != nil {
		return err
	}
	connected()
	for {
		quiet, cancel := context.WithTimeout(ctx, listenPingInterval)
		notification, err := conn.WaitForNotification(quiet)
		cancel()
		if errors.Is(err, context.DeadlineExceeded) {
			patience, cancel := context.WithTimeout(ctx, connectTimeout)
			err = conn.Ping(patience)
			cancel()
			if err == nil {
				err = db.watchPooler(ctx, conn)
			}
		}
		if err != nil {
			return err
		}
		if notification != nil {
			notified(notification.Payload)
		}
	}
}
