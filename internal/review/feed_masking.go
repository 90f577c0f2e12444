package review

import (
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/countersign-portal/countersign/internal/action/mask"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/audit/chain"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/store"
)

// maxMaskedBytes bounds the calls that are read for one answer, since each may hold a megabyte.
const maxMaskedBytes = 8 << 20

// maskFeed returns the events of approvals without what they give away of values that have been masked since. Where
// their calls are large, it returns only the first few.
func maskFeed(tx *database.Tx, sealed []chain.Entry) (shown []chain.Entry, err error) {
	masks, err := readEventMasks(tx, sealed)
	if err != nil {
		return nil, err
	}
	withholding := false
	for _, entry := range sealed {
		masking, wasRead := masks[entry.ApprovalID]
		if !wasRead {
			break
		}
		var payload audit.Payload
		if err := json.Unmarshal(entry.Payload, &payload); err != nil {
			return nil, fmt.Errorf("read event %d: %w", entry.Seq, err)
		}
		if masking.apply(&payload) {
			if entry.Payload, err = json.Marshal(payload); err != nil {
				return nil, err
			}
			// An amendment's signature is withheld even where nothing is masked. Nobody can rebuild the event without it.
			isPrecaution := !masking.digests.Masked && payload.Assertion != nil && payload.Assertion.Signature == ""
			withholding = withholding || !isPrecaution
		}
		// A masked event's hash confirms a guess too, and each later one rests on it.
		if withholding {
			entry.Hash, entry.Checkpoint = nil, nil
		}
		shown = append(shown, entry)
	}
	return shown, nil
}

// eventMask masks the events of one approval.
type eventMask struct {
	request approval.Request
	text    func(string) string
	digests approval.ShownDigests
}

// readEventMasks reads whole only the approvals that have something masked, in the entries' order and up to maxMaskedBytes.
func readEventMasks(tx *database.Tx, entries []chain.Entry) (map[string]eventMask, error) {
	var ids []string
	for _, entry := range entries {
		if !slices.Contains(ids, entry.ApprovalID) {
			ids = append(ids, entry.ApprovalID)
		}
	}
	masked, err := store.MaskedAmong(tx, ids)
	if err != nil {
		return nil, err
	}
	masks, size := map[string]eventMask{}, 0
	for _, id := range ids {
		if size > maxMaskedBytes {
			break
		}
		if !slices.Contains(masked, id) {
			masks[id] = eventMask{text: mask.Text, digests: approval.ShownDigests{ApprovalID: id}}
			continue
		}
		found, err := store.Read(tx, id)
		if err == nil {
			err = store.LoadMembers(tx, found.Approval)
		}
		if err != nil {
			return nil, err
		}
		a := found.Approval
		masks[id] = eventMask{request: a.Request, text: a.MaskText(a.Requirement.Redact), digests: a.Masked().ShownDigests()}
		size += a.ContentSize()
	}
	return masks, nil
}

// apply puts the keyed hash in place of a plain one, if it is the hash of the request or of a member.
func (m eventMask) apply(p *audit.Payload) (changed bool) {
	changed = p.MaskQuoted(m.text)
	hash := p.OperationHash
	if !m.digests.ConfirmsGuess(hash, p.Assertion) {
		return changed
	}
	p.WithholdCallHashes()
	if call, found := m.request.CallWith(hash); found {
		hash = call.ShownHash()
	}
	if !m.digests.ConfirmsGuess(hash, nil) {
		p.OperationHash = hash
	}
	return true
}
