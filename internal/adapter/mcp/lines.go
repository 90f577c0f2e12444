package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// maxMessageBytes leaves room for results that carry media.
const maxMessageBytes = 64 << 20

// connectLines is the SDK's stdio framing, except that a line which is no message goes to stray. The SDK would end
// the connection at a server's start-up banner.
func connectLines(ctx context.Context, in io.Reader, out io.WriteCloser, stray func(line []byte, cause error)) (mcp.Connection, error) {
	messages, accepted := io.Pipe()
	go func() {
		lines := scanLines(in)
		for lines.Scan() {
			line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\uFEFF")))
			if len(line) == 0 {
				continue
			}
			if _, err := decodeMessage(line); err != nil {
				stray(line, err)
				continue
			}
			// After the connection closes, the rest is still read, so that its writer is not held up.
			_, _ = fmt.Fprintf(accepted, "%s\n", line)
		}
		accepted.CloseWithError(lines.Err())
	}()
	return (&mcp.IOTransport{Reader: messages, Writer: out, MaxLineLength: 2 * maxMessageBytes}).Connect(ctx)
}

func scanLines(in io.Reader) *bufio.Scanner {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxMessageBytes)
	return lines
}

// decodeMessage takes one message and nothing else. Its errors quote no part of the text.
func decodeMessage(text []byte) (jsonrpc.Message, error) {
	if !json.Valid(text) {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: "The message is not JSON."}
	}
	message, err := jsonrpc.DecodeMessage(text)
	if err != nil {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: "Send one JSON-RPC 2.0 message at a time. Batches are not supported."}
	}
	return message, nil
}

// unreadable answers a message whose ID is not known. The SDK would leave out the null ID that JSON-RPC asks for.
func unreadable(cause error) []byte {
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":null,"error":%s}`, encode(cause))
}
