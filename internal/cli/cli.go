// Package cli holds the commands of a person at a terminal or a job in CI. Each is a struct of its flags.
package cli

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/platform/visible"
)

// The exit statuses, which let CI tell a bad policy from a bad day. A command line that does not parse exits 2.
const (
	exitRefused = 1
	exitTrouble = 3
	// exitWaiting says that a change has been proposed, and not made.
	exitWaiting = 4
)

// exit is an error that is safe to print, with its exit status.
type exit struct {
	message string
	status  int
}

func (e exit) Error() string { return visible.Joined(e.message) }

// ExitCode is what kong exits with.
func (e exit) ExitCode() int { return e.status }

func refused(format string, args ...any) error {
	return exit{fmt.Sprintf(format, args...), exitRefused}
}

// failed sorts an error into an answer of not yet, an answer of no, and the lack of an answer.
func failed(err error) error {
	if pending, ok := errors.AsType[*client.PendingChange](err); ok {
		return exit{pending.Error(), exitWaiting}
	}
	if problem, ok := errors.AsType[*client.Problem](err); ok && !problem.Retryable && problem.Status != http.StatusUnauthorized {
		return exit{err.Error(), exitRefused}
	}
	return exit{err.Error(), exitTrouble}
}

// Portal is the flags of a command that talks to a portal.
type Portal struct {
	URL   string `env:"PORTAL_URL" help:"The portal's address."`
	Token string `env:"PORTAL_TOKEN" secret:"" help:"A personal token from your profile page, or a client key. To approve, deny or settle, the token must be made to decide. Prefer the variable, since other programs can read flags."`
}

func (p Portal) connect() (*client.Client, error) {
	if _, err := client.New(p.URL, ""); err != nil {
		return nil, failed(fmt.Errorf("PORTAL_URL: %w", err))
	}
	if strings.TrimSpace(p.Token) == "" {
		return nil, failed(fmt.Errorf("PORTAL_TOKEN: not set; make a personal token at %s/profile", strings.TrimRight(strings.TrimSpace(p.URL), "/")))
	}
	portal, err := client.New(p.URL, p.Token)
	if err != nil {
		return nil, failed(fmt.Errorf("PORTAL_TOKEN: %w", err))
	}
	return portal, nil
}

// ask makes one request of the portal.
func ask[Answer any](p Portal, request func(*client.Client) (Answer, error)) (answer Answer, err error) {
	portal, err := p.connect()
	if err != nil {
		return answer, err
	}
	if answer, err = request(portal); err != nil {
		return answer, failed(err)
	}
	return answer, nil
}

// tell is ask for a request whose answer has no body.
func tell(p Portal, request func(*client.Client) error) error {
	_, err := ask(p, func(portal *client.Client) (struct{}, error) { return struct{}{}, request(portal) })
	return err
}
