package evidence_test

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/testkit/browser"
)

func TestThePageShowsItAllAndPrints(t *testing.T) {
	d := openDesk(t)
	id, auditor := d.paidOut(), d.Approver("aud", identity.AuditorRole)
	b := browser.Open(t).Visit(d.URL + "/approvals/" + id)
	for _, selector := range []string{"button[value=aud]", "#evidence-page"} {
		b.Follow(selector)
	}
	for selector, want := range map[string]string{
		"#call": "Acme <b>", "#rule-text": "step_up: passkey", "#decisions": "The mapping of the group finance", "#decisions .badge": "Signature holds",
		"#releases": "po_1", "#checks": "This is the very call", "#events": "Passkey added",
	} {
		require.Contains(t, b.Text(selector), want)
	}
	require.NotContains(t, b.MustHTML(), card)
	b.Inspect("evidence")

	download := auditor.Get(*b.MustElement("#download").MustAttribute("href")).Want(http.StatusOK)
	require.Equal(t, `attachment; filename="evidence-`+id+`.json"`, download.Header.Get("Content-Disposition"))
	require.True(t, verify(t, download.Body, d.Chain.PublicKey()).Holds())

	dark := []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: "dark"}}
	require.NoError(t, proto.EmulationSetEmulatedMedia{Media: "print", Features: dark}.Call(b))
	require.False(t, b.MustElement(".topbar").MustVisible())
	require.Equal(t, "rgb(255, 255, 255)", b.MustEval(`() => getComputedStyle(document.querySelector('.evidence .card')).backgroundColor`).Str())
	if folder := os.Getenv("SCREENSHOTS"); folder != "" {
		stream, err := b.PDF(&proto.PagePrintToPDF{})
		require.NoError(t, err)
		pdf, err := io.ReadAll(stream)
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(filepath.Join(folder, "evidence.pdf"), pdf, 0o644))
	}
}
