package database

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// ShareReleaseLock takes the advisory lock that every judgement holds shared, and that HoldReleases takes alone.
const ShareReleaseLock = "SELECT pg_advisory_xact_lock_shared(1129534286, 1)"

const (
	tryReleaseLock = `SAVEPOINT try_release_lock; SET LOCAL lock_timeout = %d; SELECT pg_advisory_xact_lock(1129534286, 1);
		SET LOCAL lock_timeout TO DEFAULT; RELEASE try_release_lock`
	undoFailedTry      = `ROLLBACK TO try_release_lock; RELEASE try_release_lock`
	releaseLockHolders = `SELECT virtualtransaction FROM pg_locks
		WHERE locktype = 'advisory' AND (classid, objid, objsubid) = (1129534286, 1, 2) AND granted AND pid <> pg_backend_pid()
			AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`

	shortestTry  = 25 * time.Millisecond
	longestTry   = 30 * time.Second
	pollInterval = 25 * time.Millisecond
)

// HoldReleases waits for the judgements in flight and keeps new ones out until this transaction ends.
// Whatever changes the policy or takes authority away calls it first, before any row lock, so that no release
// is judged on facts that have been replaced by the time it commits.
//
// While it queues for the lock, new judgements queue behind it. So it queues only briefly, and if a judgement is
// stuck it waits for that one outside the queue. Each try is longer than the last, so that a steady stream of slow
// judgements cannot keep it out for ever.
func (tx *Tx) HoldReleases() error {
	for try := shortestTry; ; try = min(4*try, longestTry) {
		if err := tx.Query().Exec(fmt.Sprintf(tryReleaseLock, try.Milliseconds())).Error; !LockTimedOut(err) {
			return err
		}
		if err := tx.Query().Exec(undoFailedTry).Error; err != nil {
			return err
		}
		if err := tx.awaitReleaseLockHolders(); err != nil {
			return err
		}
	}
}

// awaitReleaseLockHolders returns once the transactions that hold the release lock now have ended.
func (tx *Tx) awaitReleaseLockHolders() error {
	var awaited []string
	err := tx.Query().Raw(releaseLockHolders).Scan(&awaited).Error
	for err == nil && len(awaited) > 0 {
		time.Sleep(pollInterval) // The next statement fails if the context has ended.
		var holders []string
		err = tx.Query().Raw(releaseLockHolders).Scan(&holders).Error
		awaited = slices.DeleteFunc(awaited, func(holder string) bool { return !slices.Contains(holders, holder) })
	}
	return err
}

// LockTimedOut reports whether a statement gave up after waiting lock_timeout for a lock.
func LockTimedOut(err error) bool {
	const lockNotAvailable = "55P03"
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	return ok && refusal.Code == lockNotAvailable
}
