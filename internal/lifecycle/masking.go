package lifecycle

import (
	"github.com/countersign-portal/countersign/internal/action/mask"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/store"
)

// WithMembers returns a, or a copy with all its members. Text about a batch may repeat any member's secret.
func WithMembers(tx *database.Tx, a *approval.Approval) (*approval.Approval, error) {
	if len(a.Members) == a.MemberCount {
		return a, nil
	}
	whole := *a
	return &whole, store.LoadMembers(tx, &whole)
}

// MaskAbout masks text about an approval, which is nil for a call that a rule allowed.
func MaskAbout(tx *database.Tx, a *approval.Approval, text string) (string, error) {
	if a == nil || text == "" {
		return mask.Text(text), nil
	}
	a, err := WithMembers(tx, a)
	return a.MaskText(a.Requirement.Redact)(text), err
}

// Mask masks text about an approval before it is written, because an audit event cannot be changed afterwards.
func (w *Writer) Mask(a *approval.Approval, text string) string {
	text, err := MaskAbout(w.Tx, a, text)
	if w.err == nil {
		w.err = err
	}
	return text
}
