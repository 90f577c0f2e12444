package api

import (
	stdjson "encoding/json"
	"errors"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/labstack/echo/v4"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/policy"
)

const (
	problemType = "application/problem+json"
	yamlType    = "application/yaml"
	linesType   = "application/x-ndjson"
)

// Raw strings are preserved so that metadata comes back as it was sent.
var encodeOptions = json.JoinOptions(jsontext.PreserveRawStrings(true), json.Deterministic(true),
	json.WithMarshalers(json.MarshalFunc(func(number stdjson.Number) ([]byte, error) { return []byte(number), nil })))

func respond[Out any](c echo.Context, status int, out Out) error {
	switch body := any(out).(type) {
	case nothing:
		return c.NoContent(status)
	case csvFile:
		return body.send(c)
	case yamlText:
		return c.Blob(status, yamlType, body)
	case jsonLines:
		return c.Blob(status, linesType, body)
	default:
		return writeJSON(c, status, echo.MIMEApplicationJSON, out)
	}
}

// convertJSON converts a value whose JSON is a stored format to the wire type that has the same JSON.
func convertJSON[To, From any](from From) (to To, err error) {
	text, err := json.Marshal(from)
	if err == nil {
		err = json.Unmarshal(text, &to)
	}
	return to, err
}

func writeJSON[Body any](c echo.Context, status int, contentType string, body Body) error {
	text, err := json.Marshal(body, encodeOptions)
	if err != nil {
		return err
	}
	return c.Blob(status, contentType, append(text, '\n'))
}

// WriteProblem answers with the problem in err. Any other error becomes a 503 with no details.
func WriteProblem(c echo.Context, err error) error {
	shown, _ := problem.From(err)
	status, header := shown.Code.Status(), c.Response().Header()
	body := client.Problem{
		Title: http.StatusText(status), Status: status, Code: client.Code(shown.Code), Detail: shown.Detail,
		Retryable: status == http.StatusServiceUnavailable || status == http.StatusTooManyRequests,
		RequestID: header.Get(echo.HeaderXRequestID),
	}
	if mistakes, ok := errors.AsType[policy.Errors](err); ok {
		body.Errors = convertAll(mistakes, func(e policy.LineError) client.PolicyError { return client.PolicyError(e) })
	}
	if refusal, ok := errors.AsType[approval.RefusalError](err); ok {
		body.Amended = showAmendment(refusal.Amendment)
	}
	if stepUp, ok := errors.AsType[stepUpError](err); ok {
		body.ApprovalURL = stepUp.approvalURL
	}
	if status == http.StatusUnauthorized {
		header.Set(echo.HeaderWWWAuthenticate, "Bearer")
	}
	return writeJSON(c, status, problemType, body)
}
