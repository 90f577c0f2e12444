package page

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/labstack/echo/v4"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/templates/ui"
	"github.com/countersign-portal/countersign/web/pages/submission"
)

// A database that has stopped answering must not hold up an answer that is ready.
const recordTimeout = 5 * time.Second

var errEffectUnknown = problem.New(problem.Conflict,
	"This form was sent before, and the portal could not finish with it. Check whether it took effect before you send it again.")

// answer is a response that has yet to be sent.
type answer struct {
	Status int
	Header http.Header
	Body   []byte
}

func (a answer) send(c echo.Context) error {
	for name, values := range a.Header {
		c.Response().Header()[name] = append(c.Response().Header()[name], values...)
	}
	c.Response().WriteHeader(a.Status)
	_, err := c.Response().Write(a.Body)
	return err
}

// recorder is a response writer that sends nothing.
type recorder struct {
	bytes.Buffer
	status int
	header http.Header
}

func (r *recorder) Header() http.Header    { return r.header }
func (r *recorder) WriteHeader(status int) { r.status = status }

// record runs handle and returns its answer unsent. The status is 0 if it gave none. A change that waits leads to its request.
func (v *Visit) record(handle func(*Visit) error) (answer, error) {
	browser, written := v.Response(), &recorder{header: http.Header{}}
	v.SetResponse(echo.NewResponse(written, v.Echo()))
	defer v.SetResponse(browser)
	err := handle(v)
	if waits, ok := errors.AsType[*approval.ChangeWaits](err); ok {
		err = v.SeeOther(ui.RequestURL(waits.Approval.ID))
	}
	return answer{written.status, written.header, written.Bytes()}, err
}

// ChangedNothing says that the form only asked a question, so sending it again should get a new answer.
func (v *Visit) ChangedNothing() { v.changedNothing = true }

// submit runs a form's handler, unless the same person has already sent that form with the same fields.
func (v *Visit) submit(handle func(*Visit) error) error {
	if v.Field(ui.FormIDField) == "" {
		given, err := v.record(handle)
		return v.conclude(given, err)
	}
	r := v.Request()
	key, err := submission.NewKey(v.Caller.Person.PersonID, r.URL.RequestURI(), r.PostForm.Encode())
	if err != nil {
		return err
	}
	// A second click makes the browser drop the first request, whose result the second one needs.
	lasting := context.WithoutCancel(v.Ctx)
	ctx, cancel := context.WithTimeout(lasting, submission.TimeLimit+recordTimeout)
	defer cancel()
	earlier, err := v.site.Forms.Begin(ctx, key)
	if err != nil {
		return err
	}
	// From here on, to send the form again from a page that reports a failure is a new submission.
	sentForm(v).Fields.Set(ui.FormIDField, ui.NewFormID())
	if earlier.Effect != submission.None {
		return v.repeat(earlier)
	}

	v.Ctx, cancel = context.WithTimeout(lasting, submission.TimeLimit)
	defer cancel()
	v.SetRequest(r.WithContext(v.Ctx))
	given, failure := v.record(handle)
	v.SetRequest(r)
	if err := v.finish(lasting, key, given, failure); err != nil && failure == nil {
		// The answer may hold the only copy of a secret. Once it has been sent, the error handler only logs.
		return errors.Join(err, v.conclude(given, nil))
	}
	return v.conclude(given, failure)
}

func (v *Visit) finish(ctx context.Context, key submission.Key, given answer, failure error) error {
	ctx, cancel := context.WithTimeout(ctx, recordTimeout)
	defer cancel()
	encoded, err := json.Marshal(given)
	if err != nil {
		return err
	}
	return v.site.Forms.Finish(ctx, key, submission.Result{Effect: v.effectOf(given, failure), Answer: encoded})
}

func (v *Visit) effectOf(given answer, failure error) submission.Effect {
	_, refused := problem.From(failure)
	switch {
	case v.changedNothing:
		return submission.None
	case given.Status != 0 && given.Status < http.StatusBadRequest:
		return submission.Done
	case failure == nil || refused:
		return submission.None
	default:
		return submission.Unknown
	}
}

// repeat gives a form that was sent again the result of the first.
func (v *Visit) repeat(earlier submission.Result) error {
	switch {
	case earlier.Effect == submission.Unknown:
		return errEffectUnknown
	case earlier.Answer == nil:
		return v.Show(ui.AlreadySent(v.Layout("This form was already sent", ""), sentForm(v).Page))
	}
	var first answer
	if err := json.Unmarshal(earlier.Answer, &first); err != nil {
		return err
	}
	return first.send(v)
}

// conclude sends a form's answer. A refusal that signing in may cure offers a link away from the page, so it keeps a draft.
func (v *Visit) conclude(given answer, failure error) error {
	switch {
	case problem.Is(failure, problem.Unauthenticated), problem.Is(failure, problem.AuthorityUnverified),
		failure == nil && (given.Status == http.StatusUnauthorized || given.Status == problem.AuthorityUnverified.Status()):
		v.site.keepDraft(v, v.Caller.Person.PersonID)
	case failure == nil:
		v.site.dropDraft(v)
	}
	if given.Status == 0 {
		return failure
	}
	return errors.Join(failure, given.send(v))
}
