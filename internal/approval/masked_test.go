package approval_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/approval"
)

func everything(t *testing.T, a *approval.Approval) string {
	t.Helper()
	text, err := json.Marshal(a)
	require.NoError(t, err)
	return string(text)
}

func TestASecretIsMaskedWhereverItCameFrom(t *testing.T) {
	t.Parallel()
	const secret = "4111111111111111"
	const holding = action.JSON(`{"card":"` + secret + `","order":"ord_4471"}`)
	versioned := versionedPolicy(t, `default: {redact: [/card, /cards/*/number], allow_scope: true, title: 'preconditions.?card.orValue("") + arguments.?card.orValue("")'}`)
	once := approval.Caps{MaxCount: 1}
	for name, request := range map[string]approval.Request{
		"argument":       single(holding),
		"other case":     single(`{"CARD":"` + secret + `"}`),
		"number":         single(`{"card":` + secret + `}`),
		"inside":         single(`{"card":{"pan":["` + secret + `"]}}`),
		"wildcard":       single(`{"cards":[{},{"number":"` + secret + `"}]}`),
		"precondition":   {Call: approval.Call{Tool: "pay", Preconditions: holding}},
		"member":         batch(once, "{}", holding),
		"member's facts": {Kind: approval.Batch, Members: []approval.Member{{ActionID: "a", Call: approval.Call{Tool: "pay", Preconditions: holding}}}},
		"target":         scope(once, map[string][]action.JSON{"/card": {`"` + secret + `"`}}),
		"target below":   scope(once, map[string][]action.JSON{"/card/pan": {`"` + secret + `"`}}),
		"target above":   scope(once, map[string][]action.JSON{"/cards": {`[{"number":"` + secret + `"}]`}}),
	} {
		request.Prompt = "Charge " + secret + " again"
		request.Evidence = []approval.Evidence{{Label: secret, URL: "https://example.com/" + secret, Text: secret + secret}}
		a := pending(t, versioned, request)
		a.Executions = []approval.Execution{{Detail: "declined: " + secret}}
		before, shown := everything(t, a), a.Masked()
		assert.NotContains(t, everything(t, shown), secret, name)
		assert.Equal(t, "Charge [redacted] again", shown.Prompt, name)
		assert.Equal(t, a.Hash, shown.Hash, name)
		assert.Equal(t, before, everything(t, a), "%s: the original is what gets released", name)
	}
}

func TestMaskingHidesNoMoreThanTheSecrets(t *testing.T) {
	t.Parallel()
	versioned := versionedPolicy(t, "default: {redact: [/pin, /key, /token], allow_scope: true}")
	request := single(`{"key":"abcdef","order":"ord_4471","pin":"44","token":"abcdef-ghi"}`)
	request.Prompt = "ord_4471 with abcdef-ghi, abcdef"
	shown := pending(t, versioned, request).Masked()
	assert.Equal(t, "ord_4471 with [redacted], [redacted]", shown.Prompt)
	assert.Equal(t, action.JSON(`{"key":"[redacted]","order":"ord_4471","pin":"[redacted]","token":"[redacted]"}`), shown.Arguments)

	bounded := scope(approval.Caps{MaxCount: 1}, map[string][]action.JSON{"/a~1b": {"1", `"x"`}, "/pin": {"44"}})
	assert.Equal(t, map[string][]action.JSON{"/a~1b": {"1", `"x"`}, "/pin": {`"[redacted]"`}}, pending(t, versioned, bounded).Masked().Scope.Targets)
}

func TestASecretIsMaskedInsideALink(t *testing.T) {
	t.Parallel()
	request := single(`{"key":"a+b/c d=="}`)
	request.Evidence = []approval.Evidence{{URL: "https://example.com/a+b%2Fc%20d==?key=a%2Bb%2Fc+d%3D%3D"}}
	shown := pending(t, versionedPolicy(t, "default: {redact: /key}"), request).Masked()
	assert.Equal(t, "https://example.com/[redacted]?key=[redacted]", shown.Evidence[0].URL)
}

func TestAVeryLongSecretIsMaskedWhole(t *testing.T) {
	t.Parallel()
	var secret strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&secret, "€%d", i)
	}
	request := single(`{"key":` + action.String(secret.String()) + `}`)
	request.Prompt = "Use " + secret.String() + " now"
	assert.Regexp(t, `^Use (\[redacted\])+ now$`, pending(t, versionedPolicy(t, "default: {redact: /key}"), request).Masked().Prompt)
}

