// Package browser drives the installed Chromium, found on PATH or named by CHROMIUM, in tests.
package browser

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/proto"
	"github.com/go-rod/rod/lib/utils"
	"github.com/stretchr/testify/require"
)

const (
	pageLifetime = 15 * time.Minute
	waitPatience = 2 * time.Minute
	pollInterval = 25 * time.Millisecond
)

// Page is a tab with cookies of its own. Its Must methods fail the test instead of panicking.
type Page struct {
	*rod.Page
	t       testing.TB
	console *console
}

// Open opens a blank 1280 by 800 tab in light mode. When the test ends, it fails if the tab saw a console error,
// an uncaught exception, a failed request or a violation of the content security policy.
func Open(t testing.TB) *Page {
	t.Helper()
	incognito, err := sharedBrowser(t).Incognito()
	require.NoError(t, err)
	t.Cleanup(func() { _ = incognito.Close() })
	tab, err := incognito.Sleeper(patientSleeper).WithPanic(func(failure any) {
		require.FailNow(t, fmt.Sprint(failure))
	}).Page(proto.TargetCreateTarget{})
	require.NoError(t, err)

	console := watchConsole(t, tab)
	lifetime, cancel := context.WithTimeout(tab.GetContext(), pageLifetime)
	t.Cleanup(cancel)
	page := &Page{Page: tab.Context(lifetime), t: t, console: console}
	// Otherwise a window that another test opens can take the focus.
	require.NoError(t, proto.EmulationSetFocusEmulationEnabled{Enabled: true}.Call(page))
	page.Viewport(1280, 800)
	page.Light()
	return page
}

// patientSleeper bounds each wait for an element, so that a missing one fails long before the page's lifetime ends.
func patientSleeper() utils.Sleeper {
	giveUp := time.Now().Add(waitPatience)
	pause := utils.BackoffSleeper(pollInterval, 8*pollInterval, nil)
	return func(ctx context.Context) error {
		if time.Now().After(giveUp) {
			return fmt.Errorf("the page did not get there in %s", waitPatience)
		}
		return pause(ctx)
	}
}

// Visit loads url and waits for its load event.
func (p *Page) Visit(url string) *Page {
	p.t.Helper()
	p.AwaitLoad(func() { p.MustNavigate(url) })
	return p
}

// AwaitLoad runs an action that leads to a new document, and waits for that document's load event.
func (p *Page) AwaitLoad(action func()) {
	p.t.Helper()
	waiting := p.Timeout(waitPatience)
	defer waiting.CancelTimeout()
	// A load event that comes before the new document is the old document's.
	arrived := false
	loaded := waiting.EachEvent(
		func(*proto.PageFrameNavigated) { arrived = true },
		func(*proto.PageLoadEventFired) bool { return arrived },
	)
	action()
	loaded()
	require.NoError(p.t, waiting.GetContext().Err(), "no new page was loaded")
}

// Viewport sets the size of the window in CSS pixels.
func (p *Page) Viewport(width, height int) {
	p.t.Helper()
	require.NoError(p.t, p.SetViewport(&proto.EmulationSetDeviceMetricsOverride{Width: width, Height: height, DeviceScaleFactor: 1}))
	p.MustWait(`(width, height) => innerWidth === width && innerHeight === height`, width, height)
}

// Dark makes the browser prefer a dark colour scheme.
func (p *Page) Dark() { p.preferScheme("dark") }

// Light makes the browser prefer a light colour scheme.
func (p *Page) Light() { p.preferScheme("light") }

func (p *Page) preferScheme(scheme string) {
	features := []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
	require.NoError(p.t, proto.EmulationSetEmulatedMedia{Features: features}.Call(p))
}

// DisableJavaScript leaves the open page and stops the scripts of later ones. Axe cannot run after it, nor can rod's own click and input.
func (p *Page) DisableJavaScript() {
	p.t.Helper()
	// A script that is stopped halfway throws, so the open page goes first.
	p.Visit("about:blank")
	require.NoError(p.t, proto.EmulationSetScriptExecutionDisabled{Value: true}.Call(p))
}

// SaveScreenshot writes the whole page, not only the part in view, as a PNG.
func (p *Page) SaveScreenshot(path string) {
	p.t.Helper()
	png, err := p.Screenshot(true, nil)
	require.NoError(p.t, err)
	require.NoError(p.t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(p.t, os.WriteFile(path, png, 0o644))
}
