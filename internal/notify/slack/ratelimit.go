package slack

import (
	"net/http"
	"sync"
	"time"

	slackapi "github.com/slack-go/slack"

	"github.com/countersign-portal/countersign/internal/notify"
)

// rateLimits is an HTTP client that, once Slack has answered a method with 429, calls that method no more until the
// time that Slack asked for has passed. Slack counts calls by method and workspace, so the wait holds for every job.
type rateLimits struct {
	mu sync.Mutex
	// until maps a method's path to the end of its wait.
	until map[string]time.Time
}

func (r *rateLimits) Do(request *http.Request) (*http.Response, error) {
	method := request.URL.Path
	r.mu.Lock()
	wait := time.Until(r.until[method])
	r.mu.Unlock()
	if wait > 0 {
		return nil, notify.Postpone(wait, &slackapi.RateLimitedError{RetryAfter: wait.Round(time.Second)})
	}
	response, err := httpClient.Do(request)
	if err == nil && response.StatusCode == http.StatusTooManyRequests {
		until := time.Now().Add(min(notify.RetryAfterHeader(response.Header), notify.MaxRetryAfter))
		r.mu.Lock()
		defer r.mu.Unlock()
		if until.After(r.until[method]) {
			r.until[method] = until
		}
	}
	return response, err
}