func TestANewPolicyUnmasksNothing(t *testing.T) {
	t.Parallel()
	a := pending(t, versionedPolicy(t, "default: {redact: [/pin, /card]}"), single(`{"card":"4111111111111111","order":"ord_1","pin":"9731"}`))
	a.Reroute(versionedPolicy(t, `default: {title: '[arguments.order, arguments.pin, arguments.card.substring(0, 10)].join(" ")'}`), nil, noon)
	assert.Equal(t, "ord_1 [redacted] [redacted]", a.Requirement.Title)
	assert.NotContains(t, everything(t, a.Masked()), "9731")
}

var githubToken = "gh" + "p_" + strings.Repeat("aB3", 12)

func TestAnUnlistedSecretIsMaskedEverywhereAndOnlyOnce(t *testing.T) {
	t.Parallel()
	holding := action.JSON(`{"command":"GH=` + githubToken + ` ./deploy","password":"hunter22"}`)
	versioned := versionedPolicy(t, `default: {allow_scope: true, title: 'arguments.?command.orValue("").substring(0, 20) + arguments.?password.orValue("")'}`)
	once := approval.Caps{MaxCount: 1}
	for name, request := range map[string]approval.Request{
		"argument":     single(holding),
		"precondition": {Call: approval.Call{Tool: "pay", Preconditions: holding}},
		"member":       batch(once, "{}", holding),
		"target":       scope(once, map[string][]action.JSON{"/password": {`"hunter22"`}, "/" + githubToken: {"1"}}),
	} {
		both := "hunter22 and " + githubToken
		request.Prompt, request.Metadata = both, `{"note": "`+both+`"}`
		request.Evidence = []approval.Evidence{{Label: both, Text: both}}
		a := pending(t, versioned, request)
		a.Note, a.Decisions, a.Executions = both, []approval.Decision{{Reason: both}}, []approval.Execution{{Reference: both, Detail: both}}
		shown := a.Masked()
		assert.NotContains(t, everything(t, shown), "hunter22", name)
		assert.NotContains(t, everything(t, shown), githubToken[:10], name)
		assert.Equal(t, "[redacted: password] and [redacted: GitHub token]", shown.Prompt, name)
		assert.Equal(t, shown, shown.Masked(), name)
		assert.True(t, shown.ShowsUnlistedMask(), name)
		assert.Len(t, a.UnlistedMasks(), 2, name)
		assert.False(t, a.ImitatesMask(), name)
	}
}

func TestARequestWithoutSecretsIsItsOwnMaskedCopy(t *testing.T) {
	t.Parallel()
	request := single(`{"max_tokens":100,"order":"ord_4471"}`)
	request.Metadata = `{"z": 1.50, "a": []}`
	a := pending(t, versionedPolicy(t, "default: {redact: /card}"), request)
	assert.Equal(t, a, a.Masked())
	assert.False(t, a.ShowsUnlistedMask())
}

func TestAPasswordHidesNoRecipient(t *testing.T) {
	t.Parallel()
	versioned := versionedPolicy(t, `default: {title: '"Mail " + arguments.to'}`)
	shown := pending(t, versioned, single(`{"password":"x@example.com","to":"x@example.com"}`)).Masked()
	assert.Equal(t, action.JSON(`{"password":"[redacted: password]","to":"x@example.com"}`), shown.Arguments)
	assert.Equal(t, "Mail x@example.com", shown.Requirement.Title)
}

func TestThePartsOfAListedValueAreMaskedToo(t *testing.T) {
	t.Parallel()
	for listed, part := range map[string]string{
		`"Bearer opaquevalue"`: "opaquevalue", `"sid=a1b2c3d4e5; theme=dark"`: "a1b2c3d4e5",
		`"postgres://app:swordfish@db/orders"`: "swordfish", `{"4111111111111111":true}`: "4111111111111111",
	} {
		request := single(action.JSON(`{"auth":` + listed + `}`))
		request.Prompt = "Use " + part + " now"
		a := pending(t, versionedPolicy(t, "default: {redact: /auth}"), request)
		assert.Equal(t, "Use [redacted] now", a.Masked().Prompt)
		assert.Equal(t, "Use [redacted] now", a.Revealed().Prompt)
		assert.False(t, a.ShowsUnlistedMask())
	}
}
