// Package localpg runs a private PostgreSQL for a portal that was given no database.
package localpg

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/countersign-portal/countersign/internal/platform/filelock"
	"github.com/countersign-portal/countersign/internal/platform/tether"
)

const (
	role = "portal"
	host = "127.0.0.1"

	// PostgreSQL's names for what these signals ask of it.
	fastShutdown      = syscall.SIGINT
	immediateShutdown = syscall.SIGQUIT

	// A portal that was killed a moment ago may take this long to let go of its directory.
	dyingPortalPatience = time.Second
	readyPollInterval   = 20 * time.Millisecond
	readyProbeTimeout   = 5 * time.Second
)

// ErrInUse means that another running portal has the directory.
var ErrInUse = errors.New("another portal is using this directory; stop it, or give this one a data directory of its own")

// Options describes a private server.
type Options struct {
	// Dir holds the data, its password and the server's log. It is created if missing.
	Dir string
	// Log may be nil.
	Log *slog.Logger
	// Disposable is for tests: nothing is synced to disk, many connections are allowed, and Dir is deleted
	// at Stop or when this process ends.
	Disposable bool
}

// Server is a running PostgreSQL that listens on loopback only and ends when this process does.
type Server struct {
	options  Options
	lock     *os.File
	runAs    account
	binDir   string
	password string
	port     string

	mu      sync.Mutex
	process *tether.Process
}

// Start creates the database if Dir has none, and returns once it takes connections. ctx covers only the start.
func Start(ctx context.Context, options Options) (*Server, error) {
	if options.Dir == "" {
		return nil, errors.New("the private PostgreSQL needs a directory")
	}
	if options.Log == nil {
		options.Log = slog.New(slog.DiscardHandler)
	}
	s := &Server{options: options}
	if err := s.open(ctx); err != nil {
		return nil, fmt.Errorf("start PostgreSQL in %s: %w", options.Dir, err)
	}
	return s, nil
}

func (s *Server) open(ctx context.Context) (err error) {
	if s.options.Dir, err = filepath.Abs(s.options.Dir); err != nil {
		return err
	}
	if err := os.MkdirAll(s.options.Dir, 0o700); err != nil {
		return err
	}
	patience, cancel := context.WithTimeoutCause(ctx, dyingPortalPatience, ErrInUse)
	defer cancel()
	if s.lock, err = filelock.Acquire(patience, s.path(portalLock)); err != nil {
		return err
	}
	defer func() {
		if err != nil {
			_ = s.Stop()
		}
	}()
	if err := s.prepare(ctx); err != nil {
		return err
	}
	if s.port, err = FreePort(); err != nil {
		return err
	}
	return s.Restart(ctx)
}

// FreePort stays below the range from which outgoing connections draw, so that none takes it during a restart.
func FreePort() (port string, err error) {
	const lowest, count, tries = 15000, 17000, 20
	for range tries {
		port = strconv.Itoa(lowest + rand.N(count))
		var listener net.Listener
		if listener, err = net.Listen("tcp", net.JoinHostPort(host, port)); err == nil {
			return port, listener.Close()
		}
	}
	return "", err
}

// URL is the address of the database, password included. It stays the same across Restart.
func (s *Server) URL() string {
	return fmt.Sprintf("postgres://%s:%s@%s/postgres?sslmode=disable", role, s.password, net.JoinHostPort(host, s.port))
}

// Stop shuts the server down cleanly and frees the directory. It may be called more than once.
func (s *Server) Stop() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.lock == nil {
		return nil
	}
	err := s.halt(fastShutdown)
	if s.options.Disposable {
		err = errors.Join(err, os.RemoveAll(s.options.Dir))
	}
	err = errors.Join(err, s.lock.Close())
	s.lock = nil
	return err
}

// Crash ends the server at once, with no checkpoint, so that Restart has to recover from the write-ahead log.
func (s *Server) Crash() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.halt(immediateShutdown)
}

func (s *Server) halt(signal syscall.Signal) error {
	if s.process == nil {
		return nil
	}
	err := s.process.Stop(signal)
	s.process = nil
	if err != nil {
		return s.withLog(fmt.Errorf("stop PostgreSQL: %w", err))
	}
	return nil
}

// Restart launches the server on its address, the first time or after Crash, and returns once it takes connections.
func (s *Server) Restart(ctx context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.lock == nil || s.process != nil {
		return errors.New("only a crashed server can be restarted")
	}
	cmd, err := s.command(ctx, "postgres", s.settings()...)
	if err != nil {
		return err
	}
	defer closeFiles(cmd)
	data, err := s.runAs.handOver(cmd, s.path(dataDir))
	if err != nil {
		return err
	}
	cmd.Args = append(cmd.Args, "-D", data)
	// An orphan stops the quickest way. Whatever was committed is in the write-ahead log.
	if s.process, err = s.launch(cmd, immediateShutdown); err != nil {
		return err
	}
	if err := s.awaitReady(ctx); err != nil {
		_ = s.halt(immediateShutdown)
		return err
	}
	return nil
}

func (s *Server) settings() []string {
	settings := []string{
		"--listen_addresses=" + host, "--port=" + s.port, "--unix_socket_directories=", "--timezone=UTC",
		// A failed statement and its details may quote a call's arguments.
		"--log_min_error_statement=panic", "--log_error_verbosity=terse", "--log_checkpoints=off",
	}
	if s.options.Disposable {
		settings = append(settings, "--fsync=off", "--full_page_writes=off", "--max_connections=1000", "--autovacuum=off")
	}
	return settings
}

func (s *Server) awaitReady(ctx context.Context) error {
	const wrongPassword = "28P01"
	for {
		probe, cancel := context.WithTimeout(ctx, readyProbeTimeout)
		conn, err := pgconn.Connect(probe, s.URL())
		cancel()
		if err == nil {
			return conn.Close(ctx)
		}
		if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == wrongPassword {
			return fmt.Errorf("%s does not hold this database's password", s.path(passwordFile))
		}
		select {
		case <-time.After(readyPollInterval):
		case <-s.process.Done():
			return s.withLog(errors.New("the server exited"))
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
