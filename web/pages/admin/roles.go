package admin

import (
	"net/http"

	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/policy"
	"github.com/countersign-portal/countersign/templates/admin/roles"
	"github.com/countersign-portal/countersign/templates/settings"
	"github.com/countersign-portal/countersign/templates/ui"
	"github.com/countersign-portal/countersign/web/pages/page"
)

func (p *pages) roleRoutes() {
	p.settingsForAdmins("/roles", page.Settings{Show: p.showRoles, Actions: map[string]page.Action{
		roles.Add: {Done: "The mapping is added.", Change: p.addMapping},
		roles.Remove: {Done: "The mapping is removed.", Change: func(v *page.Visit) error {
			return p.Administration.RemoveMapping(v.Ctx, v.Caller, v.Field("target"))
		}},
	}})
	p.forAdmins(http.MethodGet, "/roles/:id/removal", p.showRemoval)
}

func (p *pages) addMapping(v *page.Visit) error {
	mapping := identity.Mapping{Role: v.Field("role"), Group: v.Field("group"), Email: v.Field("email")}
	if typed := v.Field("expires_at"); typed != "" {
		end, err := policy.ParseTime(typed + "Z")
		if err != nil {
			return problem.New(problem.Invalid, "Give the end as a date and a time in UTC, such as 2027-01-15 17:00.")
		}
		mapping.ExpiresAt = &end
	}
	_, err := p.Administration.AddMapping(v.Ctx, v.Caller, mapping)
	return err
}

func (p *pages) showRoles(v *page.Visit, feedback settings.Feedback) (err error) {
	view := roles.View{Layout: v.Layout("Roles", ui.Admin), Feedback: feedback}
	if view.Map, err = p.Administration.Roles(v.Ctx, v.Caller); err != nil {
		return err
	}
	if view.Groups, err = p.People.CommonGroups(v.Ctx, v.Caller); err != nil {
		return err
	}
	return page.Render(v, feedback.Status(), roles.Page(view))
}

func (p *pages) showRemoval(v *page.Visit) error {
	removal, err := p.Administration.ForecastRemoval(v.Ctx, v.Caller, v.Param("id"))
	if err != nil {
		return err
	}
	return v.Show(roles.Removal(roles.RemovalView{Layout: v.Layout("Remove a mapping", ui.Admin), Removal: removal}))
}
