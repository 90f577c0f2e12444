package evidence

import (
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/action"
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
	event := client.EvidenceEvent{Masked: payload.MaskQuoted(d.maskText)}
	if !d.seesAll && d.confirmsGuess(payload) {
		payload.WithholdCallHashes()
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

// confirmsGuess reports whether an event has a digest of the call from when less of it was masked.
func (d *draft) confirmsGuess(p audit.Payload) bool {
	return p.ApprovalID == d.ApprovalID && d.shown.ConfirmsGuess(p.OperationHash, p.Assertion)
}

func holdsMask(text string) bool {
	return strings.Contains(text, strings.TrimSuffix(action.MaskText, "]"))
}
