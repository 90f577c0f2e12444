package mcp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	methodInitialize  = "initialize"
	methodInitialized = "notifications/initialized"
	methodCallTool    = "tools/call"
	methodCanceled    = "notifications/cancelled" //nolint:misspell // The protocol's spelling.
	methodProgress    = "notifications/progress"

	// grace is how long a server has to answer a canceled call, or to take a hint to exit.
	grace = 2 * time.Second
	// drainFor is how long a server has to finish for a client that has gone. After a signal it has only
	// drainAfterSignal, because clients follow SIGTERM with SIGKILL in two seconds.
	drainFor         = 30 * time.Second
	drainAfterSignal = time.Second

	maxOpenRequests = 1000
)

// ungated are the requests that run no tool. One that is not known might, so it is refused.
var ungated = []string{
	methodInitialize, "server/discover", "ping", "tools/list", "prompts/list", "prompts/get", "completion/complete", "logging/setLevel",
	"resources/list", "resources/templates/list", "resources/read", "resources/subscribe", "resources/unsubscribe", "subscriptions/listen",
}

var errCallerGone = errors.New("the client canceled the request or went away")

// send hands a message to the client. It may be called from any goroutine.
type send func(jsonrpc.Message)

// session joins one client to one connection with the server.
type session struct {
	*proxy
	server mcp.Connection
	// announce takes the server's messages that belong to no request.
	announce send
	// open ends when nothing more may start, and answerable when no more answers can come. Each has a cause.
	open, answerable    context.Context
	stop, stopAnswering context.CancelCauseFunc
	working             sync.WaitGroup

	mutex    sync.Mutex
	requests map[jsonrpc.ID]*request
	// lastWrite is closed when all that is queued for the server has been written.
	lastWrite chan struct{}
}

func (p *proxy) openSession(ctx context.Context, announce send) (*session, error) {
	server, err := p.upstream.Connect(ctx)
	if err != nil {
		return nil, err
	}
	s := &session{proxy: p, server: server, announce: announce, requests: map[jsonrpc.ID]*request{}, lastWrite: make(chan struct{})}
	close(s.lastWrite)
	s.open, s.stop = context.WithCancelCause(ctx)
	s.answerable, s.stopAnswering = context.WithCancelCause(context.WithoutCancel(ctx))
	go s.readServer()
	return s, nil
}

// close starts nothing more, lets what is running finish, and returns once every outcome is reported.
func (s *session) close(serving context.Context) {
	s.mutex.Lock()
	s.stop(errCallerGone)
	s.mutex.Unlock()
	hangUp := sync.OnceFunc(func() {
		s.stopAnswering(errCallerGone)
		_ = s.server.Close()
	})
	defer time.AfterFunc(drainFor, hangUp).Stop()
	defer context.AfterFunc(serving, func() { time.AfterFunc(drainAfterSignal, hangUp) })()
	s.working.Wait()
	hangUp()
}

func (s *session) readServer() {
	for {
		message, err := s.server.Read(s.answerable)
		if err != nil {
			err = fmt.Errorf("the MCP server has stopped: %w", err)
			s.stop(err)
			s.stopAnswering(err)
			return
		}
		switch message := message.(type) {
		case *jsonrpc.Response:
			if r := s.find(message.ID); r != nil && r.submitted.Load() {
				offer(r.answer, message)
			}
		case *jsonrpc.Request:
			if message.Method != methodProgress || !s.relayProgress(message) {
				s.announce(message)
			}
		}
	}
}

// receive takes a message from the client, and never waits for the server or the portal, so that a cancellation is
// always heard. caller ends if the client goes away. The channel is closed when reply will get nothing more.
func (s *session) receive(caller context.Context, message jsonrpc.Message, reply send) <-chan struct{} {
	done := make(chan struct{})
	incoming, isRequest := message.(*jsonrpc.Request)
	switch {
	case isRequest && incoming.IsCall():
		err := s.start(caller, incoming, reply, done)
		if err == nil {
			return done
		}
		reply(&jsonrpc.Response{ID: incoming.ID, Error: err})
	case isRequest && incoming.Method == methodCanceled:
		s.withdraw(incoming)
	case isRequest && !strings.HasPrefix(incoming.Method, "notifications/"):
		s.log.Warn("dropped a request that has no ID", "method", incoming.Method)
	default:
		s.inOrder(func() error { return s.server.Write(s.answerable, message) })
	}
	close(done)
	return done
}

func (s *session) start(caller context.Context, incoming *jsonrpc.Request, reply send, done chan<- struct{}) error {
	if incoming.Method != methodCallTool && !slices.Contains(ungated, incoming.Method) {
		return &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: fmt.Sprintf("The approval proxy does not pass on %.100q.", incoming.Method)}
	}
	r := newRequest(caller, s.answerable, incoming, reply)
	if err := s.admit(r); err != nil {
		r.release()
		return err
	}
	serve := func() *jsonrpc.Response { return s.callTool(r) }
	if r.Method != methodCallTool {
		written := s.submit(context.Background(), r)
		serve = func() *jsonrpc.Response { return s.passOn(r, written) }
	}
	go func() {
		defer s.working.Done()
		defer close(done)
		defer context.AfterFunc(s.open, func() { r.giveUp(context.Cause(s.open)) })()
		response := serve()
		s.forget(r)
		if !r.withdrawn.Load() {
			reply(response)
		}
	}()
	return nil
}

// inOrder runs write after every earlier one, and delivers its result.
func (s *session) inOrder(write func() error) <-chan error {
	result, finished := make(chan error, 1), make(chan struct{})
	s.mutex.Lock()
	earlier := s.lastWrite
	s.lastWrite = finished
	s.mutex.Unlock()
	go func() {
		defer close(finished)
		<-earlier
		result <- write()
	}()
	return result
}

func offer[T any](to chan<- T, value T) bool {
	select {
	case to <- value:
		return true
	default:
		return false
	}
}
