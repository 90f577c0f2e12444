package api

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"

	"github.com/go-json-experiment/json"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

func (s *server) eventRoutes() {
	route(s, operation{
		id: "listEvents", method: http.MethodGet, path: "/events", tag: "Audit", summary: "Follow the audit log",
		description: "Sealed events that the caller may see, in order. A reader that passes back each next_after misses none.",
		query:       []parameter{{"after", "integer", "The next_after of the last answer, or 0 to start."}, {"limit", "integer", "200 by default, 1000 at most."}},
	}, s.listEvents)
}

func (s *server) listEvents(r *request, _ nothing) (list client.EventList, err error) {
	after, err := strconv.ParseUint(cmp.Or(r.QueryParam("after"), "0"), 10, 62)
	if err != nil {
		return list, problem.New(problem.Invalid, "after must be an event's seq, or 0.")
	}
	limit, err := r.number("limit")
	if err != nil {
		return list, err
	}
	feed, err := s.Reviews.Events(r.ctx, r.caller, int64(after), limit)
	if err != nil {
		return list, err
	}
	list = client.EventList{Items: make([]client.Event, len(feed.Entries)), NextAfter: feed.NextAfter, More: feed.More}
	for i, e := range feed.Entries {
		list.Items[i] = client.Event{
			Seq: e.Seq, Type: e.Type, OccurredAt: e.OccurredAt, Hash: e.Hash.String(),
			Actor: client.EventActor{Kind: string(e.Actor.Kind), ID: e.Actor.ID, Name: e.Actor.Name},
		}
		if err := json.Unmarshal(e.Payload, &list.Items[i].Payload); err != nil {
			return list, fmt.Errorf("read event %d: %w", e.Seq, err)
		}
	}
	return list, nil
}
