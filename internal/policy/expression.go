package policy

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/ext"
)

const (
	maxExpressionLength = 20_000
	// Above this, a double cannot hold every whole number.
	maxExactDouble = 1 << 53
)

var environment = sync.OnceValues(func() (*cel.Env, error) {
	object := cel.MapType(cel.StringType, cel.DynType)
	options := []cel.EnvOption{
		cel.Variable(argumentsVariable, object),
		cel.Variable(preconditionsVariable, object),
		cel.Variable(nowVariable, cel.TimestampType),
		cel.OptionalTypes(),
		cel.EnableErrorOnBadPresenceTest(true),
		cel.CrossTypeNumericComparisons(true),
		cel.ParserExpressionSizeLimit(maxExpressionLength),
		cel.ASTValidators(cel.ValidateRegexLiterals(), cel.ValidateDurationLiterals(), cel.ValidateTimestampLiterals()),
		ext.Strings(), ext.Lists(), ext.Sets(),
		cel.Function("money", cel.Overload("money_int_string",
			[]*cel.Type{cel.IntType, cel.StringType}, cel.StringType, cel.BinaryBinding(money))),
	}
	for name := range textVariables {
		options = append(options, cel.Variable(name, cel.StringType))
	}
	return cel.NewEnv(append(options, agentFunctions...)...)
})

// expression is compiled CEL.
type expression struct {
	source, compact string
	program         cel.Program
	// operations is what one evaluation costs, before its loops and functions.
	operations             int64
	readsTime, readsClient bool
}

// compile returns the expression, or a message for each mistake in it. With no wanted type, any will do.
func compile(source string, want ...*cel.Type) (*expression, []string) {
	env, err := environment()
	if err != nil {
		return nil, []string{err.Error()}
	}
	checked, issues := env.Compile(source)
	var mistakes []string
	for _, issue := range issues.Errors() {
		message := strings.TrimSuffix(issue.Message, " (in container '')")
		if column := issue.Location.Column(); column >= 0 && issue.Location.Line() > 0 {
			message += fmt.Sprintf(" (at %d:%d in the expression)", issue.Location.Line(), column+1)
		}
		mistakes = append(mistakes, message)
	}
	if len(mistakes) > 0 {
		return nil, mistakes
	}
	if got := checked.OutputType(); len(want) > 0 && !slices.ContainsFunc(want, got.IsExactType) && !got.IsExactType(cel.DynType) {
		return nil, []string{fmt.Sprintf("must give a %s, but gives %s", joined(want, " or ", (*cel.Type).String), got)}
	}
	if hasRoundingLiteral(checked) {
		return nil, []string{"write a number this large as a whole number, with no point or exponent, so that it compares exactly"}
	}
	root := checked.NativeRep().Expr()
	// A policy that was published before there was a now must still compile, whatever zones it names.
	if zone, found := unknownZone(root); found && reads(root, nowVariable) {
		return nil, []string{fmt.Sprintf("%.60q is not a time zone, such as Europe/London, UTC or +01:00", zone)}
	}
	// CEL's general optimizer stays off: it would turn `in` back into a lookup that ignores kinds.
	program, err := env.Program(checked, cel.CustomDecoratorV2(chargeSteps(root)))
	if err != nil {
		return nil, []string{err.Error()}
	}
	compact := quotedOrSpace().ReplaceAllString(source, "$1")
	return &expression{source, compact, program, countOperations(root), reads(root, nowVariable), reads(root, clientVariable)}, nil
}

func reads(expr ast.Expr, variable string) (found bool) {
	ast.PreOrderVisit(expr, ast.NewExprVisitor(func(e ast.Expr) { found = found || strings.TrimPrefix(e.AsIdent(), ".") == variable }))
	return found
}

// hasRoundingLiteral finds a double so large that CEL would round an integer in order to compare the two.
func hasRoundingLiteral(checked *cel.Ast) (found bool) {
	ast.PreOrderVisit(checked.NativeRep().Expr(), ast.NewExprVisitor(func(e ast.Expr) {
		if literal, ok := e.AsLiteral().(types.Double); ok && math.Abs(float64(literal)) >= maxExactDouble {
			found = true
		}
	}))
	return found
}

func (e *expression) holds(run *evaluation) (bool, error) {
	value, err := e.evaluate(run)
	if err != nil {
		return false, err
	}
	result, ok := value.(types.Bool)
	if !ok {
		return false, fmt.Errorf("the condition gave a %s, not true or false", value.Type().TypeName())
	}
	return bool(result), nil
}

// text is the expression's trimmed value, or "" if it fails or is no string.
func (e *expression) text(run *evaluation) string {
	value, err := e.evaluate(run)
	if result, ok := value.(types.String); ok && err == nil {
		return strings.TrimSpace(string(result))
	}
	return ""
}

// evaluate runs the expression. Its errors quote no value from the call, so they are safe to show.
func (e *expression) evaluate(run *evaluation) (ref.Val, error) {
	if !run.budget.spend(e.operations) {
		return nil, errOverBudget
	}
	value, _, err := e.program.Eval(run)
	switch {
	case run.budget.exceeded():
		return nil, errOverBudget
	case run.fault != nil:
		return nil, run.fault
	case err != nil:
		return nil, e.explain(err)
	default:
		return value, nil
	}
}

// CEL's messages can quote the values that they failed on, so only these fixed sentences are passed on.
var causes = []struct{ fragment, cause string }{
	{"no such key", "a field is missing"},
	{"no such overload", "a value has the wrong type"},
	{"no matching overload", "a value has the wrong type"},
	{"conversion", "a value could not be converted"},
	{"out of bounds", "a list is too short"},
	{"out of range", "a position is out of range"},
	{"by zero", "it divides by zero"},
	{"overflow", "a number overflowed"},
	{"timestamp", "a timestamp is not valid"},
	{"regexp", "a regular expression is not valid"},
	{notAbsolute, notAbsolute},
	{notPlain, notPlain},
	{notMoney, "money was given an unknown currency"},
}

func (e *expression) explain(err error) error {
	cause := "a value could not be used"
	for _, known := range causes {
		if strings.Contains(err.Error(), known.fragment) {
			cause = known.cause
			break
		}
	}
	// A computed key may come from an argument, so a key is named only if it is written in the policy.
	if key, ok := strings.CutPrefix(err.Error(), "no such key: "); ok && strings.Contains(e.source, key) {
		cause = fmt.Sprintf("the field %q is missing", key)
	}
	return errors.New(cause)
}
