package report_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/action/mask"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/audit/chain"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

func TestSecretsInOldEventsAreMaskedButStayInTheChain(t *testing.T) {
	t.Parallel()
	reports, ctx := filled(t, 0), t.Context()
	token := "ghp_" + strings.Repeat("aB3", 12)
	text := "Used " + token + " and password=hunter2hunter2"
	require.NoError(t, reports.DB.Transact(ctx, func(tx *database.Tx) error {
		for _, reason := range []string{text, mask.Text(text)} {
			payload := audit.Payload{Reason: reason, Reference: text, Changed: []string{"/" + token}, Details: map[string]string{"name": text}}
			require.NoError(t, new(audit.Log).Emit(tx, audit.Event{Type: audit.Denied, Actor: audit.System("test"), Payload: payload}))
		}
		return tx.Query().Exec(`INSERT INTO event_seals (seq, event_id, hash) SELECT id, id, '' FROM events; UPDATE chain_head SET seq = 2`).Error
	}))

	found, _, err := reports.Search(ctx, admin, query(t, ""), "", 0)
	require.NoError(t, err)
	require.Len(t, found, 2)
	for _, event := range found {
		require.Equal(t, mask.Text(text), event.Payload.Reason, "text that was masked already is left as it is")
	}
	var csv strings.Builder
	require.NoError(t, reports.Export(ctx, admin, query(t, ""), &csv))
	require.Contains(t, csv.String(), "Used ")
	require.NotContains(t, csv.String(), token)

	sealed, err := chain.Select(ctx, reports.DB, 1, "true")
	require.NoError(t, err)
	require.Contains(t, string(sealed[0].Payload), token)
}
