package policy

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	_ "time/tzdata" // A condition may name a time zone on a machine that has no table of them.

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/interpreter"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/action/mask"
)

const (
	argumentsVariable     = "arguments"
	preconditionsVariable = "preconditions"
	clientVariable        = "client"
	nowVariable           = "now"
)

var textVariables = map[string]func(*Call) string{
	clientVariable:   func(c *Call) string { return c.Client },
	"client_profile": func(c *Call) string { return c.ClientProfile },
	"tool":           func(c *Call) string { return c.Tool },
	"tool_version":   func(c *Call) string { return c.ToolVersion },
	"on_behalf_of":   func(c *Call) string { return c.OnBehalfOf },
	"run_id":         func(c *Call) string { return c.RunID },
	"reason_code":    func(c *Call) string { return c.ReasonCode },
}

var errInexact = errors.New("a number has too many digits, or is too large, to be compared exactly")

// evaluation gives CEL one call's variables, decoding each at most once for all the rules.
type evaluation struct {
	policy                   *Policy
	call                     Call
	names                    *names
	keysChecked              bool
	arguments, preconditions ref.Val
	budget                   *Budget
	// fault keeps the error of a value that was read, because `in` and list equality drop their elements' errors.
	fault error
}

func (p *Policy) evaluate(call Call) *evaluation {
	return &evaluation{policy: p, call: call, names: foldNames(call.Client, call.ClientProfile, call.Tool), budget: call.budget()}
}

// checkKeys refuses arguments that an expression and the tool could read differently. It names the key unless some
// rule redacts the value that holds it.
func (e *evaluation) checkKeys() error {
	if e.keysChecked {
		return nil
	}
	if _, found := e.call.Arguments.CaseTwin(); !found {
		e.keysChecked = true
		return nil
	}
	const cause = "the arguments have two keys that differ only in letter case"
	if pointer, found := e.call.Arguments.Mask(e.policy.Redact()).CaseTwin(); found {
		return fmt.Errorf("%s, at %.100q", cause, mask.Text(pointer))
	}
	return errors.New(cause)
}

// pay reports whether the budget covers a function's price.
func (e *evaluation) pay(cost price, args []ref.Val) bool {
	// Pricing may read values that the function never does. Their errors are not the condition's.
	fault := e.fault
	paid := !e.budget.exceeded() && e.budget.spend(cost(args))
	e.fault = fault
	return paid
}

// ResolveName implements interpreter.Activation.
func (e *evaluation) ResolveName(name string) (any, bool) {
	switch name {
	case evaluationVariable:
		return e, true
	case nowVariable:
		return types.Timestamp{Time: e.call.Now.UTC()}, true
	case argumentsVariable:
		return e.variable(&e.arguments, name, e.call.Arguments), true
	case preconditionsVariable:
		return e.variable(&e.preconditions, name, e.call.Preconditions), true
	}
	read, ok := textVariables[name]
	if !ok {
		return nil, false
	}
	return types.String(read(&e.call)), true
}

// Parent implements interpreter.Activation.
func (e *evaluation) Parent() interpreter.Activation { return nil }

// NativeToValue implements types.Adapter. Lists and maps call it on each value that is read from them.
func (e *evaluation) NativeToValue(value any) ref.Val {
	if _, ok := value.(inexact); ok {
		return e.fail(errInexact)
	}
	return types.DefaultTypeAdapter.NativeToValue(value)
}

func (e *evaluation) fail(err error) ref.Val {
	e.fault = err
	return types.WrapErr(err)
}

func (e *evaluation) variable(decoded *ref.Val, name string, text action.JSON) ref.Val {
	if *decoded != nil {
		return *decoded
	}
	if text == "" {
		text = "{}"
	}
	value, err := e.decode(jsontext.NewDecoder(bytes.NewBufferString(string(text))))
	if err != nil || !text.IsObject() {
		return e.fail(fmt.Errorf("the %s are not a JSON object", name))
	}
	*decoded = e.NativeToValue(value)
	return *decoded
}

// element is what CEL's lists and maps hold: a ref.Val, or inexact.
type element = any

// inexact stands for a number that CEL could hold only by rounding it.
type inexact struct{}

func (e *evaluation) decode(decoder *jsontext.Decoder) (element, error) {
	token, err := decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	switch token.Kind() {
	case '{':
		return e.decodeObject(decoder)
	case '[':
		return e.decodeArray(decoder)
	case '"':
		return types.String(token.String()), nil
	case '0':
		return decodeNumber(token.String()), nil
	case 'n':
		return types.NullValue, nil
	default:
		return types.Bool(token.Bool()), nil
	}
}

func (e *evaluation) decodeObject(decoder *jsontext.Decoder) (element, error) {
	members := map[string]element{}
	for {
		name, err := decoder.ReadToken()
		if err != nil || name.Kind() == '}' {
			return &object{Mapper: types.NewStringInterfaceMap(e, members), run: e, members: members}, err
		}
		key := name.String()
		if members[key], err = e.decode(decoder); err != nil {
			return nil, err
		}
	}
}

func (e *evaluation) decodeArray(decoder *jsontext.Decoder) (element, error) {
	var elements []element
	for decoder.PeekKind() != ']' {
		value, err := e.decode(decoder)
		if err != nil {
			return nil, err
		}
		elements = append(elements, value)
	}
	_, err := decoder.ReadToken()
	return types.NewDynamicList(e, elements), err
}

// decodeNumber makes a whole number an int, or a uint if it needs the last bit, and a fraction a double.
func decodeNumber(text string) element {
	if whole, err := strconv.ParseInt(text, 10, 64); err == nil {
		return types.Int(whole)
	}
	value, ok := action.JSON(text).Decimal()
	if !ok {
		return inexact{}
	}
	if value.Exponent() >= 0 {
		switch whole := value.BigInt(); {
		case whole.IsInt64():
			return types.Int(whole.Int64())
		case whole.IsUint64():
			return types.Uint(whole.Uint64())
		}
	} else if fraction, exact := action.JSON(text).Double(); exact {
		return types.Double(fraction)
	}
	return inexact{}
}
