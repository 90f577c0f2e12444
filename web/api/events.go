package api

import (
	"fmt"
	"net/http"

	"github.com/go-json-experiment/json"

	"github.com/countersign-portal/countersign/client"
)

func (s *server) eventRoutes() {
	route(s, operation{
		id: "listEvents", method: http.MethodGet, path: "/events", tag: "Audit", summary: "Follow the audit log",
		description: "Sealed events that the caller may see, in order. A reader that passes back each next_after misses none.",
	}, s.listEvents)
}

type eventRange struct {
	After int64 `query:"after" minimum:"0" maximum:"1e15" doc:"The next_after of the last answer, or 0 to start."`
	Limit int   `query:"limit" minimum:"0" maximum:"1000" doc:"200 by default."`
}

func (s *server) listEvents(r *request, p eventRange) (list client.EventList, err error) {
	feed, err := s.Reviews.Events(r.ctx, r.caller, p.After, p.Limit)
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
