package mcp

import (
	"encoding/json"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/adapter"
)

// codeNotReleased is outside the range of error codes that JSON-RPC and MCP keep for themselves.
const codeNotReleased = -31403

// Forwarded is a client's message that another gateway will pass to the server unchanged. What the proxy would leave
// out of a message must therefore be refused.
type Forwarded struct {
	id json.RawMessage
	// Call is nil for a message that runs no tool.
	Call *client.Call
}

// ReadForwarded returns the message in an HTTP request, or else the JSON-RPC error that refuses it.
func ReadForwarded(header http.Header, body []byte) (forwarded Forwarded, refusal json.RawMessage) {
	m, bad := decodeMessage(body)
	if bad != nil {
		return Forwarded{}, bad.refusal.line()
	}
	refuse := func(code int64, why error) (Forwarded, json.RawMessage) {
		return Forwarded{}, errorAnswer(m.ID, code, why.Error()).line()
	}
	if err := errors.Join(checkEncoding(header), checkFields(body)); err != nil {
		return refuse(jsonrpc.CodeInvalidRequest, err)
	}
	if err := checkMirrors(m, header); err != nil {
		return refuse(mcp.CodeHeaderMismatch, err)
	}
	if m.runsNoTool() || m.isCall() && slices.Contains(taskMethods, m.Method) {
		return Forwarded{id: m.ID}, nil
	}
	if !m.isCall() || m.Method != methodCallTool {
		return refuse(jsonrpc.CodeMethodNotFound, fmt.Errorf("the method %.100q is not known to be safe, or needs an ID", m.Method))
	}
	params, err := checkedParams(m.Params)
	if err != nil {
		return refuse(jsonrpc.CodeInvalidParams, err)
	}
	if len(params) != len(objectOf(m.Params)) {
		return refuse(jsonrpc.CodeInvalidParams, errors.New("a tool call may have only name, arguments, inputResponses, requestState and an object _meta"))
	}
	call := client.Call{Tool: params.text("name"), Arguments: judgedArguments(params)}
	call.Preconditions, call.Evidence = describeMeta(objectOf(params["_meta"]), nil)
	return Forwarded{id: m.ID, Call: &call}, nil
}

// Refuse is the JSON-RPC error that gives a model the portal's verdict on the call.
func (f Forwarded) Refuse(verdict client.Verdict) json.RawMessage {
	var why error = &client.Refusal{Verdict: verdict}
	if verdict.Amended != nil {
		why = &adapter.Redirection{Refusal: verdict, Advice: "No approval_id is needed here. Call the tool again with these values changed, and tell the user:\n" +
			adapter.DescribeChanges(f.Call.Arguments, verdict.Amended.Arguments)}
	}
	return f.failure(why, encode(verdict))
}

// Fail is the JSON-RPC error that tells a model why the message could not be checked.
func (f Forwarded) Fail(why *client.Problem) json.RawMessage { return f.failure(why, nil) }

func (f Forwarded) failure(why error, data json.RawMessage) json.RawMessage {
	answer := errorAnswer(f.id, codeNotReleased, adapter.Explain(why))
	if data != nil {
		failure := objectOf(answer.Error)
		failure["data"] = data
		answer.Error = failure.raw()
	}
	return answer.line()
}

// checkEncoding refuses a body that the server would decode into other text, as some do for charset=utf-7.
func checkEncoding(header http.Header) error {
	kind, parameters, err := mime.ParseMediaType(strings.Join(header.Values("Content-Type"), ","))
	if charset, named := parameters["charset"]; err != nil || kind != "application/json" || named && !strings.EqualFold(charset, "utf-8") {
		return errors.New("the header Content-Type must be application/json, in UTF-8, and the gateway must forward it")
	}
	if encoding := strings.Join(header.Values("Content-Encoding"), ","); encoding != "" && !strings.EqualFold(encoding, "identity") {
		return errors.New("a message must not have a Content-Encoding")
	}
	return nil
}

// checkFields refuses a message in which a server could find another method, such as under a second "method" or "Method".
func checkFields(body []byte) error {
	if !jsontext.Value(body).IsValid() {
		return errors.New("a message must not have a duplicate key or invalid Unicode")
	}
	for field := range objectOf(body) {
		if !slices.Contains(messageFields, field) {
			return fmt.Errorf("JSON-RPC has no field %.100q", field)
		}
	}
	return nil
}

// checkMirrors checks a header even in a revision that does not need it, since a gateway may route by it anyway.
func checkMirrors(m *message, header http.Header) error {
	if m.isCall() {
		if err := mirroredOf(m, "").check(header); err != nil {
			return err
		}
	}
	for name, want := range (mirrored{methodHeader: m.Method, nameHeader: objectOf(m.Params).text(nameFields[m.Method])}) {
		for _, value := range header.Values(name) {
			if err := (mirrored{name: want}).check(http.Header{name: {value}}); err != nil {
				return err
			}
		}
	}
	return nil
}
