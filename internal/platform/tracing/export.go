// Package tracing continues callers' traces, and sends spans over OTLP if the standard OTEL_ variables say where.
package tracing

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/go-logr/logr"
	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/sdk/resource"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
)

const (
	name          = "countersign"
	flushPatience = 5 * time.Second
)

// Exporter sends spans in the background. A nil one makes none.
type Exporter struct {
	provider *sdk.TracerProvider
	tracer   trace.Tracer
	log      *slog.Logger
}

// Start returns nil if traces are off. A setting that cannot work is logged and turns them off, since clusters often
// give every program the same OTEL_ variables, and approvals must not depend on those.
func Start(ctx context.Context, log *slog.Logger) *Exporter {
	endpoint := exporterSetting("ENDPOINT")
	if endpoint == "" || setting("OTEL_SDK_DISABLED") == "true" || !strings.Contains(cmp.Or(setting("OTEL_TRACES_EXPORTER"), "otlp"), "otlp") {
		return nil
	}
	provider, err := newProvider(ctx, endpoint, log)
	if err != nil {
		log.Error("traces are off", "error", err)
		return nil
	}
	log.Info("sending traces over OTLP")
	return &Exporter{provider: provider, tracer: provider.Tracer(name), log: log}
}

func newProvider(ctx context.Context, endpoint string, log *slog.Logger) (*sdk.TracerProvider, error) {
	if address, err := url.Parse(endpoint); err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, errors.New("OTEL_EXPORTER_OTLP_ENDPOINT: give an address such as http://collector:4318")
	}
	if protocol := exporterSetting("PROTOCOL"); protocol != "" && protocol != "http/protobuf" && protocol != "http/json" {
		return nil, errors.New("OTEL_EXPORTER_OTLP_PROTOCOL: the portal speaks http/protobuf and http/json, which collectors take on port 4318")
	}
	otel.SetLogger(logr.FromSlogHandler(messageOnly{log.Handler()}))
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { log.Warn("could not send traces", "error", err) }))
	service, err := resource.New(ctx, resource.WithAttributes(attribute.String("service.name", name)), resource.WithTelemetrySDK(), resource.WithFromEnv())
	if err != nil {
		return nil, err
	}
	exporter, err := otlptracehttp.New(ctx)
	if err != nil {
		return nil, err
	}
	return sdk.NewTracerProvider(sdk.WithBatcher(exporter), sdk.WithResource(service)), nil
}

// Close sends the spans that are left.
func (e *Exporter) Close() {
	if e == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), flushPatience)
	defer cancel()
	if err := e.provider.Shutdown(ctx); err != nil {
		e.log.Warn("could not send the last traces", "error", err)
	}
}

func setting(variable string) string { return strings.ToLower(strings.TrimSpace(os.Getenv(variable))) }

func exporterSetting(suffix string) string {
	return cmp.Or(setting("OTEL_EXPORTER_OTLP_TRACES_"+suffix), setting("OTEL_EXPORTER_OTLP_"+suffix))
}

// messageOnly drops a record's attributes, in which the exporter quotes a malformed header with its secret.
type messageOnly struct{ slog.Handler }

func (h messageOnly) Handle(ctx context.Context, record slog.Record) error {
	return h.Handler.Handle(ctx, slog.NewRecord(record.Time, record.Level, "OpenTelemetry: "+record.Message, 0))
}
