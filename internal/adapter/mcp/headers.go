package mcp

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"golang.org/x/net/http/httpguts"
)

// From revision 2026-07-28, headers repeat parts of a request's body, so that a load balancer can route by them.
const (
	sessionHeader     = "Mcp-Session-Id"
	versionHeader     = "Mcp-Protocol-Version"
	methodHeader      = "Mcp-Method"
	nameHeader        = "Mcp-Name"
	paramHeaderPrefix = "Mcp-Param-"

	firstStatelessRevision = "2026-07-28"

	base64Prefix, base64Suffix = "=?base64?", "?="
)

// nameFields is the parameter that the name header repeats, for each method that has one.
var nameFields = map[string]string{
	methodCallTool: "name", "prompts/get": "name", "resources/read": "uri", methodGetTask: "taskId", methodCancelTask: "taskId",
}

// mirrored maps headers to the values that they repeat, before any encoding.
type mirrored map[string]string

// mirroredOf is empty for a message of an earlier revision.
func mirroredOf(m *message, tool definition) mirrored {
	revision := m.revision()
	if revision == "" {
		return nil
	}
	headers, params := mirrored{versionHeader: revision, methodHeader: m.Method}, objectOf(m.Params)
	if field := nameFields[m.Method]; field != "" {
		headers[nameHeader] = params.text(field)
	}
	headers.addArguments(objectOf(json.RawMessage(tool), "inputSchema"), objectOf(params["arguments"]))
	return headers
}

// addArguments adds the arguments that the schema marks with x-mcp-header, at any depth.
func (h mirrored) addArguments(schema, arguments object) {
	for key, text := range objectOf(schema["properties"]) {
		property, value := objectOf(text), canonical(arguments[key])
		switch name := property.text("x-mcp-header"); {
		case value.IsObject():
			h.addArguments(property, objectOf(arguments[key]))
		case value == "" || value == "null" || value[0] == '[' || !httpguts.ValidHeaderFieldName(name):
		case value[0] == '"':
			h[paramHeaderPrefix+name] = arguments.text(key)
		default:
			h[paramHeaderPrefix+name] = string(value)
		}
	}
}

func (h mirrored) encoded() http.Header {
	header := http.Header{}
	for name, value := range h {
		isPlain := !strings.ContainsFunc(value, func(char rune) bool { return char < ' ' || char > '~' })
		if !isPlain || value != strings.TrimSpace(value) || strings.HasPrefix(value, base64Prefix) && strings.HasSuffix(value, base64Suffix) {
			value = base64Prefix + base64.StdEncoding.EncodeToString([]byte(value)) + base64Suffix
		}
		header.Set(name, value)
	}
	return header
}

// check refuses headers that say something other than the body.
func (h mirrored) check(given http.Header) error {
	for name, want := range h {
		if decodeHeader(given.Get(name)) != want {
			return fmt.Errorf("the header %s is missing or does not match the body", name)
		}
	}
	return nil
}

func decodeHeader(value string) string {
	inner, hasPrefix := strings.CutPrefix(value, base64Prefix)
	inner, hasSuffix := strings.CutSuffix(inner, base64Suffix)
	if decoded, err := base64.StdEncoding.DecodeString(inner); hasPrefix && hasSuffix && err == nil {
		return string(decoded)
	}
	return value
}
