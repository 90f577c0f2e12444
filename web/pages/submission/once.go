package submission

import (
	"context"
	"fmt"
	"time"

	"gorm.io/gorm/clause"
)

const (
	// TimeLimit is how long a form may take. One that is still running after that was cut off, as by a crash.
	TimeLimit = time.Minute
	// An answer may hold a new secret, so it is kept only for a second click or a prompt reload.
	answerLifetime = 5 * time.Minute
	// A tab may be reloaded long after its form was sent.
	submissionLifetime = 30 * 24 * time.Hour
	pollInterval       = 100 * time.Millisecond
)

// Effect is what became of a form.
type Effect string

// The effects.
const (
	// None is for a form that changed nothing, and so may run again.
	None Effect = "none"
	Done Effect = "done"
	// Unknown is for a form that failed part way.
	Unknown Effect = "unknown"
	running Effect = "running"
)

// Result is a form's effect and, for a few minutes after it is Done, the answer that it got.
type Result struct {
	Effect Effect
	Answer []byte
}

type submission struct {
	ID     []byte
	Effect Effect
	Answer []byte
}

// Begin returns the result of the form's earlier submission, and waits for it if need be.
// If the effect is None, the caller alone may act on the form, and must then call Finish.
func (s *Store) Begin(ctx context.Context, key Key) (Result, error) {
	for {
		claim := s.DB.Query(ctx).Clauses(clause.OnConflict{DoNothing: true}).Omit("answer").Create(&submission{ID: key.id(), Effect: running})
		if claim.Error != nil {
			return Result{}, fmt.Errorf("record a form: %w", claim.Error)
		}
		if claim.RowsAffected == 1 {
			return Result{Effect: None}, nil
		}
		if earlier, err := s.resultOf(ctx, key); err != nil || earlier.Effect != running {
			return earlier, err
		}
		select {
		case <-ctx.Done():
			return Result{}, ctx.Err()
		case <-time.After(pollInterval):
		}
	}
}

// resultOf says running also for a submission that has just been deleted, so that Begin tries again.
func (s *Store) resultOf(ctx context.Context, key Key) (Result, error) {
	var earlier struct {
		Effect           Effect
		Answer           []byte
		Overdue, Expired bool
	}
	found := s.DB.Query(ctx).Model(&submission{}).Where("id = ?", key.id()).
		Select("effect, answer, started_at <= ? AS overdue, started_at <= ? AS expired", ago(TimeLimit), ago(answerLifetime)).Scan(&earlier)
	switch {
	case found.Error != nil:
		return Result{}, fmt.Errorf("read an earlier form: %w", found.Error)
	case found.RowsAffected == 0:
		return Result{Effect: running}, nil
	case earlier.Effect == running && earlier.Overdue:
		return Result{Effect: Unknown}, nil
	case earlier.Answer == nil || earlier.Expired:
		return Result{Effect: earlier.Effect}, nil
	}
	answer, err := key.decrypt(earlier.Answer)
	return Result{Effect: earlier.Effect, Answer: answer}, err
}

// Finish records what became of a form that Begin let through.
func (s *Store) Finish(ctx context.Context, key Key, result Result) error {
	row := s.DB.Query(ctx).Where("id = ?", key.id())
	switch result.Effect {
	case None:
		row = row.Delete(&submission{})
	case Done:
		row = row.Updates(submission{Effect: Done, Answer: key.encrypt(result.Answer)})
	default:
		row = row.Updates(submission{Effect: Unknown})
	}
	if row.Error != nil {
		return fmt.Errorf("record a form's result: %w", row.Error)
	}
	return nil
}
