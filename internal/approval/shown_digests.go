package approval

import "slices"

// ShownDigests tells the digests that people get of a request from those that were made when less of it was masked.
// Events and signatures keep the older ones, since they cannot be rewritten.
type ShownDigests struct {
	ApprovalID string
	// Masked says that something is masked in the request or in a release under it.
	Masked bool
	// Hashes are the operation hashes that people get for the call, its members and its releases.
	Hashes  []string
	Content Content
}

// ShownDigests takes a masked approval. A batch must have its members.
func (a *Approval) ShownDigests() ShownDigests {
	d := ShownDigests{ApprovalID: a.ID, Masked: a.KeyedHash != "" || a.HoldsMask(), Hashes: []string{a.ShownHash()}, Content: a.Content()}
	for _, member := range a.Members {
		d.Hashes = append(d.Hashes, member.ShownHash())
	}
	for _, e := range a.Executions {
		d.Hashes, d.Masked = append(d.Hashes, e.ShownHash()), d.Masked || e.KeyedHash != ""
	}
	return d
}

// ConfirmsGuess reports whether an operation hash, or the signature of a vote on it, could confirm a guess at a masked
// value. signed may be nil.
func (d ShownDigests) ConfirmsGuess(hash string, signed *Assertion) bool {
	switch {
	case d.Masked && hash != "" && !slices.Contains(d.Hashes, hash):
		return true
	case signed == nil:
		return false
	case signed.Statement.Verdict == Amend:
		// It has the digests of two calls that are nearly alike, and the amendment may mask more than the original.
		return d.Masked || signed.Statement.ApprovalID == d.ApprovalID
	case d.Masked:
		contentHash, err := d.Content.Hash()
		return err != nil || contentHash != signed.Statement.ContentHash
	default:
		return false
	}
}

// WithholdSignatures cuts down each signature that could confirm a guess. It takes a copy made by Masked.
func (a *Approval) WithholdSignatures() {
	if !a.HasSignedVote() {
		return
	}
	digests := a.ShownDigests()
	for i, decision := range a.Decisions {
		if signed := decision.Assertion; signed != nil && digests.ConfirmsGuess(signed.Statement.OperationHash, signed) {
			a.Decisions[i].Assertion = signed.Withheld()
		}
	}
}

// HasSignedVote reports whether a passkey signed any of the decisions.
func (a *Approval) HasSignedVote() bool {
	return slices.ContainsFunc(a.Decisions, func(d Decision) bool { return d.Assertion != nil })
}

// Withheld says only which passkey signed. It is nil for nil.
func (a *Assertion) Withheld() *Assertion {
	if a == nil {
		return nil
	}
	return &Assertion{PasskeyID: a.PasskeyID}
}
