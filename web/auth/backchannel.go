package auth

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/countersign-portal/countersign/internal/platform/problem"
)

// BackChannelLogoutPath is where the provider posts logout tokens.
const BackChannelLogoutPath = "/auth/backchannel-logout"

const maxLogoutBytes = 64 << 10

func (h *Handler) backChannelLogout(c echo.Context) error {
	r := c.Request()
	r.Body = http.MaxBytesReader(c.Response(), r.Body, maxLogoutBytes)
	ctx, cancel := context.WithTimeout(r.Context(), identifyTimeout)
	defer cancel()
	switch err := h.signIn.LogOutAtProvider(ctx, r.PostFormValue("logout_token")); {
	case problem.Is(err, problem.Malformed):
		return c.JSON(http.StatusBadRequest, map[string]string{"error": "invalid_request", "error_description": err.Error()})
	case err != nil:
		return err
	default:
		return c.NoContent(http.StatusOK)
	}
}
