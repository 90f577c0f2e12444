package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// request is one of the client's requests that has no answer yet.
type request struct {
	*jsonrpc.Request
	reply    send
	progress progress
	// wanted ends when the client no longer waits for the answer, and exchange when the proxy does not either.
	wanted, exchange context.Context
	giveUp           context.CancelCauseFunc
	endExchange      context.CancelFunc
	// answer gets the server's response, and cancellation the client's notice.
	answer               chan *jsonrpc.Response
	cancellation         chan *jsonrpc.Request
	submitted, withdrawn atomic.Bool
}

// unsent says that the server certainly saw nothing of a request.
type unsent struct{ error }

func (u unsent) Unwrap() error { return u.error }

func isUnsent(err error) bool { return errors.As(err, new(unsent)) }

func newRequest(caller, answerable context.Context, incoming *jsonrpc.Request, reply send) *request {
	r := &request{Request: incoming, reply: reply, answer: make(chan *jsonrpc.Response, 1), cancellation: make(chan *jsonrpc.Request, 1)}
	r.progress.token = progressToken(objectOf(objectOf(incoming.Params)["_meta"]))
	r.wanted, r.giveUp = context.WithCancelCause(caller)
	r.exchange, r.endExchange = context.WithCancel(answerable)
	return r
}

func (r *request) release() {
	r.giveUp(nil)
	r.endExchange()
}

func (s *session) admit(r *request) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	switch {
	case s.open.Err() != nil:
		return internalError(context.Cause(s.open))
	case s.requests[r.ID] != nil:
		return &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: "Another request with this ID has not been answered yet."}
	case len(s.requests) >= maxOpenRequests:
		return internalError(fmt.Errorf("%d requests are open already, which is the limit", maxOpenRequests))
	}
	s.requests[r.ID] = r
	s.working.Add(1)
	return nil
}

func (s *session) find(id jsonrpc.ID) *request {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.requests[id]
}

func (s *session) forget(r *request) {
	r.release()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	delete(s.requests, r.ID)
}

// withdraw stops a request that is still here. The server hears of it only if it has the request.
func (s *session) withdraw(notice *jsonrpc.Request) {
	named, err := jsonrpc.DecodeMessage(fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s}`, objectOf(notice.Params)["requestId"]))
	if err != nil {
		return
	}
	if r := s.find(named.(*jsonrpc.Response).ID); r != nil {
		r.withdrawn.Store(true)
		r.giveUp(errCallerGone)
		offer(r.cancellation, notice)
	}
}

// submit queues a request for the server. It is left unsent if wanted has ended by its turn.
func (s *session) submit(wanted context.Context, r *request) <-chan error {
	return s.inOrder(func() error {
		if err := cmp.Or(context.Cause(s.answerable), context.Cause(wanted)); err != nil {
			return unsent{err}
		}
		r.submitted.Store(true)
		return s.server.Write(r.exchange, r.Request)
	})
}

// await returns the server's own response, or why there is none. It outlasts a client that has merely gone away, so
// that the true outcome can be reported.
func (s *session) await(r *request, written <-chan error) (*jsonrpc.Response, error) {
	if err := <-written; err != nil {
		return nil, err
	}
	var overdue <-chan time.Time
	for {
		select {
		case response := <-r.answer:
			if _, isServers := response.Error.(*jsonrpc.Error); response.Error != nil && !isServers { //nolint:errorlint // The transport's errors wrap one too.
				return nil, response.Error
			}
			return response, nil
		case notice := <-r.cancellation:
			s.inOrder(func() error { return s.server.Write(s.answerable, notice) })
			overdue = time.After(grace)
		case <-overdue:
			return nil, errCallerGone
		case <-s.answerable.Done():
			if len(r.answer) == 0 {
				return nil, context.Cause(s.answerable)
			}
		}
	}
}

// passOn answers a request that needs no approval.
func (s *session) passOn(r *request, written <-chan error) *jsonrpc.Response {
	response, err := s.await(r, written)
	if refused, ok := errors.AsType[*jsonrpc.Error](err); ok && refused.Data != nil {
		// An HTTP server's refusal of a protocol revision lists the ones to try instead.
		return &jsonrpc.Response{ID: r.ID, Error: refused}
	}
	if err != nil {
		return &jsonrpc.Response{ID: r.ID, Error: internalError(err)}
	}
	if r.Method == methodInitialize && response.Error == nil {
		response.Result = withoutTasks(response.Result)
	}
	return response
}

func internalError(cause error) *jsonrpc.Error {
	return &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: cause.Error()}
}
