package report

import (
	"cmp"
	"context"
	"time"

	"github.com/countersign-portal/countersign/internal/audit"
)

// Wanted describes an event that no index finds. Only Type and Is are needed, and the rest make the search quicker.
type Wanted struct {
	Type        audit.Type
	Tool        string
	From, Until time.Time
	Is          func(audit.Payload) bool
}

// Find returns the Seq of the newest sealed event that is wanted, or 0. It checks no permission.
func (r *Reports) Find(ctx context.Context, wanted Wanted) (int64, error) {
	q := Query{tags: []tag{newTag(ByType, string(wanted.Type))}, from: wanted.From, until: cmp.Or(wanted.Until, time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC))}
	if wanted.Tool != "" {
		q.tags = append(q.tags, newTag(ByTool, wanted.Tool))
	}
	for e, err := range r.matching(ctx, q, 0, blockSize) {
		if err != nil || wanted.Is(e.Payload) {
			return e.Seq, err
		}
	}
	return 0, nil
}
