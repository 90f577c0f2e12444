package gate

import (
	"slices"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/policy"
	"github.com/countersign-portal/countersign/internal/store"
)

// redact lists the pointers that mask a judged attempt.
func (e *evaluation) redact(versioned approval.VersionedPolicy) (pointers []string) {
	if rule := e.match.Rule; rule == nil || rule.Effect == policy.Deny {
		// No rule that would run the call says what is secret in it, so all rules' pointers apply.
		pointers = versioned.Policy.Redact()
	} else {
		pointers = versioned.Policy.Asking(rule).Redact
	}
	if a := e.judgement.Approval; a != nil {
		return slices.Concat(pointers, a.Requirement.Redact)
	}
	return pointers
}

// keyHash finds the keyed hash, if there must be one, for the events and the release of a judged attempt.
func (e *evaluation) keyHash(redact []string) (err error) {
	e.keyedHash = ""
	j, call := e.judgement, &e.attempt.Request
	var (
		approved approval.Call
		covered  bool
	)
	if j.Approval != nil {
		approved, covered = j.Approval.CallWith(call.Hash)
	}
	switch {
	case j.Replayed:
		e.keyedHash = j.Release.KeyedHash
	case covered:
		e.keyedHash = approved.KeyedHash
	case j.Approval != nil && j.Approval.KeyedHash != "" || !call.SameContent(call.Masked(redact)):
		e.keyedHash, err = store.KeyedHash(e.db.DataKeys(), call.Origin, call.Hash)
	}
	if j.Release != nil {
		j.Release.KeyedHash = e.keyedHash
	}
	return err
}

// maskedChanges masks the pointers at which an attempt differs from its approval. A key in one may be a secret.
func (e *evaluation) maskedChanges(pointers []string) (shown []string) {
	a := e.judgement.Approval
	if a == nil || len(pointers) == 0 {
		return pointers
	}
	approved, attempted := a.MaskText(a.Requirement.Redact), e.attempt.MaskText(a.Requirement.Redact)
	for _, pointer := range pointers {
		shown = append(shown, attempted(approved(pointer)))
	}
	return shown
}
