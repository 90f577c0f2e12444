package tracing

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"
)

type idKey struct{}

var knownMethods = []string{
	http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete, http.MethodOptions,
}

// Serve begins a request's span, and end finishes it. Of what the caller sent, it takes only the method and the
// traceparent: route is a pattern, since a path or a query may hold a token.
func (e *Exporter) Serve(r *http.Request, route string) (ctx context.Context, end func(status int)) {
	ctx, end = r.Context(), func(int) {}
	if parent := r.Header.Get("Traceparent"); parent != "" {
		ctx = propagation.TraceContext{}.Extract(ctx, propagation.MapCarrier{"traceparent": parent})
	}
	continued := trace.SpanContextFromContext(ctx).IsValid()
	if e != nil {
		ctx, end = e.startSpan(ctx, r.Method, route)
	}
	// A trace that began here and was not sampled can be found nowhere.
	if span := trace.SpanContextFromContext(ctx); continued || span.IsSampled() {
		ctx = context.WithValue(ctx, idKey{}, span.TraceID().String())
	}
	return ctx, end
}

func (e *Exporter) startSpan(ctx context.Context, method, route string) (context.Context, func(status int)) {
	if !slices.Contains(knownMethods, method) {
		method = "_OTHER"
	}
	ctx, span := e.tracer.Start(ctx, strings.TrimSpace(method+" "+route), trace.WithSpanKind(trace.SpanKindServer),
		trace.WithAttributes(attribute.String("http.request.method", method), attribute.String("http.route", route)))
	return ctx, func(status int) {
		span.SetAttributes(attribute.Int("http.response.status_code", status))
		if status >= http.StatusInternalServerError {
			span.SetStatus(codes.Error, "")
		}
		span.End()
	}
}

// ID is the trace that a request belongs to, or empty.
func ID(ctx context.Context) string {
	id, _ := ctx.Value(idKey{}).(string)
	return id
}

// Step begins a span within a request's, if that is being recorded.
func Step(ctx context.Context, what string) (end func()) {
	_, span := trace.SpanFromContext(ctx).TracerProvider().Tracer(name).Start(ctx, what)
	return func() { span.End() }
}

// Describe gives a request's span the attribute countersign.KEY, unless the value is empty. The value must be no secret.
func Describe(ctx context.Context, key, value string) {
	if span := trace.SpanFromContext(ctx); value != "" && span.IsRecording() {
		span.SetAttributes(attribute.String(name+"."+key, value))
	}
}
