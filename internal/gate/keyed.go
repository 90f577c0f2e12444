package gate

import (
	"slices"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/policy"
	"github.com/countersign-portal/countersign/internal/store"
)

// redact lists the pointers that mask a judged attempt.
func (h *hearing) redact(book approval.Rulebook) (pointers []string) {
	if rule := h.ruling.Rule; rule == nil || rule.Effect == policy.Deny {
		// No rule that would run the call says what is secret in it, so every rule has a say.
		pointers = book.Policy.Redact()
	} else {
		pointers = book.Policy.Asking(rule).Redact
	}
	if a := h.judgement.Approval; a != nil {
		return slices.Concat(pointers, a.Terms.Redact)
	}
	return pointers
}

// keyHash finds the keyed hash, if there must be one, for the events and the release of a judged attempt.
func (h *hearing) keyHash(tx *database.Tx, redact []string) (err error) {
	h.keyedHash = ""
	j, call := h.judgement, &h.attempt.Request
	var (
		approved approval.Action
		covered  bool
	)
	if j.Approval != nil {
		approved, covered = j.Approval.ActionWith(call.Hash)
	}
	switch {
	case j.Replayed:
		h.keyedHash = j.Release.KeyedHash
	case covered:
		h.keyedHash = approved.KeyedHash
	case j.Approval != nil && j.Approval.KeyedHash != "" || !call.SameContent(call.Masked(redact)):
		h.keyedHash, err = store.KeyedHash(tx, call.Origin, call.Hash)
	}
	if j.Release != nil {
		j.Release.KeyedHash = h.keyedHash
	}
	return err
}
