package report

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNoCellCanStartAFormula(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"": "", "dana@example.com": "dana@example.com", "a-b, 1+1=2": "a-b, 1+1=2", "返金 £45": "返金 £45",
		"=1+1": "'=1+1", "+1": "'+1", "-1": "'-1", "@SUM(A1)": "'@SUM(A1)", "＝1": "'＝1",
		"  =1": "'  =1", `"=1`: `'"=1`, "ok;=1;;+2": "ok;'=1;;'+2", `ok;"=1"`: `ok;'"=1"`,
	} {
		assert.Equal(t, want, inert(text))
	}
	for _, hidden := range []string{"\t=1", "\r=1", "ok\n=1", "\u200b=1", "\ufeff=1"} {
		assert.Regexp(t, `^(ok)?⟨U\+\w+⟩=1$`, inert(hidden))
	}
}
