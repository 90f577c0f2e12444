package identity_test

import (
	"context"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/demo/idp"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/signin"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/testkit/identitytest"
	"github.com/countersign-portal/countersign/internal/testkit/pgtest"
)

var (
	verifiedLead   = []approval.HeldRole{{Role: "lead", Source: "group:support"}}
	unverifiedLead = []approval.HeldRole{{Role: "lead", Source: "group:support", Unverified: true}}
)

// signedIn starts a site where Dana is a lead through her group, and returns her id.
func signedIn(t *testing.T, configure ...func(*identitytest.Config)) (*identitytest.Site, string) {
	t.Helper()
	site := identitytest.Start(t, configure...)
	site.Map(identity.Mapping{Role: "lead", Group: "support"})
	return site, site.SignIn("dana").Person.PersonID
}

func goStale(t *testing.T, site *identitytest.Site) {
	t.Helper()
	pgtest.Advance(t, site.DB, site.MaxAge())
}

func grants(t *testing.T, site *identitytest.Site, personID string) []approval.HeldRole {
	t.Helper()
	var authority approval.Authority
	require.NoError(t, site.DB.Pool().QueryRow(t.Context(), "SELECT authority_of($1, $2)", personID, site.MaxAge()).Scan(&authority))
	return authority.HeldRoles
}

func await(t *testing.T, site *identitytest.Site, rows string) {
	t.Helper()
	require.Eventually(t, func() bool { return site.Count(rows) > 0 }, 10*time.Second, 5*time.Millisecond)
}

// stallRefresh leaves a refresh waiting on the provider, with the lease taken.
func stallRefresh(ctx context.Context, t *testing.T, site *identitytest.Site, personID string) <-chan error {
	t.Helper()
	goStale(t, site)
	site.Provider.SetBehaviour(idp.Behaviour{Stalled: true})
	done := make(chan error, 1)
	go func() { done <- site.Refresh(ctx, personID) }()
	await(t, site, "people WHERE refresh_lease IS NOT NULL")
	return done
}

func TestRefreshFollowsTheProvider(t *testing.T) {
	t.Parallel()
	for _, behaviour := range []idp.Behaviour{{}, {NoIDTokenOnRefresh: true}} {
		site, dana := signedIn(t)
		site.Provider.SetBehaviour(behaviour)
		require.NoError(t, site.Refresh(t.Context(), dana))
		assert.Zero(t, site.Provider.Refreshes("dana"), "fresh groups are not read again")

		goStale(t, site)
		assert.Equal(t, unverifiedLead, grants(t, site, dana))
		require.NoError(t, site.Refresh(t.Context(), dana))
		assert.Equal(t, verifiedLead, grants(t, site, dana))

		site.Provider.SetGroups("dana", "sales")
		goStale(t, site)
		require.NoError(t, site.Refresh(t.Context(), dana))
		assert.Empty(t, grants(t, site, dana))
		assert.Equal(t, 1, site.Count(`events WHERE payload -> 'details' ->> 'groups_removed' = 'support'`))
	}
}

func TestReplicasShareOneRefresh(t *testing.T) {
	t.Parallel()
	site, dana := signedIn(t)
	goStale(t, site)
	var racing sync.WaitGroup
	for range 30 {
		replica := site.Replica(identitytest.SecretKey)
		racing.Go(func() { assert.NoError(t, replica.Refresh(t.Context(), dana)) })
	}
	racing.Wait()
	assert.Equal(t, 1, site.Provider.Refreshes("dana"))
}

func TestAnOutageLosesNothing(t *testing.T) {
	t.Parallel()
	for name, outage := range map[string]idp.Behaviour{"down": {Down: true}, "hanging": {Stalled: true}, "late": {LateAnswers: true}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site, dana := signedIn(t)
			goStale(t, site)
			site.Provider.SetBehaviour(outage)
			identitytest.RequireProblem(t, problem.AuthorityUnverified, site.Refresh(t.Context(), dana))
			assert.Equal(t, unverifiedLead, grants(t, site, dana))
			site.Provider.SetBehaviour(idp.Behaviour{})
			require.NoError(t, site.Refresh(t.Context(), dana))
			goStale(t, site)
			require.NoError(t, site.Refresh(t.Context(), dana))
			assert.Equal(t, 2, site.Provider.Refreshes("dana"))
		})
	}
}

func TestADeadTokenAsksForSignIn(t *testing.T) {
	t.Parallel()
	for _, code := range []string{"invalid_grant", "invalid_request"} {
		site, dana := signedIn(t)
		site.Provider.SetBehaviour(idp.Behaviour{DeadRefreshError: code})
		site.Provider.RevokeRefreshTokens("dana")
		goStale(t, site)
		for range 2 {
			err := site.Refresh(t.Context(), dana)
			identitytest.RequireProblem(t, problem.AuthorityUnverified, err)
			assert.Regexp(t, "Dana@Example.com.*sign in", err.Error())
		}
		assert.Equal(t, 1, site.Count("people WHERE refresh_token IS NULL"))
		assert.Equal(t, verifiedLead, site.SignIn("dana").Person.HeldRoles)
	}
}

func TestARotatedTokenSurvivesACancellation(t *testing.T) {
	t.Parallel()
	site, dana := signedIn(t)
	ctx, cancel := context.WithCancel(t.Context())
	done := stallRefresh(ctx, t, site, dana)
	cancel()
	site.Provider.SetBehaviour(idp.Behaviour{})
	require.ErrorIs(t, <-done, context.Canceled)
	require.NoError(t, site.Refresh(t.Context(), dana), "the refresh that is still under way ends")
	goStale(t, site)
	require.NoError(t, site.Refresh(t.Context(), dana))
	assert.Equal(t, 2, site.Provider.Refreshes("dana"))
}

