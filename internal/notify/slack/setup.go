package slack

import (
	"context"
	"fmt"
	"slices"
	"strings"

	slackapi "github.com/slack-go/slack"
)

// InteractionsPath is where Slack posts clicks, unless Socket Mode is on.
const InteractionsPath = "/slack/interactions"

var scopes = []string{"chat:write", "users:read", "users:read.email"}

const manifest = `{
  "display_information": {
    "name": "Countersign",
    "description": "Approve or deny AI agents' risky tool calls."
  },
  "features": {
    "bot_user": {"display_name": "Countersign", "always_online": true},
    "app_home": {"home_tab_enabled": false, "messages_tab_enabled": true, "messages_tab_read_only_enabled": true}
  },
  "oauth_config": {
    "scopes": {"bot": ["%s"]}
  },
  "settings": {
    "interactivity": {"is_enabled": true%s},
    "socket_mode_enabled": %t,
    "token_rotation_enabled": false
  }
}
`

// Manifest describes the app to Slack, in JSON. With no portalURL, it is for Socket Mode.
func Manifest(portalURL string) string {
	requestURL := ""
	if portalURL != "" {
		requestURL = fmt.Sprintf(`, "request_url": %q`, portalURL+InteractionsPath)
	}
	return fmt.Sprintf(manifest, strings.Join(scopes, `", "`), requestURL, portalURL == "")
}

// Check asks Slack whether the tokens work and have the scopes that the app needs, and returns the workspace's name.
// It posts nothing, and needs no database.
func Check(ctx context.Context, config Config) (workspace string, err error) {
	client := newAPI(config, slackapi.OptionHTTPClient(httpClient))
	self, err := client.workspace(ctx)
	if err != nil {
		return "", err
	}
	granted := strings.Split(strings.ReplaceAll(self.Header.Get("X-OAuth-Scopes"), " ", ""), ",")
	if missing := slices.DeleteFunc(slices.Clone(scopes), func(scope string) bool { return slices.Contains(granted, scope) }); len(missing) > 0 {
		return self.Team, fmt.Errorf("the bot token lacks %s; add that to the app, and install it again", strings.Join(missing, ", "))
	}
	if config.AppToken != "" {
		if _, _, err := client.StartSocketModeContext(ctx); err != nil {
			return self.Team, fmt.Errorf("check PORTAL_SLACK_APP_TOKEN: %w", err)
		}
	}
	return self.Team, nil
}
