// Package slacktest is a strict local stand-in for Slack: its Web API, its limits and faults, and people who press
// buttons. It shares no code with slack-go, so that the two cannot agree on a mistake. It needs no *testing.T.
package slacktest

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// The workspace, and the app that is installed in it.
const (
	TeamID        = "T0ACME"
	TeamName      = "Acme"
	EnterpriseID  = "E0ACME"
	AppID         = "A0COUNTERSIGN"
	BotUserID     = "U0BOT"
	BotToken      = "xoxb-double"
	AppToken      = "xapp-double"
	SigningSecret = "the-signing-secret-of-the-double"
)

// User is someone who can press a button. An empty TeamID is this workspace.
type User struct {
	ID, TeamID, Name, Email string
	Guest, Bot, Deleted     bool
	// EnterpriseID is the Enterprise Grid organization that their workspace is in, if any.
	EnterpriseID string
	// MessagesOff makes a direct message to them fail for good.
	MessagesOff bool
}

// Install says where the app is installed.
type Install int

// The app is in a workspace that stands alone, in one workspace of the organization EnterpriseID, or in all of that organization.
const (
	InWorkspace Install = iota
	InGridWorkspace
	InOrganization
)

// Channel is a conversation. The app can post in it unless a flag says otherwise.
type Channel struct {
	ID, Name             string
	Archived, WithoutApp bool
}

// Server is one workspace, on a loopback port. It is safe for concurrent use.
type Server struct {
	http *httptest.Server
	// closed ends held calls and sockets.
	closed context.Context
	close  context.CancelFunc

	mutex      sync.Mutex
	changed    chan struct{}
	serial     int
	skew       time.Duration
	scopes     []string
	install    Install
	users      map[string]User
	channels   map[string]Channel
	messages   []*Message
	private    []Private
	dialogs    []Dialog
	triggers   map[string]*grant
	responses  map[string]*grant
	calls      map[string]int
	violations []string
	faults     map[string][]Fault
	holds      map[string]*Hold
	limiters   map[string]*rate.Limiter
	down       bool
	requestURL string
	sockets    []*socket
	tickets    map[string]bool
	acks       map[string]chan Ack
}

// Start serves an empty workspace whose app has the scopes chat:write, users:read and users:read.email.
func Start() *Server {
	s := &Server{
		changed: make(chan struct{}), scopes: []string{"chat:write", "users:read", "users:read.email"},
		users: map[string]User{}, channels: map[string]Channel{}, triggers: map[string]*grant{}, responses: map[string]*grant{},
		calls: map[string]int{}, faults: map[string][]Fault{}, holds: map[string]*Hold{}, limiters: map[string]*rate.Limiter{},
		tickets: map[string]bool{}, acks: map[string]chan Ack{},
	}
	s.closed, s.close = context.WithCancel(context.Background())
	routes := http.NewServeMux()
	routes.HandleFunc("/api/{method}", s.serveAPI)
	routes.HandleFunc("POST /respond/{id}", s.serveResponseURL)
	routes.HandleFunc("GET /socket/{ticket}", s.serveSocket)
	s.http = httptest.NewServer(routes)
	return s
}

// Close stops serving.
func (s *Server) Close() {
	s.close()
	s.http.Close()
}

// APIURL is the value for PORTAL_SLACK_API_URL.
func (s *Server) APIURL() string { return s.http.URL + "/api/" }

// PutUser adds or replaces a user.
func (s *Server) PutUser(user User) {
	if user.TeamID == "" {
		user.TeamID = TeamID
	}
	s.change(func() { s.users[user.ID] = user })
}

// PutChannel adds or replaces a channel.
func (s *Server) PutChannel(channel Channel) { s.change(func() { s.channels[channel.ID] = channel }) }

// SetScopes replaces the scopes of the bot token.
func (s *Server) SetScopes(scopes ...string) { s.change(func() { s.scopes = scopes }) }

// SetInstall changes whose the bot token is.
func (s *Server) SetInstall(install Install) { s.change(func() { s.install = install }) }

// reaches reports whether the bot token can look a user up by address, and write to them.
func (s *Server) reaches(user User) bool {
	return !user.Deleted && (user.TeamID == TeamID || s.install == InOrganization && user.EnterpriseID == EnterpriseID)
}

// Advance ages trigger IDs and response URLs, and refills the rate limits.
func (s *Server) Advance(d time.Duration) { s.change(func() { s.skew += d }) }

// Calls counts the calls of a method, refused ones too.
func (s *Server) Calls(method string) int { return read(s, func() int { return s.calls[method] }) }

// Violations lists what the app did that is wrong whatever the workspace: a broken limit, a mention that would
// ring a channel, a link left to unfurl. A test wants none.
func (s *Server) Violations() []string {
	return read(s, func() []string { return slices.Clone(s.violations) })
}

// Await returns once done does, asking it again after each change in the workspace.
func (s *Server) Await(ctx context.Context, done func() bool) error {
	for {
		changed := read(s, func() chan struct{} { return s.changed })
		if done() {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (s *Server) change(apply func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	apply()
	close(s.changed)
	s.changed = make(chan struct{})
}

func read[T any](s *Server, get func() T) T {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return get()
}

func (s *Server) now() time.Time { return time.Now().Add(s.skew) }

func (s *Server) next(format string) string {
	s.serial++
	return fmt.Sprintf(format, s.serial)
}

// violate records the app's mistake, and answers as Slack would.
func (s *Server) violate(code, format string, args ...any) reply {
	s.violations = append(s.violations, code+": "+fmt.Sprintf(format, args...))
	return failure(code)
}
