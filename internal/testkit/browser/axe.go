package browser

import (
	"os"

	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/testkit/npm"
)

const runAxe = `async () => {
	const release = ` + holdUpdates + `;
	const { violations } = await axe.run({ runOnly: ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa'], resultTypes: ['violations'] });
	release();
	return violations.flatMap(rule => rule.nodes.map(node => ({ Rule: rule.id, Element: node.html, Fix: node.failureSummary })));
}`

// Violation is one element that breaks one of axe-core's rules.
type Violation struct{ Rule, Element, Fix string }

// Axe checks the page as it now stands against WCAG 2.2 levels A and AA.
func (p *Page) Axe() []Violation {
	p.t.Helper()
	source, err := os.ReadFile(npm.Path(p.t, "axe-core/axe.min.js"))
	require.NoError(p.t, err)
	// A script element would be refused by the page's content security policy.
	_, err = proto.RuntimeEvaluate{Expression: string(source)}.Call(p)
	require.NoError(p.t, err)
	var violations []Violation
	require.NoError(p.t, p.MustEval(runAxe).Unmarshal(&violations))
	return violations
}
