package api

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"reflect"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity"
)

// operation declares a route, for the router and for the OpenAPI description alike.
type operation struct {
	id, method string
	// path is under /api/v1, with parameters in braces.
	path, tag, summary, description string
	// status is that of success. The default is 200.
	status int
	// alsoAnswers describes further statuses whose body is of the same type.
	alsoAnswers map[int]string
	// mayWait says that under the policy's changes, the answer can be 202 with a request.
	mayWait bool
	// bodyOptional lets an empty body stand for {}.
	bodyOptional bool
}

const (
	adminsOnly  = "Admins only."
	auditorsToo = "Admins and auditors only."
)

type (
	// nothing stands for no parameters, or no body.
	nothing struct{}
	// yamlText is a body that is not decoded.
	yamlText []byte
	// jsonLines is a reply with one JSON value on each line.
	jsonLines []byte
)

// request is an authenticated request.
type request struct {
	echo.Context
	ctx    context.Context
	caller identity.Caller
	// status starts as the operation's, and a handler may change it.
	status int
}

// route adds an operation that takes no body.
func route[Params, Out any](s *server, op operation, handle func(*request, Params) (Out, error)) {
	routeWithBody(s, op, func(r *request, params Params, _ nothing) (Out, error) { return handle(r, params) })
}

// routeWithBody adds an operation. Every operation needs a caller, and its use case checks what that caller may do.
func routeWithBody[Params, Body, Out any](s *server, op operation, handle func(*request, Params, Body) (Out, error)) {
	op.status = cmp.Or(op.status, http.StatusOK)
	admitted := scopesAdmitting(op.id)
	for _, scope := range admitted {
		op.description = strings.TrimSpace(op.description + " A key with the scope " + string(scope) + " may use it too.")
	}
	schemas := s.spec.Components.Schemas
	parameters, constraints := parametersOf(schemas, reflect.TypeFor[Params]()), constraintsOf(schemas, reflect.TypeFor[Body]())
	s.describe(op, parameters, reflect.TypeFor[Body](), reflect.TypeFor[Out]())
	s.echo.Add(op.method, prefix+strings.NewReplacer("{", ":", "}", "").Replace(op.path), func(c echo.Context) error {
		r, leave, err := s.admit(c, c.Request(), admitted...)
		if err != nil {
			return err
		}
		defer leave()
		var params Params
		body, err := decode[Body](c, op.bodyOptional)
		if err = cmp.Or(err, parameters.read(c, reflect.ValueOf(&params).Elem()), constraints.validate(reflect.ValueOf(&body).Elem())); err != nil {
			return err
		}
		r.status = op.status
		out, err := handle(r, params, body)
		if waits, ok := errors.AsType[*approval.ChangeWaits](err); ok {
			return respond(c, http.StatusAccepted, s.showPendingChange(waits))
		}
		if err != nil {
			return err
		}
		return respond(c, r.status, out)
	})
}

// admit identifies the caller, and takes room in their fair share before the body is read. All of a client's
// keys have one share, and so do a person's sessions and tokens.
func (s *server) admit(c echo.Context, credentials *http.Request, admitted ...identity.Scope) (r *request, leave func(), err error) {
	r = &request{Context: c}
	if r.caller, err = s.Auth.Identify(credentials, admitted...); err != nil {
		return nil, nil, err
	}
	size, err := bodySize(c.Request())
	if err != nil {
		return nil, nil, err
	}
	r.ctx, leave, err = s.Shares.Enter(c.Request().Context(), r.caller.Actor().ID, size)
	return r, leave, err
}
