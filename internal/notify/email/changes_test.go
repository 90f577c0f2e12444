package email_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

func TestAChangeIsSentWithItsForecastToApproversOtherThanItsAuthor(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	ada := d.Person("ada", portaltest.AdminGroup, "lead")
	d.Publish("changes: {require: [{role: lead}]}")
	ada.Post("/api/v1/role-mappings", `{"role":"approver","email":"ada@example.com"}`).Want(http.StatusAccepted)
	require.Regexp(t, `(?s)Proposed by: ada@example.com.*Forecast.*ada@example.com would hold the role approver`, d.latest("ann").Text)
	require.NotContains(t, d.labels(), "ada")
}
