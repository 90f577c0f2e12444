package doctor

import (
	"context"
	"fmt"
	"net/url"
	"strings"

	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/identity/provider"
	"github.com/countersign-portal/countersign/internal/identity/signin"
	"github.com/countersign-portal/countersign/internal/platform/loopback"
)

func checkSignIn(ctx context.Context, settings app.Settings) []finding {
	redirectURL := settings.URL + signin.CallbackPath
	client := provider.New(provider.Config(settings.OIDC), redirectURL)
	scopes, err := client.Scopes(ctx)
	if err != nil {
		return []finding{{broken, "issuer", err.Error(),
			"Set PORTAL_OIDC_ISSUER to exactly the issuer in the provider's /.well-known/openid-configuration, with or without its last slash."}}
	}
	issuer := finding{fine, "issuer", fmt.Sprintf("%s, asked for %s", settings.OIDC.Issuer, strings.Join(scopes, ", ")), ""}

	credentials := finding{fine, "client", "the provider did not object to the client ID and secret", ""}
	if err := client.ProbeCredentials(ctx); err != nil {
		credentials = finding{broken, credentials.subject, err.Error(), "Check PORTAL_OIDC_CLIENT_ID and PORTAL_OIDC_CLIENT_SECRET."}
	}

	redirect := finding{fine, "redirect URL", "the provider began a sign-in for " + redirectURL, ""}
	if err := client.ProbeSignIn(ctx); err != nil {
		redirect = finding{broken, redirect.subject, err.Error(),
			"Register " + redirectURL + " with the provider, or correct PORTAL_URL; check PORTAL_OIDC_SCOPES too."}
	} else if travelsInTheClear(settings.URL) {
		redirect = finding{caution, redirect.subject, redirectURL + " is not https, so sessions and keys can be overheard",
			"Put the portal behind TLS, and set PORTAL_URL to its https address."}
	}
	return []finding{issuer, credentials, redirect}
}

func travelsInTheClear(address string) bool {
	parsed, err := url.Parse(address)
	return err != nil || parsed.Scheme != "https" && !loopback.Is(parsed.Hostname())
}

func checkAdmins(_ context.Context, settings app.Settings) []finding {
	if len(settings.Admins) == 0 {
		return []finding{{caution, "admins", "nobody can open the admin pages", "Set PORTAL_ADMINS to email addresses or group:NAME."}}
	}
	return []finding{{fine, "admins", strings.Join(settings.Admins, ", "), ""}}
}
