package action

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/countersign-portal/countersign/internal/platform/problem"
)

// MaxDepth is how many objects and arrays may enclose one another.
const MaxDepth = 64

// node is a parsed value. The zero node is an absent one.
type node struct {
	key      string // its name, if it is a member of an object
	text     JSON   // a slice of the source, so it is canonical only if the source was
	children []node // an object's are in canonical order
	sentAt   int32  // its position among its siblings in the source
	// reordered says that the source had keys out of canonical order, here or further in.
	reordered bool
}

func (n node) isArray() bool { return strings.HasPrefix(string(n.text), "[") }

// tree parses text that Canonical produced. Anything else is one opaque leaf.
func (j JSON) tree() node {
	root, err := parse(string(j))
	if err != nil {
		return node{text: j}
	}
	return root
}

type parser struct {
	source  string
	buffer  bytes.Buffer
	decoder jsontext.Decoder
}

// Each call is parsed several times, and a new decoder costs more than parsing a small one.
var parsers = sync.Pool{New: func() any { return new(parser) }}

func parse(source string) (node, error) {
	p := parsers.Get().(*parser)
	defer parsers.Put(p)
	p.source = source
	p.buffer.Reset()
	p.buffer.WriteString(source)
	p.decoder.Reset(&p.buffer)
	root, err := p.value()
	if err != nil {
		return node{}, explain(err)
	}
	if _, err := p.decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return node{}, problem.New(problem.Malformed, "There is more text after the end of the JSON value.")
	}
	return root, nil
}

func (p *parser) value() (node, error) {
	kind := p.decoder.PeekKind()
	if kind == '{' || kind == '[' {
		return p.container(kind)
	}
	raw, err := p.decoder.ReadValue()
	return node{text: p.since(p.offset() - len(raw))}, err
}

func (p *parser) container(kind jsontext.Kind) (node, error) {
	if p.decoder.StackDepth() >= MaxDepth {
		return node{}, problem.New(problem.Invalid, "The JSON is nested more than %d levels deep.", MaxDepth)
	}
	if _, err := p.decoder.ReadToken(); err != nil {
		return node{}, err
	}
	start := p.offset() - 1
	var children []node
	reordered := false
	for next := p.decoder.PeekKind(); next != '}' && next != ']'; next = p.decoder.PeekKind() {
		var key string
		if kind == '{' {
			name, err := p.decoder.ReadToken()
			if err != nil {
				return node{}, err
			}
			key = name.String()
		}
		child, err := p.value()
		if err != nil {
			return node{}, err
		}
		child.key, child.sentAt = key, int32(len(children))
		reordered = reordered || child.reordered || len(children) > 0 && compareKeys(children[len(children)-1].key, key) > 0
		children = append(children, child)
	}
	if kind == '{' && reordered {
		slices.SortFunc(children, func(a, b node) int { return compareKeys(a.key, b.key) })
	}
	_, err := p.decoder.ReadToken()
	return node{text: p.since(start), children: children, reordered: reordered}, err
}

func (p *parser) offset() int { return int(p.decoder.InputOffset()) }

func (p *parser) since(start int) JSON { return JSON(p.source[start:p.offset()]) }

func explain(err error) error {
	if errors.Is(err, io.EOF) {
		return problem.New(problem.Malformed, "The JSON is empty.")
	}
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case !ok:
		return err
	case errors.Is(err, jsontext.ErrDuplicateName):
		return problem.New(problem.Invalid, "The JSON has a duplicate key at %.200q.", string(syntax.JSONPointer))
	case errors.Is(err, io.ErrUnexpectedEOF):
		return problem.New(problem.Malformed, "The JSON is cut off before its end.")
	default:
		return problem.New(problem.Malformed, "The JSON is not valid at byte %d: %v.", syntax.ByteOffset, syntax.Err)
	}
}

// compareKeys orders by UTF-16 code unit, as RFC 8785 asks.
func compareKeys(a, b string) int {
	for a != "" && b != "" {
		x, size := utf8.DecodeRuneInString(a)
		if y, _ := utf8.DecodeRuneInString(b); x != y {
			return cmp.Compare(utf16Rank(x), utf16Rank(y))
		}
		a, b = a[size:], b[size:]
	}
	return cmp.Compare(len(a), len(b))
}

// utf16Rank moves the runes above the surrogates after all those that are written with surrogates.
func utf16Rank(r rune) rune {
	if r >= 0xE000 && r <= 0xFFFF {
		return r + utf8.MaxRune
	}
	return r
}

func (n node) appendCanonical(out []byte) []byte {
	switch first := n.text[0]; {
	case first == '{' || first == '[':
		out = append(out, first)
		for i, child := range n.children {
			if i > 0 {
				out = append(out, ',')
			}
			if first == '{' {
				out = append(appendString(out, child.key), ':')
			}
			out = child.appendCanonical(out)
		}
		return append(out, n.text[len(n.text)-1])
	case first == '"' && strings.Contains(string(n.text), `\`):
		text, _ := n.text.Text()
		return appendString(out, text)
	case n.text.isNumber():
		return appendNumber(out, string(n.text))
	default:
		return append(out, n.text...)
	}
}
