package evidence

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/audit/chain"
	"github.com/countersign-portal/countersign/internal/identity/passkey"
)

// CheckExport requires that an export of the audit log is whole, and holds the file's events and its checkpoint.
func (r *Report) CheckExport(ctx context.Context, export io.Reader, keys []chain.Key) error {
	var auditor passkey.Auditor
	trust := chain.Trust{Keys: keys, Check: func(exported *chain.Entry) error {
		for i := range r.Events {
			if e := &r.Events[i]; e.Seq == exported.Seq {
				if err := e.compareWith(*exported); err != nil {
					return err
				}
			}
		}
		_, err := auditor.Read(exported)
		return err
	}}
	if r.run != nil {
		trust.Pins = []chain.Pin{r.run.Last}
	}
	last, err := chain.VerifyExport(ctx, export, trust)
	if missing := r.last(func(e *Event) bool { return e.Seq < 1 || e.Seq > last.Seq }); err == nil && missing != nil {
		return fmt.Errorf("the export lacks event %d: the chain ends before it", missing.Seq)
	}
	return err
}

// compareWith leaves out only what the file masks or withholds.
func (e *Event) compareWith(exported chain.Entry) (err error) {
	if e.Withheld {
		exported.Hash, exported.Checkpoint = nil, nil
	}
	if e.Masked {
		if exported.Payload, err = e.maskAlike(exported.Payload); err != nil {
			return fmt.Errorf("read event %d: %w", e.Seq, err)
		}
	}
	inFile, badFile := canonical(e.Entry)
	inExport, badExport := canonical(exported)
	if cmp.Or(badFile, badExport) != nil || !bytes.Equal(inFile, inExport) {
		return fmt.Errorf("event %d in the evidence file differs from the export's", e.Seq)
	}
	return nil
}

// maskAlike masks an exported payload wherever the event's own is masked.
func (e *Event) maskAlike(exported jsontext.Value) (jsontext.Value, error) {
	var payload audit.Payload
	if err := json.Unmarshal(exported, &payload); err != nil {
		return nil, err
	}
	shown := e.Quoted()
	for i, text := range payload.Quoted() {
		if i < len(shown) && holdsMask(*shown[i]) {
			*text = *shown[i]
		}
	}
	if e.Withheld && e.OperationHash == "" {
		payload.WithholdCallHashes()
	}
	return json.Marshal(payload)
}

func canonical(e chain.Entry) (text jsontext.Value, err error) {
	if text, err = json.Marshal(e); err == nil {
		err = text.Canonicalize()
	}
	return text, err
}
