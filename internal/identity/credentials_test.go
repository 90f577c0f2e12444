package identity_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/demo/idp"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/credential"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/testkit/identitytest"
	"github.com/countersign-portal/countersign/internal/testkit/pgtest"
)

func noApprovals(*database.Tx, credential.NamedKey) error { return nil }

func TestClientKeys(t *testing.T) {
	t.Parallel()
	site, ctx := identitytest.Start(t), t.Context()
	first, err := site.CreateKey(ctx, operator, credential.NewKey{Client: " Gateway ", OnBehalfOf: "dana@example.com"})
	require.NoError(t, err)
	second, err := site.CreateKey(ctx, operator, credential.NewKey{Client: "GATEWAY", Admin: true})
	require.NoError(t, err)
	assert.Equal(t, first.ClientID, second.ClientID)
	assert.Equal(t, "Gateway", second.Client)

	caller, err := site.AuthenticateBearer(ctx, first.Secret)
	require.NoError(t, err)
	key := &identity.ClientKey{ID: first.ID, ClientID: first.ClientID, ClientName: "Gateway", DefaultProfile: "Gateway", OnBehalfOf: "dana@example.com"}
	assert.Equal(t, identity.Caller{Key: key}, caller)

	for range 2 {
		require.NoError(t, site.RevokeKey(ctx, operator, first.ID, noApprovals))
	}
	assert.Equal(t, 1, site.Events(credential.KeyRevoked))
	for _, refused := range []string{first.Secret, second.Secret + "x", "", "csk_\x00", "csp_unknown"} {
		_, err = site.AuthenticateBearer(ctx, refused)
		identitytest.RequireProblem(t, problem.Unauthenticated, err)
	}
	caller, err = site.AuthenticateBearer(ctx, second.Secret)
	require.NoError(t, err)
	assert.True(t, caller.Admin)
	assert.Zero(t, site.Count("events e, client_keys k WHERE e::text || k::text LIKE '%"+second.Secret+"%'"))

	identitytest.RequireProblem(t, problem.NotFound, site.RevokeKey(ctx, operator, first.ClientID, noApprovals))
	for _, name := range []string{" ", "a\x00", strings.Repeat("a", 101)} {
		_, err = site.CreateKey(ctx, operator, credential.NewKey{Client: name})
		identitytest.RequireProblem(t, problem.Invalid, err)
	}
}

func TestLastUseIsWrittenOnceAMinute(t *testing.T) {
	t.Parallel()
	site := identitytest.Start(t)
	key, err := site.CreateKey(t.Context(), operator, credential.NewKey{Client: "gateway"})
	require.NoError(t, err)
	use := func() time.Time {
		_, err := site.AuthenticateBearer(t.Context(), key.Secret)
		require.NoError(t, err)
		clients, err := site.Clients(t.Context(), operator)
		require.NoError(t, err)
		assert.Equal(t, key.Secret[:10], clients[0].Keys[0].Prefix)
		return *clients[0].Keys[0].LastUsedAt
	}
	first := use()
	assert.Equal(t, first, use())
	pgtest.Advance(t, site.DB, time.Minute)
	assert.True(t, use().After(first))
}

func TestALostDatabaseIsAFaultAndNotABadKey(t *testing.T) {
	t.Parallel()
	site := identitytest.Start(t)
	site.DB.Close()
	_, err := site.AuthenticateBearer(t.Context(), "csk_any")
	require.Error(t, err)
	_, known := problem.From(err)
	assert.False(t, known)
}

func TestPersonalTokens(t *testing.T) {
	t.Parallel()
	site, ctx := identitytest.Start(t), t.Context()
	site.Provider.Put(idp.Person{Subject: "kim"})
	dana, kim := site.SignIn("dana"), site.SignIn("kim")
	kept, err := site.CreateToken(ctx, dana, credential.NewToken{Name: " laptop "})
	require.NoError(t, err)
	revoked, err := site.CreateToken(ctx, dana, credential.NewToken{Name: "old laptop"})
	require.NoError(t, err)

	bearer, err := site.AuthenticateBearer(ctx, kept.Secret)
	require.NoError(t, err)
	assert.Equal(t, identity.Caller{Person: dana.Person, Token: &identity.PersonalToken{ID: kept.ID}}, bearer)
	_, err = site.CreateToken(ctx, bearer, credential.NewToken{Name: "renewed", Decide: true})
	identitytest.RequireProblem(t, problem.Forbidden, err)

	identitytest.RequireProblem(t, problem.NotFound, site.RevokeToken(ctx, kim, revoked.ID))
	require.NoError(t, site.RevokeToken(ctx, dana, revoked.ID))
	_, err = site.AuthenticateBearer(ctx, revoked.Secret)
	identitytest.RequireProblem(t, problem.Unauthenticated, err)
	tokens, err := site.Tokens(ctx, dana)
	require.NoError(t, err)
	require.Len(t, tokens, 1)
	assert.Equal(t, "laptop", tokens[0].Name)

	require.NoError(t, site.DeleteExpired(ctx))
	require.NoError(t, site.Service.DeleteExpired(ctx))
	assert.Equal(t, 2, site.Count("sessions, personal_tokens"))
	pgtest.Advance(t, site.DB, credential.TokenLifetime)
	_, err = site.AuthenticateBearer(ctx, kept.Secret)
	identitytest.RequireProblem(t, problem.Unauthenticated, err)
	require.NoError(t, site.DeleteExpired(ctx))
	require.NoError(t, site.Service.DeleteExpired(ctx))
	assert.Zero(t, site.Count("sessions")+site.Count("personal_tokens"))
}
