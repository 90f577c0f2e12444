package policy

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A new release of CEL can bring new functions, and one without a price would run at no cost.
func TestEveryFunctionHasAPriceOrTakesConstantTime(t *testing.T) {
	t.Parallel()
	constant := []string{
		"!_", "-_", "_%_", "_&&_", "_*_", "_-_", "_/_", "_?_:_", "_||_", "_[_]", "_[?_]", "_?._", "@not_strictly_false", "dyn", "type",
		"first", "last", "hasValue", "value", "or", "orValue", "optional.none", "optional.of", "optional.ofNonZeroValue",
	}
	env, err := environment()
	require.NoError(t, err)
	for name, function := range env.Functions() {
		assert.True(t, prices[name] != nil || slices.Contains(constant, name) || function.IsDeclarationDisabled(), name)
	}
}
