package client

import (
	"context"
	"net/http"
	"net/url"
	"time"
)

// PendingChange is the portal's answer, with status 202, to an admin's change that must first be approved. Nothing has
// changed. Methods return it as their error, so it is never taken for success. [Client.Approval] tells what becomes of it.
type PendingChange struct {
	ApprovalID  string    `json:"approval_id" doc:"The request. It is consumed once the portal has applied the change."`
	ApprovalURL string    `json:"approval_url" doc:"The request's page, for its approvers."`
	Title       string    `json:"title" doc:"What the change is, in one line."`
	ExpiresAt   time.Time `json:"expires_at" doc:"The request's deadline."`
	Detail      string    `json:"detail" doc:"Whose approval it needs, in words."`
}

func (p *PendingChange) Error() string { return p.Detail + " See " + p.ApprovalURL }

// CollectKey returns, once, the key that an approved change created or rotated. Only the change's author may.
func (c *Client) CollectKey(ctx context.Context, approvalID string) (IssuedKey, error) {
	return send[IssuedKey](ctx, c, request{method: http.MethodPost, path: "/approvals/" + url.PathEscape(approvalID) + "/collect-key"})
}
