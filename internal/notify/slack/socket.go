package slack

import (
	"context"
	"errors"
	"sync"
	"time"

	slackapi "github.com/slack-go/slack"
	"github.com/slack-go/slack/socketmode"
)

// No click gets through while there is no connection, and slack-go's own backoff grows to five minutes.
const maxReconnectWait = 15 * time.Second

// listen keeps a Socket Mode connection until ctx ends.
func (s *App) listen(ctx context.Context) {
	var wait time.Duration
	for {
		connected, err := s.session(ctx)
		if ctx.Err() != nil {
			return
		}
		if connected || wait == 0 {
			wait = time.Second / 4
			s.Log.Warn("could not connect to Slack with PORTAL_SLACK_APP_TOKEN; will keep trying", "error", err)
		}
		wait = min(2*wait, maxReconnectWait)
		if limited, ok := errors.AsType[*slackapi.RateLimitedError](err); ok {
			wait = max(wait, limited.RetryAfter)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
	}
}

// session follows Slack from one connection to the next, until an attempt to connect fails.
func (s *App) session(ctx context.Context) (connected bool, err error) {
	var running sync.WaitGroup
	defer running.Wait()
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	socket := socketmode.New(s.forJobs.Client)
	running.Go(func() { end(socket.RunContext(ctx)) })
	for {
		select {
		case <-ctx.Done():
			return connected, context.Cause(ctx)
		case event := <-socket.Events:
			switch data := event.Data.(type) {
			case *socketmode.ConnectedEvent:
				if !connected {
					s.Log.Info("connected to Slack over Socket Mode")
				}
				connected = true
			case *slackapi.ConnectionErrorEvent:
				end(data.ErrorObj)
			case slackapi.InteractionCallback:
				running.Go(func() {
					s.Handle(&data)
					_ = socket.AckCtx(ctx, event.Request.EnvelopeID, nil) // Slack tells the person if none arrives.
				})
			}
		}
	}
}
