package admin

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/countersign-portal/countersign/internal/policy/revision"
	"github.com/countersign-portal/countersign/internal/policy/starter"
	"github.com/countersign-portal/countersign/internal/problem"
	"github.com/countersign-portal/countersign/templates/admin/policies"
	"github.com/countersign-portal/countersign/templates/ui"
	"github.com/countersign-portal/countersign/web/pages/page"
)

func (p *pages) policyRoutes() {
	p.forAdmins(http.MethodGet, "/policy", p.openEditor)
	p.forAdmins(http.MethodPost, "/policy", p.submitDraft)
	p.forAuditors("/policy/versions", p.showHistory)
	p.forAuditors("/policy/versions/:version", p.showVersion)
}

// openEditor starts from the policy in force, a starter, or an earlier version, which it reviews at once.
func (p *pages) openEditor(v *page.Visit) error {
	d, err := p.newDraft(v)
	if err != nil {
		return err
	}
	d.Published = v.QueryParam("published") == strconv.Itoa(d.Current.Version)
	if d.Restores, err = versionNumber(v.QueryParam("restore")); err != nil {
		return err
	}
	switch name := v.QueryParam("starter"); {
	case d.Restores != 0:
		earlier, err := p.Gate.Policy(v.Ctx, v.Caller, d.Restores)
		if err != nil {
			return err
		}
		d.Source = revision.Plain(earlier.Source)
		return d.show(d.review())
	case name != "":
		at := slices.IndexFunc(starter.All(), func(offer starter.Policy) bool { return offer.Name == name })
		if at < 0 {
			return problem.New(problem.NotFound, "There is no such starter policy.")
		}
		d.Source = revision.Plain(starter.All()[at].Source)
	}
	return d.show(nil)
}

func (p *pages) showHistory(v *page.Visit) (err error) {
	view := policies.History{Layout: v.Layout("Policy history", ui.Admin)}
	if view.Cursor, err = versionNumber(v.QueryParam("cursor")); err != nil {
		return err
	}
	if view.Versions, view.Next, err = p.Gate.PolicyHistory(v.Ctx, v.Caller, view.Cursor); err != nil {
		return err
	}
	return v.Show(policies.List(view))
}

func (p *pages) showVersion(v *page.Visit) error {
	to, badTo := versionNumber(v.Param("version"))
	from, badFrom := versionNumber(v.QueryParam("from"))
	if err := cmp.Or(badTo, badFrom); err != nil {
		return err
	}
	before, after, err := p.Gate.PolicyPair(v.Ctx, v.Caller, from, to)
	if err != nil {
		return err
	}
	current, err := p.Gate.Policy(v.Ctx, v.Caller, 0)
	if err != nil {
		return err
	}
	layout := v.Layout(fmt.Sprint("Policy version ", after.Version), ui.Admin)
	return v.Show(policies.Show(policies.Version{Layout: layout, Before: before, After: after, Current: current.Version}))
}

// versionNumber is 0 for an empty text.
func versionNumber(text string) (int, error) {
	number, err := strconv.ParseUint(cmp.Or(text, "0"), 10, 31)
	if err != nil {
		return 0, problem.New(problem.Invalid, "A policy version is a whole number.")
	}
	return int(number), nil
}
