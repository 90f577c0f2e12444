package report

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

// The filters of the audit log, as they are named in an address.
const (
	ByPerson  = "person"
	ByRequest = "request"
	ByClient  = "client"
	ByTool    = "tool"
	ByType    = "type"
	ByChart   = "chart"
	From      = "from"
	To        = "to"
)

// Filters lists them all.
var Filters = []string{ByPerson, ByRequest, ByClient, ByTool, ByType, ByChart, From, To}

// Query is what an event must match. ParseQuery makes one.
type Query struct {
	tags        []tag
	from, until time.Time
}

// tag is something that an event can be found by.
type tag struct{ filter, value string }

func newTag(filter, value string) tag {
	// The gate tells tools apart by case, and nothing else.
	if filter != ByTool {
		value = strings.ToLower(value)
	}
	return tag{filter, strings.TrimSpace(value)}
}

// digest is stored, so a change to it or to Event.tags needs the summaries rebuilt.
func (t tag) digest() int64 {
	sum := sha256.Sum256([]byte(t.filter + ":" + t.value))
	return int64(binary.BigEndian.Uint64(sum[:]))
}

// tags finds a person by what they did, what was done for them, and what was done to them.
func (e Event) tags() []tag {
	tags := []tag{
		newTag(ByType, string(e.Type)), newTag(ByTool, e.Payload.Tool), newTag(ByClient, e.Payload.Client),
		newTag(ByPerson, e.Payload.OnBehalfOf), newTag(ByPerson, e.Payload.Details["email"]), newTag(ByRequest, e.Payload.ApprovalID),
	}
	for _, approver := range e.Approvers() {
		tags = append(tags, newTag(ByPerson, approver))
	}
	counters := e.counters()
	for _, chart := range Charts {
		if slices.ContainsFunc(counters, chart.counts) {
			tags = append(tags, newTag(ByChart, chart.Name))
		}
	}
	switch e.Actor.Kind {
	case audit.ByPerson:
		tags = append(tags, newTag(ByPerson, e.Actor.Name))
	case audit.ByClient:
		tags = append(tags, newTag(ByClient, e.Actor.Name))
	default:
	}
	return slices.DeleteFunc(tags, func(t tag) bool { return t.value == "" })
}

// ParseQuery reads Filters. from and to are each a day in UTC, which is included, or a moment, of which to is not.
func ParseQuery(values url.Values) (q Query, err error) {
	// A search starts from the first tag, so the rarest comes first.
	for _, filter := range []string{ByRequest, ByPerson, ByClient, ByTool, ByType, ByChart} {
		t, err := parseTag(filter, strings.TrimSpace(values.Get(filter)))
		if err != nil {
			return q, err
		}
		if t.value != "" {
			q.tags = append(q.tags, t)
		}
	}
	if q.from, err = parseBound(From, cmp.Or(strings.TrimSpace(values.Get(From)), "0001-01-01"), 0); err != nil {
		return q, err
	}
	if q.until, err = parseBound(To, cmp.Or(strings.TrimSpace(values.Get(To)), "9999-12-31"), 24*time.Hour); err != nil {
		return q, err
	}
	if !q.from.Before(q.until) {
		return q, problem.New(problem.Invalid, "from must come before to.")
	}
	return q, nil
}

func parseTag(filter, value string) (t tag, err error) {
	switch {
	case value == "":
	case filter == ByPerson:
		value, _ = approval.BareAddress(value)
	case filter == ByRequest:
		value, err = requestID(value)
	case filter == ByChart && !slices.Contains(ChartNames(), strings.ToLower(value)):
		err = problem.New(problem.Invalid, "chart must be one of %s.", strings.Join(ChartNames(), ", "))
	}
	return newTag(filter, value), err
}

func parseBound(name, text string, intoDay time.Duration) (time.Time, error) {
	if day, err := time.Parse(time.DateOnly, text); err == nil {
		return day.Add(intoDay), nil
	}
	// An offset's plus sign is a space by now, unless the address escaped it.
	moment, err := time.Parse(time.RFC3339, strings.ReplaceAll(text, " ", "+"))
	if err != nil {
		return moment, problem.New(problem.Invalid, "%s must be a day such as 2026-09-14, or a time such as 2026-09-14T10:02:00Z.", name)
	}
	return moment, nil
}

func (q Query) digests() []int64 {
	digests := make([]int64, len(q.tags))
	for i, t := range q.tags {
		digests[i] = t.digest()
	}
	return digests
}

func (q Query) matches(e Event) bool {
	has := e.tags()
	return !e.OccurredAt.Before(q.from) && e.OccurredAt.Before(q.until) &&
		!slices.ContainsFunc(q.tags, func(wanted tag) bool { return !slices.Contains(has, wanted) })
}
