package evidence

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/audit/chain"
)

// addEvent masks what the event quotes, since it may be older than the rule that masks it. It takes events in order.
func (d *draft) addEvent(link chain.Link) (err error) {
	var payload audit.Payload
	if err := json.Unmarshal(link.Payload, &payload); err != nil {
		return fmt.Errorf("read event %d: %w", link.Seq, err)
	}
	d.learnFrom(audit.Type(link.Type), payload)
	var event client.EvidenceEvent
	for _, text := range quotedIn(&payload) {
		if masked := d.maskText(*text); masked != *text {
			*text, event.Masked = masked, true
		}
	}
	if !d.seesAll && d.confirmsGuess(payload) {
		withholdCallHashes(&payload)
		event.Masked = true
	}
	if event.Masked {
		if link.Payload, err = json.Marshal(payload); err != nil {
			return err
		}
	}
	// Each later hash and checkpoint rests on a masked event's hash, and so confirms a guess as well as that does.
	if d.withholding = d.withholding || event.Masked && !d.seesAll; d.withholding {
		event.Withheld, link.Previous, link.Hash, link.Checkpoint = true, nil, nil, nil
	}
	event.PreviousHash = link.Previous.String()
	event.Event, err = json.Marshal(link.Entry)
	d.Events = append(d.Events, event)
	return err
}

// quotedIn lists the texts of an event that may quote a value of the call.
func quotedIn(p *audit.Payload) []*string {
	quoted := []*string{&p.Reason, &p.Reference}
	for i := range p.Changed {
		quoted = append(quoted, &p.Changed[i])
	}
	return quoted
}

// confirmsGuess reports whether an event has a digest of the call from when less of it was masked.
func (d *draft) confirmsGuess(p audit.Payload) bool {
	anyMasked := d.Masked || slices.ContainsFunc(d.Releases, func(r client.EvidenceRelease) bool { return r.Masked })
	if !anyMasked || p.ApprovalID != d.ApprovalID || p.OperationHash == "" {
		return false
	}
	if !slices.Contains(d.shownHashes, p.OperationHash) {
		return true
	}
	if p.Assertion == nil {
		return false
	}
	contentHash, err := d.content.Hash()
	return err != nil || contentHash != signedContentHash(p.Assertion.Statement, d.ApprovalID)
}

// withholdCallHashes also drops a passkey's signature, which is over those hashes.
func withholdCallHashes(p *audit.Payload) {
	p.OperationHash = ""
	if p.Assertion != nil {
		p.Assertion = &approval.Assertion{PasskeyID: p.Assertion.PasskeyID}
	}
}

func holdsMask(text string) bool {
	return strings.Contains(text, strings.TrimSuffix(action.MaskText, "]"))
}
