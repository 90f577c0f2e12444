// Package provider talks to the OpenID Connect provider, and reads what it says about a person. It stores nothing.
package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"
)

const (
	callTimeout  = 4 * time.Second
	googleIssuer = "https://accounts.google.com"
	// Keycloak runs under any issuer, but its authorization endpoint always ends like this.
	keycloakAuthPath = "/protocol/openid-connect/auth"
)

// ErrRefused says that the provider will never accept this code or refresh token.
var ErrRefused = errors.New("the provider refused the grant")

// Config is the portal's registration with the provider.
type Config struct {
	Issuer, ClientID, ClientSecret string
	// Scopes, when empty, are chosen from those that the provider lists.
	Scopes []string
	// GroupsClaim is a claim's name or a dotted path to one. The default is "groups".
	GroupsClaim string
	// TrustEmail counts every address as verified, whatever the provider says of it.
	TrustEmail bool
	// PromptConsent asks for consent at each sign-in, and not only when the refresh token was withheld.
	PromptConsent bool
}

// Client is a relying party. It first contacts the provider when it needs to, and again until that succeeds.
type Client struct {
	config      Config
	redirectURL string
	http        *http.Client
	discovered  atomic.Pointer[endpoints]
}

type endpoints struct {
	provider *oidc.Provider
	verifier *oidc.IDTokenVerifier
	oauth    *oauth2.Config
	// offlineLater keeps offline_access for a second trip. Keycloak ends a session whose first sign-in asks for that scope,
	// and then has no logout to tell of. Without the scope, its refresh tokens last only as long as that session.
	offlineLater bool
}

// Attempt holds the random values that tie the two halves of one sign-in together.
type Attempt struct {
	State, Nonce, Verifier string
	// Again marks a second trip, which is for a lasting refresh token. It asks for the person's consent, without which
	// some providers give none, or for the scope that the first trip held back.
	Again bool
	// Fresh has the provider check who the person is, unless it has just done so, and say when it did.
	Fresh bool
}

// New makes no network call.
func New(config Config, redirectURL string) *Client {
	config.GroupsClaim = cmp.Or(config.GroupsClaim, "groups")
	return &Client{config: config, redirectURL: redirectURL, http: &http.Client{Timeout: callTimeout}}
}

// AuthorizationURL is where the browser goes to sign in.
func (c *Client) AuthorizationURL(ctx context.Context, attempt Attempt) (string, error) {
	at, err := c.discover(ctx)
	if err != nil {
		return "", err
	}
	options := []oauth2.AuthCodeOption{oidc.Nonce(attempt.Nonce), oauth2.S256ChallengeOption(attempt.Verifier)}
	if !slices.Contains(at.oauth.Scopes, oidc.ScopeOfflineAccess) {
		// Google's way to ask for a refresh token. OAuth has other providers ignore a parameter they do not know.
		options = append(options, oauth2.AccessTypeOffline)
	}
	if at.offlineLater && !attempt.Again {
		online := slices.DeleteFunc(slices.Clone(at.oauth.Scopes), func(scope string) bool { return scope == oidc.ScopeOfflineAccess })
		options = append(options, oauth2.SetAuthURLParam("scope", strings.Join(online, " ")))
	}
	if attempt.Again && !at.offlineLater || c.config.PromptConsent {
		options = append(options, oauth2.ApprovalForce)
	}
	if attempt.Fresh {
		// Some providers take a max_age of 0 for none, and some send auth_time only if it is asked for by name.
		options = append(options, oauth2.SetAuthURLParam("max_age", "60"), oauth2.SetAuthURLParam("claims", `{"id_token":{"auth_time":{"essential":true}}}`))
	}
	return at.oauth.AuthCodeURL(attempt.State, options...), nil
}

// HeldBackScope reports whether an attempt left offline_access for a second trip.
func (c *Client) HeldBackScope(attempt Attempt) bool {
	at := c.discovered.Load()
	return at != nil && at.offlineLater && !attempt.Again
}

// ConsentMayHelp reports whether an attempt that brought no refresh token could bring one if it asked for consent.
func (c *Client) ConsentMayHelp(attempt Attempt) bool {
	at := c.discovered.Load()
	if at == nil || attempt.Again || c.config.PromptConsent {
		return false
	}
	return c.config.Issuer == googleIssuer || slices.Contains(at.oauth.Scopes, oidc.ScopeOfflineAccess)
}

// Exchange finishes a sign-in. The refresh token is empty if the provider gave none.
func (c *Client) Exchange(ctx context.Context, attempt Attempt, code string) (Profile, string, error) {
	at, err := c.discover(ctx)
	if err != nil {
		return Profile{}, "", err
	}
	call, cancel := context.WithTimeout(oidc.ClientContext(ctx, c.http), callTimeout)
	defer cancel()
	tokens, err := at.oauth.Exchange(call, code, oauth2.VerifierOption(attempt.Verifier))
	if err != nil {
		return Profile{}, "", tokenError(err)
	}
	idToken, err := c.verify(ctx, at, tokens)
	if err != nil {
		return Profile{}, "", err
	}
	if idToken == nil || idToken.Nonce != attempt.Nonce {
		return Profile{}, "", errors.New("the provider sent no ID token with this sign-in's nonce")
	}
	profile, err := c.profile(ctx, at, tokens, idToken, idToken.Subject)
	return profile, tokens.RefreshToken, err
}

