package main

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/countersign-portal/countersign/internal/notify/slack"
)

type slackCommand struct {
	Manifest manifestCommand `cmd:"" help:"Print the manifest from which Slack creates the portal's app."`
}

type manifestCommand struct {
	URL        string `env:"PORTAL_URL" help:"The portal's public https address, to which Slack will post clicks."`
	SocketMode bool   `help:"Have the portal connect to Slack instead, for a portal that Slack cannot reach."`
}

func (c *manifestCommand) Run() error {
	portalURL := strings.TrimRight(strings.TrimSpace(c.URL), "/")
	if c.SocketMode {
		portalURL = ""
	} else if address, err := url.Parse(portalURL); err != nil || address.Host == "" || !strings.EqualFold(portalURL, "https://"+address.Host) {
		return errors.New("PORTAL_URL: give a public address with no path, such as https://approvals.example.com, or use --socket-mode; Slack posts only to https")
	}
	_, err := fmt.Print(slack.Manifest(portalURL))
	return err
}
