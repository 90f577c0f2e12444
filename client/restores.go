package client

import (
	"context"
	"fmt"
	"net/http"
	"time"
)

// Restore is one occasion on which the portal found that its database had gone back to an earlier state.
type Restore struct {
	ID              int64     `json:"id" doc:"The restore's ID, by which it is dismissed."`
	NoticedAt       time.Time `json:"noticed_at" doc:"When the portal noticed it."`
	Cause           string    `json:"cause" doc:"How the portal knew: dump_loaded, new_timeline, directory_copied, history_shorter or declared."`
	ApprovalsVoided int       `json:"approvals_voided" doc:"How many open approvals went stale because of it."`
	SessionsEnded   int64     `json:"sessions_ended" doc:"How many browser sessions it ended."`
	LastSeq         int64     `json:"last_seq" doc:"The last audit event that was kept. Readers of /events go back to it."`
	Losses          []string  `json:"losses" doc:"What the restore undid, and what to do about each."`
	DismissedAt     time.Time `json:"dismissed_at,omitzero" doc:"When an admin took its banner off."`
}

// RestoreList is every restore, newest first.
type RestoreList struct {
	Items []Restore `json:"items" doc:"Every restore, newest first."`
}

// Restores lists every restore, newest first. Admins only.
func (c *Client) Restores(ctx context.Context) ([]Restore, error) {
	list, err := send[RestoreList](ctx, c, request{method: http.MethodGet, path: "/restores"})
	return list.Items, err
}

// DismissRestore takes a restore's banner off the admin pages. Admins only.
func (c *Client) DismissRestore(ctx context.Context, id int64) error {
	_, err := send[nothing](ctx, c, request{method: http.MethodPost, path: fmt.Sprintf("/restores/%d/dismiss", id)})
	return err
}
