// Package adapter holds what the ready-made gateways share: how they reach the portal, and what they tell a model.
package adapter

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/countersign-portal/countersign/client"
)

// retryFor rides out a restart of the portal, and stays far inside the minute that agents give a tool.
const retryFor = 5 * time.Second

// Settings are the flags that every ready-made gateway has.
type Settings struct {
	URL        string        `env:"PORTAL_URL" help:"The portal's address."`
	ClientKey  string        `env:"PORTAL_CLIENT_KEY" secret:"" help:"A key from \"portal keys create\". Prefer the variable, since other programs can read flags."`
	Profile    string        `env:"PORTAL_PROFILE" help:"The calls' client_profile, such as the server's name. The default is the client's name."`
	OnBehalfOf string        `env:"PORTAL_ON_BEHALF_OF" placeholder:"EMAIL" help:"The person the agent works for."`
	Wait       time.Duration `env:"PORTAL_WAIT" default:"45s" help:"How long a call waits for a decision before the model is told to retry. 0 does not wait."`
}

// Connect checks the settings. It sends nothing.
func (s Settings) Connect() (*client.Client, error) {
	if _, err := client.New(s.URL, ""); err != nil {
		return nil, fmt.Errorf("PORTAL_URL: %w", err)
	}
	switch {
	case strings.TrimSpace(s.ClientKey) == "":
		return nil, errors.New(`PORTAL_CLIENT_KEY: not set; make one with "portal keys create NAME"`)
	case s.Wait < 0:
		return nil, errors.New("PORTAL_WAIT: must not be negative")
	}
	portal, err := client.New(s.URL, s.ClientKey, client.WithRetryFor(retryFor))
	if err != nil {
		return nil, fmt.Errorf("PORTAL_CLIENT_KEY: %w", err)
	}
	return portal, nil
}

// Action is a call, made in the name that the settings give and waiting as long as they say.
func (s Settings) Action(call client.Call) client.Action {
	call.ClientProfile, call.OnBehalfOf = strings.TrimSpace(s.Profile), s.OnBehalfOf
	action := client.Action{Attempt: client.Attempt{Call: call}, MaxWait: s.Wait}
	if s.Wait == 0 {
		action.MaxWait = client.NoWait
	}
	return action
}
