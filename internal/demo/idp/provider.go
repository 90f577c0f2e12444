// Package idp is the OpenID Connect provider behind the demo and the tests. It has no passwords, so it listens on
// loopback only. It is as strict as the strictest real providers: PKCE S256 is required, redirect URIs match exactly,
// codes and refresh tokens work once, and unknown scopes are refused. Groups need the scope "groups" and refresh
// tokens need "offline_access".
package idp

import (
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/go-jose/go-jose/v4"
)

// The one client that the provider knows.
const (
	ClientID     = "countersign"
	ClientSecret = "countersign-demo-secret" //nolint:gosec // Public on purpose: the provider has no passwords either.
)

// Behaviour makes the provider act like a failing or a less generous one. The zero value is a healthy provider.
type Behaviour struct {
	Down               bool // every endpoint answers 503
	Stalled            bool // requests hang until the behaviour changes or the caller gives up
	LateAnswers        bool // the token endpoint does its work at once, and answers when the behaviour changes
	NoRefreshTokens    bool
	NoIDTokenOnRefresh bool
	WrongNonce         bool
	// DeadRefreshError replaces invalid_grant for a used or revoked refresh token. Dex says invalid_request.
	DeadRefreshError string
	// ClockOffset is added to the provider's clock.
	ClockOffset time.Duration
}

// Provider is a running provider. Its methods are safe for concurrent use.
type Provider struct {
	issuer  string
	server  *http.Server
	serving sync.WaitGroup
	key     jose.JSONWebKey

	mu               sync.Mutex
	people           []Person
	redirects        []string
	behaviour        Behaviour
	behaviourChanged chan struct{}
	lastAuthorize    url.Values
	codes            map[string]grant
	accessTokens     map[string]grant
	refreshTokens    map[string]grant
	refreshes        map[string]int
}

// Start serves the people on a free loopback port.
func Start(people ...Person) (*Provider, error) { return StartAt("127.0.0.1:0", people...) }

// StartAt serves the people on a fixed loopback address, so that the issuer stays the same between runs.
func StartAt(address string, people ...Person) (*Provider, error) {
	key, err := signingKey()
	if err != nil {
		return nil, fmt.Errorf("generate the signing key: %w", err)
	}
	local, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("start the demo sign-in provider: %w", err)
	}
	if !local.IP.IsLoopback() {
		return nil, fmt.Errorf("the demo sign-in provider has no passwords, so it needs a loopback address, not %q", address)
	}
	listener, err := net.ListenTCP("tcp", local)
	if err != nil {
		return nil, fmt.Errorf("start the demo sign-in provider: %w", err)
	}
	p := &Provider{
		issuer:           "http://" + listener.Addr().String(),
		key:              key,
		behaviourChanged: make(chan struct{}),
		codes:            map[string]grant{},
		accessTokens:     map[string]grant{},
		refreshTokens:    map[string]grant{},
		refreshes:        map[string]int{},
	}
	for _, person := range people {
		p.Put(person)
	}
	p.server = &http.Server{Handler: p.routes(), ReadHeaderTimeout: 10 * time.Second}
	p.serving.Go(func() { _ = p.server.Serve(listener) })
	return p, nil
}

// Issuer is the provider's URL, without a trailing slash.
func (p *Provider) Issuer() string { return p.issuer }

// Close stops the provider and drops its connections.
func (p *Provider) Close() {
	_ = p.server.Close()
	p.serving.Wait()
}

// AllowRedirect registers an exact redirect URI for the client.
func (p *Provider) AllowRedirect(uri string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.redirects = append(p.redirects, uri)
}

// Put adds a person, or replaces the one with the same subject.
func (p *Provider) Put(person Person) {
	p.mu.Lock()
	defer p.mu.Unlock()
	person.Groups = slices.Clone(person.Groups)
	if known := p.person(person.Subject); known != nil {
		*known = person
		return
	}
	p.people = append(p.people, person)
}

// SetGroups replaces a person's groups. It panics on an unknown subject, lest a mistyped test pass by changing nothing.
func (p *Provider) SetGroups(subject string, groups ...string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	person := p.person(subject)
	if person == nil {
		panic(fmt.Sprintf("idp: nobody has the subject %q", subject))
	}
	person.Groups = slices.Clone(groups)
}

// RevokeRefreshTokens kills every refresh token that the person holds.
func (p *Provider) RevokeRefreshTokens(subject string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	maps.DeleteFunc(p.refreshTokens, func(_ string, g grant) bool { return g.subject == subject })
}

// SetBehaviour replaces the whole behaviour. Stalled requests carry on under the new one.
func (p *Provider) SetBehaviour(behaviour Behaviour) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.behaviour = behaviour
	close(p.behaviourChanged)
	p.behaviourChanged = make(chan struct{})
}

// Refreshes counts the person's successful refresh grants.
func (p *Provider) Refreshes(subject string) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.refreshes[subject]
}

// LastAuthorizeQuery returns the parameters of the latest authorization request, valid or not.
func (p *Provider) LastAuthorizeQuery() url.Values {
	p.mu.Lock()
	defer p.mu.Unlock()
	return maps.Clone(p.lastAuthorize)
}

// person needs p.mu held.
func (p *Provider) person(subject string) *Person {
	at := slices.IndexFunc(p.people, func(person Person) bool { return person.Subject == subject })
	if at < 0 {
		return nil
	}
	return &p.people[at]
}

// now needs p.mu held.
func (p *Provider) now() time.Time { return time.Now().Add(p.behaviour.ClockOffset) }
