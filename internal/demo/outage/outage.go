// Package outage puts a proxy in front of a database, so that the demo and tests can lose it and get it back.
package outage

import (
	"context"
	"io"
	"net"
	"net/url"
	"sync"
	"sync/atomic"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/countersign-portal/countersign/internal/platform/database"
)

// Proxy forwards connections from a loopback port to the database.
type Proxy struct {
	url      string
	listener net.Listener
	running  sync.WaitGroup
	target   atomic.Pointer[target]

	mu sync.Mutex
	// link lasts until the next cut, and every connection ends with it.
	link context.Context
	cut  context.CancelFunc

	trap atomic.Pointer[trap]
}

type target struct{ network, address string }

// Start listens in front of the database at databaseURL until Close.
func Start(databaseURL string) (*Proxy, error) {
	p := &Proxy{}
	proxied, err := url.Parse(databaseURL)
	if err != nil || proxied.Scheme == "" || p.Retarget(databaseURL) != nil {
		return nil, database.ErrBadURL
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	query := proxied.Query()
	query.Del("host")
	query.Del("port")
	proxied.Host, proxied.RawQuery = listener.Addr().String(), query.Encode()
	p.url, p.listener = proxied.String(), listener
	p.Restore()
	p.running.Go(p.accept)
	return p, nil
}

// URL reaches the same database through the proxy.
func (p *Proxy) URL() string { return p.url }

// Retarget sends new connections to the server at databaseURL, as a failover does. URL stays as it is.
func (p *Proxy) Retarget(databaseURL string) error {
	config, err := pgconn.ParseConfig(databaseURL)
	if err != nil {
		return database.ErrBadURL
	}
	network, address := pgconn.NetworkAddress(config.Host, config.Port)
	p.target.Store(&target{network, address})
	return nil
}

// Cut drops every connection, and each new one until Restore. Nothing sent after it returns gets through.
func (p *Proxy) Cut() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cut()
}

// Restore lets new connections through again.
func (p *Proxy) Restore() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.link == nil || p.link.Err() != nil {
		p.link, p.cut = context.WithCancel(context.Background())
	}
}

// Close ends the proxy and its connections.
func (p *Proxy) Close() {
	_ = p.listener.Close()
	p.Cut()
	p.running.Wait()
}

func (p *Proxy) accept() {
	for {
		client, err := p.listener.Accept()
		if err != nil {
			return
		}
		p.mu.Lock()
		link := p.link
		p.mu.Unlock()
		p.running.Go(func() { p.forward(link, client) })
	}
}

func (p *Proxy) forward(link context.Context, client net.Conn) {
	defer func() { _ = client.Close() }()
	target := p.target.Load()
	server, err := new(net.Dialer).DialContext(link, target.network, target.address)
	if err != nil {
		return
	}
	defer func() { _ = server.Close() }()
	open, hangUp := context.WithCancel(link)
	defer hangUp()
	for to, from := range map[io.Writer]net.Conn{trapped{p, client, server}: client, client: server} {
		p.running.Go(func() {
			_, _ = io.Copy(whileLinked{link, to}, from)
			hangUp()
		})
	}
	<-open.Done()
}

// whileLinked stops bytes in the moment between a cut and the closing of their connection.
type whileLinked struct {
	link context.Context
	to   io.Writer
}

func (w whileLinked) Write(data []byte) (int, error) {
	if err := w.link.Err(); err != nil {
		return 0, err
	}
	return w.to.Write(data)
}
