// Package profile serves a person's own page.
package profile

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/credential"
	"github.com/countersign-portal/countersign/internal/notify"
	"github.com/countersign-portal/countersign/templates/person"
	"github.com/countersign-portal/countersign/templates/profile"
	"github.com/countersign-portal/countersign/templates/settings"
	"github.com/countersign-portal/countersign/templates/ui"
	"github.com/countersign-portal/countersign/web/backend"
	"github.com/countersign-portal/countersign/web/pages/page"
)

type handlers struct{ backend.Services }

// Register adds the routes.
func Register(e *echo.Echo, site *page.Site, services backend.Services) {
	h := handlers{services}
	me := func(*page.Visit) string { return identity.Me }
	forms := page.Settings{Show: h.show, Actions: WithChatActions(services, me, map[string]page.Action{
		profile.AddPasskey:   {Done: "The passkey is added.", Change: h.addPasskey},
		person.RemovePasskey: RemovePasskey(services, me),
		profile.Choose:       {Done: "Your choices are saved.", Change: h.choose},
		profile.CreateToken:  {Answer: h.createToken},
		profile.RevokeToken: {Done: "The token is revoked.", Change: func(v *page.Visit) error {
			return h.Credentials.RevokeToken(v.Ctx, v.Caller, v.Field("target"))
		}},
		profile.SendTest: {Answer: func(v *page.Visit) (settings.Feedback, error) {
			results, err := h.Notify.SendTest(v.Ctx, v.Caller)
			return settings.Feedback{Tested: results}, err
		}},
	})}
	e.Match([]string{http.MethodGet, http.MethodPost}, string(ui.Profile), site.SignedIn(h.withPasskeyOptions(forms.Serve)))
}

func (h handlers) show(v *page.Visit, feedback settings.Feedback) (err error) {
	view := profile.View{Layout: v.Layout("Profile", ui.Profile), Feedback: feedback, Channels: h.personalChannels()}
	if view.Profile, err = h.People.Profile(v.Ctx, v.Caller, identity.Me); err != nil {
		return err
	}
	if view.Chats, err = ChatsOf(v, h.Services, identity.Me); err != nil {
		return err
	}
	if view.Choices, err = h.Notify.Choices(v.Ctx, v.Caller); err != nil {
		return err
	}
	if view.Passkeys, err = h.passkeys(v); err != nil {
		return err
	}
	if view.Tokens, err = h.Credentials.Tokens(v.Ctx, v.Caller); err != nil {
		return err
	}
	return page.Render(v, feedback.Status(), profile.Page(view))
}

// personalChannels lists the channels that are set up and send messages to single people.
func (h handlers) personalChannels() []notify.ChannelState {
	return slices.DeleteFunc(h.Notify.Channels(), func(c notify.ChannelState) bool { return !c.On || c.Choice == "" })
}

// choose leaves alone the choice for a channel that is not set up, since the form had no box for it.
func (h handlers) choose(v *page.Visit) error {
	ticked := func(choice notify.Choice) *bool {
		if !slices.ContainsFunc(h.personalChannels(), func(c notify.ChannelState) bool { return c.Choice == choice }) {
			return nil
		}
		return new(v.Field(string(choice)) != "")
	}
	_, err := h.Notify.Choose(v.Ctx, v.Caller, ticked(notify.EmailChoice), ticked(notify.DirectMessagesChoice))
	return err
}

func (h handlers) createToken(v *page.Visit) (settings.Feedback, error) {
	token, err := h.Credentials.CreateToken(v.Ctx, v.Caller, credential.NewToken{Name: v.Field("name"), Decide: v.Field("decide") != ""})
	return settings.Feedback{Issued: &settings.Issued{
		Title: "Here is your new token.", Secret: token.Secret,
		Use: "Set it as PORTAL_TOKEN, with PORTAL_URL=" + h.URL + ", or send it to the API as a bearer token.",
	}}, err
}
