package main

import "github.com/countersign-portal/countersign/internal/cli"

type personCommands struct {
	Approvals cli.Approvals  `cmd:"" help:"Review and decide requests, as the owner of PORTAL_TOKEN."`
	Activity  cli.Activity   `cmd:"" help:"List the calls that were released, newest first."`
	Limits    cli.Limits     `cmd:"" help:"List how much of each limit is used, as an admin or an auditor."`
	Policy    policyCommands `cmd:"" help:"Check, test and publish policies."`
	Roles     cli.Roles      `cmd:"" help:"Print the role mappings, or make them equal a file."`
	Clients   cli.Clients    `cmd:"" help:"Rename or retire a client."`
	Pause     cli.Pause      `cmd:"" help:"Refuse calls at once, whatever the policy says. With only a reason, it refuses every call."`
	Pauses    cli.Pauses     `cmd:"" help:"List the pauses in force."`
	Resume    cli.Resume     `cmd:"" help:"Lift a pause."`
	Observe   cli.Observe    `cmd:"" help:"See what the policy would ask about a client's calls, without holding them up."`
}
