package mcp

import (
	"bytes"
	"io"
	"net/http"
	"sync"
	"time"
)

const longestReconnect = 30 * time.Second

// listen keeps the server's own stream open. It returns once the first try has an answer, since a server may ask for
// roots as soon as it hears that the client is initialized.
func (c *remoteConnection) listen() {
	tried := make(chan struct{})
	answered := sync.OnceFunc(func() { close(tried) })
	go func() {
		for pause := time.Second; ; pause = min(2*pause, longestReconnect) {
			response, err := c.openStream()
			answered()
			if err == nil {
				if response.StatusCode == http.StatusOK {
					c.readEvents(response.Body)
					pause = time.Second
				}
				_ = response.Body.Close()
				if response.StatusCode == http.StatusMethodNotAllowed || response.StatusCode == http.StatusNotFound {
					return
				}
			}
			select {
			case <-time.After(pause):
			case <-c.alive.Done():
				return
			}
		}
	}()
	select {
	case <-tried:
	case <-time.After(grace):
	}
}

func (c *remoteConnection) openStream() (*http.Response, error) {
	request, err := http.NewRequestWithContext(c.alive, http.MethodGet, c.origin(), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "text/event-stream")
	if id := c.SessionID(); id != "" {
		request.Header.Set(sessionHeader, id)
	}
	return c.client.Do(request)
}

func (c *remoteConnection) readEvents(stream io.Reader) {
	var data []byte
	for lines := scanLines(stream); lines.Scan() && len(data) <= maxMessageBytes; {
		if part, isData := bytes.CutPrefix(lines.Bytes(), []byte("data:")); isData {
			data = append(append(data, part...), '\n')
		} else if len(lines.Bytes()) == 0 {
			if message, err := decodeMessage(data); err == nil {
				c.deliver(message)
			}
			data = nil
		}
	}
}
