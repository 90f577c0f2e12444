package app

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"github.com/countersign-portal/countersign/internal/admin/restore"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/localpg"
	"github.com/countersign-portal/countersign/migrations"
)

// Storage says where the database is.
type Storage struct {
	DatabaseURL         string            `env:"PORTAL_DATABASE_URL" secret:"" help:"A PostgreSQL URL. Without one, a private PostgreSQL runs under the data directory."`
	DataDir             string            `env:"PORTAL_DATA_DIR" help:"Where the private PostgreSQL keeps its data. The default is ~/.local/share/countersign."`
	SynchronousFailover bool              `env:"PORTAL_SYNCHRONOUS_FAILOVER" help:"Only synchronous standbys are promoted, so a failover need not void open approvals."`
	Pool                []database.Option `kong:"-"`
	// KeepSchema is for a command that only reads, and so must not upgrade the database.
	KeepSchema bool `kong:"-"`
	// restored is the operator's word that the database has gone back.
	restored bool
}

// Database is a migrated database, and the private server under it if this process started one.
type Database struct {
	*database.DB
	private *localpg.Server
	watch   *restore.Watch
	// declared is the restore that the operator spoke of.
	declared restore.Restore
}

// Open connects, migrates and deals with any restore. It shares a private database with the portal that is running it, if one is.
func (s Storage) Open(ctx context.Context, log *slog.Logger) (*Database, error) {
	opened, err := s.openAlone(ctx, log)
	if !errors.Is(err, localpg.ErrInUse) {
		return opened, err
	}
	dir, err := s.privateDir()
	if err == nil {
		s.DatabaseURL, err = localpg.RunningURL(dir)
	}
	if err != nil {
		return nil, badSetting("PORTAL_DATA_DIR", "%s", err)
	}
	return s.openAlone(ctx, log)
}

func (s Storage) openAlone(ctx context.Context, log *slog.Logger) (_ *Database, err error) {
	opened, address := &Database{}, strings.TrimSpace(s.DatabaseURL)
	defer func() {
		if err != nil {
			_ = opened.Close()
		}
	}()
	if address == "" {
		dir, err := s.privateDir()
		if err != nil {
			return nil, badSetting("PORTAL_DATA_DIR", "%s", err)
		}
		log.Warn("PORTAL_DATABASE_URL is not set, so this is a PRIVATE DATABASE on this machine, which nothing backs up", "dir", dir)
		if opened.private, err = localpg.Start(ctx, localpg.Options{Dir: dir, Log: log}); err != nil {
			return nil, err
		}
		address = opened.private.URL()
	}
	if opened.DB, err = database.Open(ctx, address, s.Pool...); err != nil {
		return nil, badSetting("PORTAL_DATABASE_URL", "%s", err)
	}
	opened.watch = restore.NewWatch(restore.Config{DB: opened.DB, URL: address, SynchronousFailover: s.SynchronousFailover, Log: log})
	if s.KeepSchema {
		opened.warnIfRestored(ctx, log)
		return opened, nil
	}
	if err := migrations.Apply(ctx, opened.DB); err != nil {
		return nil, err
	}
	return opened, opened.watchForRestores(ctx, s.restored)
}

// Exists reports whether a database is named, or a private one has been made.
func (s Storage) Exists() bool {
	dir, err := s.privateDir()
	if err == nil {
		_, err = os.Stat(dir)
	}
	return strings.TrimSpace(s.DatabaseURL) != "" || err == nil
}

func (s Storage) privateDir() (string, error) {
	if dir := strings.TrimSpace(s.DataDir); dir != "" {
		return filepath.Join(dir, "postgres"), nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "share", "countersign", "postgres"), err
}

// Close disconnects, and stops the private server.
func (d *Database) Close() error {
	if d.DB != nil {
		d.DB.Close()
	}
	if d.private == nil {
		return nil
	}
	return d.private.Stop()
}
