package profile

import (
	"slices"

	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/templates/person"
	"github.com/countersign-portal/countersign/web/backend"
	"github.com/countersign-portal/countersign/web/pages/page"
)

// SlackOf reads what the card about a person's Slack account shows.
func SlackOf(v *page.Visit, services backend.Services, personID string) (person.Slack, error) {
	slack := person.Slack{SetUp: slices.Contains(services.Notify.Channels(), "slack")}
	link, err := services.SlackLinks.Of(v.Ctx, v.Caller, personID)
	if problem.Is(err, problem.NotFound) {
		slack.Removed, err = services.SlackLinks.Removed(v.Ctx, v.Caller, personID)
	} else {
		slack.Link = &link
	}
	return slack, err
}

// WithSlackActions adds that card's forms to a page's own. whose gives the ID of the person that the page is about.
func WithSlackActions(services backend.Services, whose func(*page.Visit) string, actions map[string]page.Action) map[string]page.Action {
	actions[person.UnlinkSlack] = page.Action{Done: "The Slack account is unlinked.", Change: func(v *page.Visit) error {
		return services.SlackLinks.Remove(v.Ctx, v.Caller, whose(v))
	}}
	actions[person.MatchByEmail] = page.Action{Done: "The next message or click links the Slack account that has the same address.", Change: func(v *page.Visit) error {
		return services.SlackLinks.MatchByEmail(v.Ctx, v.Caller, whose(v))
	}}
	return actions
}
