package review

import (
	"fmt"

	"github.com/go-json-experiment/json"

	"github.com/countersign-portal/countersign/internal/action/mask"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/audit/chain"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/store"
)

// maskFeed returns the events of approvals without what they give away of values that have been masked since.
func maskFeed(tx *database.Tx, sealed []chain.Entry) ([]chain.Entry, error) {
	masks, err := readEventMasks(tx, sealed)
	if err != nil {
		return nil, err
	}
	shown, withholding := make([]chain.Entry, len(sealed)), false
	for i, entry := range sealed {
		var payload audit.Payload
		if err := json.Unmarshal(entry.Payload, &payload); err != nil {
			return nil, fmt.Errorf("read event %d: %w", entry.Seq, err)
		}
		if masks[entry.ApprovalID].apply(&payload) {
			if entry.Payload, err = json.Marshal(payload); err != nil {
				return nil, err
			}
			withholding = true
		}
		// A masked event's hash confirms a guess too, and each later one rests on it.
		if withholding {
			entry.Hash, entry.Checkpoint = nil, nil
		}
		shown[i] = entry
	}
	return shown, nil
}

// eventMask masks the events of one approval.
type eventMask struct {
	request approval.Request
	text    func(string) string
	digests approval.ShownDigests
}

// readEventMasks reads whole only the approvals that have something masked.
func readEventMasks(tx *database.Tx, entries []chain.Entry) (map[string]eventMask, error) {
	masks, ids := map[string]eventMask{}, make([]string, len(entries))
	for i, entry := range entries {
		ids[i] = entry.ApprovalID
		masks[entry.ApprovalID] = eventMask{text: mask.Text, digests: approval.ShownDigests{ApprovalID: entry.ApprovalID}}
	}
	masked, err := store.MaskedAmong(tx, ids)
	if err != nil {
		return nil, err
	}
	for _, id := range masked {
		found, err := store.Read(tx, id)
		if err == nil {
			err = store.LoadMembers(tx, found.Approval)
		}
		if err != nil {
			return nil, err
		}
		a := found.Approval
		masks[id] = eventMask{request: a.Request, text: a.MaskText(a.Requirement.Redact), digests: a.Masked().ShownDigests()}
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
