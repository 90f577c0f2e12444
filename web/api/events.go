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
	route(s, operation{
		id: "exportEvents", method: http.MethodGet, path: "/events/export", tag: "Audit", summary: "Export the audit log with its signatures",
		description: auditorsToo + " Up to 1,000 sealed events as JSON lines, which portal audit verify can check. Ask again after the last line, " +
			`at once unless it has "end":true. The answer is 409 if the log does not hold the event named, as after a restore.`,
	}, func(r *request, p exportPlace) (jsonLines, error) {
		page, err := s.Reviews.ExportEvents(r.ctx, r.caller, p.After)
		return page.Lines, err
	})
}

type exportPlace struct {
	After string `query:"after" doc:"SEQ:HASH of the last line that you have, or its SEQ alone. Leave it out to start at the first event."`
}

type eventRange struct {
	After int64 `query:"after" minimum:"0" maximum:"1e15" doc:"The next_after of the last answer, or 0 to start."`
	Limit int   `query:"limit" minimum:"0" maximum:"1000" doc:"The most items to return: 200 by default."`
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
