package identity_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/demo/idp"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/credential"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/testkit/identitytest"
	"github.com/countersign-portal/countersign/internal/testkit/pgtest"
)

var operator = identity.CommandLine

func TestMappings(t *testing.T) {
	t.Parallel()
	site, dana := signedIn(t)
	added := site.Map(identity.Mapping{Role: " Finance ", Email: " DANA@example.com\r\n"})
	assert.Equal(t, added, site.Map(identity.Mapping{Role: "finance", Email: "dana@example.com"}))
	assert.Equal(t, 2, site.Events(identity.MappingAdded))
	listed, err := site.Mappings(t.Context(), operator)
	require.NoError(t, err)
	require.Len(t, listed, 2)
	assert.Equal(t, []identity.Mapping{added, {ID: listed[1].ID, Role: "lead", Group: "support"}}, listed)

	goStale(t, site)
	assert.Equal(t, []approval.HeldRole{{Role: "finance", Source: "email:dana@example.com", Unverified: true}, unverifiedLead[0]}, grants(t, site, dana))

	require.NoError(t, site.RemoveMapping(t.Context(), operator, added.ID))
	assert.Equal(t, unverifiedLead, grants(t, site, dana))
	assert.Equal(t, 1, site.Events(identity.MappingRemoved))
	for _, id := range []string{added.ID, "nonsense", "\x00"} {
		identitytest.RequireProblem(t, problem.NotFound, site.RemoveMapping(t.Context(), operator, id))
	}
}

func TestBadMappingsAreRefused(t *testing.T) {
	t.Parallel()
	site := identitytest.Start(t)
	for _, mapping := range []identity.Mapping{
		{Group: "g"}, {Role: "r"}, {Role: "r", Group: " "}, {Role: "r", Group: "g", Email: "a@b"}, {Role: "Requester", Group: "g"},
		{Role: "r", Group: "a\x00"}, {Role: "r", Group: "\xff"}, {Role: "r", Group: strings.Repeat("g", 513)},
		{Role: "r", Email: "dana"}, {Role: "r", Email: "a@b, c@d"},
	} {
		_, err := site.AddMapping(t.Context(), operator, mapping)
		identitytest.RequireProblem(t, problem.Invalid, err)
	}
	assert.Zero(t, site.Count("role_mappings"))
}

func TestOnlyAdminsAdminister(t *testing.T) {
	t.Parallel()
	site, id := signedIn(t)
	ctx, dana := t.Context(), site.SignIn("dana")
	_, add := site.AddMapping(ctx, dana, identity.Mapping{Role: "r", Group: "g"})
	_, list := site.Mappings(ctx, dana)
	_, create := site.CreateKey(ctx, dana, credential.NewKey{Client: "c"})
	_, clients := site.Clients(ctx, dana)
	for _, err := range []error{
		add, list, create, clients, site.RemoveMapping(ctx, dana, id), site.RevokeKey(ctx, dana, id, noApprovals), site.SetSuspended(ctx, dana, id, true),
	} {
		identitytest.RequireProblem(t, problem.Forbidden, err)
	}
	dana.Admin = true
	identitytest.RequireProblem(t, problem.Conflict, site.SetSuspended(ctx, dana, id, true))
}

func TestSuspension(t *testing.T) {
	t.Parallel()
	site, dana := signedIn(t)
	token, err := site.CreateToken(t.Context(), site.SignIn("dana"), credential.NewToken{Name: "laptop"})
	require.NoError(t, err)
	for range 2 {
		require.NoError(t, site.SetSuspended(t.Context(), operator, dana, true))
	}
	assert.Equal(t, 1, site.Events(identity.PersonSuspended))
	assert.Empty(t, grants(t, site, dana))
	_, err = site.AuthenticateBearer(t.Context(), token.Secret)
	identitytest.RequireProblem(t, problem.Unauthenticated, err)
	require.ErrorContains(t, site.Browser().SignIn("dana"), "suspended")
	assert.Zero(t, site.Count("sessions"))

	require.NoError(t, site.SetSuspended(t.Context(), operator, dana, false))
	assert.Equal(t, verifiedLead, grants(t, site, dana))
}

func TestHolders(t *testing.T) {
	t.Parallel()
	site, _ := signedIn(t)
	site.Map(identity.Mapping{Role: "finance", Email: "fay@example.com"})
	site.Map(identity.Mapping{Role: "finance", Group: "support"})
	site.Provider.Put(idp.Person{Subject: "fay", Name: "Fay", Email: "fay@example.com"})
	site.Provider.Put(idp.Person{Subject: "gone", Groups: []string{"support"}})
	site.SignIn("fay")
	require.NoError(t, site.SetSuspended(t.Context(), operator, site.SignIn("gone").Person.PersonID, true))
	for roles, want := range map[string][]string{"lead": {"Dana Reyes"}, "lead finance": {"Dana Reyes", "Fay"}, "other": nil, "": nil} {
		holders, err := site.Holders(t.Context(), strings.Fields(roles))
		require.NoError(t, err)
		var names []string
		for _, holder := range holders {
			names = append(names, holder.Name)
		}
		assert.Equal(t, want, names, roles)
	}
}

func TestTakingAuthorityAwayWaitsForReleasesInFlight(t *testing.T) {
	t.Parallel()
	for name, takeAway := range map[string]func(site *identitytest.Site, dana string) error{
		"suspension": func(site *identitytest.Site, dana string) error {
			return site.SetSuspended(t.Context(), operator, dana, true)
		},
		"mapping": func(site *identitytest.Site, _ string) error {
			return site.RemoveMapping(t.Context(), operator, site.Map(identity.Mapping{Role: "lead", Group: "support"}).ID)
		},
		"refresh": func(site *identitytest.Site, dana string) error { return site.Refresh(t.Context(), dana) },
		"sign-in": func(site *identitytest.Site, _ string) error { return site.Browser().SignIn("dana") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site, dana := signedIn(t)
			site.Provider.SetGroups("dana")
			goStale(t, site)
			done := make(chan error, 1)
			require.NoError(t, site.DB.Transact(t.Context(), func(release *database.Tx) error {
				require.NoError(t, release.Query().Exec(database.ShareReleaseLock).Error)
				go func() { done <- takeAway(site, dana) }()
				pgtest.AwaitHoldReleases(t, site.DB)
				assert.Equal(t, unverifiedLead, grants(t, site, dana))
				return nil
			}))
			require.NoError(t, <-done)
			assert.Empty(t, grants(t, site, dana))
		})
	}
}