// Refresh asks about subject again. It returns the refresh token to use next, and may do so beside an error:
// the provider can have replaced the token before a later step failed. For the same reason, only ctx limits the wait
// for the token endpoint.
func (c *Client) Refresh(ctx context.Context, subject, refreshToken string) (Profile, string, error) {
	at, err := c.discover(ctx)
	if err != nil {
		return Profile{}, "", err
	}
	patient := oidc.ClientContext(ctx, &http.Client{Transport: c.http.Transport})
	tokens, err := at.oauth.TokenSource(patient, &oauth2.Token{RefreshToken: refreshToken}).Token()
	if err != nil {
		return Profile{}, "", tokenError(err)
	}
	idToken, err := c.verify(ctx, at, tokens)
	if err != nil {
		return Profile{}, tokens.RefreshToken, err
	}
	profile, err := c.profile(ctx, at, tokens, idToken, subject)
	return profile, tokens.RefreshToken, err
}

func (c *Client) discover(ctx context.Context) (*endpoints, error) {
	if known := c.discovered.Load(); known != nil {
		return known, nil
	}
	found, err := oidc.NewProvider(oidc.ClientContext(ctx, c.http), c.config.Issuer)
	if err != nil {
		return nil, fmt.Errorf("discover %s: %w", c.config.Issuer, err)
	}
	var metadata struct {
		Scopes []string `json:"scopes_supported"`
	}
	if err := found.Claims(&metadata); err != nil {
		return nil, fmt.Errorf("discover %s: %w", c.config.Issuer, err)
	}
	scopes := c.config.scopes(metadata.Scopes)
	c.discovered.CompareAndSwap(nil, &endpoints{
		provider: found,
		verifier: found.Verifier(&oidc.Config{ClientID: c.config.ClientID}),
		oauth: &oauth2.Config{
			ClientID: c.config.ClientID, ClientSecret: c.config.ClientSecret, RedirectURL: c.redirectURL,
			Endpoint: found.Endpoint(), Scopes: scopes,
		},
		offlineLater: strings.HasSuffix(found.Endpoint().AuthURL, keycloakAuthPath) && slices.Contains(scopes, oidc.ScopeOfflineAccess),
	})
	return c.discovered.Load(), nil
}

func (c Config) scopes(supported []string) []string {
	wanted := c.Scopes
	if len(wanted) == 0 {
		wanted = []string{"email", "profile"}
		for _, scope := range []string{"groups", oidc.ScopeOfflineAccess} {
			if slices.Contains(supported, scope) {
				wanted = append(wanted, scope)
			}
		}
	}
	scopes := []string{oidc.ScopeOpenID}
	for _, scope := range wanted {
		rejected := scope == oidc.ScopeOfflineAccess && c.Issuer == googleIssuer
		if !rejected && !slices.Contains(scopes, scope) {
			scopes = append(scopes, scope)
		}
	}
	return scopes
}

// verify returns nil if the provider sent no ID token.
func (c *Client) verify(ctx context.Context, at *endpoints, tokens *oauth2.Token) (*oidc.IDToken, error) {
	raw, _ := tokens.Extra("id_token").(string)
	if raw == "" {
		return nil, nil
	}
	idToken, err := at.verifier.Verify(ctx, raw)
	if err != nil {
		return nil, fmt.Errorf("verify the ID token: %w", err)
	}
	return idToken, nil
}

// profile reads the ID token, if there is one, and asks userinfo for whatever that leaves out.
func (c *Client) profile(ctx context.Context, at *endpoints, tokens *oauth2.Token, idToken *oidc.IDToken, subject string) (Profile, error) {
	sent := claims{}
	if idToken != nil {
		if idToken.Subject != subject {
			return Profile{}, errors.New("the ID token is about someone else")
		}
		if err := idToken.Claims(&sent); err != nil {
			return Profile{}, fmt.Errorf("read the ID token: %w", err)
		}
		if c.config.answeredBy(sent) || at.provider.UserInfoEndpoint() == "" {
			return c.config.read(sent)
		}
	}
	info, err := at.provider.UserInfo(oidc.ClientContext(ctx, c.http), oauth2.StaticTokenSource(tokens))
	if err != nil {
		// A failure must not pass for membership of no group. The error quotes the reply, which may quote the token.
		return Profile{}, fmt.Errorf("ask userinfo: %s", strings.ReplaceAll(err.Error(), tokens.AccessToken, "[token]"))
	}
	if info.Subject != subject {
		return Profile{}, errors.New("userinfo is about someone else")
	}
	var more claims
	if err := info.Claims(&more); err != nil {
		return Profile{}, fmt.Errorf("read userinfo: %w", err)
	}
	sent.fillFrom(more, c.config.GroupsClaim)
	return c.config.read(sent)
}

// tokenError leaves out the response's body and description, where some providers quote the token.
func tokenError(err error) error {
	answer, ok := errors.AsType[*oauth2.RetrieveError](err)
	switch {
	case !ok:
		return fmt.Errorf("call the token endpoint: %w", err)
	case answer.ErrorCode == "invalid_grant", answer.ErrorCode == "invalid_request": // Dex uses the second.
		return fmt.Errorf("%w: %s", ErrRefused, answer.ErrorCode)
	default:
		return fmt.Errorf("the token endpoint answered %d %q", answer.Response.StatusCode, answer.ErrorCode)
	}
}
