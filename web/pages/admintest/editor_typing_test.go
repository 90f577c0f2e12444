package admintest

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/policy"
)

// Every browser test here also fails on a violation of the content security policy.

// inEditor waits for an element in the editor's shadow root that has some text.
func (b tab) inEditor(selector, text string) *rod.Element {
	return b.MustElementByJS(`(selector, text) =>
		[...editor.shadowRoot.querySelectorAll(selector)].find(found => found.textContent.includes(text)) ?? null`, selector, text)
}

func (b tab) control(key input.Key) {
	require.NoError(b.d.t, b.KeyActions().Press(input.ControlLeft).Type(key).Do())
}

// write replaces the draft, and leaves the cursor at the | in it, if it has one.
func (b tab) write(draft string) {
	before, after, _ := strings.Cut(draft, "|")
	b.reach("#editor")
	b.control(input.KeyA)
	b.inEditor(".cm-content", "").MustEval(`text => {
		const clipboardData = new DataTransfer();
		clipboardData.setData('text/plain', text);
		this.dispatchEvent(new ClipboardEvent('paste', { clipboardData }));
	}`, before+after)
	for range after {
		b.press(input.ArrowLeft)
	}
}

// readyList is the list of suggestions, unless it is waiting for newer ones and so ignores keys.
const readyList = ".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled)"

func (b tab) suggestions() (labels []string) {
	for _, option := range b.inEditor(readyList, "").MustElements("[role=option]") {
		labels = append(labels, option.MustText())
	}
	return labels
}

// accept presses Enter on a suggestion, once it is the one chosen. CodeMirror ignores keys just after a list opens, by its own clock.
func (b tab) accept(label string) {
	b.inEditor(readyList+" [role=option][aria-selected]", label)
	b.MustEval(`() => { const now = Date.now; Date.now = () => now() + 1000 }`)
	b.press(input.Enter)
}

func (b tab) awaitStatus(text string) { b.MustElementR("#draft-status", regexp.QuoteMeta(text)) }

func TestTheEditorSuggestsWhatFitsAtTheCursor(t *testing.T) {
	b := staffedDesk(t).browse(editor)
	for draft, want := range map[string]string{
		"|":                  "changes default limits name rules",
		"name: a\n|\nrules:": "changes default limits",
		"rules:\n  - name: a\n    tool: b\n    sub|":                      "subject",
		"rules:\n  - name: a\n  - edita|":                                 "editable",
		"rules:\n- name: a\n  remember:\n    |\n    for: 1h":              "count same",
		"Rules:\n  - name: a\n    Remember: {same: [a, b], |}":            "count for",
		"rules:\n  - name: a\n    require: [{role: a}, {|}]":              "count role",
		"default:\n  require:\n    - role: a\n      |":                    "count",
		"default:\n  notify: {|":                                          "slack",
		"limits:\n  - name: a\n    tool: b\n    max: 1\n    |":            "by client client_profile over per require sum when",
		"limits:\n  - over: |":                                            "deny require_approval",
		"rules:\n  - name: a\n    effect: |\n    risk: low":               "allow deny require_approval",
		"rules: [{name: a, risk: |}]":                                     "critical high low medium",
		"default:\n  channels: [web, s|]":                                 "slack",
		"default:\n  channels:\n    - |":                                  "api slack web",
		"rules:\n  - when: a ==\n      b\n    # Why.\n    allow_scope: |": "false true",
	} {
		b.write(draft)
		b.control(input.Space)
		assert.ElementsMatch(t, strings.Fields(want), b.suggestions(), draft)
		b.press(input.Escape)
	}
	b.write("rules:\n  - ")
	b.control(input.Space)
	require.Len(t, b.suggestions(), 10)
	assert.Empty(t, b.Axe(), "with more suggestions than are shown")
}

func TestAPolicyIsTypedCheckedAndPublishedInTheEditor(t *testing.T) {
	d := staffedDesk(t)
	require.Equal(t, policy.Schema, d.Nobody().Get("/api/policy.schema.json").Want(http.StatusOK).Body)
	b := d.browse(editor)
	b.awaitStatus("No mistakes found.")
	require.False(t, b.MustElement("#source").MustVisible())

	const start = "# Reads run freely.\nrules:\n  - name: reads\n    tool: \"get_*\""
	b.write(start)
	color := func(text string) string {
		return b.inEditor(".cm-line span", text).MustEval(`() => getComputedStyle(this).color`).Str()
	}
	require.NotEqual(t, color("Reads"), color("tool"))
	require.NotEqual(t, color("tool"), color("get_*"))
	require.NoError(t, b.Keyboard.Type(input.Enter, 'e', 'f', 'f'))
	b.accept("effect")
	b.inEditor(".cm-completionInfo", "The call waits for people")
	b.Inspect("editor-suggestions")
	require.NoError(t, b.Keyboard.Type('a', 'l'))
	b.accept("allow")

	require.NoError(t, b.Keyboard.Type(input.Enter))
	require.NoError(t, b.InsertText("when: arguments.n <b>"))
	b.awaitStatus("Line 6: when:")
	b.inEditor(".cm-line:has(.cm-lintRange-error)", "when: arguments.n <b>")
	b.control(input.Home)
	b.press(input.F8)
	b.inEditor(".cm-diagnostic", "when:")
	b.Inspect("editor-mistake")
	require.NoError(t, b.InsertText("subject: arguments.id # Why"))
	require.NoError(t, b.Keyboard.Type('?'))
	b.awaitStatus("No mistakes found.")

	b.press(input.Tab)
	require.Equal(t, "review-draft", b.MustEval(`() => document.activeElement.id`).Str())
	b.enter()
	b.followByKeyboard("#publish")
	require.Equal(t, start+"\n    effect: allow\n    subject: arguments.id # Why?\n", string(d.inForce().Source))
}

func TestTheEditorDoesNotCallAnUncheckedDraftCorrect(t *testing.T) {
	d := staffedDesk(t)
	b := d.browse(editor)
	b.awaitStatus("No mistakes found.")
	_, err := d.SQL.Pool().Exec(t.Context(), "DELETE FROM sessions")
	require.NoError(t, err)
	b.ExpectStatus(http.StatusUnauthorized)
	b.write("colour: blue")
	b.awaitStatus("could not be checked")
	require.Equal(t, "colour: blue", b.Text("#source"))
}