func TestARotatedTokenSurvivesAnUnusableAnswer(t *testing.T) {
	t.Parallel()
	site, dana := signedIn(t)
	person := identitytest.Dana()
	person.IDTokenClaims = `{"sub":"someone-else"}`
	site.Provider.Put(person)
	goStale(t, site)
	identitytest.RequireProblem(t, problem.AuthorityUnverified, site.Refresh(t.Context(), dana))
	site.Provider.Put(identitytest.Dana())
	require.NoError(t, site.Refresh(t.Context(), dana))
}

func TestRefreshLeavesANewerChangeAlone(t *testing.T) {
	t.Parallel()
	site, dana := signedIn(t)
	done := stallRefresh(t.Context(), t, site, dana)
	// What a sign-in writes. A real one would wait on the stalled provider too.
	_, err := site.DB.Pool().Exec(t.Context(),
		`UPDATE people SET groups = '{}', groups_read_at = portal_now(), refresh_token = 'newer', revision = revision + 1`)
	require.NoError(t, err)
	site.Provider.SetBehaviour(idp.Behaviour{})
	require.NoError(t, <-done)
	assert.Empty(t, grants(t, site, dana))
	assert.Equal(t, 1, site.Count("people WHERE refresh_token = 'newer'"))
}

func TestALeaseOutlivesACrashOnlyBriefly(t *testing.T) {
	t.Parallel()
	site, dana := signedIn(t)
	_, err := site.DB.Pool().Exec(t.Context(), `UPDATE people SET refresh_lease = id, refresh_lease_until = portal_now() + '18s'`)
	require.NoError(t, err)
	goStale(t, site)
	require.NoError(t, site.Refresh(t.Context(), dana))
}

func TestWithoutARefreshTokenGroupsLastAsLongAsTheSession(t *testing.T) {
	t.Parallel()
	site, dana := signedIn(t, func(config *identitytest.Config) { config.OIDC.Scopes = []string{"email", "groups"} })
	assert.Equal(t, "offline", site.Provider.LastAuthorizeQuery().Get("access_type"))
	pgtest.Advance(t, site.DB, identity.SessionLifetime-time.Minute)
	assert.Equal(t, verifiedLead, grants(t, site, dana))
	pgtest.Advance(t, site.DB, time.Minute)
	assert.Equal(t, unverifiedLead, grants(t, site, dana))
	identitytest.RequireProblem(t, problem.AuthorityUnverified, site.Refresh(t.Context(), dana))
}

func TestSignInAsksForConsentOnceAndOnlyWhereItCouldHelp(t *testing.T) {
	t.Parallel()
	site := identitytest.Start(t)
	promptWith := func(behaviour idp.Behaviour) string {
		site.Provider.SetBehaviour(behaviour)
		site.SignIn("dana")
		return site.Provider.LastAuthorizeQuery().Get("prompt")
	}
	assert.Equal(t, "consent", promptWith(idp.Behaviour{NoRefreshTokens: true}))
	assert.Equal(t, 1, site.Events(signin.SignedIn))
	assert.Empty(t, promptWith(idp.Behaviour{}))
	assert.Empty(t, promptWith(idp.Behaviour{NoRefreshTokens: true}), "the last token is still held")

	_, err := site.DB.Pool().Exec(t.Context(), `UPDATE people SET refresh_token = 'unreadable'`)
	require.NoError(t, err)
	assert.Equal(t, "consent", promptWith(idp.Behaviour{NoRefreshTokens: true}))
}

func TestRefreshTokensFollowTheSecretKey(t *testing.T) {
	t.Parallel()
	site, dana := signedIn(t)
	newKey := strings.Repeat("n", 32)
	goStale(t, site)
	identitytest.RequireProblem(t, problem.AuthorityUnverified, site.Replica(newKey).Refresh(t.Context(), dana))
	require.NoError(t, site.Replica(newKey, identitytest.SecretKey).Refresh(t.Context(), dana))
	goStale(t, site)
	require.NoError(t, site.Replica(newKey).Refresh(t.Context(), dana))
}

func TestPrivilegesOnStaleGroupsAreVerifiedOrWithheld(t *testing.T) {
	t.Parallel()
	admins := func(entry string) func(*identitytest.Config) {
		return func(config *identitytest.Config) { config.Admins = []string{entry} }
	}
	auditor, auditorID := signedIn(t)
	auditor.Map(identity.Mapping{Role: identity.AuditorRole, Group: "support"})
	admin, adminID := signedIn(t, admins(" group: support"))
	byEmail, byEmailID := signedIn(t, admins("DANA@example.com"))
	for site, id := range map[*identitytest.Site]string{auditor: auditorID, admin: adminID, byEmail: byEmailID} {
		seesAll := func(behaviour idp.Behaviour) bool {
			site.Provider.SetBehaviour(behaviour)
			goStale(t, site)
			caller, err := site.CallerOf(t.Context(), id)
			require.NoError(t, err)
			return caller.SeesAll()
		}
		assert.False(t, seesAll(idp.Behaviour{Down: true}))
		assert.True(t, seesAll(idp.Behaviour{}))
		site.Provider.SetGroups("dana")
		assert.Equal(t, site == byEmail, seesAll(idp.Behaviour{}))
		site.Provider.RevokeRefreshTokens("dana")
		assert.False(t, seesAll(idp.Behaviour{}))
	}
}
