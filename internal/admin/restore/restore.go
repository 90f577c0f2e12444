// Package restore notices that the database has gone back to an earlier state, and voids what that may have revived.
package restore

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

const (
	// Noticed marks the place in the audit log after which history was lost.
	Noticed audit.Type = "database_restored"
	// Dismissed records that an admin has read what a restore lost.
	Dismissed audit.Type = "restore_dismissed"
)

// Cause says how a restore was noticed.
type Cause string

// The causes.
const (
	DumpLoaded      Cause = "dump_loaded"
	NewTimeline     Cause = "new_timeline"
	DirectoryCopied Cause = "directory_copied"
	HistoryShorter  Cause = "history_shorter"
	Declared        Cause = "declared"
)

var explanations = map[Cause]string{
	DumpLoaded:      "The database was loaded from a dump, or moved to another cluster.",
	NewTimeline:     "A standby was promoted, or the database was recovered to a point in time.",
	DirectoryCopied: "The data directory is a copy.",
	HistoryShorter:  "The database lacks records that a running replica had seen.",
	Declared:        "An operator ran portal after-restore.",
}

// Restore is one occasion on which the database was found to have gone back.
type Restore struct {
	// ID counts restores from 1.
	ID              int64 `gorm:"primaryKey;autoIncrement:false"`
	NoticedAt       time.Time
	Cause           Cause
	ApprovalsVoided int
	SessionsEnded   int64
	// LastSeq is the last event that the backup held sealed.
	LastSeq int64
	// The restore's own events come after LastEventID. Announced says that their notifications have been queued.
	LastEventID int64
	Announced   bool
	DismissedAt *time.Time
}

// Summary says what was noticed, and what the portal did about it.
func (r Restore) Summary() string {
	return fmt.Sprintf("%s Open approvals made stale: %d. Browser sessions ended: %d.", explanations[r.Cause], r.ApprovalsVoided, r.SessionsEnded)
}

// Losses says what the portal cannot put right, and what an admin should do about each.
func (r Restore) Losses() []string {
	return []string{
		"Keys, tokens and passkeys revoked since the backup work again. Revoke them again.",
		"Suspensions, offboardings and changes of roles or policy since then are undone. Repeat them, and have your directory push everyone again.",
		"Pauses made since then are gone, and an observation that was ended early is running again. Pause again, and check which clients are observed.",
		"Denials and releases since then are forgotten. Check at the target before you approve a call that may have run.",
		fmt.Sprintf("Audit events since then are gone, and their numbers will be used again. Set readers of /events back to %d.", r.LastSeq),
	}
}

// Restores reads and dismisses the restores of one database.
type Restores struct {
	DB     *database.DB
	Events *audit.Log
}

// List returns every restore, newest first. Only an admin may.
func (s *Restores) List(ctx context.Context, caller identity.Caller) (found []Restore, err error) {
	if err := caller.RequireAdmin(); err != nil {
		return nil, err
	}
	err = s.DB.Query(ctx).Order("id DESC").Find(&found).Error
	return found, err
}

// Dismiss takes a restore's banner away for every admin. Only an admin may, and repeating it is no error.
func (s *Restores) Dismiss(ctx context.Context, caller identity.Caller, id string) error {
	if err := caller.RequireAdmin(); err != nil {
		return err
	}
	errNoRestore := problem.New(problem.NotFound, "There is no such restore.")
	number, err := strconv.ParseInt(id, 10, 64)
	if err != nil {
		return errNoRestore
	}
	return s.DB.Transact(ctx, func(tx *database.Tx) error {
		var found Restore
		switch err := tx.Query().Clauses(forUpdate).Where("id = ?", number).Find(&found).Error; {
		case err != nil:
			return err
		case found.ID == 0:
			return errNoRestore
		case found.DismissedAt != nil:
			return nil
		}
		if err := tx.Query().Model(&found).Update("dismissed_at", gorm.Expr("portal_now()")).Error; err != nil {
			return err
		}
		details := map[string]string{"restore": strconv.FormatInt(found.ID, 10)}
		return s.Events.Emit(tx, audit.Event{Type: Dismissed, Actor: caller.Actor(), Payload: audit.Payload{Details: details}})
	})
}

var forUpdate = clause.Locking{Strength: clause.LockingStrengthUpdate}

// Announce queues the notifications of restores that have had none. It is a step of its own because a restore may be
// noticed by a command, which has no channels.
func (s *Restores) Announce(ctx context.Context) error {
	var waiting []Restore
	if err := s.DB.Query(ctx).Where("NOT announced").Order("id").Find(&waiting).Error; err != nil || len(waiting) == 0 {
		return err
	}
	return s.DB.Transact(ctx, func(tx *database.Tx) error {
		if err := tx.Query().Clauses(forUpdate).Where("NOT announced").Order("id").Find(&waiting).Error; err != nil || len(waiting) == 0 {
			return err
		}
		var events []struct {
			Type    audit.Type
			Payload audit.Payload `gorm:"serializer:json"`
		}
		err := tx.Query().Table("events").Select("type", "payload").Where("id > ?", waiting[0].LastEventID).
			Where("type = ? OR type = ? AND payload ->> 'code' = ?", Noticed, audit.Stale, approval.DatabaseRestored).Order("id").Find(&events).Error
		if err != nil {
			return err
		}
		for _, event := range events {
			if err := s.Events.Publish(tx, audit.Event{Type: event.Type, Actor: byPortal, Payload: event.Payload}); err != nil {
				return err
			}
		}
		return tx.Query().Model(&waiting).Update("announced", true).Error
	})
}
