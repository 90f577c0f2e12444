package identity_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/demo/idp"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/testkit/identitytest"
)

func TestClaimShapes(t *testing.T) {
	t.Parallel()
	const bare = `{"groups":null,"email":null,"email_verified":null}`
	both := []string{"by_email", "by_group"}
	for name, c := range map[string]struct {
		idToken, userInfo, claim string
		trustEmail               bool
		roles                    []string
	}{
		"lone group":          {idToken: `{"groups":"ops/pay"}`, roles: both},
		"nested path":         {idToken: `{"realm_access":{"roles":["ops/pay"]}}`, claim: "realm_access.roles", roles: both},
		"dots within a path":  {idToken: `{"resource_access":{"a.b":{"roles":["ops/pay"]}}}`, claim: "resource_access.a.b.roles", roles: both},
		"namespaced":          {idToken: `{"https://example.com/roles":["ops/pay"]}`, claim: "https://example.com/roles", roles: both},
		"colons":              {idToken: `{"cognito:groups":["ops/pay"]}`, claim: "cognito:groups", roles: both},
		"object":              {idToken: `{"urn:zitadel:roles":{"ops/pay":{"1":"example.com"}}}`, claim: "urn:zitadel:roles", roles: both},
		"Keycloak path":       {idToken: `{"groups":["/ops/pay"]}`, roles: both},
		"another branch":      {idToken: `{"groups":["/other/ops/pay","OPS/PAY"]}`, roles: []string{"by_email"}},
		"userinfo only":       {idToken: bare, userInfo: `{"groups":["ops/pay"],"email_verified":"true"}`, roles: both},
		"nested in userinfo":  {idToken: `{"r":{}}`, userInfo: `{"r":{"roles":["ops/pay"]}}`, claim: "r.roles", roles: both},
		"no groups anywhere":  {idToken: `{"groups":null}`, userInfo: `{"groups":null}`, roles: []string{"by_email"}},
		"NUL in claims":       {idToken: `{"name":"a\u0000","groups":["a\u0000","ops/pay"]}`, roles: both},
		"xms_edov":            {idToken: `{"email_verified":null,"xms_edov":true}`, roles: []string{"by_email"}},
		"unverified":          {idToken: `{"email_verified":false}`},
		"string false":        {idToken: `{"email_verified":"false"}`},
		"never says":          {idToken: `{"email_verified":null}`, userInfo: `{"email_verified":null}`},
		"trusted":             {idToken: `{"email_verified":false}`, trustEmail: true, roles: []string{"by_email"}},
		"another's verdict":   {idToken: `{"email_verified":null}`, userInfo: `{"email":"other@example.com"}`},
		"verdict, no address": {idToken: `{"email":null}`, userInfo: `{"email_verified":false}`},
		"Kelvin sign":         {idToken: `{"email":"\u212Aim@example.com"}`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := identitytest.Start(t, func(config *identitytest.Config) {
				config.OIDC.GroupsClaim, config.OIDC.TrustEmail = c.claim, c.trustEmail
			})
			site.Provider.Put(idp.Person{Subject: "kim", Email: "Kim@Example.com", IDTokenClaims: c.idToken, UserInfoClaims: c.userInfo})
			site.Map(identity.Mapping{Role: "by_group", Group: "ops/pay"})
			site.Map(identity.Mapping{Role: "by_email", Email: "KIM@example.com"})
			assert.ElementsMatch(t, c.roles, site.SignIn("kim").Person.Roles())
		})
	}
}

func TestUntrustworthyAnswersSignNobodyIn(t *testing.T) {
	t.Parallel()
	site := identitytest.Start(t)
	for name, person := range map[string]idp.Person{
		"another nonce":        {IDTokenClaims: `{"nonce":"other"}`},
		"no nonce":             {IDTokenClaims: `{"nonce":null}`},
		"another audience":     {IDTokenClaims: `{"aud":"other"}`},
		"another issuer":       {IDTokenClaims: `{"iss":"other"}`},
		"expired":              {IDTokenClaims: `{"exp":1}`},
		"userinfo for another": {IDTokenClaims: `{"groups":null}`, UserInfoClaims: `{"sub":"dana"}`},
		"userinfo failing":     {IDTokenClaims: `{"groups":null}`, UserInfoClaims: `not JSON`},
		"unreadable groups":    {IDTokenClaims: `{"groups":7}`},
	} {
		person.Subject, person.Email = "kim", "kim@example.com"
		site.Provider.Put(person)
		require.ErrorContains(t, site.Browser().SignIn("kim"), "an answer that cannot be used", name)
	}
	assert.Zero(t, site.Count("people"))
}

func TestOverageIsExplained(t *testing.T) {
	t.Parallel()
	for _, overage := range []string{
		`{"groups":null,"_claim_names":{"groups":"src1"},"_claim_sources":{"src1":{"endpoint":"never called"}}}`,
		`{"groups":null,"hasgroups":true}`,
	} {
		site, dana := signedIn(t)
		person := identitytest.Dana()
		person.IDTokenClaims = overage
		site.Provider.Put(person)
		goStale(t, site)
		require.ErrorContains(t, site.Refresh(t.Context(), dana), "more than 200")

		browser := site.Browser()
		require.ErrorContains(t, browser.SignIn("dana"), "more than 200")
		caller, err := browser.Caller()
		require.NoError(t, err)
		assert.Empty(t, caller.Person.HeldRoles)
	}
}

func TestAPersonIsTheirSubject(t *testing.T) {
	t.Parallel()
	site, dana := signedIn(t)
	site.Provider.Put(idp.Person{Subject: "namesake", Email: identitytest.Dana().Email})
	assert.NotEqual(t, dana, site.SignIn("namesake").Person.PersonID)

	site.Provider.Put(idp.Person{Subject: "dana", Email: "married@example.com", IDTokenClaims: `{"team":"blue"}`})
	again := site.SignIn("dana")
	assert.Equal(t, dana, again.Person.PersonID)
	assert.Equal(t, "married@example.com", again.Person.Email)
	profile, err := site.Profile(t.Context(), again, identity.Me)
	require.NoError(t, err)
	assert.Contains(t, string(profile.Claims), `"team":"blue"`)
	assert.True(t, profile.Refreshable)
}
