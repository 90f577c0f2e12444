package client_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
)

var errLost = errors.New("the connection broke")

// afterRelease is the agent on a network that lets the first /consume through, and then calls then.
func (w *world) afterRelease(then func() error) *client.Client {
	var done bool
	return w.meddled(func(r *http.Request, pass roundTrip) (*http.Response, error) {
		response, err := pass(r)
		if err != nil || done || path.Base(r.URL.Path) != "consume" {
			return response, err
		}
		done = true
		if err := then(); err != nil {
			return nil, errors.Join(err, response.Body.Close())
		}
		return response, nil
	})
}

func TestALostReleaseIsFetchedAgainAndRunOnce(t *testing.T) {
	w := newWorld(t)
	result, err := w.afterRelease(func() error { return errLost }).Do(t.Context(), w.approvedDeploy(), w.effect)
	require.NoError(t, err)
	require.True(t, result.Verdict.Replayed)
	require.EqualValues(t, 1, w.runs.Load())
	require.Equal(t, client.Succeeded, w.execution().Status)
}

func TestALostReleaseWhoseTargetHasSinceChangedIsNotSubmitted(t *testing.T) {
	w := newWorld(t)
	action, revision := w.approvedDeploy(), 1
	action.Observe = func(context.Context) (json.RawMessage, error) {
		return fmt.Appendf(nil, `{"revision":%d}`, revision), nil
	}
	_, err := w.afterRelease(func() error { revision++; return errLost }).Do(t.Context(), action, w.effect)
	require.Equal(t, client.CodePreconditionChanged, client.CodeOf(err))
	require.Zero(t, w.runs.Load())
	require.Equal(t, client.NotSubmitted, w.execution().Status)
}

func TestAReleaseThatArrivesAfterItsCallerLeftIsNotSubmitted(t *testing.T) {
	w := newWorld(t)
	ctx, leave := context.WithCancel(t.Context())
	_, err := w.afterRelease(func() error { leave(); return nil }).Do(ctx, w.approvedDeploy(), w.effect)
	require.Equal(t, &client.RunError{Status: client.NotSubmitted, Err: context.Canceled}, err)
	require.Zero(t, w.runs.Load())
	require.Equal(t, client.NotSubmitted, w.execution().Status)
}

func TestEachAttemptKeepsAnIDOfItsOwnThroughA503(t *testing.T) {
	w := newWorld(t)
	var ids []string
	agent := w.meddled(func(r *http.Request, pass roundTrip) (*http.Response, error) {
		if id := r.Header.Get("Attempt-Id"); id != "" {
			if ids = append(ids, id); len(ids)%2 == 1 {
				return &http.Response{StatusCode: http.StatusServiceUnavailable, Body: io.NopCloser(strings.NewReader("no upstream"))}, nil
			}
		}
		return pass(r)
	})
	_, err := agent.Do(t.Context(), w.approvedDeploy(), w.effect)
	require.NoError(t, err)
	require.Equal(t, []string{ids[0], ids[0], ids[2], ids[2]}, ids)
	require.NotEqual(t, ids[0], ids[2])
}

func TestALostReportDoesNotLookLikeAFailedCall(t *testing.T) {
	w := newWorld(t)
	agent := w.meddled(func(r *http.Request, pass roundTrip) (*http.Response, error) {
		if path.Base(r.URL.Path) == "outcome" {
			return nil, errLost
		}
		return pass(r)
	}, client.WithRetryFor(0))
	result, err := agent.Do(t.Context(), w.approvedDeploy(), w.effect)
	require.NoError(t, err)
	require.ErrorIs(t, result.ReportErr, client.ErrUnavailable)
	recorded, err := w.agent.ReportOutcome(t.Context(), result.Verdict.ExecutionID, result.Report)
	require.NoError(t, err)
	require.Equal(t, client.Succeeded, recorded.Status)
}

func TestOnlyA200ThatAllowsWithAnExecutionIsARelease(t *testing.T) {
	t.Parallel()
	const release = `{"outcome":"allow","execution_id":"e1"}`
	for _, c := range []struct {
		status int
		body   string
		want   error
	}{
		{200, release, nil},
		{200, `<html>Sign in</html>`, client.ErrUnexpectedReply},
		{200, ``, client.ErrUnexpectedReply},
		{200, `{"outcome":"allow"}`, client.ErrUnexpectedReply},
		{200, `{"outcome":"deny","execution_id":"e1"}`, client.ErrUnexpectedReply},
		{200, release + `{}`, client.ErrUnexpectedReply},
		{202, release, client.ErrUnexpectedReply},
		{307, release, client.ErrUnexpectedReply},
		{403, release, client.ErrUnexpectedReply},
		{502, release, client.ErrUnavailable},
	} {
		var followed atomic.Bool
		impostor := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			followed.CompareAndSwap(false, r.URL.Path == "/elsewhere")
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(c.status)
			_, _ = io.WriteString(w, c.body)
		}))
		agent, err := client.New(impostor.URL, "key", client.WithRetryFor(0), client.WithHTTPClient(impostor.Client()))
		require.NoError(t, err)
		ran := false
		_, err = agent.Do(t.Context(), deploy(), func(context.Context, client.Verdict) (client.Report, error) {
			ran = true
			return client.Report{}, nil
		})
		impostor.Close()
		require.ErrorIs(t, err, c.want, "%d %s", c.status, c.body)
		require.Equal(t, c.want == nil, ran)
		require.False(t, followed.Load())
	}
}

func TestEachStepIsSentAgainAfterRateLimited(t *testing.T) {
	w := newWorld(t)
	limited := map[string]time.Time{}
	agent := w.meddled(func(r *http.Request, pass roundTrip) (*http.Response, error) {
		if at, found := limited[r.URL.Path]; found {
			require.GreaterOrEqual(t, time.Since(at), 900*time.Millisecond, "Retry-After is respected")
			return pass(r)
		}
		limited[r.URL.Path] = time.Now()
		return &http.Response{
			StatusCode: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {"1"}},
			Body: io.NopCloser(strings.NewReader(`{"status":429,"code":"rate_limited"}`)),
		}, nil
	})
	_, err := agent.Do(t.Context(), w.approvedDeploy(), w.effect)
	require.NoError(t, err)
	require.Len(t, limited, 4, "check, wait, consume and report")
	require.EqualValues(t, 1, w.runs.Load())
	require.Equal(t, client.Succeeded, w.execution().Status)
}
