package api

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/lifecycle"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

// operation declares a route, for the router and for the OpenAPI description alike.
type operation struct {
	id, method string
	// path is under /api/v1, with parameters in braces.
	path, tag, summary, description string
	// status is that of success. The default is 200.
	status int
	// alsoAnswers describes further statuses whose body is of the same type.
	alsoAnswers    map[int]string
	query, headers []parameter
	// bodyOptional lets an empty body stand for {}.
	bodyOptional bool
}

type parameter struct{ name, kind, description string }

const (
	adminsOnly  = "Admins only."
	auditorsToo = "Admins and auditors only."
)

var cursorParameter = parameter{"cursor", "string", "The next_cursor of the page before."}

type (
	// nothing is the body of a request or a response that has none.
	nothing struct{}
	// yamlText is a body that travels as it is.
	yamlText []byte
)

// request is an authenticated request.
type request struct {
	echo.Context
	ctx    context.Context
	caller identity.Caller
	// status starts as the operation's, and a handler may change it.
	status int
}

// route adds an operation. Every one needs a caller; what that caller may do is for the use case to say.
func route[In, Out any](s *server, op operation, handle func(*request, In) (Out, error)) {
	op.status = cmp.Or(op.status, http.StatusOK)
	s.describe(op, reflect.TypeFor[In](), reflect.TypeFor[Out]())
	s.echo.Add(op.method, prefix+strings.NewReplacer("{", ":", "}", "").Replace(op.path), func(c echo.Context) error {
		r, leave, err := s.admit(c)
		if err != nil {
			return err
		}
		defer leave()
		in, err := decode[In](c, op.bodyOptional)
		if err != nil {
			return err
		}
		r.status = op.status
		out, err := handle(r, in)
		if err != nil {
			return err
		}
		return respond(c, r.status, out)
	})
}

// admit identifies the caller, and takes room in their fair share before the body is read. All of a client's
// keys have one share, and so do a person's sessions and tokens.
func (s *server) admit(c echo.Context) (r *request, leave func(), err error) {
	r = &request{Context: c}
	if r.caller, err = s.Auth.Identify(c.Request()); err != nil {
		return nil, nil, err
	}
	size, err := bodySize(c.Request())
	if err != nil {
		return nil, nil, err
	}
	r.ctx, leave, err = s.Shares.Enter(c.Request().Context(), r.caller.Actor().ID, size)
	return r, leave, err
}

// path returns a path parameter. Echo leaves it escaped when the path holds something like %2F.
func (r *request) path(name string) string {
	if r.Request().URL.RawPath == "" {
		return r.Param(name)
	}
	value, _ := url.PathUnescape(r.Param(name)) // net/http has refused any bad escape.
	return value
}

// number returns a query parameter that is a whole number, or 0 if it is absent.
func (r *request) number(name string) (int, error) {
	// Echo would keep the parsed query for as long as a waiter sleeps.
	number, err := strconv.ParseUint(cmp.Or(r.Request().URL.Query().Get(name), "0"), 10, 31)
	if err != nil {
		return 0, problem.New(problem.Invalid, "%s must be a whole number, zero or more.", name)
	}
	return int(number), nil
}

var waitParameter = parameter{"wait", "integer", "Seconds to wait for a decision while the request is pending, 60 at most."}

func (r *request) wait() (time.Duration, error) {
	seconds, err := r.number(waitParameter.name)
	wait := time.Duration(seconds) * time.Second
	if wait > lifecycle.MaxWait {
		return 0, problem.New(problem.Invalid, "wait is %d seconds; the limit is %.0f.", seconds, lifecycle.MaxWait.Seconds())
	}
	return wait, err
}
