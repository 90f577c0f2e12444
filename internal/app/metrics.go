package app

import (
	"context"

	"github.com/countersign-portal/countersign/web/metrics"
)

func (a *App) addGauges(m *metrics.Metrics) {
	m.Counts("open_approvals", "Approvals that are pending or granted, across all replicas.", "status", a.Lifecycle.OpenCounts)
	m.Counts("notification_queue_depth", "Notifications that are due or being retried, across all replicas.", "channel", a.Notify.Backlog)
	m.Gauge("sealer_lag_seconds", "Age of the oldest audit event that is not sealed yet.", func(ctx context.Context) (float64, error) {
		lag, err := a.Chain.Lag(ctx)
		return lag.Seconds(), err
	})
	m.Gauge("waiters", "Requests waiting for a decision on this replica.", func(context.Context) (float64, error) {
		return float64(a.Lifecycle.Waiting()), nil
	})
	m.Gauge("database_connections_in_use", "Connections of this replica's pool that are in use.", func(context.Context) (float64, error) {
		return float64(a.DB.Pool().Stat().AcquiredConns()), nil
	})
}
