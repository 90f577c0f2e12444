package profile

import (
	"cmp"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/countersign-portal/countersign/internal/notify/chat"
	"github.com/countersign-portal/countersign/templates/chatlink"
	"github.com/countersign-portal/countersign/templates/person"
	"github.com/countersign-portal/countersign/web/backend"
	"github.com/countersign-portal/countersign/web/pages/page"
)

// ChatsOf reads a person's accounts on the chat services that are set up, and on any other where they have one.
func ChatsOf(v *page.Visit, services backend.Services, personID string) (chats []person.Chat, err error) {
	for _, accounts := range services.ChatAccounts {
		link, err := accounts.Find(v.Ctx, v.Caller, personID)
		if err != nil {
			return nil, err
		}
		if link.Exists() || slices.Contains(services.Notify.QueueNames(), accounts.Name) {
			chats = append(chats, person.Chat{Service: accounts.Service, Link: link})
		}
	}
	return chats, nil
}

// WithChatActions adds the forms about chat accounts to a page's own. whose gives the ID of the person that the page is about.
func WithChatActions(services backend.Services, whose func(*page.Visit) string, actions map[string]page.Action) map[string]page.Action {
	for _, accounts := range services.ChatAccounts {
		actions[person.Unlink(accounts.Service)] = page.Action{
			Done:   "The " + accounts.Label + " account is unlinked.",
			Change: func(v *page.Visit) error { return accounts.Remove(v.Ctx, v.Caller, whose(v)) },
		}
		actions[person.MatchByEmail(accounts.Service)] = page.Action{
			Done: "The next message or click links the " + accounts.Label + " account that has the same address.",
			Change: func(v *page.Visit) error {
				return services.Administration.MatchChatByEmail(v.Ctx, v.Caller, accounts.Name, whose(v))
			},
		}
	}
	return actions
}

// RegisterLinking adds a chat service's link-your-account page. Only its POST changes anything.
func RegisterLinking(e *echo.Echo, site *page.Site, accounts *chat.Accounts) {
	path, service := accounts.OfferPath()+":token", accounts.Label
	e.GET(path, site.SignedIn(func(v *page.Visit) error {
		proposal, err := accounts.Review(v.Ctx, v.Caller, v.Param("token"))
		if err != nil {
			return err
		}
		layout := v.Layout("Link this "+service+" account to you?", "")
		return v.Show(chatlink.Confirm(layout, service, proposal, cmp.Or(v.Caller.Person.Email, v.Caller.Person.Name)))
	}))
	e.POST(path, site.SignedIn(func(v *page.Visit) error {
		proposal, err := accounts.Confirm(v.Ctx, v.Caller, v.Param("token"), v.Field("mine") == "yes")
		if err != nil {
			return err
		}
		return v.Show(chatlink.Linked(v.Layout("Your "+service+" account is linked", ""), service, proposal.Account))
	}))
}
