package mcp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// The handlers below serve streamable HTTP. The SDK's own tie a message to its request only for the SDK's server, so
// through them a waiting call would send its progress astray and never learn that its caller had hung up.

func (e *endpoint) post(w http.ResponseWriter, r *http.Request) {
	message, ok := readMessage(w, r)
	if !ok {
		return
	}
	request, isRequest := message.(*jsonrpc.Request)
	isCall := isRequest && request.IsCall()
	id := r.Header.Get(sessionHeader)
	if id == "" && isCall && request.Method == methodInitialize {
		var err error
		if id, err = e.create(); err != nil {
			e.log.Error("could not start a session", "error", err)
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		w.Header().Set(sessionHeader, id)
	}
	s, ok := e.enter(w, id)
	if !ok {
		return
	}
	defer s.leave()
	if !isCall {
		s.receive(r.Context(), message, nil)
		w.WriteHeader(http.StatusAccepted)
		return
	}
	// The buffer takes a refusal, which is sent before the stream starts.
	replies := make(chan jsonrpc.Message, 1)
	done := s.receive(r.Context(), message, func(reply jsonrpc.Message) {
		select {
		case replies <- reply:
		case <-r.Context().Done():
		}
	})
	// A client need not listen on a stream of its own. Then the server's messages go out with whatever is open.
	announced := s.announced
	if s.listeners.Load() > 0 || request.Method == methodInitialize {
		announced = nil
	}
	stream(r.Context(), w, replies, announced, done)
}

func (e *endpoint) get(w http.ResponseWriter, r *http.Request) {
	if s, ok := e.enter(w, r.Header.Get(sessionHeader)); ok {
		defer s.leave()
		s.listeners.Add(1)
		defer s.listeners.Add(-1)
		stream(r.Context(), w, nil, s.announced, s.open.Done())
	}
}

func (e *endpoint) delete(w http.ResponseWriter, r *http.Request) {
	if s, ok := e.enter(w, r.Header.Get(sessionHeader)); ok {
		defer s.leave()
		s.stop(errCallerGone)
		w.WriteHeader(http.StatusNoContent)
	}
}

func readMessage(w http.ResponseWriter, r *http.Request) (jsonrpc.Message, bool) {
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind != "application/json" {
		http.Error(w, "Send Content-Type: application/json.", http.StatusUnsupportedMediaType)
		return nil, false
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, mcp.DefaultMaxRequestBodyBytes))
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		http.Error(w, fmt.Sprintf("The message is over %d MiB.", tooLarge.Limit>>20), http.StatusRequestEntityTooLarge)
		return nil, false
	} else if err != nil {
		http.Error(w, "The message did not arrive whole.", http.StatusBadRequest)
		return nil, false
	}
	message, err := decodeMessage(body)
	if err != nil {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusBadRequest)
		_, _ = w.Write(unreadable(err))
	}
	return message, err == nil
}

// stream writes messages as server-sent events until done is closed or the client hangs up.
func stream(ctx context.Context, w http.ResponseWriter, replies, announced <-chan jsonrpc.Message, done <-chan struct{}) {
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-cache, no-transform")
	for http.NewResponseController(w).Flush() == nil {
		var message jsonrpc.Message
		select {
		case message = <-replies:
		case message = <-announced:
		case <-ctx.Done():
			return
		case <-done:
			if len(replies) == 0 {
				return
			}
			message = <-replies
		}
		text, err := jsonrpc.EncodeMessage(message)
		if err != nil {
			return
		}
		_, _ = fmt.Fprintf(w, "event: message\ndata: %s\n\n", text)
	}
}
