package email_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/identity/credential"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

func TestAdminsAreToldOnceOfAKeyInUseThatEndsInAWeek(t *testing.T) {
	t.Parallel()
	const day = 24 * time.Hour
	d := openDesk(t)
	d.Person("ada", portaltest.AdminGroup)
	for name, used := range map[string]bool{"ci": true, "rotated": true, "unused": false} {
		if key := d.Key(credential.NewKey{Client: name, End: credential.End{Lifetime: 10 * day}}); used {
			key.Get("/api/v1/me").Want(http.StatusOK)
		}
	}
	var rotated string
	require.NoError(t, d.SQL.Pool().QueryRow(t.Context(), "SELECT id FROM client_keys WHERE client_id = client_named('rotated')").Scan(&rotated))
	d.Admin.Post("/api/v1/keys/"+rotated+"/rotate", `{"overlap_seconds":604800}`).Want(http.StatusCreated)

	d.Advance(3*day - time.Hour)
	require.NoError(t, d.Credentials.WarnOfExpiringKeys(t.Context()))
	require.Empty(t, d.labels())
	for range 2 {
		d.Advance(time.Hour)
		require.NoError(t, d.Credentials.WarnOfExpiringKeys(t.Context()))
	}
	require.Equal(t, map[string][]string{"ada": {"Action needed"}}, d.labels())
	require.Equal(t, "Action needed: A key of ci expires soon", d.latest("ada").Subject)
	require.Contains(t, d.latest("ada").Text, "/admin/clients/")
}
