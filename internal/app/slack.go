package app

import (
	"cmp"
	"errors"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/notify/chat"
	"github.com/countersign-portal/countersign/internal/notify/slack"
	"github.com/countersign-portal/countersign/internal/policy"
	"github.com/countersign-portal/countersign/web/pages/page"
	"github.com/countersign-portal/countersign/web/pages/profile"
	slackweb "github.com/countersign-portal/countersign/web/slack"
)

const slackAPI = "https://slack.com/api/"

// Slack is the portal's app in a Slack workspace. Without a bot token there is none.
type Slack struct {
	BotToken      string `env:"PORTAL_SLACK_BOT_TOKEN" secret:"" help:"The app's bot token, which starts with xoxb-."`
	SigningSecret string `env:"PORTAL_SLACK_SIGNING_SECRET" secret:"" help:"The app's signing secret, for clicks that Slack posts to the portal."`
	AppToken      string `env:"PORTAL_SLACK_APP_TOKEN" secret:"" help:"An app-level token, which starts with xapp-, for clicks over Socket Mode."`
	Channel       string `env:"PORTAL_SLACK_CHANNEL" help:"The channel for rules that name none. Without one, approvers get direct messages."`
	APIURL        string `name:"api-url" env:"PORTAL_SLACK_API_URL" help:"Slack's Web API, ending in /api/, if it is not at slack.com."`
}

// Config is the settings, once they have been checked, as the app takes them.
func (s Slack) Config() slack.Config {
	s.APIURL = cmp.Or(s.APIURL, slackAPI)
	return slack.Config(s)
}

func (s *Slack) check() error {
	for _, setting := range []*string{&s.BotToken, &s.SigningSecret, &s.AppToken, &s.Channel, &s.APIURL} {
		*setting = strings.TrimSpace(*setting)
	}
	if s.APIURL != "" {
		s.APIURL = strings.TrimRight(s.APIURL, "/") + "/"
	}
	_, isAddress := webAddress(s.APIURL)
	badURL := need(s.APIURL == "" || isAddress && strings.HasSuffix(s.APIURL, "/api/"),
		"PORTAL_SLACK_API_URL", "give an address that ends in /api/, such as "+slackAPI)
	if s.BotToken+s.SigningSecret+s.AppToken+s.Channel == "" {
		return badURL
	}
	return errors.Join(
		badURL,
		need(strings.HasPrefix(s.BotToken, "xoxb-"), "PORTAL_SLACK_BOT_TOKEN", "give the app's Bot User OAuth Token, which starts with xoxb-"),
		need(s.AppToken == "" || strings.HasPrefix(s.AppToken, "xapp-"), "PORTAL_SLACK_APP_TOKEN", "give an app-level token, which starts with xapp-"),
		need(s.SigningSecret+s.AppToken != "",
			"PORTAL_SLACK_SIGNING_SECRET", "give the app's signing secret, or PORTAL_SLACK_APP_TOKEN for Socket Mode; without either, no button works"),
		need(!strings.ContainsAny(s.Channel, " ,/:"), "PORTAL_SLACK_CHANNEL", "give one channel's ID, such as C0123456"),
	)
}

// channelsOff lists the channels for deciding that are not set up.
func (s *Settings) channelsOff() map[policy.Channel]string {
	if s.Slack.BotToken != "" {
		return nil
	}
	return map[policy.Channel]string{policy.Slack: slack.Description.Label}
}

// assembleSlack makes the accounts whether or not there is an app, so that links can always be read and removed.
func (a *App) assembleSlack(settings Slack, events *audit.Log, e *echo.Echo, site *page.Site) {
	accounts := chat.NewAccounts(a.DB.DB, events, slack.Service)
	a.ChatAccounts = append(a.ChatAccounts, accounts)
	if settings.BotToken == "" {
		a.Notify.AddOff(slack.Description)
		return
	}
	bot := slack.New(settings.Config(), slack.Services{Hub: a.Notify, Reviews: a.Reviews, People: a.People, Accounts: accounts, Log: a.log})
	a.Notify.Add(slack.Description, bot)
	a.workers = append(a.workers, bot.Run)
	profile.RegisterLinking(e, site, accounts)
	if settings.SigningSecret != "" {
		slackweb.RegisterInteractions(e, bot, settings.SigningSecret)
	}
}
