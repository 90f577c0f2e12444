// Package slackapp is the portal's Slack app: it keeps cards up to date, and turns clicks into decisions.
package slackapp

import (
	"context"
	"log/slog"
	"sync"

	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/notify"
	"github.com/countersign-portal/countersign/internal/notify/slacklink"
	"github.com/countersign-portal/countersign/internal/review"
)

const workers = 8

// Config is the app's registration with Slack.
type Config struct {
	BotToken, SigningSecret string
	// AppToken turns Socket Mode on.
	AppToken string
	// Channel gets the cards of rules that name none. Without it, they go to approvers directly.
	Channel string
	APIURL  string
}

// Services is what the app calls.
type Services struct {
	Hub     *notify.Hub
	Reviews *review.Service
	People  *identity.People
	Links   *slacklink.Links
	Log     *slog.Logger
}

// App is safe for concurrent use, and any number of them may share a database.
type App struct {
	Services
	config Config
	// Jobs are put back when Slack asks for a wait. A person who has clicked is waiting, so that client waits in place.
	forJobs, forClicks *api
	plan               notify.Task[occasion]
	show               notify.Task[address]
	clicks             sync.WaitGroup
}

// New joins the hub. It makes no network call, so the gate starts while Slack is down.
func New(config Config, services Services) *App {
	s := &App{Services: services, config: config, forJobs: newAPI(config, 0), forClicks: newAPI(config, 2)}
	queue := s.Hub.Join(notify.Channel{Name: "slack", Workers: workers, Test: s.sendTest})
	s.plan = notify.Define(queue, "plan", s.planMessages)
	s.show = notify.Define(queue, "show", s.showMessage)
	s.Hub.Subscribe(s.onEvent)
	return s
}

// Run listens over Socket Mode, if that is on, until ctx ends. It then waits for the clicks in hand.
func (s *App) Run(ctx context.Context) {
	if s.config.AppToken != "" {
		s.listen(ctx)
	}
	<-ctx.Done()
	s.clicks.Wait()
}
