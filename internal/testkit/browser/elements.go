package browser

import (
	"errors"

	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"
	"github.com/go-rod/rod/lib/utils"
	"github.com/stretchr/testify/require"
)

// A live page may replace an element between any two commands. So these methods take a selector, and find and use the element
// in one script. All of them work without JavaScript.

// holdUpdates is a script that drops htmx's updates until the function that it returns is called. The next poll fetches them again.
const holdUpdates = `(() => {
	const drop = event => { event.detail.shouldSwap = false; event.stopPropagation(); };
	addEventListener('htmx:beforeSwap', drop, true);
	return () => removeEventListener('htmx:beforeSwap', drop, true);
})()`

// aim gives a point at which a click reaches the element, and keeps the element there until the mouse button comes up.
const aim = `element => {
	element.scrollIntoViewIfNeeded();
	const box = [...element.getClientRects()].find(box => box.width && box.height);
	if (!box || element.disabled) return null;
	const x = box.x + box.width / 2, y = box.y + box.height / 2;
	if (!element.contains(document.elementFromPoint(x, y))) return null;
	addEventListener('pointerup', ` + holdUpdates + `, { capture: true, once: true });
	return { x, y };
}`

const readText = `element => element.matches('input, textarea') ? element.value : element.innerText`

// await runs a script on the first match in a loaded page, until there is a match and the script returns something other than null.
func (p *Page) await(selector, state, script string) (result *proto.RuntimeRemoteObject) {
	p.t.Helper()
	var failure error
	err := utils.Retry(p.GetContext(), patientSleeper(), func() (stop bool, _ error) {
		result, failure = p.Eval(`selector => {
			const element = document.readyState === 'complete' ? document.querySelector(selector) : null;
			return element && (`+script+`)(element);
		}`, selector)
		// The browser refuses a script while one document gives way to the next.
		if refusal := new(cdp.Error); errors.As(failure, &refusal) {
			return false, nil
		}
		return failure != nil || !result.Value.Nil(), failure
	})
	require.NoError(p.t, err, "waiting for %s to be %s; the last failure was %v", selector, state, failure)
	return result
}

// Text waits for an element and returns its text as shown, or its value if it is a field.
func (p *Page) Text(selector string) string {
	p.t.Helper()
	return p.await(selector, "there", readText).Value.Str()
}

// Texts waits for a first match, and returns the Text of every match.
func (p *Page) Texts(selector string) (texts []string) {
	p.t.Helper()
	all := p.await(selector, "there", `() => [...document.querySelectorAll(selector)].map(`+readText+`)`)
	for _, text := range all.Value.Arr() {
		texts = append(texts, text.Str())
	}
	return texts
}

// Click waits until the mouse can reach an element, and clicks it once.
func (p *Page) Click(selector string) {
	p.t.Helper()
	p.pointAt(selector)
	p.click()
}

// Follow clicks a link or a button, and waits for the page that it leads to.
func (p *Page) Follow(selector string) {
	p.t.Helper()
	p.pointAt(selector)
	p.AwaitLoad(p.click)
}

func (p *Page) pointAt(selector string) {
	p.t.Helper()
	point := p.await(selector, "clickable", aim).Value
	// The portal ignores a click from a pointer that has not moved since it opened the page.
	require.NoError(p.t, p.Mouse.MoveTo(proto.Point{}))
	require.NoError(p.t, p.Mouse.MoveTo(proto.Point{X: point.Get("x").Num(), Y: point.Get("y").Num()}))
}

func (p *Page) click() {
	p.t.Helper()
	require.NoError(p.t, p.Mouse.Click(proto.InputMouseButtonLeft, 1))
}

// Focus waits until an element takes the focus.
func (p *Page) Focus(selector string) {
	p.t.Helper()
	p.await(selector, "focused", `element => { element.focus(); return element === document.activeElement || null; }`)
}

// Type adds text to a field.
func (p *Page) Type(selector, text string) {
	p.t.Helper()
	p.Focus(selector)
	require.NoError(p.t, p.InsertText(text))
}

// Retype replaces the text of a field.
func (p *Page) Retype(selector, text string) {
	p.t.Helper()
	p.Focus(selector)
	p.MustEval(`() => document.activeElement.select()`)
	require.NoError(p.t, p.InsertText(text))
}
