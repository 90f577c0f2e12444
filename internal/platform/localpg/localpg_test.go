package localpg_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/platform/filelock"
	"github.com/countersign-portal/countersign/internal/platform/localpg"
)

// TestMain doubles as a portal that the tests can kill.
func TestMain(m *testing.M) {
	dir := os.Getenv("HOLD_POSTGRES_IN")
	if dir == "" {
		os.Exit(m.Run())
	}
	server, err := localpg.Start(context.Background(), localpg.Options{Dir: dir, Disposable: os.Getenv("DISPOSABLE") == "true"})
	if err != nil {
		panic(err)
	}
	fmt.Println(server.URL())
	_, _ = io.Copy(io.Discard, os.Stdin)
	_ = server.Stop()
}

func startElsewhere(t *testing.T, options localpg.Options) (*os.Process, string) {
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(os.Environ(), "HOLD_POSTGRES_IN="+options.Dir, fmt.Sprint("DISPOSABLE=", options.Disposable))
	cmd.Stderr = os.Stderr
	stdin, err := cmd.StdinPipe()
	require.NoError(t, err)
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _, _ = stdin.Close(), cmd.Wait() })
	address, err := bufio.NewReader(stdout).ReadString('\n')
	require.NoError(t, err)
	return cmd.Process, strings.TrimSpace(address)
}

func start(t *testing.T, dir string) *localpg.Server {
	server, err := localpg.Start(t.Context(), localpg.Options{Dir: dir})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, server.Stop()) })
	return server
}

func connect(t *testing.T, address string) *pgx.Conn {
	conn, err := pgx.Connect(t.Context(), address)
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return conn
}

func ask(t *testing.T, address, query string) (answer string) {
	require.NoError(t, connect(t, address).QueryRow(t.Context(), query).Scan(&answer))
	return answer
}

func decide(t *testing.T, address string) {
	_, err := connect(t, address).Exec(t.Context(), "CREATE TABLE decisions AS SELECT 'approved' AS verdict")
	require.NoError(t, err)
}

const readDecision = "SELECT verdict FROM decisions"

func TestAPrivateServer(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	require.NoError(t, os.Chmod(home, 0o700))
	dir := filepath.Join(home, "it's my $data", "postgres")
	server := start(t, dir)
	decide(t, server.URL())

	t.Run("is durable and on loopback only", func(t *testing.T) {
		for setting, want := range map[string]string{
			"fsync": "on", "synchronous_commit": "on", "full_page_writes": "on",
			"listen_addresses": "127.0.0.1", "unix_socket_directories": "",
		} {
			assert.Equal(t, want, ask(t, server.URL(), "SHOW "+setting), setting)
		}
	})
	t.Run("knows letter case beyond ASCII", func(t *testing.T) {
		assert.Equal(t, "é", ask(t, server.URL(), "SELECT lower('É')"))
	})
	t.Run("needs its password", func(t *testing.T) {
		address, err := url.Parse(server.URL())
		require.NoError(t, err)
		address.User = url.UserPassword(address.User.Username(), "wrong")
		_, err = pgx.Connect(t.Context(), address.String())
		assert.ErrorContains(t, err, "password authentication failed")
	})
	t.Run("opens no directory to others", func(t *testing.T) {
		for _, path := range []string{home, dir, filepath.Join(dir, "password")} {
			info, err := os.Stat(path)
			require.NoError(t, err)
			assert.Zero(t, info.Mode().Perm()&0o077, path)
		}
	})
	t.Run("is not shared with a second portal", func(t *testing.T) {
		_, err := localpg.Start(t.Context(), localpg.Options{Dir: dir})
		assert.ErrorIs(t, err, localpg.ErrInUse)
		assert.Equal(t, "approved", ask(t, server.URL(), readDecision))
	})
	t.Run("recovers from a crash at the same address", func(t *testing.T) {
		address := server.URL()
		require.NoError(t, server.Crash())
		_, err := pgx.Connect(t.Context(), address)
		require.Error(t, err)
		require.NoError(t, server.Restart(t.Context()))
		assert.Equal(t, "approved", ask(t, address, readDecision))
		log, err := os.ReadFile(filepath.Join(dir, "postgres.log"))
		require.NoError(t, err)
		assert.Contains(t, string(log), "automatic recovery")
	})
	t.Run("runs from a copy of its directory", func(t *testing.T) {
		require.NoError(t, server.Stop())
		restored := filepath.Join(home, "restored")
		require.NoError(t, exec.Command("cp", "-R", dir, restored).Run())
		assert.Equal(t, "approved", ask(t, start(t, restored).URL(), readDecision))
	})
}

func TestAKilledPortalLeavesNoServerAndLosesNothing(t *testing.T) {
	t.Parallel()
	options := localpg.Options{Dir: t.TempDir()}
	portal, address := startElsewhere(t, options)
	decide(t, address)

	require.NoError(t, portal.Kill())
	portal, address = startElsewhere(t, options)
	assert.Equal(t, "approved", ask(t, address, readDecision))

	// Every process of the server holds this lock.
	lockPath := filepath.Join(options.Dir, "server.lock")
	noWait, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := filelock.Acquire(noWait, lockPath)
	require.ErrorIs(t, err, context.Canceled)

	require.NoError(t, portal.Kill())
	patience, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	lock, err := filelock.Acquire(patience, lockPath)
	require.NoError(t, err)
	assert.NoError(t, lock.Close())
}

func TestADisposableServerLeavesNoDirectory(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "postgres")
	portal, _ := startElsewhere(t, localpg.Options{Dir: dir, Disposable: true})
	require.NoError(t, portal.Kill())
	assert.EventuallyWithT(t, func(t *assert.CollectT) { assert.NoDirExists(t, dir) }, time.Minute, 20*time.Millisecond)
}

func TestDataThatCannotBeUsedIsLeftAlone(t *testing.T) {
	t.Parallel()
	for file, cause := range map[string]string{
		"PG_VERSION": "written by PostgreSQL 9.1: install that version",
		"notes.txt":  "holds files that are not a PostgreSQL database",
	} {
		dir := t.TempDir()
		path := filepath.Join(dir, "data", file)
		require.NoError(t, os.Mkdir(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte("9.1\n"), 0o600))
		_, err := localpg.Start(t.Context(), localpg.Options{Dir: dir})
		assert.ErrorContains(t, err, cause)
		assert.FileExists(t, path)
	}
}

func TestBinDirHoldsTheClientTools(t *testing.T) {
	t.Parallel()
	dir, err := localpg.BinDir()
	require.NoError(t, err)
	assert.FileExists(t, filepath.Join(dir, "pg_dump"))
}
