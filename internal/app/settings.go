package app

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"time"

	"github.com/countersign-portal/countersign/internal/platform/secret"
)

// Settings is all that can be set, each as a flag or a variable. The tags are kong's.
// A secret's variable may also be given as the path of a file, by adding _FILE.
type Settings struct {
	Listen string `env:"PORTAL_LISTEN" default:"127.0.0.1:8080" help:"Address to listen on."`
	URL    string `env:"PORTAL_URL" help:"The address that people use. The default is http:// and the listening address."`
	Listeners
	Storage
	Audit
	SCIM
	Secrets
	SecretKeyLost   bool          `env:"PORTAL_SECRET_KEY_LOST" help:"Start although the earlier secret key is lost. Values masked so far can then not be read."`
	OIDC            OIDC          `embed:"" prefix:"oidc-" group:"Sign-in"`
	Admins          []string      `env:"PORTAL_ADMINS" group:"Sign-in" help:"Admins, as email addresses or group:NAME, separated by commas."`
	AuthorityMaxAge time.Duration `env:"PORTAL_AUTHORITY_MAX_AGE" default:"5m" group:"Sign-in" help:"How long groups are relied on before the provider is asked again."`
	MaxPending      int           `env:"PORTAL_MAX_PENDING" default:"10000" help:"How many pending requests one client may have."`
	SMTP            SMTP          `embed:"" prefix:"smtp-" group:"Email"`
	Slack           Slack         `embed:"" prefix:"slack-" group:"Slack"`
	Teams           Teams         `embed:"" prefix:"teams-" group:"Microsoft Teams"`
}

// Secrets holds the keys from which all signing and encryption keys derive.
type Secrets struct {
	SecretKey     string   `env:"PORTAL_SECRET_KEY" secret:"" help:"32 or more random characters, the same on every replica."`
	OldSecretKeys []string `env:"PORTAL_OLD_SECRET_KEYS" secret:"" help:"Earlier secret keys, separated by commas, while a rotation lasts."`
}

// OIDC is the portal's registration with its sign-in provider.
type OIDC struct {
	Issuer        string   `env:"PORTAL_OIDC_ISSUER" help:"The provider's issuer URL."`
	ClientID      string   `env:"PORTAL_OIDC_CLIENT_ID" help:"The portal's client ID at the provider."`
	ClientSecret  string   `env:"PORTAL_OIDC_CLIENT_SECRET" secret:"" help:"The portal's client secret, unless it is a public client."`
	Scopes        []string `env:"PORTAL_OIDC_SCOPES" help:"Scopes to ask for. By default, they are chosen from those that the provider lists."`
	GroupsClaim   string   `env:"PORTAL_OIDC_GROUPS_CLAIM" default:"groups" help:"The claim that holds a person's groups."`
	TrustEmail    bool     `env:"PORTAL_OIDC_TRUST_EMAIL" help:"Count every email address as verified."`
	PromptConsent bool     `env:"PORTAL_OIDC_PROMPT_CONSENT" help:"Send prompt=consent at every sign-in, and not only when the provider has withheld the refresh token."`
}

// Keyring derives the keys.
func (s Secrets) Keyring() (*secret.Keyring, error) {
	current := strings.TrimSpace(s.SecretKey)
	if _, err := secret.NewKeyring(current); err != nil {
		return nil, badSetting("PORTAL_SECRET_KEY", "%s; `openssl rand -hex 32` makes one", err)
	}
	keys, err := secret.NewKeyring(current, entries(s.OldSecretKeys, "\n")...)
	if err != nil {
		return nil, badSetting("PORTAL_OLD_SECRET_KEYS", "%s", err)
	}
	return keys, nil
}

// Check tidies the settings, and names each one that is missing or wrong on a line of its own.
func (s *Settings) Check() error {
	s.Listen, s.URL = strings.TrimSpace(s.Listen), strings.TrimRight(strings.TrimSpace(s.URL), "/")
	s.OIDC.Issuer, s.OIDC.ClientID = strings.TrimSpace(s.OIDC.Issuer), strings.TrimSpace(s.OIDC.ClientID)
	s.OIDC.Scopes, s.Admins = entries(s.OIDC.Scopes, " "), entries(s.Admins, "\n")
	public, isAddress := webAddress(s.URL)
	isOrigin := isAddress && public.Path == ""
	if isOrigin {
		s.URL = public.Scheme + "://" + strings.ToLower(public.Host)
	}
	_, _, badListen := net.SplitHostPort(s.Listen)
	_, badKeys := s.Keyring()
	_, _, badSMTP := s.SMTP.parse()
	_, badTeams := s.Teams.parse()
	return errors.Join(
		need(badListen == nil, "PORTAL_LISTEN", "give a host and a port, such as 127.0.0.1:8080"),
		need(isOrigin || s.URL == "", "PORTAL_URL", "give a scheme and a host with no path, such as https://approvals.example.com"),
		badKeys, s.checkSignIn(), badSMTP, s.Slack.check(), badTeams, s.Listeners.check(), s.Audit.check(), s.SCIM.check(),
		need(s.MaxPending > 0, "PORTAL_MAX_PENDING", "give a number above zero"),
	)
}

func (s *Settings) checkSignIn() error {
	_, hasIssuer := webAddress(s.OIDC.Issuer)
	faults := []error{
		need(hasIssuer, "PORTAL_OIDC_ISSUER", "give your sign-in provider's issuer URL, or run `portal demo` to try the portal without one"),
		need(s.OIDC.ClientID != "", "PORTAL_OIDC_CLIENT_ID", "give the portal's client ID at your sign-in provider"),
		need(s.AuthorityMaxAge > 0, "PORTAL_AUTHORITY_MAX_AGE", "give a time above zero, such as 5m"),
	}
	for _, admin := range s.Admins {
		if !strings.Contains(admin, "@") && !strings.HasPrefix(strings.ToLower(admin), "group:") {
			faults = append(faults, badSetting("PORTAL_ADMINS", "%q is neither an email address nor group:NAME", admin))
		}
	}
	return errors.Join(faults...)
}

func badSetting(variable, format string, args ...any) error {
	return fmt.Errorf("%s: %s", variable, fmt.Sprintf(format, args...))
}

// need is the fault of a setting, unless the condition holds.
func need(holds bool, variable, advice string) error {
	if holds {
		return nil
	}
	return badSetting(variable, "%s", advice)
}

func webAddress(text string) (*url.URL, bool) {
	address, err := url.Parse(text)
	return address, err == nil && (address.Scheme == "https" || address.Scheme == "http") &&
		address.Host != "" && address.User == nil && address.RawQuery+address.Fragment == ""
}

// entries tidies a list that was split at commas and may use another separator too.
func entries(list []string, separator string) (tidy []string) {
	for entry := range strings.SplitSeq(strings.Join(list, separator), separator) {
		if entry = strings.TrimSpace(entry); entry != "" {
			tidy = append(tidy, entry)
		}
	}
	return tidy
}
