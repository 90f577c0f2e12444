package chain

import (
	"crypto/ed25519"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/audit"
)

func FuzzAnExportVerifiesOnlyWithItsOwnEvents(f *testing.F) {
	key, at := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)), time.Unix(1_800_000_000, 0).UTC()
	public := Key(key.Public().(ed25519.PublicKey))
	var (
		sealed   []Entry
		lines    []string
		previous Hex
	)
	// Events 2 and 4 have checkpoints.
	for seq := int64(1); seq <= 4; seq++ {
		e := Entry{Seq: seq, ID: seq, OccurredAt: at, Type: "t", Actor: audit.System("s"), Tool: "pay", Payload: fmt.Appendf(nil, `{"reason":"é %d"}`, seq)}
		if e.Hash = e.hashAfter(previous); seq%2 == 0 {
			e.Checkpoint = &Checkpoint{SignedAt: at, PublicKey: public}
			e.Checkpoint.Signature = ed25519.Sign(key, e.Checkpoint.message(seq-1, &e))
		}
		text, err := json.Marshal(&line{Version: exportVersion, Entry: e, End: seq == 4})
		require.NoError(f, err)
		sealed, lines, previous = append(sealed, e), append(lines, string(text)), e.Hash
	}
	whole := strings.Join(lines, "\n")
	f.Add(whole)
	f.Add("\uFEFF" + strings.ReplaceAll(strings.Join(lines, " \r\n\r\n"), "é", `\u00e9`))
	f.Add(strings.Join(lines[:2], "\n"))
	f.Add(strings.Join(lines[2:], "\n"))

	f.Fuzz(func(t *testing.T, export string) {
		var read []Entry
		_, err := VerifyExport(t.Context(), strings.NewReader(export), Trust{Keys: []Key{public}, Pins: []Pin{{Seq: 4, Hash: previous}}, Check: func(e *Entry) error {
			read = append(read, *e)
			return nil
		}})
		if err != nil {
			require.NotEqual(t, whole, export, err)
			return
		}
		require.Len(t, read, len(sealed))
		for i, e := range read {
			require.JSONEq(t, string(sealed[i].Payload), string(e.Payload))
			e.OccurredAt, e.Payload, e.Checkpoint = e.OccurredAt.UTC(), sealed[i].Payload, sealed[i].Checkpoint
			require.Equal(t, sealed[i], e)
		}
	})
}
