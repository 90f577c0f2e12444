package restore

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/signin"
	"github.com/countersign-portal/countersign/internal/lifecycle"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

var byPortal = audit.System("restore")

// Declare deals with a restore that is known from outside the database.
func (w *Watch) Declare(ctx context.Context, cause Cause) (Restore, error) {
	return w.repair(ctx, cause)
}

// repair brings the marker up to date, and in the same transaction voids what a restore revived, if there was one.
// It inspects again under the release lock, so of the processes that notice one restore only the first acts.
func (w *Watch) repair(ctx context.Context, declared Cause) (done Restore, err error) {
	w.repairing.Lock()
	defer w.repairing.Unlock()
	db, err := database.Open(ctx, w.config.URL)
	if err != nil {
		return done, err
	}
	defer db.Close()
	at, _, err := locateDB(ctx, db)
	if err != nil {
		return done, err
	}
	err = db.Transact(ctx, func(tx *database.Tx) error {
		if err := tx.HoldReleases(); err != nil {
			return err
		}
		found, err := inspect(tx.Send, at, w.progress())
		cause := cmp.Or(declared, found.cause(w.config.SynchronousFailover))
		switch {
		case err != nil:
			return err
		case cause == "":
			return writeMarker(tx, at.or(found.marked))
		case declared == "" && (!found.hasMarker || !found.complete):
			return errStillLoading
		}
		if err := writeMarker(tx, at); err != nil {
			return err
		}
		done = Restore{ID: max(found.reached.restores, found.seen.restores) + 1, Cause: cause, LastEventID: found.reached.eventID}
		return done.void(tx)
	})
	if err != nil {
		return Restore{}, fmt.Errorf("make a restored database safe: %w", err)
	}
	if done.ID != 0 {
		w.config.Log.Error("the database has gone back to an earlier state", "cause", done.Cause, "approvals_voided", done.ApprovalsVoided,
			"sessions_ended", done.SessionsEnded, "lost", strings.Join(done.Losses(), " "))
	}
	return done, nil
}

// void ends the open approvals and the sessions, and records the restore. It tells nobody: Announce does.
func (r *Restore) void(tx *database.Tx) (err error) {
	events, actor := &audit.Log{}, byPortal
	if r.Cause == Declared {
		actor = identity.CommandLine.Actor()
	}
	if r.NoticedAt, err = tx.Now(); err != nil {
		return err
	}
	if err := tx.Query().Table("chain_head").Select("seq").Scan(&r.LastSeq).Error; err != nil {
		return err
	}
	if r.SessionsEnded, err = signin.EndRestoredSessions(tx); err != nil {
		return err
	}
	if r.ApprovalsVoided, err = lifecycle.VoidRestored(tx, events, actor); err != nil {
		return err
	}
	if err := tx.Query().Create(r).Error; err != nil {
		return err
	}
	return events.Emit(tx, audit.Event{Type: Noticed, Actor: actor, Payload: audit.Payload{
		Code: string(r.Cause), Reason: r.Summary(),
		Details: map[string]string{
			"restore": strconv.FormatInt(r.ID, 10), "last_seq": strconv.FormatInt(r.LastSeq, 10),
			"approvals_voided": strconv.Itoa(r.ApprovalsVoided), "sessions_ended": strconv.FormatInt(r.SessionsEnded, 10),
		},
	}})
}
