// Package slack takes Slack's signed requests.
package slack

import (
	"encoding/json"
	"io"
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"
	"github.com/slack-go/slack"

	slackapp "github.com/countersign-portal/countersign/internal/notify/slack"
)

// A click carries the whole of its message, percent-encoded.
const maxBodyBytes = 1 << 20

// RegisterInteractions adds the route to which Slack posts clicks.
func RegisterInteractions(e *echo.Echo, app *slackapp.App, signingSecret string) {
	e.POST(slackapp.InteractionsPath, func(c echo.Context) error {
		body, err := io.ReadAll(http.MaxBytesReader(c.Response(), c.Request().Body, maxBodyBytes))
		if err != nil {
			return c.String(http.StatusRequestEntityTooLarge, "The body is cut short, or larger than 1 MiB.")
		}
		if !signed(c.Request().Header, body, signingSecret) {
			return c.String(http.StatusUnauthorized, "The signature is missing, wrong, or more than five minutes old.")
		}
		// Only the body is signed, so the query is never read.
		form, err := url.ParseQuery(string(body))
		// Slack probes the certificate with this.
		if form.Has("ssl_check") {
			return c.NoContent(http.StatusOK)
		}
		var interaction slack.InteractionCallback
		if err != nil || json.Unmarshal([]byte(form.Get("payload")), &interaction) != nil {
			return c.String(http.StatusBadRequest, "The body has no payload that can be read.")
		}
		app.Handle(&interaction)
		return c.NoContent(http.StatusOK)
	})
}

func signed(header http.Header, body []byte, secret string) bool {
	verifier, err := slack.NewSecretsVerifier(header, secret)
	if err != nil {
		return false
	}
	_, _ = verifier.Write(body) // A hash never fails to write.
	return verifier.Ensure() == nil
}
