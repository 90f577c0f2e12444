package review_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/desk"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

func TestThePagesListsReadOnlyTheStartOfTheMaskedArguments(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead+", redact: [/card]"))
	items := strings.Repeat(`"item",`, 140_000) + `"last"`
	id := d.Agent.Open(`{"tool":"refund","on_behalf_of":"lee2@example.com","arguments":{"card":"hunter22","items":[` + items + `]}}`)

	listed := portaltest.Decode[client.ApprovalList](d.Lead.Get("/api/v1/approvals")).Items
	require.Len(t, listed, 1)
	require.True(t, string(listed[0].ArgumentsSummary) == `{"card":"[redacted]","items":[`+items+`]}`, "the API lists the whole call, masked")

	// From here on, reading the encrypted originals or any other content fails.
	d.Execute(`ALTER TABLE approvals DROP encrypted, DROP preconditions, DROP prompt, DROP evidence, DROP metadata, DROP scope`)
	for path, reader := range map[string]portaltest.Caller{"/": d.Lead, "/history": d.Lead, "/for-me": d.Person("lee2")} {
		page := reader.Get(path).Want(http.StatusOK).Body
		require.Contains(t, page, id, path)
		require.Contains(t, page, "[redacted]", path)
		require.NotContains(t, page, "hunter22", path)
	}
}
