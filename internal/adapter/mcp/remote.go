package mcp

import (
	"context"
	"errors"
	"maps"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/net/http/httpguts"
)

const (
	sessionHeader = "Mcp-Session-Id"
	versionHeader = "Mcp-Protocol-Version"
)

// remote is a transport to a streamable HTTP server.
type remote struct {
	url    *url.URL
	header http.Header
}

func newRemote(address string, headers []string) (*remote, error) {
	endpoint, err := url.Parse(strings.TrimSpace(address))
	if err != nil || endpoint.Scheme != "http" && endpoint.Scheme != "https" || endpoint.Host == "" || endpoint.User != nil {
		return nil, errors.New("PORTAL_MCP_UPSTREAM: must look like https://tools.example.com/mcp, with any credentials in --header")
	}
	r := &remote{url: endpoint, header: http.Header{}}
	for line := range strings.Lines(strings.Join(headers, "\n")) {
		name, value, found := strings.Cut(line, ":")
		switch name, value = strings.TrimSpace(name), strings.TrimSpace(value); {
		case name == "" && !found:
		case found && httpguts.ValidHeaderFieldName(name) && httpguts.ValidHeaderFieldValue(value):
			r.header.Add(name, value)
		default:
			return nil, errors.New(`PORTAL_MCP_HEADER: each header must look like "Authorization: Bearer TOKEN"`)
		}
	}
	return r, nil
}

// remoteConnection adds to the SDK's connection what the SDK does only for its own client: the negotiated version's
// header, and the stream of messages that belong to no request. Its Write does not wait for a request's answer.
type remoteConnection struct {
	mcp.Connection
	*remote
	client   *http.Client
	incoming chan jsonrpc.Message
	alive    context.Context
	end      context.CancelCauseFunc
	// posting is held for reading by each request whose fate is not yet in incoming.
	posting    sync.RWMutex
	initialize atomic.Pointer[jsonrpc.ID]
	version    atomic.Pointer[string]
	listening  sync.Once
}

func (r *remote) Connect(ctx context.Context) (_ mcp.Connection, err error) {
	c := &remoteConnection{remote: r, incoming: make(chan jsonrpc.Message)}
	// A redirect would send the call, and the headers, somewhere that nobody configured.
	c.client = &http.Client{Transport: c, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	transport := mcp.StreamableClientTransport{Endpoint: r.origin(), HTTPClient: c.client, MaxRetries: 2, MaxEventSize: maxMessageBytes}
	if c.Connection, err = transport.Connect(ctx); err != nil {
		return nil, err
	}
	c.alive, c.end = context.WithCancelCause(context.WithoutCancel(ctx))
	go c.readAnswers()
	return c, nil
}

// origin stands in for the URL until the last moment, because errors quote it and its path or query may be a secret.
func (r *remote) origin() string { return r.url.Scheme + "://" + r.url.Host }

func (c *remoteConnection) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.URL = c.url
	maps.Copy(request.Header, c.header)
	if version := c.version.Load(); version != nil && request.Header.Get(versionHeader) == "" {
		request.Header.Set(versionHeader, *version)
	}
	return http.DefaultTransport.RoundTrip(request)
}

func (c *remoteConnection) Write(ctx context.Context, message jsonrpc.Message) error {
	request, isRequest := message.(*jsonrpc.Request)
	switch {
	case !isRequest:
	case request.Method == methodInitialize:
		c.initialize.Store(&request.ID)
	case request.Method == methodInitialized:
		c.listening.Do(c.listen)
	case request.IsCall():
		go c.post(ctx, request)
		return nil
	}
	return c.Connection.Write(ctx, message)
}

func (c *remoteConnection) post(ctx context.Context, request *jsonrpc.Request) {
	c.posting.RLock()
	defer c.posting.RUnlock()
	err := c.Connection.Write(ctx, request)
	if failed, ok := errors.AsType[*net.OpError](err); ok && failed.Op == "dial" || errors.Is(err, mcp.ErrSessionMissing) {
		err = unsent{err}
	}
	if err != nil {
		c.deliver(&jsonrpc.Response{ID: request.ID, Error: err})
	}
}

func (c *remoteConnection) readAnswers() {
	for {
		message, err := c.Connection.Read(c.alive)
		if err != nil {
			c.posting.Lock()
			defer c.posting.Unlock()
			c.end(err)
			return
		}
		if response, ok := message.(*jsonrpc.Response); ok {
			if id := c.initialize.Load(); id != nil && *id == response.ID && response.Error == nil {
				c.initialize.Store(nil)
				c.version.Store(new(objectOf(response.Result).text("protocolVersion")))
			}
		}
		c.deliver(message)
	}
}

func (c *remoteConnection) deliver(message jsonrpc.Message) {
	select {
	case c.incoming <- message:
	case <-c.alive.Done():
	}
}

func (c *remoteConnection) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message := <-c.incoming:
		return message, nil
	case <-c.alive.Done():
		return nil, context.Cause(c.alive)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (c *remoteConnection) Close() error {
	c.end(mcp.ErrConnectionClosed)
	return c.Connection.Close()
}
