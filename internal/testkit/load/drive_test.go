package load_test

import (
	"bufio"
	"bytes"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

// connection speaks HTTP/1.1 itself, because http.Client would take as much of the processor as the portal does.
// After its first failure it sends nothing more.
type connection struct {
	net.Conn
	replies *bufio.Reader
	buffer  bytes.Buffer
	err     error
}

func (r *rig) dial(address string) *connection {
	conn, err := net.Dial("tcp", address)
	require.NoError(r.b, err)
	return &connection{Conn: conn, replies: bufio.NewReader(conn)}
}

// send posts body, or with none it gets. The reply is good until the next call.
func (c *connection) send(as portaltest.Caller, path, body string, want int) []byte {
	c.write(as, path, body)
	return c.read(want)
}

func (c *connection) write(as portaltest.Caller, path, body string) {
	method, credentials := http.MethodPost, "Authorization: Bearer "+as.Bearer
	if body == "" {
		method = http.MethodGet
	}
	if as.Bearer == "" {
		credentials = "Cookie: " + as.HTTP.Jar.Cookies(&url.URL{Scheme: "http", Host: "127.0.0.1"})[0].String()
	}
	if c.err == nil {
		_, c.err = fmt.Fprintf(c, "%s %s HTTP/1.1\r\nHost: portal\r\n%s\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s",
			method, path, credentials, len(body), body)
	}
}

func (c *connection) read(want int) []byte {
	if c.err != nil {
		return nil
	}
	var reply *http.Response
	if reply, c.err = http.ReadResponse(c.replies, nil); c.err != nil {
		return nil
	}
	c.buffer.Reset()
	if _, c.err = c.buffer.ReadFrom(reply.Body); c.err == nil && reply.StatusCode != want {
		c.err = fmt.Errorf("wanted %d, got %d: %.500s", want, reply.StatusCode, &c.buffer)
	}
	return c.buffer.Bytes()
}

func (r *rig) hangUp(conns ...*connection) {
	for _, c := range conns {
		require.NoError(r.b, c.err)
		require.NoError(r.b, c.Close())
	}
}

// drive shares count jobs among the connections, and returns how many were done a second.
func (r *rig) drive(count int, job func(c *connection, i int)) float64 {
	r.awaitMetric("countersign_sealer_lag_seconds", 0, 50*time.Millisecond)
	conns := make([]*connection, connections)
	for i := range conns {
		conns[i] = r.dial(r.address)
	}
	var (
		taken   atomic.Int64
		working sync.WaitGroup
	)
	began := time.Now()
	for _, c := range conns {
		working.Go(func() {
			for i := int(taken.Add(1)); i <= count && c.err == nil; i = int(taken.Add(1)) {
				job(c, i-1)
			}
		})
	}
	working.Wait()
	took := time.Since(began)
	r.hangUp(conns...)
	return float64(count) / took.Seconds()
}
