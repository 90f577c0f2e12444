package admin

import (
	"net/http"

	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/templates/admin/people"
	"github.com/countersign-portal/countersign/templates/person"
	"github.com/countersign-portal/countersign/templates/settings"
	"github.com/countersign-portal/countersign/templates/ui"
	"github.com/countersign-portal/countersign/web/pages/page"
	"github.com/countersign-portal/countersign/web/pages/profile"
)

func (p *pages) peopleRoutes() {
	whose := func(v *page.Visit) string { return v.Param("id") }
	p.forAdmins(http.MethodGet, "/people", p.showPeople)
	p.settingsForAdmins("/people/:id", page.Settings{Show: p.showPerson, Actions: profile.WithChatActions(p.Services, whose, map[string]page.Action{
		people.Offboard: {Done: "Offboarded: they cannot sign in, and all that they held has ended.", Change: func(v *page.Visit) error {
			_, err := p.Administration.Offboard(v.Ctx, v.Caller, whose(v))
			return err
		}},
		person.RemovePasskey: profile.RemovePasskey(p.Services, whose),
		people.ResetPasskeys: {Done: "Their passkeys are reset. They can add a first one after a fresh sign-in.", Change: func(v *page.Visit) error {
			return p.Administration.ResetPasskeys(v.Ctx, v.Caller, whose(v))
		}},
		people.Suspend: {Done: "Suspended and signed out.", Change: func(v *page.Visit) error {
			return p.People.SetSuspended(v.Ctx, v.Caller, whose(v), true)
		}},
		people.Reinstate: {Done: "Reinstated.", Change: func(v *page.Visit) error {
			return p.Administration.Reinstate(v.Ctx, v.Caller, whose(v))
		}},
	})})
}

func (p *pages) showPeople(v *page.Visit) (err error) {
	view := people.ListView{Layout: v.Layout("People", ui.Admin), Filter: identity.PeopleFilter{
		Search: v.QueryParam("q"), Suspended: v.QueryParam("suspended") == "true", Cursor: v.QueryParam("cursor"),
	}}
	if view.People, view.NextCursor, err = p.People.List(v.Ctx, v.Caller, view.Filter); err != nil {
		return err
	}
	return v.Show(people.List(view))
}

func (p *pages) showPerson(v *page.Visit, feedback settings.Feedback) error {
	person, err := p.People.Profile(v.Ctx, v.Caller, v.Param("id"))
	if err != nil {
		return err
	}
	view := people.View{
		Layout: v.Layout(person.Label(), ui.Admin), Feedback: feedback, Profile: person, Self: person.PersonID == v.Caller.Person.PersonID,
	}
	if view.Chats, err = profile.ChatsOf(v, p.Services, person.PersonID); err != nil {
		return err
	}
	if view.Passkeys, err = p.Passkeys.Of(v.Ctx, v.Caller, person.PersonID); err != nil {
		return err
	}
	if view.Holds, err = p.Administration.PreviewOffboarding(v.Ctx, v.Caller, person.PersonID); err != nil {
		return err
	}
	return page.Render(v, feedback.Status(), people.Page(view))
}
