package client

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"strings"
	"time"
)

// AuditFilter chooses events. Each field that is set must match.
type AuditFilter struct {
	// Person is an email address: whoever acted, was acted for, or was acted on.
	Person, Client, Tool, Type string
	// Request is a request's ID, or the address of its page.
	Request string
	// Chart leaves the events that one chart of the overview counts: volume, time-to-decide, denials, expiries, overrides or stale.
	Chart string
	// From is included, and To is not.
	From, To time.Time
}

// AuditPage is one page of matching events, newest first.
type AuditPage struct {
	Items      []Event `json:"items" doc:"The matching events on this page, newest first."`
	NextCursor *string `json:"next_cursor" doc:"What to send as cursor for the next page. Null on the last page."`
}

// Overview sums up a period.
type Overview struct {
	Period string          `json:"period" enum:"24h,7d,30d,90d" doc:"The period that is summed up, which ends now."`
	Total  Activity        `json:"total" doc:"The counts for the whole period."`
	Points []ActivityPoint `json:"points" doc:"The counts for each hour or day of UTC, oldest first. The last is still running."`
	Rules  []RuleActivity  `json:"rules" doc:"Each rule that asked, or whose requests ended, in the period. The one that asked most comes first."`
}

// RuleActivity is how often one rule asked in a period, and what people did about it.
type RuleActivity struct {
	Rule             string `json:"rule" doc:"The rule's name."`
	Asked            int    `json:"asked" doc:"Requests opened. An amendment is not one."`
	Granted          int    `json:"granted" doc:"Requests that were granted."`
	DeniedByPerson   int    `json:"denied_by_person" doc:"Requests that a person denied."`
	Amended          int    `json:"amended" doc:"Requests that a person amended."`
	ExpiredUndecided int    `json:"expired_undecided" doc:"Requests that expired while they were pending."`
	MedianSeconds    int    `json:"median_seconds_to_decide,omitzero" doc:"The median time from a request to its decision, to within 5% or a second. Absent if nothing was decided."`
	AlwaysApproved   bool   `json:"always_approved" doc:"People approved at least 10 of its requests, and denied or amended none."`
}

// ActivityPoint is one hour or day.
type ActivityPoint struct {
	Start time.Time `json:"start" doc:"When the hour or day starts."`
	Activity
}

// Activity counts what happened in some stretch of time.
type Activity struct {
	Allowed          int            `json:"allowed" doc:"Calls that a rule let through, or that were released because their client was observed."`
	Asked            int            `json:"asked" doc:"Requests opened."`
	Refused          int            `json:"refused" doc:"Attempts refused for any cause but a pending request."`
	Granted          int            `json:"granted" doc:"Requests that were granted."`
	DeniedByPerson   int            `json:"denied_by_person" doc:"Requests that a person denied."`
	DeniedByPolicy   int            `json:"denied_by_policy" doc:"The refused attempts that a rule forbade."`
	Amended          int            `json:"amended" doc:"Requests that a person amended. They do not count as denied, nor their amendments as asked or granted."`
	ExpiredUndecided int            `json:"expired_undecided" doc:"Requests that expired while they were pending."`
	ExpiredUnused    int            `json:"expired_unused" doc:"Grants that expired without being used."`
	Stale            map[string]int `json:"stale" doc:"Approvals and batch members that went stale, by code."`
	Overridden       int            `json:"overridden" doc:"Requests that were granted by an override."`
	MedianSeconds    int            `json:"median_seconds_to_decide,omitzero" doc:"The median time from a request to its decision, to within 5% or a second. Absent if nothing was decided."`
	P90Seconds       int            `json:"p90_seconds_to_decide,omitzero" doc:"The time within which nine in ten decisions were made. Absent if nothing was decided."`
}

func (f AuditFilter) query() map[string]string {
	moment := func(t time.Time) string {
		if t.IsZero() {
			return ""
		}
		return t.Format(time.RFC3339Nano)
	}
	return map[string]string{
		"person": f.Person, "request": f.Request, "client": f.Client, "tool": f.Tool, "type": f.Type, "chart": f.Chart,
		"from": moment(f.From), "to": moment(f.To),
	}
}

// SearchAudit lists one page of events. cursor is empty, or the NextCursor of the page before. A limit of zero
// means 50. Admins and auditors only.
func (c *Client) SearchAudit(ctx context.Context, filter AuditFilter, cursor string, limit int) (AuditPage, error) {
	query := filter.query()
	query["cursor"], query["limit"] = cursor, unlessZero(limit)
	return send[AuditPage](ctx, c, request{method: http.MethodGet, path: "/audit", query: query})
}

// ExportAudit streams every matching event to out as CSV, for as long as ctx allows. After an error, what was
// written is not whole. Admins and auditors only.
func (c *Client) ExportAudit(ctx context.Context, filter AuditFilter, out io.Writer) error {
	outgoing, err := c.prepare(ctx, request{method: http.MethodGet, path: "/audit/export", query: filter.query()})
	if err != nil {
		return err
	}
	response, err := c.http.Do(outgoing)
	if err != nil {
		return lost(ctx, err)
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK || !strings.HasPrefix(response.Header.Get("Content-Type"), "text/csv") {
		body, _ := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes)) // Half a problem is reported as unexpected.
		got := reply{status: response.StatusCode, body: body}
		return cmp.Or(got.failure(), got.unexpected())
	}
	_, err = io.Copy(out, response.Body)
	return err
}

// Overview sums up the last 24h, 7d, 30d or 90d. An empty period means 30d. Admins and auditors only.
func (c *Client) Overview(ctx context.Context, period string) (Overview, error) {
	return send[Overview](ctx, c, request{method: http.MethodGet, path: "/overview", query: map[string]string{"period": period}})
}
