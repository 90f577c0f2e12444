package client

import (
	"context"
	"encoding/json"
	"net/http"
)

// ProposedEdits is an amendment to preview.
type ProposedEdits struct {
	Edits map[string]json.RawMessage `json:"edits" doc:"The new value at each JSON pointer into the arguments."`
}

// AmendmentPreview is the request that an amendment would open.
type AmendmentPreview struct {
	Title            string          `json:"title" doc:"The title that the new request would have."`
	ArgumentsSummary json.RawMessage `json:"arguments_summary" doc:"The edited arguments, masked."`
	Changes          []ReviewChange  `json:"changes" doc:"What the edits change, 100 at most. Their pointers lead into the arguments."`
	MoreChanges      bool            `json:"more_changes,omitzero" doc:"There are more changes than are listed."`
	Rule             string          `json:"rule" doc:"The rule that would ask for approval of the edited call."`
	Risk             string          `json:"risk" doc:"The risk that the edited call would have."`
	Require          []Seat          `json:"require" doc:"The seats that the new request would ask for."`
	Approves         bool            `json:"approves" doc:"Whether it would have the caller's approval."`
	StillNeeded      []Seat          `json:"still_needed" doc:"The seats that would be left empty. With none, it would be granted at once."`
}

// ReviewAmendment joins a request to the one that it amends, or to the one that amends it.
type ReviewAmendment struct {
	ApprovalID  string         `json:"approval_id,omitzero" doc:"The other request. Absent if the caller may not see it."`
	Name        string         `json:"name" doc:"Who amended the call."`
	Email       string         `json:"email" doc:"The email address of whoever amended the call."`
	Reason      string         `json:"reason,omitzero" doc:"Why they amended it."`
	Changes     []ReviewChange `json:"changes" doc:"What they changed: 100 at most, and none once either request is erased. Their pointers lead into the arguments."`
	MoreChanges bool           `json:"more_changes,omitzero" doc:"There are more changes than are listed."`
}

// PreviewAmendment says what deciding [Amend] with these edits would do, and changes nothing. It fails as that would.
func (c *Client) PreviewAmendment(ctx context.Context, approvalID string, edits map[string]json.RawMessage) (AmendmentPreview, error) {
	return send[AmendmentPreview](ctx, c, request{method: http.MethodPost, path: approvalPath(approvalID) + "/preview-amendment", body: ProposedEdits{edits}})
}
