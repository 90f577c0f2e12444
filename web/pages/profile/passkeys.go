package profile

import (
	"errors"
	"net/http"

	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/passkey"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/templates/profile"
	"github.com/countersign-portal/countersign/templates/ui"
	"github.com/countersign-portal/countersign/web/auth"
	"github.com/countersign-portal/countersign/web/backend"
	"github.com/countersign-portal/countersign/web/pages/page"
)

// RemovePasskey is the form that removes a passkey. whose gives the ID of the person that the page is about.
func RemovePasskey(services backend.Services, whose func(*page.Visit) string) page.Action {
	return page.Action{Done: "The passkey is removed.", Change: func(v *page.Visit) error {
		return services.Passkeys.Remove(v.Ctx, v.Caller, whose(v), v.Field("target"))
	}}
}

func (h handlers) passkeys(v *page.Visit) (card profile.Passkeys, err error) {
	if card.Held, err = h.Passkeys.Of(v.Ctx, v.Caller, identity.Me); err != nil {
		return card, err
	}
	err = h.Passkeys.CheckMayAdd(v.Ctx, v.Caller)
	if errors.Is(err, passkey.ErrSignInAgain) {
		card.SignInURL = auth.FreshLoginURL(string(ui.Profile) + "#passkeys")
	}
	if refusal, known := problem.From(err); known {
		card.WhyNotAdd, err = refusal.Detail, nil
	}
	return card, err
}

// withPasskeyOptions answers the page's script, and leaves every other visit to serve.
func (h handlers) withPasskeyOptions(serve func(*page.Visit) error) func(*page.Visit) error {
	return func(v *page.Visit) error {
		if v.Field(ui.PasskeyOptionsField) == "" {
			return serve(v)
		}
		options, err := h.Passkeys.BeginAdding(v.Ctx, v.Caller, v.Field("passkey_name"))
		if err != nil {
			return err
		}
		return v.JSON(http.StatusOK, options)
	}
}

func (h handlers) addPasskey(v *page.Visit) error {
	return h.Passkeys.Add(v.Ctx, v.Caller, passkey.NewPasskey{
		Name: v.Field("passkey_name"), Created: v.Field(ui.PasskeyCreatedField), Signed: v.Field(ui.PasskeySignedField),
	})
}
