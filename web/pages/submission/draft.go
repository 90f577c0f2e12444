package submission

import (
	"context"
	"fmt"
	"net/url"
	"time"

	"gorm.io/gorm/clause"
)

const (
	// DraftLifetime is how long a form waits for its sender to sign in.
	DraftLifetime = time.Hour
	// Drafts come from people who are no longer signed in, so the room for all of them together is limited.
	maxDrafts     = 2000
	maxDraftBytes = 64 << 20
)

type draft struct {
	ID     []byte
	Fields []byte
}

// KeepDraft stores a form's fields. It reports false if there is no room.
func (s *Store) KeepDraft(ctx context.Context, key Key, fields url.Values) (bool, error) {
	var used struct{ Drafts, Bytes int }
	err := s.DB.Query(ctx).Model(&draft{}).Select("count(*) AS drafts, coalesce(sum(length(fields)), 0) AS bytes").Scan(&used).Error
	if err != nil {
		return false, fmt.Errorf("measure the drafts: %w", err)
	}
	if used.Drafts >= maxDrafts || used.Bytes >= maxDraftBytes {
		return false, nil
	}
	if err := s.DB.Query(ctx).Create(&draft{ID: key.id(), Fields: key.encrypt([]byte(fields.Encode()))}).Error; err != nil {
		return false, fmt.Errorf("keep a draft: %w", err)
	}
	return true, nil
}

// TakeDraft returns a form's fields once, or nil if there is no such draft.
func (s *Store) TakeDraft(ctx context.Context, key Key) (url.Values, error) {
	var taken []draft
	err := s.DB.Query(ctx).Clauses(clause.Returning{}).Where("id = ? AND kept_at > ?", key.id(), ago(DraftLifetime)).Delete(&taken).Error
	if err != nil || len(taken) == 0 {
		return nil, err
	}
	encoded, err := key.decrypt(taken[0].Fields)
	if err != nil {
		return nil, err
	}
	return url.ParseQuery(string(encoded))
}
