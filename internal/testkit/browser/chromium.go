package browser

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/platform/tether"
	"github.com/countersign-portal/countersign/internal/testkit/tools"
)

var shared struct {
	once    sync.Once
	browser *rod.Browser
	err     error
}

// sharedBrowser starts Chromium once. It ends with the test binary.
func sharedBrowser(t testing.TB) *rod.Browser {
	t.Helper()
	program := os.Getenv("CHROMIUM")
	if program == "" {
		program = tools.Path(t, "chromium", "chromium-browser", "google-chrome")
	}
	shared.once.Do(func() { shared.browser, shared.err = launch(program) })
	require.NoError(t, shared.err)
	return shared.browser
}

func launch(program string) (*rod.Browser, error) {
	dir, err := os.MkdirTemp("", "chromium-")
	if err != nil {
		return nil, err
	}
	log, err := os.Create(filepath.Join(dir, "output.log"))
	if err != nil {
		return nil, err
	}
	defer func() { _ = log.Close() }()
	cmd := exec.Command(program, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-dev-shm-usage",
		"--disable-background-timer-throttling", "--disable-renderer-backgrounding", "--no-startup-window",
		"--no-proxy-server", "--hide-scrollbars", "--use-mock-keychain", "--password-store=basic",
		// A page can load before its first frame is drawn, and Chromium would drop input until then.
		"--allow-pre-commit-input",
		// Only loopback resolves, so a page that leans on an outside host fails everywhere alike.
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE *.localhost, EXCLUDE 127.*",
		"--remote-debugging-port=0", "--user-data-dir="+dir)
	if os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, "--no-sandbox")
	}
	cmd.Env = append(os.Environ(), "TMPDIR="+dir, "XDG_CONFIG_HOME="+dir, "XDG_CACHE_HOME="+dir)
	cmd.Stdout, cmd.Stderr = log, log
	process, err := tether.Start(cmd, tether.Orphaned{Signal: syscall.SIGKILL, Remove: dir})
	if err != nil {
		return nil, err
	}
	address, err := awaitAddress(process, dir)
	if err != nil {
		output, _ := os.ReadFile(log.Name())
		_ = os.RemoveAll(dir)
		return nil, fmt.Errorf("start %s: %w\n%s", program, err, output)
	}
	browser := rod.New().ControlURL(address).NoDefaultDevice()
	return browser, browser.Connect()
}

func awaitAddress(process *tether.Process, dir string) (string, error) {
	giveUp := time.After(pageLifetime)
	for {
		announced, _ := os.ReadFile(filepath.Join(dir, "DevToolsActivePort"))
		if port, path, _ := strings.Cut(string(announced), "\n"); path != "" {
			return "ws://127.0.0.1:" + port + strings.TrimSpace(path), nil
		}
		select {
		case <-time.After(pollInterval):
		case <-process.Done():
			return "", fmt.Errorf("it exited: %w", process.Wait())
		case <-giveUp:
			return "", fmt.Errorf("it never listened: %w", process.Stop(syscall.SIGKILL))
		}
	}
}
