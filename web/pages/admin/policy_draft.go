package admin

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/admin"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/policy"
	"github.com/countersign-portal/countersign/internal/policy/revision"
	adminui "github.com/countersign-portal/countersign/templates/admin"
	"github.com/countersign-portal/countersign/templates/admin/policies"
	"github.com/countersign-portal/countersign/templates/settings"
	"github.com/countersign-portal/countersign/templates/ui"
	"github.com/countersign-portal/countersign/web/pages/page"
)

// draft is one visit to the editor. The text lives only in the form, so every answer carries it back.
type draft struct {
	policies.Editor
	service *admin.Service
	v       *page.Visit
}

func (p *pages) newDraft(v *page.Visit) (*draft, error) {
	current, err := p.Administration.Policy(v.Ctx, v.Caller, 0)
	return &draft{service: p.Administration, v: v, Editor: policies.Editor{
		Layout: v.Layout("Policy", ui.Admin), Current: current, Source: revision.Plain(current.Source), Base: current.Version,
	}}, err
}

func (p *pages) submitDraft(v *page.Visit) error {
	d, err := p.newDraft(v)
	if err := cmp.Or(err, d.readForm(v.Request().PostForm)); err != nil {
		return d.show(err)
	}
	if v.Field(settings.ActionField) == policies.Publish && d.Behind() && !d.Changed() {
		// This very text has been published since the form was shown.
		return d.showPublished(d.Current.Version)
	}
	if err := cmp.Or(d.catchUp(), d.checkRestores()); err != nil {
		return d.show(err)
	}
	switch asked := v.Field(settings.ActionField); {
	case asked == policies.Try:
		return d.show(d.try())
	case d.Behind():
		return d.show(nil)
	case asked == policies.Publish && v.Field("reviewed") == d.Fingerprint():
		return d.publish()
	case asked == policies.Publish && d.Overtaken == nil:
		return d.show(cmp.Or[error](d.review(), problem.New(problem.Conflict, "The draft changed after its review, so nothing was published. Here is the new review.")))
	default:
		return d.show(d.review())
	}
}

func (d *draft) readForm(form url.Values) error {
	d.Sample, d.Source = form, revision.Plain(form.Get("source"))
	base, badBase := versionNumber(cmp.Or(form.Get("replace"), form.Get("base")))
	restores, badRestores := versionNumber(form.Get("restores"))
	d.Base, d.Restores = base, restores
	return cmp.Or(badBase, badRestores)
}

// catchUp brings in what was published since the draft was begun, unless the two edits conflict.
func (d *draft) catchUp() error {
	if !d.Behind() {
		return nil
	}
	base, err := d.service.Policy(d.v.Ctx, d.v.Caller, max(d.Base, 1))
	if err != nil {
		return err
	}
	merged, ok := revision.Merge(base.Source, d.Source, d.Current.Source)
	d.Overtaken = &policies.Overtaken{Theirs: revision.Diff(base.Source, d.Current.Source), Merged: ok}
	if ok {
		d.Source, d.Base = merged, d.Current.Version
	}
	return nil
}

// checkRestores makes an ordinary draft of an earlier version that has been edited.
func (d *draft) checkRestores() error {
	if d.Restores == 0 {
		return nil
	}
	earlier, err := d.service.Policy(d.v.Ctx, d.v.Caller, d.Restores)
	if revision.Plain(earlier.Source) != d.Source {
		d.Restores = 0
	}
	return err
}

func (d *draft) review() error {
	if !d.Changed() {
		return problem.New(problem.Conflict, "The draft is the same as version %d, so there is nothing to publish.", d.Current.Version)
	}
	forecast, err := d.service.ForecastPolicy(d.v.Ctx, d.v.Caller, []byte(d.Source), 0)
	if err == nil {
		d.Forecast = &forecast
	}
	return err
}

func (d *draft) publish() (err error) {
	var version int
	if d.Restores != 0 {
		version, err = d.service.RollBack(d.v.Ctx, d.v.Caller, d.Restores, d.Base)
	} else {
		version, err = d.service.Publish(d.v.Ctx, d.v.Caller, []byte(d.Source), d.Base)
	}
	if _, waits := errors.AsType[*approval.ChangeWaits](err); waits {
		return err
	}
	if err != nil {
		return d.show(err)
	}
	return d.showPublished(version)
}

func (d *draft) showPublished(version int) error {
	return d.v.SeeOther(fmt.Sprintf("%s?published=%d", adminui.Policy, version))
}

func (d *draft) try() error {
	v := d.v
	arguments, badArguments := jsonField(v, "arguments")
	preconditions, badPreconditions := jsonField(v, "preconditions")
	call := &approval.Attempt{Request: approval.Request{
		Origin:     approval.Origin{Client: v.Field("client"), ClientProfile: v.Field("client_profile"), OnBehalfOf: v.Field("on_behalf_of"), RunID: v.Field("run_id")},
		Call:       approval.Call{Tool: v.Field("tool"), ToolVersion: v.Field("tool_version"), Arguments: arguments, Preconditions: preconditions},
		ReasonCode: v.Field("reason_code"),
	}}
	at, badTime := timeField(v, "now")
	trial, err := d.service.Try(v.Ctx, v.Caller, []byte(d.Source), call, at)
	if err != nil && !problem.Is(err, problem.Invalid) {
		return err
	}
	d.Trial = &policies.Trial{Trial: trial}
	if err := cmp.Or(badArguments, badPreconditions, badTime, err); err != nil {
		d.Trial.Invalid = err.Error()
	}
	return nil
}

func timeField(v *page.Visit, name string) (at time.Time, err error) {
	if text := v.Field(name); text != "" {
		if at, err = policy.ParseTime(text); err != nil {
			return at, fmt.Errorf("%s: %w", name, err)
		}
	}
	return at, nil
}

func jsonField(v *page.Visit, name string) (value action.JSON, err error) {
	if text := v.Field(name); text != "" {
		if err := value.UnmarshalJSON([]byte(text)); err != nil {
			return "", fmt.Errorf("%s: %w", name, err)
		}
	}
	return value, nil
}

// show answers with the editor and the draft in it, whatever went wrong. Finding mistakes is a review's success.
func (d *draft) show(err error) error {
	// Only publishing changes anything, and doing that again is harmless because it names its base.
	d.v.ChangedNothing()
	status := http.StatusOK
	if d.Overtaken != nil && d.v.Field(settings.ActionField) == policies.Publish {
		status = problem.VersionConflict.Status()
	}
	if mistakes, found := errors.AsType[policy.Errors](err); found {
		d.Mistakes = mistakes
	} else if err != nil {
		var known bool
		if d.Refusal, known = problem.From(err); !known {
			d.Refusal.Detail = "The portal is having trouble. Your draft is below: check the history, then try again."
			// Once the page has been sent, the error handler only logs.
			return errors.Join(err, page.Render(d.v, d.Refusal.Code.Status(), policies.Edit(d.Editor)))
		}
		status = d.Refusal.Code.Status()
	}
	return page.Render(d.v, status, policies.Edit(d.Editor))
}
