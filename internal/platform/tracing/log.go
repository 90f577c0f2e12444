package tracing

import (
	"context"
	"log/slog"
	"net/url"
	"strings"

	"github.com/go-logr/logr"
	"go.opentelemetry.io/otel"
)

// Hiding anything shorter would garble a message, and protect no key.
const shortestSecret = 8

// logWithoutSecrets takes over OpenTelemetry's own log. Its errors quote the collector's address, whose path is the key
// at some vendors, and the collector's reply, which may quote a header.
func logWithoutSecrets(log *slog.Logger, endpoint *url.URL, headers string) {
	secrets := strings.Split(endpoint.EscapedPath(), "/")
	for header := range strings.SplitSeq(headers, ",") {
		_, escaped, _ := strings.Cut(header, "=")
		value, _ := url.PathUnescape(escaped) // A value that fails this is never sent.
		secrets = append(secrets, strings.Fields(value)...)
	}
	otel.SetLogger(logr.FromSlogHandler(messageOnly{log.Handler()}))
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) {
		text := err.Error()
		for _, secret := range secrets {
			if len(secret) >= shortestSecret {
				text = strings.ReplaceAll(text, secret, "[hidden]")
			}
		}
		log.Warn("OpenTelemetry reported an error", "error", text)
	}))
}

// messageOnly drops a record's attributes, in which the exporter quotes a malformed header with its secret.
type messageOnly struct{ slog.Handler }

func (h messageOnly) Handle(ctx context.Context, record slog.Record) error {
	return h.Handler.Handle(ctx, slog.NewRecord(record.Time, record.Level, "OpenTelemetry: "+record.Message, 0))
}
