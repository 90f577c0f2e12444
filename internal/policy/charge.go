package policy

import (
	"cmp"
	"fmt"
	"sync"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/functions"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/overloads"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/interpreter"
)

// CEL's own cost tracking is not used. It charges for a function only after it has run, and charges 1 for most
// functions whose arguments have no static type, which a call's arguments never have. Here work is paid for first:
// an expression for its operations, a loop for its body's on each turn, and a function by its price.

// countOperations is the cost of one pass over an expression. Ten literals count as one operation.
func countOperations(expr ast.Expr) int64 {
	var others, literals int64
	ast.PreOrderVisit(expr, ast.NewExprVisitor(func(e ast.Expr) {
		if e.Kind() == ast.LiteralKind {
			literals++
		} else {
			others++
		}
	}))
	return max(1, others+literals/10)
}

// chargeSteps makes the loops, computed keys and priced functions of an expression spend from the budget.
func chargeSteps(expr ast.Expr) interpreter.InterpretableDecoratorV2 {
	loopCosts, keys := map[int64]int64{}, map[int64]bool{}
	noteKey := func(key ast.Expr) { keys[key.ID()] = key.Kind() == ast.IdentKind || key.Kind() == ast.SelectKind }
	ast.PreOrderVisit(expr, ast.NewExprVisitor(func(e ast.Expr) {
		switch function := e.AsCall().FunctionName(); {
		case e.Kind() == ast.ComprehensionKind:
			loop := e.AsComprehension()
			loopCosts[loop.LoopCondition().ID()] = 1 + countOperations(loop.LoopStep())
		case e.Kind() == ast.MapKind:
			for _, entry := range e.AsMap().Entries() {
				noteKey(entry.AsMapEntry().Key())
			}
		case function == operators.Index || function == operators.OptIndex:
			noteKey(e.AsCall().Args()[1])
		}
	}))
	return func(step interpreter.InterpretableV2) (interpreter.InterpretableV2, error) {
		if cost := loopCosts[step.ID()]; cost > 0 {
			return chargeValue(step, func(ref.Val) int64 { return cost }), nil
		}
		if keys[step.ID()] {
			return chargeValue(step, func(key ref.Val) int64 { return textLength(key) / bytesScanned }), nil
		}
		if call, ok := step.(interpreter.InterpretableCall); ok && prices[call.Function()] != nil {
			return chargeCall(call)
		}
		return step, nil
	}
}

// chargedStep replaces a step of an expression.
type chargedStep struct {
	id   int64
	exec func(*interpreter.ExecutionFrame) ref.Val
}

func (s *chargedStep) ID() int64                                      { return s.id }
func (s *chargedStep) Exec(frame *interpreter.ExecutionFrame) ref.Val { return s.exec(frame) }
func (s *chargedStep) Eval(variables interpreter.Activation) ref.Val {
	return interpreter.EvalActivation(variables, s.exec)
}

// chargeValue pays for what will be done with a step's value. A loop ends when its condition gives an error.
func chargeValue(step interpreter.InterpretableV2, cost func(ref.Val) int64) *chargedStep {
	return &chargedStep{step.ID(), func(frame *interpreter.ExecutionFrame) ref.Val {
		if value := step.Exec(frame); evaluationOf(frame).budget.spend(cost(value)) {
			return value
		}
		return types.WrapErr(errOverBudget)
	}}
}

// chargeCall evaluates a function's arguments, pays its price, and only then runs it.
func chargeCall(call interpreter.InterpretableCall) (interpreter.InterpretableV2, error) {
	function, err := pricedFunctionOf(call)
	if err != nil {
		return nil, err
	}
	steps := call.Args()
	return &chargedStep{call.ID(), func(frame *interpreter.ExecutionFrame) ref.Val {
		args := make([]ref.Val, len(steps))
		for i, step := range steps {
			if args[i] = step.Exec(frame); types.IsError(args[i]) {
				return args[i]
			}
		}
		if !evaluationOf(frame).pay(function.price, args) {
			return types.WrapErr(errOverBudget)
		}
		return function.run(args...)
	}}, nil
}

type pricedFunction struct {
	price price
	run   functions.FunctionOp
}

func pricedFunctionOf(call interpreter.InterpretableCall) (pricedFunction, error) {
	name := call.Function()
	if compare := strictComparison(call); compare != nil {
		return pricedFunction{prices[name], func(args ...ref.Val) ref.Val { return compare(args[0], args[1]) }}, nil
	}
	if name == overloads.Matches {
		if written, ok := call.Args()[1].(interpreter.InterpretableConst); ok {
			return writtenPattern(textOf(written.Value()))
		}
	}
	all, err := bindings()
	if err != nil {
		return pricedFunction{}, err
	}
	binding := cmp.Or(all[call.OverloadID()], all[name])
	if binding == nil {
		return pricedFunction{}, fmt.Errorf("the function %s has no implementation", name)
	}
	return pricedFunction{prices[name], func(args ...ref.Val) ref.Val { return invoke(binding, args) }}, nil
}

// bindings holds CEL's implementations, by overload and by function name.
var bindings = sync.OnceValues(func() (map[string]*functions.Overload, error) {
	env, err := environment()
	if err != nil {
		return nil, err
	}
	all := map[string]*functions.Overload{}
	for _, function := range env.Functions() {
		found, err := function.Bindings()
		if err != nil {
			return nil, err
		}
		for _, binding := range found {
			all[binding.Operator] = binding
		}
	}
	return all, nil
})

func invoke(binding *functions.Overload, args []ref.Val) ref.Val {
	switch {
	case binding.OperandTrait != 0 && !args[0].Type().HasTrait(binding.OperandTrait):
		return types.NoSuchOverloadErr()
	case len(args) == 1 && binding.Unary != nil:
		return binding.Unary(args[0])
	case len(args) == 2 && binding.Binary != nil:
		return binding.Binary(args[0], args[1])
	default:
		return binding.Function(args...)
	}
}
