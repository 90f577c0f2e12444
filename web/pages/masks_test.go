package pages_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAnApproverRevealsWhatIsMasked(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	token := "gh" + "p_" + strings.Repeat("aB3", 12)
	id := d.agent.Open(`{"tool":"run_script","arguments":{"script":"GH=` + token + ` ./deploy && rm -rf /srv","password":"hunter22"},"prompt":"Log in with hunter22"}`)
	b := d.browse(path(id))
	require.Contains(t, b.Text("#call"), "GH=[redacted: GitHub token] ./deploy && rm -rf /srv")
	require.Contains(t, b.Text("#masks"), "2 likely secrets masked in this call: GitHub token, password.")
	require.NotContains(t, b.MustHTML(), "hunter22")
	b.Inspect("masked")

	b.Follow("#reveal")
	require.Contains(t, b.Text("#call"), token)
	require.Contains(t, b.Text("#review"), "revealed the masked values")
	b.Inspect("revealed")
	b.Follow("#revealed a")
	require.NotContains(t, b.MustHTML(), token)
}

func TestTextThatImitatesAMaskIsPointedOut(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	page := d.read(d.sam, path(d.agent.Open(`{"tool":"run_script","arguments":{"script":"rm [redacted: token]"}}`)))
	require.Contains(t, page.text("imitation"), "looks like a mask")
	require.Empty(t, page.text("masks"))
}

func TestEachRevealIsCheckedAndRecordedAndNoneIsStored(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	id := d.agent.Open(`{"tool":"run_script","arguments":{"password":"hunter22"}}`)
	for range 2 {
		require.Contains(t, d.submit(d.sam, id, "reveal", "form_id", "one").Want(http.StatusOK).Body, "hunter22")
	}
	require.Equal(t, 2, d.Count("events WHERE type = 'secrets_revealed'"))
	require.Zero(t, d.Count("submissions"))

	_, err := d.SQL.Pool().Exec(t.Context(), "DELETE FROM role_mappings")
	require.NoError(t, err)
	require.NotContains(t, d.submit(d.sam, id, "reveal", "form_id", "one").Body, "hunter22")
}
