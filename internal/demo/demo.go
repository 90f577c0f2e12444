package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"strings"
	"sync"

	"github.com/countersign-portal/countersign/internal/platform/localpg"
	"github.com/countersign-portal/countersign/internal/platform/loopback"
)

const usualAddress = "127.0.0.1:8080"

const welcome = `
Countersign demo. Everything is on this computer, and is deleted when you press Ctrl-C.

Open %[1]s and sign in as %[2]s, the support lead.

Besides approving or denying, you can amend the 45.00 GBP refund to another amount, which the agent then pays.
The 890.00 GBP refund goes in stages: you, then finance. A stage that waits two minutes escalates to the director.
On "Add a note", choose to remember your approval, and the agent's next notes on that order need nobody.

To be an agent yourself, paste this, approve the request, and paste it again:

  curl -sS --noproxy '*' '%[1]s/api/v1/check' -H 'Authorization: Bearer %[3]s' -H 'Content-Type: application/json' -d '%[4]s'

A scripted refund agent is already at work:

`

const samplePayment = `{"client_profile":"Finance.Payments","tool":"finance.payment.execute",` +
	`"arguments":{"amount":15000,"region":"BR-SP"},"reason_code":"APPROVAL_THRESHOLD_EXCEEDED"}`

// Run serves the demo and narrates it to out until ctx ends. With no address, it takes port 8080 or else a free one.
func Run(ctx context.Context, listen string, out, logs io.Writer) error {
	addresses, err := loopbackAddresses(strings.TrimSpace(listen))
	if err != nil {
		return err
	}
	return WithPostgres(ctx, slog.New(slog.NewTextHandler(logs, nil)), func(databaseURL string) error {
		// The request log would bury what the agent prints.
		warningsOnly := slog.New(slog.NewTextHandler(logs, &slog.HandlerOptions{Level: slog.LevelWarn}))
		stage, err := StartStage(ctx, databaseURL, warningsOnly, addresses...)
		if err != nil {
			return err
		}
		return errors.Join(stage.perform(ctx, out), stage.Close())
	})
}

func loopbackAddresses(listen string) ([]string, error) {
	if listen == "" {
		return []string{usualAddress, AnyPort}, nil
	}
	if host, _, _ := net.SplitHostPort(listen); !loopback.Is(host) {
		return nil, fmt.Errorf("PORTAL_LISTEN: the demo has no passwords, so it needs a loopback address such as %s, not %q", usualAddress, listen)
	}
	return []string{listen}, nil
}

func (s *Stage) perform(ctx context.Context, out io.Writer) error {
	desk, err := s.NewDesk(ctx)
	if err != nil {
		return err
	}
	key, err := s.Key(ctx, "curl")
	if err != nil {
		return err
	}
	if _, err := fmt.Fprintf(out, welcome, s.URL, SupportLead.Name, key, samplePayment); err != nil {
		return err
	}
	working, stopWork := context.WithCancel(ctx)
	serving, stopServing := context.WithCancel(context.WithoutCancel(ctx))
	var agents sync.WaitGroup
	defer agents.Wait()
	agents.Go(func() {
		// The portal outlasts the agent, which may have an outcome to report.
		defer stopServing()
		defer desk.HTTP.CloseIdleConnections()
		newAgent(desk, s.Service, out).work(working)
	})
	err = s.Wait(serving)
	stopWork()
	return err
}

// WithPostgres runs use on a private PostgreSQL, of which nothing is left afterwards.
func WithPostgres(ctx context.Context, log *slog.Logger, use func(databaseURL string) error) error {
	dir, err := os.MkdirTemp("", "countersign-demo-")
	if err != nil {
		return err
	}
	server, err := localpg.Start(ctx, localpg.Options{Dir: dir, Log: log, Disposable: true})
	if err != nil {
		return errors.Join(err, os.RemoveAll(dir))
	}
	return errors.Join(use(server.URL()), server.Stop())
}
