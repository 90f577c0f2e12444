package portaltest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
)

var transport = &http.Transport{MaxIdleConnsPerHost: 64}

// Caller sends bodies byte for byte as they are given, and follows no redirect. Its methods that return a Reply
// never fail the test, so any goroutine may call them.
type Caller struct {
	URL string
	// Bearer is a client key or a personal token. A browser session is in HTTP's jar instead.
	Bearer string
	// Email is set for a person.
	Email string
	HTTP  *http.Client

	t      testing.TB
	header http.Header
}

// At is the same caller at another replica's address.
func (c Caller) At(address string) Caller {
	c.URL = "http://" + address
	return c
}

// In is the same caller for use in a subtest, which its replies then fail.
func (c Caller) In(t testing.TB) Caller {
	c.t = t
	return c
}

// With is the same caller with one more header.
func (c Caller) With(name, value string) Caller {
	if c.header = c.header.Clone(); c.header == nil {
		c.header = http.Header{}
	}
	c.header.Set(name, value)
	return c
}

// WithToken is the same person with a new personal token, which decides, in place of their browser session.
func (c Caller) WithToken() Caller {
	c.t.Helper()
	c.Bearer = Decode[client.IssuedToken](c.Post("/api/v1/tokens", `{"name":"test","decide":true}`).Want(http.StatusCreated)).Token
	c.HTTP = &http.Client{Transport: transport, CheckRedirect: c.HTTP.CheckRedirect}
	return c
}

// Do sends a request to a path that starts with a slash.
func (c Caller) Do(method, path, body string) Reply {
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.URL+path, strings.NewReader(body))
	if err != nil {
		return Reply{t: c.t, Err: err}
	}
	if c.header != nil {
		request.Header = c.header.Clone()
	}
	if c.Bearer != "" {
		request.Header.Set("Authorization", "Bearer "+c.Bearer)
	}
	response, err := c.HTTP.Do(request)
	if err != nil {
		return Reply{t: c.t, Err: err}
	}
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(response.Body)
	return Reply{t: c.t, Status: response.StatusCode, Header: response.Header, Body: string(text), Err: err}
}

// Get is Do with GET.
func (c Caller) Get(path string) Reply { return c.Do(http.MethodGet, path, "") }

// Post is Do with POST.
func (c Caller) Post(path, body string) Reply { return c.Do(http.MethodPost, path, body) }

// Check posts to /check.
func (c Caller) Check(body string) Reply { return c.Post("/api/v1/check", body) }

// Consume posts to /consume.
func (c Caller) Consume(body string) Reply { return c.Post("/api/v1/consume", body) }

// Ask posts to /approvals.
func (c Caller) Ask(body string) Reply { return c.Post("/api/v1/approvals", body) }

// Decide posts a decision.
func (c Caller) Decide(approvalID string, choice client.Choice, reason string) Reply {
	vote, _ := json.Marshal(client.Vote{Decision: choice, Reason: reason}) // Strings always encode.
	return c.Post(fmt.Sprintf("/api/v1/approvals/%s/decisions", approvalID), string(vote))
}

// Open asks for a new approval and returns its ID, or fails the test.
func (c Caller) Open(body string) string {
	c.t.Helper()
	return c.Ask(body).Want(http.StatusCreated).Approval().ApprovalID
}

// Approve approves, or fails the test.
func (c Caller) Approve(approvalID string) client.Approval {
	c.t.Helper()
	return c.Decide(approvalID, client.Approve, "").Want(http.StatusOK).Approval()
}

// Approval reads an approval, or fails the test.
func (c Caller) Approval(approvalID string) client.Approval {
	c.t.Helper()
	return c.Get("/api/v1/approvals/" + approvalID).Want(http.StatusOK).Approval()
}

// Reply is a response, read whole. Its methods may fail the test, so only the test's goroutine calls them.
type Reply struct {
	Status int
	Header http.Header
	Body   string
	// Err says why no whole response came.
	Err error

	t testing.TB
}

// Want fails the test on any other status.
func (r Reply) Want(status int) Reply {
	r.t.Helper()
	require.NoError(r.t, r.Err)
	require.Equalf(r.t, status, r.Status, "body: %.2000s", r.Body)
	return r
}

// Released fails the test unless the reply lets the call run.
func (r Reply) Released() client.Verdict {
	r.t.Helper()
	verdict := Decode[client.Verdict](r.Want(http.StatusOK))
	require.Equal(r.t, client.OutcomeAllow, verdict.Outcome)
	return verdict
}

// Refused fails the test unless the gate held the call back with this code.
func (r Reply) Refused(code client.Code) client.Verdict {
	r.t.Helper()
	verdict := Decode[client.Verdict](r.Want(http.StatusForbidden))
	require.Equalf(r.t, code, verdict.Code, "body: %.2000s", r.Body)
	require.Contains(r.t, []client.Outcome{client.OutcomeDeny, client.OutcomeRequireApproval}, verdict.Outcome)
	return verdict
}

// Problem fails the test unless the reply is a problem with this status and code.
func (r Reply) Problem(status int, code client.Code) client.Problem {
	r.t.Helper()
	found := Decode[client.Problem](r.Want(status))
	require.Equalf(r.t, code, found.Code, "body: %.2000s", r.Body)
	require.Equal(r.t, "application/problem+json", r.Header.Get("Content-Type"))
	return found
}

// Approval reads the body as an approval.
func (r Reply) Approval() client.Approval {
	r.t.Helper()
	return Decode[client.Approval](r)
}

// Decode reads the body as JSON.
func Decode[Body any](r Reply) (body Body) {
	r.t.Helper()
	require.NoError(r.t, r.Err)
	require.NoErrorf(r.t, json.Unmarshal([]byte(r.Body), &body), "body: %.2000s", r.Body)
	return body
}
