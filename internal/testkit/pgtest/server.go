package pgtest

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"sync"

	"github.com/jackc/pgx/v5"

	"github.com/countersign-portal/countersign/internal/demo/clock"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/localpg"
	"github.com/countersign-portal/countersign/migrations"
)

var (
	sharedServer     = sync.OnceValues(findServer)
	migratedTemplate = sync.OnceValues(ensureTemplate)
)

type server struct {
	admin url.URL
	// private keeps the server's lock file from being collected, and so closed.
	private *localpg.Server
}

func findServer() (*server, error) {
	found := &server{}
	address := os.Getenv("PORTAL_TEST_DATABASE_URL")
	if address == "" {
		dir, err := os.MkdirTemp("", "pgtest-")
		if err != nil {
			return nil, err
		}
		if found.private, err = localpg.Start(context.Background(), localpg.Options{Dir: dir, Disposable: true}); err != nil {
			return nil, err
		}
		address = found.private.URL()
	}
	admin, err := url.Parse(address)
	if err != nil || admin.Scheme == "" {
		return nil, fmt.Errorf("PORTAL_TEST_DATABASE_URL: %w", database.ErrBadURL)
	}
	found.admin = *admin
	return found, nil
}

func (s *server) urlOf(name string) string {
	address := s.admin
	address.Path = "/" + name
	return address.String()
}

func (s *server) exec(ctx context.Context, statement string) error {
	conn, err := pgx.Connect(ctx, s.admin.String())
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(ctx) }()
	_, err = conn.Exec(ctx, statement)
	return err
}

// ensureTemplate names the template after the migrations, so that checkouts that differ can share a server.
func ensureTemplate() (string, error) {
	ctx := context.Background()
	s, err := sharedServer()
	if err != nil {
		return "", err
	}
	digest, err := migrationsDigest()
	if err != nil {
		return "", err
	}
	name := fmt.Sprintf("portal_template_%x", digest[:12])
	conn, err := pgx.Connect(ctx, s.admin.String())
	if err != nil {
		return "", err
	}
	defer func() { _ = conn.Close(ctx) }()
	if _, err := conn.Exec(ctx, "SELECT pg_advisory_lock(hashtext($1))", name); err != nil {
		return "", err
	}
	var ready bool
	err = conn.QueryRow(ctx, "SELECT EXISTS (SELECT FROM pg_database WHERE datname = $1 AND NOT datallowconn)", name).Scan(&ready)
	if err != nil || ready {
		return name, err
	}
	return name, s.buildTemplate(ctx, name)
}

// buildTemplate closes the template to connections last, which marks it as complete.
func (s *server) buildTemplate(ctx context.Context, name string) error {
	for _, statement := range []string{"DROP DATABASE IF EXISTS %s WITH (FORCE)", "CREATE DATABASE %s TEMPLATE template0"} {
		if err := s.exec(ctx, fmt.Sprintf(statement, name)); err != nil {
			return err
		}
	}
	db, err := database.Open(ctx, s.urlOf(name))
	if err != nil {
		return err
	}
	defer db.Close()
	if err := migrations.Apply(ctx, db); err != nil {
		return err
	}
	// Installed now, the movable clock reaches even a transaction that is open during a test's first Advance.
	if err := clock.Advance(ctx, db, 0); err != nil {
		return err
	}
	return s.exec(ctx, "ALTER DATABASE "+name+" ALLOW_CONNECTIONS false")
}

func migrationsDigest() ([]byte, error) {
	names, err := fs.Glob(migrations.Files, "*")
	if err != nil {
		return nil, err
	}
	digest := sha256.New()
	for _, name := range names {
		content, err := migrations.Files.ReadFile(name)
		if err != nil {
			return nil, err
		}
		_, _ = fmt.Fprintf(digest, "%s %x\n", name, sha256.Sum256(content))
	}
	return digest.Sum(nil), nil
}
