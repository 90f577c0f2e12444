package client

import (
	"context"
	"encoding/json"
	"net/http"
	"time"
)

// LimitTotal is how much of a limit has been used in its window, under one key.
type LimitTotal struct {
	Name       string      `json:"name" doc:"The limit's name."`
	Key        string      `json:"key" doc:"The values of the limit's by, masked. Empty if it has no by, or no use yet."`
	Used       json.Number `json:"used" doc:"The total in the window, as an exact decimal. Approvers can take it past max."`
	Max        json.Number `json:"max" doc:"The most that the limit lets through in its window without going over."`
	Remaining  json.Number `json:"remaining" doc:"How far used is below max. Never below zero."`
	PerSeconds int         `json:"per_seconds" doc:"The length of the rolling window."`
	Sum        string      `json:"sum,omitzero" doc:"The expression that is added up. Absent where calls are counted."`
	Over       string      `json:"over" enum:"require_approval,deny" doc:"What happens to a call that would go over."`
}

// LimitUse is how a request stands against one total of a limit.
type LimitUse struct {
	Name       string      `json:"name" doc:"The limit's name."`
	Key        string      `json:"key" doc:"The values of the limit's by, masked."`
	Used       json.Number `json:"used" doc:"The total so far, without this request."`
	Amount     json.Number `json:"amount" doc:"What this request would add."`
	Max        json.Number `json:"max" doc:"The most that the limit lets through in its window without going over."`
	PerSeconds int         `json:"per_seconds" doc:"The length of the limit's rolling window."`
	GoesOver   bool        `json:"goes_over" doc:"Whether used and amount together are more than max."`
	Masked     bool        `json:"masked,omitzero" doc:"The amount is a masked value, so used and amount are given as 0."`
	AsOf       time.Time   `json:"as_of" doc:"When used was read: now, for an open request that is read by its ID, and otherwise when it was asked."`
}

// LimitList is one page of limits' totals.
type LimitList struct {
	Items      []LimitTotal `json:"items" doc:"The totals on this page."`
	NextCursor *string      `json:"next_cursor" doc:"What to send as cursor for the next page. Null on the last page."`
}

// LimitFilter narrows a list of limits' totals. The zero value is the first page of them all.
type LimitFilter struct {
	Name string
	// Key keeps the keys that contain this text, in any letter case.
	Key string
	// Cursor is the NextCursor of the page before.
	Cursor string
	Limit  int
}

// Limits lists one page of the totals of the limits in force. Admins and auditors only.
func (c *Client) Limits(ctx context.Context, filter LimitFilter) (LimitList, error) {
	return send[LimitList](ctx, c, request{method: http.MethodGet, path: "/limits", query: map[string]string{
		"name": filter.Name, "key": filter.Key, "cursor": filter.Cursor, "limit": unlessZero(filter.Limit),
	}})
}
