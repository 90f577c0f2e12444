package localpg

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/countersign-portal/countersign/internal/platform/filelock"
	"github.com/countersign-portal/countersign/internal/platform/tether"
)

// What Options.Dir holds.
const (
	dataDir      = "data"
	unreadyDir   = "data.new"
	passwordFile = "password"
	logFile      = "postgres.log"
	portalLock   = "portal.lock"
	serverLock   = "server.lock"
)

const previousServerPatience = time.Minute

func (s *Server) path(name string) string { return filepath.Join(s.options.Dir, name) }

// prepare finds binaries that suit the data, and creates the data if there is none.
func (s *Server) prepare(ctx context.Context) error {
	version, err := os.ReadFile(filepath.Join(s.path(dataDir), "PG_VERSION"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	major := strings.TrimSpace(string(version))
	if s.runAs, err = findAccount(); err != nil {
		return err
	}
	if s.binDir, err = installed(s.runAs, major); err != nil {
		if s.binDir, err = download(ctx, s.options.Log, s.runAs, major); err != nil {
			return err
		}
	}
	if major == "" {
		if err := s.create(ctx); err != nil {
			return fmt.Errorf("create the database: %w", err)
		}
	}
	return s.readPassword()
}

func (s *Server) readPassword() error {
	password, err := os.ReadFile(s.path(passwordFile))
	s.password = strings.TrimSpace(string(password))
	return err
}

// create builds the data aside and renames it, so that an interrupted first start leaves nothing half made.
func (s *Server) create(ctx context.Context) error {
	if entries, _ := os.ReadDir(s.path(dataDir)); len(entries) > 0 {
		return fmt.Errorf("%s holds files that are not a PostgreSQL database", s.path(dataDir))
	}
	cmd, err := s.command(ctx, "initdb", "--username", role, "--auth", "scram-sha-256", "--encoding", "UTF8", "--locale", "C")
	if err != nil {
		return err
	}
	defer closeFiles(cmd)
	unready := s.path(unreadyDir)
	if err := errors.Join(os.RemoveAll(unready), os.Mkdir(unready, 0o700), writePassword(s.path(passwordFile))); err != nil {
		return err
	}
	data, dataErr := s.runAs.handOver(cmd, unready)
	password, passwordErr := s.runAs.handOver(cmd, s.path(passwordFile))
	if err := errors.Join(dataErr, passwordErr); err != nil {
		return err
	}
	cmd.Args = append(cmd.Args, "--pgdata", data, "--pwfile", password, "--lc-ctype", unicodeLocale())
	if s.options.Disposable {
		cmd.Args = append(cmd.Args, "--no-sync")
	}
	initdb, err := s.launch(cmd, syscall.SIGKILL)
	if err != nil {
		return err
	}
	if err := initdb.Wait(); err != nil {
		return s.withLog(err)
	}
	// os.Rename refuses to replace even an empty directory.
	return syscall.Rename(unready, s.path(dataDir))
}

// unicodeLocale makes lower() and ILIKE work beyond ASCII, as they do on a usual server.
func unicodeLocale() string {
	if runtime.GOOS == "darwin" {
		return "en_US.UTF-8"
	}
	return "C.UTF-8"
}

func writePassword(path string) error {
	if err := os.RemoveAll(path); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(rand.Text() + "\n")
	return errors.Join(err, file.Sync(), file.Close())
}

// command prepares one of PostgreSQL's programs. Each of its processes inherits the server lock, so getting that
// lock means that every process of a previous run has gone.
func (s *Server) command(ctx context.Context, program string, args ...string) (*exec.Cmd, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, previousServerPatience, errors.New("its previous run has not ended"))
	defer cancel()
	lock, err := filelock.Acquire(ctx, s.path(serverLock))
	if err != nil {
		return nil, err
	}
	cmd := s.runAs.command(filepath.Join(s.binDir, program), args...)
	cmd.ExtraFiles = []*os.File{lock}
	return cmd, nil
}

func closeFiles(cmd *exec.Cmd) {
	for _, file := range cmd.ExtraFiles {
		_ = file.Close()
	}
}

func (s *Server) launch(cmd *exec.Cmd, ifOrphaned syscall.Signal) (*tether.Process, error) {
	log, err := os.OpenFile(s.path(logFile), os.O_CREATE|os.O_WRONLY|os.O_TRUNC|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer func() { _ = log.Close() }()
	cmd.Stdout, cmd.Stderr = log, log
	orphaned := tether.Orphaned{Signal: ifOrphaned}
	if s.options.Disposable {
		orphaned.Remove = s.options.Dir
	}
	return tether.Start(cmd, orphaned)
}

// withLog adds the end of PostgreSQL's log, which names the cause.
func (s *Server) withLog(err error) error {
	const shown = 5
	log, _ := os.ReadFile(s.path(logFile))
	lines := strings.Split(strings.TrimSpace(string(log)), "\n")
	return fmt.Errorf("%w: %s", err, strings.Join(lines[max(0, len(lines)-shown):], "\n"))
}
