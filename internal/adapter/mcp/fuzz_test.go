package mcp

import (
	"bytes"
	"encoding/json"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"
)

var seedMessages = []string{
	`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"pay","arguments":{"n":1.50},"requestState":"s","_meta":{"tenant":"a"}}}`,
	`{"jsonrpc":"2.0","id":"a","method":"tools/list","params":{"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28"}}}`,
	`{"jsonrpc":"2.0","id":2,"method":"ping","Method":"tools/call","method":"ping"}`,
	`{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"read","Name":"pay","arguments":null}}`,
	"{\"jsonrpc\":\"2.0\",\r\n\"id\":9007199254740993,\"result\":{\"a\":\n[]}}",
	`{"jsonrpc":"2.0","id":null,"error":{"code":1,"message":"x"}}`,
	`{"jsonrpc":"2.0","id":4,"result":{"n":NaN}}`,
	`{"jsonrpc":"2.0","method":"notifications/initialized"}`,
}

// lenient is a message as a server reads it that ignores letter case, and takes the last of a repeated key.
type lenient struct {
	Method string
	Params struct {
		Name      string
		Arguments object
	}
}

func readLeniently(text []byte) (read lenient) {
	_ = json.Unmarshal(text, &read) // A field of the wrong type is left empty.
	return read
}

func requireOneLineOfJSON(t *testing.T, line []byte) {
	t.Helper()
	require.True(t, json.Valid(line), "%q", line)
	require.Equal(t, len(line)-1, bytes.IndexAny(line, "\r\n"), "%q", line)
}

func FuzzARelayedMessageIsTheOneThatWasRead(f *testing.F) {
	for _, seed := range seedMessages {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		m, bad := decodeMessage(text)
		if bad != nil {
			requireOneLineOfJSON(t, bad.refusal.line())
			return
		}
		line := m.line()
		requireOneLineOfJSON(t, line)
		require.Equal(t, m.Method, readLeniently(line).Method)
		again, bad := decodeMessage(line)
		require.Nil(t, bad)
		require.Equal(t, m.ID, again.ID)
		for _, part := range [][2]json.RawMessage{{m.Params, again.Params}, {m.Result, again.Result}, {m.Error, again.Error}} {
			require.Equal(t, canonical(part[0]), canonical(part[1]))
		}
	})
}

func FuzzAForwardedMessageRunsOnlyWhatWasJudged(f *testing.F) {
	for _, seed := range seedMessages {
		f.Add([]byte(seed), "application/json", "", "")
	}
	f.Add([]byte(seedMessages[0]), "Application/JSON; charset=UTF-8", "tools/call", "=?base64?cGF5?=")
	f.Add([]byte(seedMessages[7]), "application/json; charset=utf-7", "tools/call", "pay")
	f.Fuzz(func(t *testing.T, body []byte, contentType, method, name string) {
		header := http.Header{"Content-Type": {contentType}}
		for key, value := range map[string]string{methodHeader: method, nameHeader: name} {
			if value != "" {
				header.Set(key, value)
			}
		}
		forwarded, refusal := ReadForwarded(header, body)
		if refusal != nil {
			require.Nil(t, forwarded.Call)
			requireOneLineOfJSON(t, refusal)
			return
		}
		server := readLeniently(body)
		require.True(t, method == "" || decodeHeader(method) == server.Method)
		require.Equal(t, server.Method == methodCallTool, forwarded.Call != nil)
		if forwarded.Call == nil {
			return
		}
		require.Equal(t, server.Params.Name, forwarded.Call.Tool)
		require.True(t, name == "" || decodeHeader(name) == forwarded.Call.Tool)
		judged := objectOf(forwarded.Call.Arguments)
		for _, reserved := range roundFields {
			delete(judged, reserved)
		}
		require.Equal(t, string(server.Params.Arguments.raw()), string(judged.raw()))
	})
}
