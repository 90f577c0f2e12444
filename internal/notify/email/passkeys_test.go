package email_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/testkit/device"
	"github.com/countersign-portal/countersign/internal/testkit/mailpit"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

func TestOwnersAreToldOfChangesToTheirPasskeysWhateverTheyChose(t *testing.T) {
	mail := mailpit.Start(t)
	p := portaltest.StartAtLocalhost(t, func(s *app.Settings) {
		s.SMTP = app.SMTP{URL: "smtp://" + mail.Address, From: "approvals@example.com"}
	})
	d, ann := desk{Portal: p, t: t, mail: mail}, p.Person("ann")
	ann.Do(http.MethodPatch, "/api/v1/notifications/choices", `{"email":false}`).Want(http.StatusOK)
	passkeys := "/api/v1/people/" + portaltest.Decode[client.Me](ann.Get("/api/v1/me")).Person.ID + "/passkeys"

	device.Added(t, ann)
	require.Contains(t, d.latest("ann").Text, "A passkey was added to your account by ann@example.com.")
	ann.Do(http.MethodDelete, passkeys+"/"+portaltest.Decode[client.PasskeyList](ann.Get(passkeys)).Items[0].ID, "").Want(http.StatusNoContent)
	require.Contains(t, d.latest("ann").Text, "A passkey was removed")
	p.Admin.Post(passkeys+"/reset", "").Want(http.StatusNoContent)
	require.Contains(t, d.latest("ann").Text, "Your passkeys were reset by operator.")
}
