package chain

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

const exportPageSize = 1000

// Page is one stretch of an export.
type Page struct {
	// Lines is whole lines, or empty if nothing has been sealed since.
	Lines []byte
	// Last is where to go on from.
	Last Pin
	More bool
}

// ParsePlace reads SEQ:HASH, or a SEQ alone, which gives a pin with no hash. Zero and nothing mean the start.
func ParsePlace(text string) (Pin, error) {
	text = strings.TrimSpace(text)
	if seq, err := strconv.ParseUint(text, 10, 62); err == nil || text == "" {
		return Pin{Seq: int64(seq)}, nil
	}
	pin, err := ParsePin(text)
	if err != nil {
		return pin, errors.New("give the seq of the last event that you have, or better SEQ:HASH with its hash")
	}
	return pin, nil
}

// ReadPage returns the events after a place, as they are stored and without checking them. It is a Conflict if this
// database's chain does not pass through that place, since going on would skip events.
func ReadPage(ctx context.Context, db *database.DB, after Pin) (Page, error) {
	end, err := Head(ctx, db)
	if err != nil {
		return Page{}, err
	}
	// One statement reads the place and what follows it, so both are of the same history.
	entries, err := Select(ctx, db, 1+exportPageSize, "s.seq >= ? AND s.seq <= ?", max(after.Seq, 1), end.Seq)
	if err != nil {
		return Page{}, err
	}
	if after.Seq > 0 {
		if err := requirePlace(ctx, db, after, entries); err != nil {
			return Page{}, err
		}
		entries = entries[1:]
	}
	page := Page{Last: after}
	for _, e := range entries[:min(len(entries), exportPageSize)] {
		page.Last, page.More = Pin{e.Seq, e.Hash}, e.Seq < end.Seq
		if page.Lines, err = appendLine(page.Lines, e, !page.More); err != nil {
			return Page{}, err
		}
	}
	return page, nil
}

// requirePlace checks that the entries begin with the event that the reader has.
func requirePlace(ctx context.Context, db *database.DB, place Pin, entries []Entry) error {
	found := len(entries) > 0 && entries[0].Seq == place.Seq
	if found && place.Hash.among(entries[0].Hash) {
		return nil
	}
	var restoredTo sql.NullInt64
	if err := db.Query(ctx).Table("restores").Where("last_seq < ?", place.Seq).Select("min(last_seq)").Scan(&restoredTo).Error; err != nil {
		return fmt.Errorf("look for restores: %w", err)
	}
	cause := "The log was cut or rewritten, the database was restored, or this is another portal."
	if restoredTo.Valid {
		cause = fmt.Sprintf("The database was restored to event %d, and later numbers are used again. "+
			"Keep what you have as the record, and start a new export after %[1]d.", restoredTo.Int64)
	}
	switch {
	case !found:
		return problem.New(problem.Conflict, "This audit log has no event %d. %s", place.Seq, cause)
	case place.Hash != nil:
		return problem.New(problem.Conflict, "Event %d of this audit log is not the one that you have. %s", place.Seq, cause)
	case restoredTo.Valid:
		return problem.New(problem.Conflict, "Give event %d as SEQ:HASH, since its number alone may name a lost event. If it does: %s", place.Seq, cause)
	default:
		return nil
	}
}
