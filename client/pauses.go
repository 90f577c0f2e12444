package client

import (
	"context"
	"net/http"
	"net/url"
	"time"
)

// NewPause asks for calls to be refused. It stops those that match all of Client, OnBehalfOf and Tool. With none of
// them, it stops every call.
type NewPause struct {
	Reason     string `json:"reason" doc:"Why. Agents whose calls are refused can read it."`
	Client     string `json:"client,omitzero" doc:"A client's name, in any letter case."`
	OnBehalfOf string `json:"on_behalf_of,omitzero" doc:"Whom the calls are made for, or \"me\". Anyone but an admin must name themselves."`
	Tool       string `json:"tool,omitzero" doc:"One tool, or a pattern with * and ?, in any letter case."`
}

// Pause is a pause that is in force.
type Pause struct {
	ID         string    `json:"id" doc:"The pause's ID, by which it is lifted."`
	Reason     string    `json:"reason" doc:"Why calls are paused. Agents whose calls are refused can read it."`
	Client     string    `json:"client,omitzero" doc:"The client whose calls it stops. Absent if it stops any client's."`
	OnBehalfOf string    `json:"on_behalf_of,omitzero" doc:"The person for whom it stops calls. Absent if it stops anyone's."`
	Tool       string    `json:"tool,omitzero" doc:"The tool, or pattern of tools, that it stops. Absent if it stops any tool."`
	Summary    string    `json:"summary" doc:"Which calls it stops, in words."`
	PausedBy   string    `json:"paused_by" doc:"Who made it."`
	PausedAt   time.Time `json:"paused_at" doc:"When it was made."`
	CanResume  bool      `json:"can_resume" doc:"Whether the caller may lift it."`
	Hint       string    `json:"hint,omitzero" doc:"Set on a new pause whose tool matches no recent call, since it may be misspelled."`
}

// PauseList is pauses, newest first.
type PauseList struct {
	Items []Pause `json:"items" doc:"The pauses in force, newest first."`
}

// Pause stops calls. Once it returns, every replica refuses a matching call that it is asked about.
func (c *Client) Pause(ctx context.Context, pause NewPause) (Pause, error) {
	return send[Pause](ctx, c, request{method: http.MethodPost, path: "/pauses", body: pause})
}

// Pauses lists the pauses in force that concern the caller, newest first. Admins and auditors get all of them.
func (c *Client) Pauses(ctx context.Context) ([]Pause, error) {
	list, err := send[PauseList](ctx, c, request{method: http.MethodGet, path: "/pauses"})
	return list.Items, err
}

// Resume lifts a pause. An admin may lift any, and anyone else only their own.
func (c *Client) Resume(ctx context.Context, id string) error {
	_, err := send[nothing](ctx, c, request{method: http.MethodDelete, path: "/pauses/" + url.PathEscape(id)})
	return err
}
