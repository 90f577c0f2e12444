package slack

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	slackapi "github.com/slack-go/slack"

	"github.com/countersign-portal/countersign/internal/notify"
	"github.com/countersign-portal/countersign/internal/notify/slack/slackcard"
)

const callTimeout = 10 * time.Second

var httpClient = notify.NewHTTPClient(callTimeout)

type api struct {
	*slackapi.Client
	self atomic.Pointer[slackapi.AuthTestResponse]
}

func newAPI(config Config, options ...slackapi.Option) *api {
	options = append(options, slackapi.OptionAPIURL(config.APIURL), slackapi.OptionAppLevelToken(config.AppToken))
	return &api{Client: slackapi.New(config.BotToken, options...)}
}

// workspace is the one that the token belongs to, which never changes.
func (c *api) workspace(ctx context.Context) (*slackapi.AuthTestResponse, error) {
	if known := c.self.Load(); known != nil {
		return known, nil
	}
	self, err := c.AuthTestContext(ctx)
	if err != nil {
		return nil, explain("check the bot token", err)
	}
	c.self.Store(self)
	return self, nil
}

// content sends a message as it is: Slack is to parse nothing in it, and fetch nothing.
func content(message slackcard.Message) slackapi.MsgOption {
	return slackapi.MsgOptionCompose(slackapi.MsgOptionText(message.Text, false), slackapi.MsgOptionBlocks(message.Blocks...),
		slackapi.MsgOptionDisableMarkdown(), slackapi.MsgOptionParse(false), slackapi.MsgOptionDisableLinkUnfurl(), slackapi.MsgOptionDisableMediaUnfurl())
}

// code is the name that Slack gave an error, if it gave one.
func code(err error) string {
	answer, _ := errors.AsType[slackapi.SlackErrorResponse](err)
	return answer.Err
}

const (
	checkToken = "check PORTAL_SLACK_BOT_TOKEN"
	inviteApp  = "check the channel's ID, and invite the app to the channel"
)

// cures lists the errors that trying again will not cure, with what will. Any other is tried again.
var cures = map[string]string{
	"invalid_auth": checkToken, "not_authed": checkToken, "token_revoked": checkToken, "token_expired": checkToken,
	"account_inactive": checkToken, "not_allowed_token_type": checkToken,
	"channel_not_found": inviteApp, "not_in_channel": inviteApp,
	"is_archived":           "the channel is archived; choose another",
	"missing_scope":         "give the app the scopes " + strings.Join(scopes, ", ") + ", and install it again",
	"messages_tab_disabled": "turn on the app's Messages tab",
	"restricted_action":     "a workspace setting stops the app from posting there",
	"cant_update_message":   "the message belongs to another app",
	"edit_window_closed":    "a workspace setting stops messages from being edited",
	"invalid_blocks":        "report this as a bug", "msg_too_long": "report this as a bug", "msg_blocks_too_long": "report this as a bug",
}

// explain words an error for admins, and tells the queue whether and when to try again.
func explain(doing string, err error) error {
	if err == nil {
		return nil
	}
	// A response_url is a credential, and errors of net/http quote their address.
	err = fmt.Errorf("%s: %w", doing, notify.WithoutURL(err))
	if limited, ok := errors.AsType[*slackapi.RateLimitedError](err); ok {
		return notify.RetryAfter(limited.RetryAfter, err)
	}
	name := code(err)
	if strings.HasPrefix(name, "restricted_action") {
		name = "restricted_action"
	}
	if cure, permanent := cures[name]; permanent {
		return notify.Permanent(fmt.Errorf("%w (%s)", err, cure))
	}
	return err
}
