package auth

import (
	"context"

	"github.com/countersign-portal/countersign/internal/platform/problem"
)

type (
	publicKey   struct{}
	internalKey struct{}
)

var errKeyInPublic = problem.New(problem.Forbidden, "Client keys work only on the portal's internal address. Ask its operator for that address.")

// Public marks the context of a listener that has an internal one beside it. The mark comes with the
// connection, so no header can change it.
func Public(ctx context.Context) context.Context { return context.WithValue(ctx, publicKey{}, true) }

// IsPublic reports whether a request came where client keys and metrics do not work.
func IsPublic(ctx context.Context) bool { return ctx.Value(publicKey{}) != nil }

// Internal marks the context of the internal listener, as Public does that of the other.
func Internal(ctx context.Context) context.Context {
	return context.WithValue(ctx, internalKey{}, true)
}

// IsInternal reports whether a request came where metrics need no key.
func IsInternal(ctx context.Context) bool { return ctx.Value(internalKey{}) != nil }
