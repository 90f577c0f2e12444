package outage

import (
	"bytes"
	"net"
	"slices"
)

type trap struct {
	texts   []string
	deliver bool
	sprung  chan struct{}
}

func (t *trap) springsOn(data []byte) bool {
	return !slices.ContainsFunc(t.texts, func(text string) bool { return !bytes.Contains(data, []byte(text)) })
}

// CutAt drops the next connection that sends text, with all of alongside in the same message, and closes the channel
// when it has. With deliver, the database still gets that message, but its answer is lost.
func (p *Proxy) CutAt(text string, deliver bool, alongside ...string) <-chan struct{} {
	set := &trap{texts: append([]string{text}, alongside...), deliver: deliver, sprung: make(chan struct{})}
	p.trap.Store(set)
	return set.sprung
}

// trapped writes to the server, unless what is written springs the proxy's trap.
type trapped struct {
	proxy          *Proxy
	client, server net.Conn
}

func (w trapped) Write(data []byte) (int, error) {
	set := w.proxy.trap.Load()
	if set == nil || !set.springsOn(data) || !w.proxy.trap.CompareAndSwap(set, nil) {
		return w.server.Write(data)
	}
	defer close(set.sprung)
	_ = w.client.Close()
	if set.deliver {
		_, _ = w.server.Write(data)
	}
	return 0, net.ErrClosed
}
