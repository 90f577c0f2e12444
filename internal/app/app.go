// Package app assembles a portal from its settings, and starts and stops it.
package app

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/countersign-portal/countersign/internal/audit/chain"
	"github.com/countersign-portal/countersign/internal/identity/signin"
	"github.com/countersign-portal/countersign/internal/lifecycle"
	"github.com/countersign-portal/countersign/internal/platform/logs"
	"github.com/countersign-portal/countersign/internal/platform/tracing"
	"github.com/countersign-portal/countersign/web/backend"
)

const shutdownPatience = 20 * time.Second

// App is one running replica.
type App struct {
	backend.Services
	// Address is where this replica listens, and InternalAddress where it takes client keys, which may be the same.
	Address, InternalAddress string
	DB                       *Database
	Lifecycle                *lifecycle.Service
	Chain                    *chain.Chain
	// Routes is all that the replica serves.
	Routes []*echo.Route

	log    *slog.Logger
	signIn *signin.Service
	traces *tracing.Exporter
	// workers run from the start until the last request has been answered.
	workers     []func(context.Context)
	stopWorkers context.CancelFunc
	running     sync.WaitGroup
	server      *http.Server
	failed      chan error
	stop        func() error
}

// Start migrates the database and returns once the portal is serving. ctx covers only the start.
func Start(ctx context.Context, settings Settings, log *slog.Logger) (_ *App, err error) {
	if err := settings.Check(); err != nil {
		return nil, err
	}
	listening, err := settings.listen()
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			listening.close()
		}
	}()
	log = logs.WithRequestIDs(log)
	a := &App{Address: reachable(listening[0]), InternalAddress: reachable(listening[len(listening)-1]), log: log}
	if settings.URL == "" {
		settings.URL = "http://" + a.Address
	}
	a.URL = settings.URL
	if a.DB, err = settings.openAlone(ctx, log); err != nil {
		return nil, err
	}
	a.traces = tracing.Start(ctx, log)
	handler, err := a.assemble(ctx, settings)
	if err != nil {
		a.traces.Close()
		return nil, errors.Join(err, a.DB.Close())
	}
	if len(settings.Admins) == 0 {
		log.Warn("PORTAL_ADMINS is not set, so nobody can open the admin pages; set it to email addresses or group:NAME")
	}
	a.serve(listening, handler)
	log.Info("serving", "listen", listening[0].Addr().String(), "keys_and_metrics", a.InternalAddress, "url", a.URL)
	return a, nil
}

func (a *App) serve(listening listeners, handler http.Handler) {
	a.server, a.failed = listening.server(handler, a.log), make(chan error, len(listening))
	working, stopWorkers := context.WithCancel(context.Background())
	a.stopWorkers, a.stop = stopWorkers, sync.OnceValue(a.shutDown)
	for _, work := range a.workers {
		a.running.Go(func() { work(working) })
	}
	for _, listener := range listening {
		a.running.Go(func() { a.failed <- a.server.Serve(listener) })
	}
}

// Wait serves until ctx ends or the listener fails, and then stops.
func (a *App) Wait(ctx context.Context) error {
	select {
	case err := <-a.failed:
		return errors.Join(err, a.Stop())
	case <-ctx.Done():
		return a.Stop()
	}
}

// Stop answers the requests in flight, and ends all that Start began. It may be called more than once.
func (a *App) Stop() error { return a.stop() }

func (a *App) shutDown() error {
	a.log.Info("shutting down")
	a.Lifecycle.StopWaiting()
	patience, cancel := context.WithTimeout(context.Background(), shutdownPatience)
	defer cancel()
	var err error
	if a.server.Shutdown(patience) != nil {
		a.log.Warn("some requests outlasted the shutdown, and were cut off")
		err = a.server.Close()
	}
	a.stopWorkers()
	a.running.Wait()
	a.signIn.Close()
	a.traces.Close()
	return errors.Join(err, a.DB.Close())
}
