package policy

import (
	"errors"
	"slices"

	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"cel.dev/cel-go/interpreter"

	"github.com/countersign-portal/countersign/internal/action"
)

// The comparisons in this file give an error where plain CEL gives false. Tools often read "9000" as 9000, and
// `Force` as `force`, so false would let such a call skip the rule that was written for it.

// strictComparison returns a form of ==, != or `in` that fails on values of different kinds, as < and > do.
// It returns nil for any other function.
func strictComparison(call interpreter.InterpretableCall) func(a, b ref.Val) ref.Val {
	withNull := slices.ContainsFunc(call.Args(), isWrittenNull)
	switch function := call.Function(); {
	case function == operators.Equals && withNull:
		return types.Equal
	case function == operators.Equals:
		return equal
	case function == operators.NotEquals && withNull:
		return func(a, b ref.Val) ref.Val { return types.Bool(types.Equal(a, b) != types.True) }
	case function == operators.NotEquals:
		return unequal
	case function == operators.In && !withNull:
		_, written := call.Args()[1].(interpreter.InterpretableConstructor)
		return func(value, collection ref.Val) ref.Val { return member(value, collection, written) }
	default:
		return nil
	}
}

// isWrittenNull finds a null written in the policy, with which anything may be compared. A null from the call is
// compared strictly, because a tool may replace it with a default that the rule would have caught.
func isWrittenNull(step interpreter.InterpretableV2) bool {
	constant, ok := step.(interpreter.InterpretableConst)
	return ok && constant.Value() == types.NullValue
}

func sameKind(a, b ref.Val) bool { return a.Type() == b.Type() || isNumber(a) && isNumber(b) }

func isNumber(value ref.Val) bool {
	kind := value.Type()
	return kind == types.IntType || kind == types.UintType || kind == types.DoubleType
}

func equal(a, b ref.Val) ref.Val {
	if !sameKind(a, b) {
		return types.NoSuchOverloadErr()
	}
	return types.Equal(a, b)
}

func unequal(a, b ref.Val) ref.Val {
	result := equal(a, b)
	if same, ok := result.(types.Bool); ok {
		return !same
	}
	return result
}

// member fails if the value is absent and the collection holds another kind. A collection that is written in the
// policy may mix kinds, so long as the value's kind is among them.
func member(value, collection ref.Val, written bool) ref.Val {
	container, ok := collection.(interface {
		traits.Container
		traits.Iterable
	})
	if !ok {
		return types.NoSuchOverloadErr()
	}
	found := container.Contains(value)
	if _, isCallObject := collection.(*object); found != types.False || isCallObject && value.Type() == types.StringType {
		return found
	}
	var alike, unlike bool
	for items := container.Iterator(); items.HasNext() == types.True; {
		if sameKind(value, items.Next()) {
			alike = true
		} else {
			unlike = true
		}
	}
	if unlike && (!written || !alike) {
		return types.NoSuchOverloadErr()
	}
	return types.False
}

// object is a JSON object of the call. Looking for a key that it has only in another letter case is an error.
type object struct {
	traits.Mapper
	run     *evaluation
	members map[string]element
	folded  map[string]bool // made on the first miss
}

// Find implements traits.Mapper.
func (o *object) Find(key ref.Val) (ref.Val, bool) {
	if !o.run.budget.spend(textLength(key) / bytesScanned) {
		return types.WrapErr(errOverBudget), true
	}
	value, found := o.Mapper.Find(key)
	name, isString := key.(types.String)
	if found || !isString {
		return value, found
	}
	if o.folded == nil {
		o.folded = make(map[string]bool, len(o.members))
		for member := range o.members {
			o.folded[action.FoldCase(member)] = true
		}
	}
	if o.folded[action.FoldCase(string(name))] {
		return o.run.fail(errors.New("a field that the condition reads is spelled in another letter case")), true
	}
	return value, false
}

// Iterator implements traits.Iterable. CEL copies every key first, however early the loop then ends.
func (o *object) Iterator() traits.Iterator {
	o.run.budget.spend(int64(len(o.members)))
	return o.Mapper.Iterator()
}

// Contains implements traits.Container.
func (o *object) Contains(key ref.Val) ref.Val {
	_, found := o.Find(key)
	return types.Bool(found)
}
