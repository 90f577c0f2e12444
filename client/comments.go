package client

import (
	"context"
	"net/http"
	"time"
)

// NewComment is a comment as it is submitted.
type NewComment struct {
	Text string `json:"text" doc:"The comment, of up to 2,000 bytes. Secrets in it are masked."`
}

// Comment is what a person wrote about an approval. No client key can read it.
type Comment struct {
	ID        string    `json:"id" doc:"The comment's ID."`
	Name      string    `json:"name" doc:"Who wrote it."`
	Email     string    `json:"email" doc:"Their email address."`
	Text      string    `json:"text" doc:"What they wrote, with secrets masked."`
	WrittenAt time.Time `json:"written_at" doc:"When they wrote it."`
}

// CommentList is all of an approval's comments, oldest first.
type CommentList struct {
	Items []Comment `json:"items" doc:"The comments, oldest first."`
}

// Comment adds a comment to an approval, as a person who may see it.
func (c *Client) Comment(ctx context.Context, approvalID, text string) (Comment, error) {
	return send[Comment](ctx, c, request{method: http.MethodPost, path: approvalPath(approvalID) + "/comments", body: NewComment{text}})
}

// Comments reads an approval's comments, as a person who may see it.
func (c *Client) Comments(ctx context.Context, approvalID string) (CommentList, error) {
	return send[CommentList](ctx, c, request{method: http.MethodGet, path: approvalPath(approvalID) + "/comments"})
}
