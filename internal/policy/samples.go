package policy

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/countersign-portal/countersign/internal/action"
)

// Sample is a call, and what a policy is expected to do with it.
type Sample struct {
	Name string
	Line int
	Call Call
	// Expect is an effect, policy_error or precondition_missing. The fields after it are checked only if they are set.
	Expect      string
	Rule, Title string
	Risk        Risk
	Require     []Seat
}

// ParseSamples reads a file of tests for a policy. Its error is Errors.
func ParseSamples(source []byte) (samples []Sample, err error) {
	r := reader{noun: "test file", needs: "a list under `tests`"}
	if root := r.document(source); root != nil {
		var client string
		given := field{&r, "the test file", root}.mapping(keys{
			"client": func(f field) { client = f.name() },
			"tests":  func(f field) { samples = atLeastOne(f, field.sample) },
		})
		if given != nil && given["tests"] == 0 {
			r.fail(root.Line, "the test file needs %s", r.needs)
		}
		for i := range samples {
			call := &samples[i].Call
			call.Client = cmp.Or(call.Client, client)
			call.ClientProfile = cmp.Or(call.ClientProfile, call.Client)
		}
	}
	if err := r.err(); err != nil {
		return nil, err
	}
	return samples, nil
}

func (f field) sample() Sample {
	s := Sample{Line: f.node.Line}
	given := field{f.reader, "a test", f.node}.mapping(keys{
		"name":           func(f field) { s.Name = f.name() },
		"client":         func(f field) { s.Call.Client = f.name() },
		"client_profile": func(f field) { s.Call.ClientProfile = f.name() },
		"tool":           func(f field) { s.Call.Tool = f.name() },
		"tool_version":   func(f field) { s.Call.ToolVersion = f.name() },
		"on_behalf_of":   func(f field) { s.Call.OnBehalfOf = f.name() },
		"run_id":         func(f field) { s.Call.RunID = f.name() },
		"reason_code":    func(f field) { s.Call.ReasonCode = f.reasonCode() },
		"arguments":      func(f field) { s.Call.Arguments = f.object() },
		"preconditions":  func(f field) { s.Call.Preconditions = f.object() },
		"expect": func(f field) {
			s.Expect = string(oneOf(f, Allow, RequireApproval, Deny, "policy_error", "precondition_missing"))
		},
		"rule":    func(f field) { s.Rule = f.name() },
		"title":   func(f field) { s.Title = f.text() },
		"risk":    func(f field) { s.Risk = oneOf(f, risks...) },
		"require": func(f field) { s.Require = f.seats() },
	})
	for _, key := range []string{"tool", "expect"} {
		if given != nil && given[key] == 0 {
			f.fail(s.Line, "this test needs `%s`", key)
		}
	}
	s.Name = cmp.Or(s.Name, s.Call.Tool)
	return s
}

func (f field) object() action.JSON {
	if f.node.Kind != yaml.MappingNode {
		f.reject("expected an object, such as {path: notes.txt}")
		return ""
	}
	canonical, err := action.Canonical(f.appendJSON(nil))
	if err != nil {
		f.reject("%s", err)
	}
	return canonical
}

// appendJSON keeps every digit of a number, and refuses what YAML would read as something other than it looks.
func (f field) appendJSON(out []byte) []byte {
	child := func(node *yaml.Node) field { return field{f.reader, f.key, node} }
	switch f.node.Kind {
	case yaml.SequenceNode:
		out = append(out, '[')
		for _, item := range f.node.Content {
			out = append(child(item).appendJSON(out), ',')
		}
		return append(bytes.TrimSuffix(out, []byte(",")), ']')
	case yaml.MappingNode:
		out = append(out, '{')
		for pair := range slices.Chunk(f.node.Content, 2) {
			switch key := pair[0]; {
			case key.Kind != yaml.ScalarNode || key.ShortTag() == "!!merge":
				child(key).reject("a key must be plain text")
			case isNull(pair[1]) && pair[1].Value == "":
				child(key).reject("%.60q has no value: write null, put a space after a colon, or quote text that holds a comma", key.Value)
			}
			out = append(append(out, action.String(pair[0].Value)...), ':')
			out = append(child(pair[1]).appendJSON(out), ',')
		}
		return append(bytes.TrimSuffix(out, []byte(",")), '}')
	default:
		return append(out, f.scalar()...)
	}
}

func (f field) scalar() action.JSON {
	switch text, tag := f.node.Value, f.node.ShortTag(); {
	case f.tagged(f.node):
		f.reject("YAML reads a leading ! as a tag: put the whole value in quotes")
	case f.node.Style == 0 && json.Valid([]byte(text)):
		return action.JSON(text)
	case tag == "!!bool":
		return action.JSON(strings.ToLower(text))
	case tag == "!!int", tag == "!!float":
		f.reject("%.60s is not a JSON number: write it like 10 or 0.5, or quote it if it is text", text)
	case tag != "!!null":
		return action.String(text)
	}
	return "null"
}
