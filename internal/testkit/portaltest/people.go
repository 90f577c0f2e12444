package portaltest

import (
	"net/http"
	"net/http/cookiejar"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/demo/idp"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/credential"
	"github.com/countersign-portal/countersign/web/auth"
)

// Nobody has no credentials.
func (p *Portal) Nobody() Caller {
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return Caller{t: p.t, URL: "http://" + p.Address, HTTP: &http.Client{Transport: transport, CheckRedirect: stay}}
}

// Client has a new key of the client with this name.
func (p *Portal) Client(name string) Caller { return p.Key(credential.NewKey{Client: name}) }

// Key has a new key.
func (p *Portal) Key(key credential.NewKey) Caller {
	p.t.Helper()
	issued, err := p.Credentials.CreateKey(p.t.Context(), identity.CommandLine, key)
	require.NoError(p.t, err)
	caller := p.Nobody()
	caller.Bearer = issued.Secret
	return caller
}

// Enrol makes subject@example.com known to the provider, in these groups, without signing them in.
func (p *Portal) Enrol(subject string, groups ...string) idp.Person {
	person := idp.Person{Subject: subject, Name: strings.ToUpper(subject[:1]) + subject[1:], Email: subject + "@example.com", Groups: groups}
	p.Provider.Put(person)
	return person
}

// Person signs subject@example.com in through OIDC, in these groups, and has their browser session.
func (p *Portal) Person(subject string, groups ...string) Caller {
	p.t.Helper()
	caller := p.Nobody()
	caller.Email = p.Enrol(subject, groups...).Email
	var err error
	caller.HTTP.Jar, err = cookiejar.New(nil)
	require.NoError(p.t, err)
	require.NoError(p.t, idp.SignIn(p.t.Context(), caller.HTTP, caller.URL+auth.LoginURL("/healthz"), subject))
	return caller
}

// Approver is Person, in a group for each role, with each group mapped to the role of the same name.
func (p *Portal) Approver(subject string, roles ...string) Caller {
	p.t.Helper()
	for _, role := range roles {
		p.MapGroup(role, role)
	}
	return p.Person(subject, roles...)
}

// MapGroup gives a role to a group, and returns the mapping's ID.
func (p *Portal) MapGroup(group, role string) string {
	p.t.Helper()
	mapping, err := p.People.AddMapping(p.t.Context(), identity.CommandLine, identity.Mapping{Role: role, Group: group})
	require.NoError(p.t, err)
	return mapping.ID
}

// Publish makes source the policy, and returns its version.
func (p *Portal) Publish(source string) int {
	p.t.Helper()
	return Decode[client.Published](p.Admin.Do(http.MethodPut, "/api/v1/policy", source).Want(http.StatusOK)).Version
}
