package pages

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/gate"
	"github.com/countersign-portal/countersign/templates/inbox"
	"github.com/countersign-portal/countersign/templates/ui"
	"github.com/countersign-portal/countersign/web/pages/page"
)

func (p *Pages) inbox(v *page.Visit) error {
	view := inbox.View{Layout: v.Layout("Inbox", ui.Inbox), About: "Waiting for your decision, soonest deadline first."}
	return p.list(v, view, gate.Query{WaitingForMe: true})
}

func (p *Pages) history(v *page.Visit) error {
	view := inbox.View{Layout: v.Layout("History", ui.History), About: "Every request that you may see, newest first."}
	return p.list(v, view, gate.Query{})
}

func (p *Pages) forMe(v *page.Visit) error {
	view, me := inbox.View{Layout: v.Layout("For me", ui.ForMe), About: "What agents have asked to do on your behalf."}, v.Caller.Person
	if !me.Is(me.Email) {
		view.About = "Your sign-in provider has not verified your email address, so no request can be matched to you by it."
	}
	return p.list(v, view, gate.Query{PersonID: me.PersonID})
}

func (p *Pages) list(v *page.Visit, view inbox.View, query gate.Query) error {
	view.Filters = url.Values{}
	filter := func(name string) string {
		value := strings.TrimSpace(v.QueryParam(name))
		if value != "" {
			view.Filters.Set(name, value)
		}
		return value
	}
	query.Search, query.Tool, query.Client, query.RunID = filter("q"), filter("tool"), filter("client"), filter("run_id")
	query.Status, query.Cursor = approval.Status(filter("status")), v.QueryParam("cursor")
	found, err := p.gate.List(v.Ctx, v.Caller, query)
	if err != nil {
		return err
	}
	if view.Now, err = p.gate.Now(v.Ctx); err != nil {
		return err
	}
	view.Approvals, view.Cursor, view.NextCursor = found.Approvals, query.Cursor, found.NextCursor
	view.HasRole, view.Decided = len(v.Caller.Person.Grants) > 0, p.justDecided(v)
	return showList(v, view)
}

func showList(v *page.Visit, view inbox.View) error {
	view.Version = versionOf(view.Approvals...) + view.NextCursor
	switch {
	case unchanged(v, view.Version):
		return v.NoContent(http.StatusNoContent)
	case v.Partial():
		return v.Show(inbox.List(view))
	default:
		return v.Show(inbox.Page(view))
	}
}
