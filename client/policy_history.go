package client

import (
	"context"
	"net/http"
	"time"
)

// PolicyVersion says who published a version, and when.
type PolicyVersion struct {
	Version     int       `json:"version" doc:"The version's number."`
	PublishedBy string    `json:"published_by" doc:"Who published it."`
	PublishedAt time.Time `json:"published_at" doc:"When it was published."`
}

// PolicyVersionList is one page of versions, newest first.
type PolicyVersionList struct {
	Items      []PolicyVersion `json:"items" doc:"The versions on this page, newest first."`
	NextCursor *string         `json:"next_cursor" doc:"What to send as cursor for the next page. Null on the last page."`
}

// PolicyDiff is how one version's text differs from another's.
type PolicyDiff struct {
	From    int    `json:"from" doc:"The version that the diff starts from."`
	To      int    `json:"to" doc:"The version that it leads to."`
	Unified string `json:"unified" doc:"A unified diff. Empty if the texts differ only in line ends or a byte order mark."`
}

// PolicyRollback names the version to go back to.
type PolicyRollback struct {
	Version int `json:"version" minimum:"1" doc:"The version whose text is to be published again."`
}

// StarterPolicy is a policy to begin from.
type StarterPolicy struct {
	Name    string `json:"name" doc:"The starter's short name."`
	Title   string `json:"title" doc:"Its name for people."`
	Summary string `json:"summary" doc:"What it is for."`
	Source  string `json:"source" doc:"The YAML."`
}

// StarterPolicyList is every starter policy.
type StarterPolicyList struct {
	Items []StarterPolicy `json:"items" doc:"Every starter policy."`
}

// PolicyVersions lists one page of versions. cursor is empty, or the NextCursor of the page before. Admins and auditors only.
func (c *Client) PolicyVersions(ctx context.Context, cursor string) (PolicyVersionList, error) {
	return send[PolicyVersionList](ctx, c, request{method: http.MethodGet, path: "/policy/versions", query: map[string]string{"cursor": cursor}})
}

// DiffPolicy compares two versions. With 0, to is the current version, and from the one before to. Admins and auditors only.
func (c *Client) DiffPolicy(ctx context.Context, from, to int) (PolicyDiff, error) {
	query := map[string]string{"from": unlessZero(from), "to": unlessZero(to)}
	return send[PolicyDiff](ctx, c, request{method: http.MethodGet, path: "/policy/diff", query: query})
}

// RollBackPolicy publishes an earlier version's text as the next version. replaces is as for [Client.PublishPolicy]. Admins only.
func (c *Client) RollBackPolicy(ctx context.Context, to, replaces int) (Published, error) {
	return send[Published](ctx, c, request{method: http.MethodPost, path: "/policy/rollback", body: PolicyRollback{Version: to}, header: ifMatch(replaces)})
}

// StarterPolicies lists the policies to begin from. Admins only.
func (c *Client) StarterPolicies(ctx context.Context) ([]StarterPolicy, error) {
	list, err := send[StarterPolicyList](ctx, c, request{method: http.MethodGet, path: "/policy/starters"})
	return list.Items, err
}
