// Package metrics counts what the portal does, for Prometheus. No label takes a value that a caller chose.
package metrics

import (
	"context"
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/countersign-portal/countersign/internal/approval"
)

const (
	prefix      = "countersign_"
	readTimeout = 3 * time.Second
)

// Metrics is one replica's registry.
type Metrics struct {
	registry  *prometheus.Registry
	results   *prometheus.CounterVec
	decisions *prometheus.HistogramVec
	requests  *prometheus.HistogramVec
}

// New starts every count at zero.
func New() *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(registry)
	return &Metrics{
		registry: registry,
		results: add.NewCounterVec(prometheus.CounterOpts{
			Name: prefix + "gate_results_total", Help: "Answers to /check and /consume, by code.",
		}, []string{"code"}),
		decisions: add.NewHistogramVec(prometheus.HistogramOpts{
			Name: prefix + "time_to_decide_seconds", Help: "Time from a request to the vote that granted or denied it.",
			Buckets: []float64{5, 15, 30, 60, 120, 300, 900, 1800, 3600, 4 * 3600, 24 * 3600},
		}, []string{"status"}),
		requests: add.NewHistogramVec(prometheus.HistogramOpts{
			Name: prefix + "http_request_seconds", Help: "Time to answer a request, with any wait that it asked for.",
			Buckets: []float64{.002, .005, .01, .025, .1, .25, 1, 5, 30, 65},
		}, []string{"route", "status"}),
	}
}

// Answered counts one of the gate's answers.
func (m *Metrics) Answered(code string) { m.results.WithLabelValues(code).Inc() }

// Decided records how long people took.
func (m *Metrics) Decided(status approval.Status, took time.Duration) {
	m.decisions.WithLabelValues(string(status)).Observe(took.Seconds())
}

// Served records a request under its route's pattern.
func (m *Metrics) Served(route string, status int, took time.Duration) {
	m.requests.WithLabelValues(route, strconv.Itoa(status)).Observe(took.Seconds())
}

// Gauge adds a value that is read at each scrape.
func (m *Metrics) Gauge(name, help string, read func(context.Context) (float64, error)) {
	m.registry.MustRegister(gauges{prometheus.NewDesc(prefix+name, help, nil, nil), func(ctx context.Context, report reporter) error {
		value, err := read(ctx)
		if err == nil {
			report(value)
		}
		return err
	}})
}

// Counts adds a count for each value of a label, read at each scrape.
func (m *Metrics) Counts(name, help, label string, read func(context.Context) (map[string]int, error)) {
	m.registry.MustRegister(gauges{prometheus.NewDesc(prefix+name, help, []string{label}, nil), func(ctx context.Context, report reporter) error {
		counts, err := read(ctx)
		for value, count := range counts {
			report(float64(count), value)
		}
		return err
	}})
}

// Handler leaves out what cannot be read, since a lost database is when the rest is needed most.
func (m *Metrics) Handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{ErrorHandling: promhttp.ContinueOnError, Registry: m.registry})
}

type reporter func(value float64, labels ...string)

type gauges struct {
	description *prometheus.Desc
	read        func(context.Context, reporter) error
}

func (g gauges) Describe(out chan<- *prometheus.Desc) { out <- g.description }

func (g gauges) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), readTimeout)
	defer cancel()
	err := g.read(ctx, func(value float64, labels ...string) {
		out <- prometheus.MustNewConstMetric(g.description, prometheus.GaugeValue, value, labels...)
	})
	if err != nil {
		out <- prometheus.NewInvalidMetric(g.description, err)
	}
}
