// Package inbox shows lists of requests: the inbox, the history, and those made for the viewer.
package inbox

import (
	"time"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/templates/outcome"
	"github.com/countersign-portal/countersign/templates/ui"
)

// View is one page of a list.
type View struct {
	Layout ui.Layout
	About  string
	// Filters holds the search and the filters that are set, by their names in the address.
	Filters            ui.Filter
	Cursor, NextCursor string
	Approvals          []*approval.Approval
	Now                time.Time
	// Version changes whenever the list would look different.
	Version string
	// HasRole is false for a person who can never be asked anything but their own requests.
	HasRole bool
	// Outcomes is the unknown outcomes that the viewer can settle. Only the inbox has them.
	Outcomes outcome.List
}

func (v View) isInbox() bool { return v.Layout.Section == ui.Inbox }

func (v View) url(cursor string) string {
	return v.Filters.On(string(v.Layout.Section), "cursor", cursor)
}

// requestURL passes on the inbox's filter, so that the request's page leads on to what matches it.
func (v View) requestURL(id string) string {
	if v.isInbox() {
		return v.Filters.On(ui.RequestURL(id))
	}
	return ui.RequestURL(id)
}

func (v View) news() string {
	count := ui.Count(len(v.Approvals), "request")
	if v.NextCursor != "" {
		return "The first " + count
	}
	return count
}

func votes(a *approval.Approval) (cast, needed int) {
	for _, seat := range a.Progress().Seats() {
		cast, needed = cast+seat.Count-seat.Missing, needed+seat.Count
	}
	return cast, needed
}
