// Package scim serves SCIM 2.0 users and groups, through which a directory says who is who.
package scim

import (
	"bytes"
	"context"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/elimity-com/scim"
	scimerrors "github.com/elimity-com/scim/errors"
	"github.com/elimity-com/scim/optional"
	"github.com/elimity-com/scim/schema"
	"github.com/labstack/echo/v4"

	directory "github.com/countersign-portal/countersign/internal/identity/scim"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/platform/secret"
)

// Prefix starts the path of every route.
const Prefix = "/scim/v2"

const (
	// Okta sends a group's whole membership in one body, at about 100 bytes a member.
	maxBodyBytes = 8 << 20
	maxResults   = 500
	patience     = 25 * time.Second
)

// Config is what the routes need.
type Config struct {
	// URL is the portal's public address.
	URL, Token string
	Directory  *directory.Directory
	Log        *slog.Logger
}

// Entra sends "False" for false. The library's switch for that is global.
var acceptQuotedBooleans = sync.OnceFunc(func() { schema.SetAllowStringValues(true) })

// Register adds the routes. Their errors are for the server's error handler to pass to WriteProblem.
func Register(e *echo.Echo, config Config) error {
	acceptQuotedBooleans()
	server, err := scim.NewServer(&scim.ServerArgs{
		ServiceProviderConfig: &scim.ServiceProviderConfig{
			MaxResults: maxResults, SupportFiltering: true, SupportPatch: true,
			AuthenticationSchemes: []scim.AuthenticationScheme{{
				Type: scim.AuthenticationTypeOauthBearerToken, Name: "Bearer token", Description: "The portal's PORTAL_SCIM_TOKEN.", Primary: true,
			}},
		},
		ResourceTypes: []scim.ResourceType{
			{ID: optional.NewString("User"), Name: "User", Endpoint: usersPath, Schema: userSchema, Handler: users{config}},
			{ID: optional.NewString("Group"), Name: "Group", Endpoint: groupsPath, Schema: groupSchema, Handler: groups{config}},
		},
	}, scim.WithBaseURL(config.URL+Prefix))
	if err != nil {
		return err
	}
	methods := []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete}
	e.Match(methods, Prefix+"/*", func(c echo.Context) error {
		if err := config.authenticate(c.Request()); err != nil {
			return err
		}
		body, err := io.ReadAll(http.MaxBytesReader(c.Response(), c.Request().Body, maxBodyBytes))
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			return problem.New(problem.TooLarge, "The body is over %d MiB.", maxBodyBytes>>20)
		} else if err != nil {
			return problem.New(problem.Malformed, "The body was cut short.")
		}
		ctx, cancel := context.WithTimeout(c.Request().Context(), patience)
		defer cancel()
		serve := func(method string, body []byte) *heldAnswer {
			request := c.Request().Clone(ctx)
			request.Method = method
			answer := &heldAnswer{ResponseWriter: c.Response(), status: http.StatusOK, request: standardize(request, body)}
			server.ServeHTTP(answer, answer.request)
			return answer
		}
		body = bytes.TrimPrefix(body, []byte("\uFEFF"))
		answer := serve(c.Request().Method, body)
		// A directory sends a refused change again as it was, so a fault in the rest would leave the person active for good.
		// The answer is still the refusal, or the directory would take the rest for applied.
		if (answer.status == http.StatusBadRequest || answer.status == http.StatusConflict) && deactivates(answer.request, body) {
			if alone := serve(http.MethodPatch, []byte(deactivation)); alone.status >= http.StatusInternalServerError {
				answer = alone
			}
		}
		return answer.send()
	})
	return nil
}

func (config Config) authenticate(r *http.Request) error {
	scheme, token, _ := strings.Cut(r.Header.Get(echo.HeaderAuthorization), " ")
	if !strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare(secret.Hash(strings.TrimSpace(token)), secret.Hash(config.Token)) != 1 {
		return problem.New(problem.Unauthenticated, "Send the portal's SCIM token as Authorization: Bearer.")
	}
	return nil
}

// WriteProblem answers with a problem in SCIM's form.
func WriteProblem(c echo.Context, shown *problem.Error) error {
	body, err := json.Marshal(scimError(shown))
	if err != nil {
		return err
	}
	if shown.Code == problem.Unauthenticated {
		c.Response().Header().Set(echo.HeaderWWWAuthenticate, "Bearer")
	}
	return c.Blob(scimError(shown).Status, "application/scim+json", body)
}

func scimError(shown *problem.Error) scimerrors.ScimError {
	converted := scimerrors.ScimError{Status: shown.Code.Status(), Detail: shown.Detail}
	switch {
	case shown == directory.ErrUnsearchable:
		converted.Status, converted.ScimType = http.StatusBadRequest, scimerrors.ScimTypeInvalidFilter
	case shown.Code == problem.Invalid:
		converted.Status, converted.ScimType = http.StatusBadRequest, scimerrors.ScimTypeInvalidValue
	case shown.Code == problem.Conflict:
		converted.ScimType = scimerrors.ScimTypeUniqueness
	}
	return converted
}

// explain is for a handler's error, whose text the library would send whatever it held.
func (config Config) explain(r *http.Request, err error) error {
	if err == nil {
		return nil
	}
	if shown, known := problem.From(err); known {
		return scimError(shown)
	}
	config.Log.ErrorContext(r.Context(), "request failed", "method", r.Method, "route", Prefix, "error", err)
	return scimerrors.ScimError{Status: http.StatusInternalServerError, Detail: "The portal could not complete this request. Send it again shortly."}
}

func resourceOf(pushed directory.Pushed, attributes scim.ResourceAttributes) scim.Resource {
	resource := scim.Resource{
		ID: pushed.ID, Attributes: attributes, Meta: scim.Meta{Created: new(pushed.CreatedAt.UTC()), LastModified: new(pushed.ModifiedAt.UTC())},
	}
	if pushed.ExternalID != "" {
		resource.ExternalID = optional.NewString(pushed.ExternalID)
	}
	return resource
}
