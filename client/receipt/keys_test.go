package receipt_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client/receipt"
)

// publisher answers for a portal without a socket, so that a test can run on a fake clock.
type publisher struct {
	keys            []receipt.Key
	status, fetches int
}

func (p *publisher) RoundTrip(r *http.Request) (*http.Response, error) {
	p.fetches++
	w := httptest.NewRecorder()
	if r.URL.Path == receipt.KeysPath {
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(p.status)
	}
	err := json.NewEncoder(w).Encode(receipt.KeySet{Keys: p.keys})
	return w.Result(), err
}

func (p *publisher) portalKeys() *receipt.PortalKeys {
	return &receipt.PortalKeys{URL: "https://portal.example.com/", HTTP: &http.Client{Transport: p}}
}

func TestKeysAreFetchedAgainWhenOldOrUnknownButNotOften(t *testing.T) {
	published := readVectors(t).JWKS.Keys
	first, second := published[0], published[1]
	synctest.Test(t, func(t *testing.T) {
		portal := &publisher{keys: []receipt.Key{first}, status: http.StatusOK}
		keys := portal.portalKeys()
		findAfter := func(wait time.Duration, want receipt.Key, fetches int) error {
			t.Helper()
			time.Sleep(wait)
			key, err := keys.Find(t.Context(), want.ID)
			require.Equal(t, fetches, portal.fetches)
			if err == nil {
				require.Equal(t, want, receipt.NewKey(key))
			}
			return err
		}
		require.NoError(t, findAfter(0, first, 1))
		portal.keys = published
		require.ErrorIs(t, findAfter(4*time.Second, second, 1), receipt.ErrInvalid)
		require.NoError(t, findAfter(time.Second, second, 2))

		portal.keys = []receipt.Key{second}
		require.NoError(t, findAfter(5*time.Minute-time.Second, first, 2))
		require.ErrorIs(t, findAfter(time.Second, first, 3), receipt.ErrInvalid)

		portal.status = http.StatusServiceUnavailable
		require.ErrorContains(t, findAfter(5*time.Second, first, 4), "status 503")
		require.NoError(t, findAfter(0, second, 4), "a failed fetch keeps the keys that are not yet old")
		require.ErrorContains(t, findAfter(5*time.Minute, second, 5), "status 503")
		portal.status = http.StatusOK
		require.ErrorContains(t, findAfter(4*time.Second, second, 5), "status 503")
		require.NoError(t, findAfter(time.Second, second, 6))
	})
}

func TestKeysAreNotTakenFromARedirect(t *testing.T) {
	portal := &publisher{keys: readVectors(t).JWKS.Keys, status: http.StatusFound}
	_, err := portal.portalKeys().Find(t.Context(), portal.keys[0].ID)
	require.ErrorContains(t, err, "status 302")
}
