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

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracegrpc"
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
}

// Start returns nil if traces are off. A setting that cannot work is logged and turns them off, since clusters often
// give every program the same OTEL_ variables, and approvals must not depend on those.
func Start(ctx context.Context, log *slog.Logger) *Exporter {
	endpoint, exporters := exporterSetting("ENDPOINT"), strings.ToLower(setting("OTEL_TRACES_EXPORTER"))
	if endpoint+exporters == "" || exporters == "none" || strings.EqualFold(setting("OTEL_SDK_DISABLED"), "true") {
		return nil
	}
	exporter, err := newExporter(ctx, endpoint, exporters, log)
	if err != nil {
		log.Error("traces are off", "error", err)
		return nil
	}
	// Only a malformed attribute fails this. The others are kept, and the provider reports it.
	service, _ := resource.New(ctx, resource.WithAttributes(attribute.String("service.name", name)), resource.WithTelemetrySDK(), resource.WithFromEnv())
	provider := sdk.NewTracerProvider(sdk.WithBatcher(exporter), sdk.WithResource(service))
	log.Info("sending traces over OTLP")
	return &Exporter{provider: provider, tracer: provider.Tracer(name)}
}

func newExporter(ctx context.Context, endpoint, exporters string, log *slog.Logger) (sdk.SpanExporter, error) {
	if exporters != "" && !strings.Contains(exporters, "otlp") {
		return nil, errors.New("OTEL_TRACES_EXPORTER: give otlp or none")
	}
	address, err := url.Parse(endpoint)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, errors.New("OTEL_EXPORTER_OTLP_ENDPOINT: give an address such as http://collector:4318")
	}
	logWithoutSecrets(log, address, exporterSetting("HEADERS"))
	switch strings.ToLower(exporterSetting("PROTOCOL")) {
	case "", "http/protobuf", "http/json":
		return otlptracehttp.New(ctx)
	case "grpc":
		return otlptracegrpc.New(ctx)
	default:
		return nil, errors.New("OTEL_EXPORTER_OTLP_PROTOCOL: give http/protobuf, http/json or grpc")
	}
}

// Close sends the spans that are left.
func (e *Exporter) Close() {
	if e == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), flushPatience)
	defer cancel()
	if err := e.provider.Shutdown(ctx); err != nil {
		otel.Handle(err)
	}
}

func setting(variable string) string { return strings.TrimSpace(os.Getenv(variable)) }

func exporterSetting(suffix string) string {
	return cmp.Or(setting("OTEL_EXPORTER_OTLP_TRACES_"+suffix), setting("OTEL_EXPORTER_OTLP_"+suffix))
}
