package client

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"
	"time"
)

// Me is whoever a key, a token or a session belongs to. It has either Person or Key.
type Me struct {
	Admin  bool       `json:"admin" doc:"Whether the caller may use the admin routes now."`
	Person *Profile   `json:"person,omitzero" doc:"The caller, if they came with a session or a personal token."`
	Key    *CallerKey `json:"key,omitzero" doc:"The caller, if it came with a client key."`
}

// CallerKey is the client key that a request came with.
type CallerKey struct {
	ID             string `json:"id" doc:"The key's ID."`
	ClientID       string `json:"client_id" doc:"The client's ID."`
	Client         string `json:"client" doc:"The client's name."`
	OnBehalfOf     string `json:"on_behalf_of,omitzero" doc:"The address that the key fixes as the on_behalf_of of every call."`
	DefaultProfile string `json:"default_profile" doc:"The client_profile of a call that gives none."`
}

// Person is someone who has signed in, or whom the directory has pushed.
type Person struct {
	ID            string     `json:"id" doc:"The person's ID."`
	Name          string     `json:"name" doc:"Their name."`
	Email         string     `json:"email" doc:"Their email address, or empty if none is known."`
	EmailVerified bool       `json:"email_verified" doc:"Whether the address counts as verified."`
	Admin         bool       `json:"admin" doc:"Whether they are an admin."`
	Roles         []HeldRole `json:"roles" doc:"One entry for each mapping that gives a role. Empty while suspended or deactivated."`
	SignedInAt    time.Time  `json:"signed_in_at,omitzero" doc:"When they last signed in. Absent if they never have."`
	SuspendedAt   time.Time  `json:"suspended_at,omitzero" doc:"Set while an admin has the person suspended or offboarded."`
	OffboardedAt  time.Time  `json:"offboarded_at,omitzero" doc:"Set from an offboarding until the person is reinstated."`
	Deactivated   bool       `json:"deactivated" doc:"Whether the directory has deactivated or deleted the person."`
}

// HeldRole is one reason why a person holds a role.
type HeldRole struct {
	Role       string `json:"role" doc:"The role's name."`
	Source     string `json:"source" doc:"What confers it: group:NAME or email:ADDRESS."`
	Unverified bool   `json:"unverified" doc:"The group or address must be confirmed with the sign-in provider before it is relied on."`
}

// Profile is a person, and what was last said about them.
type Profile struct {
	Person
	Issuer       string          `json:"issuer" doc:"The sign-in provider that knows them. Empty if only the directory does."`
	Subject      string          `json:"subject" doc:"The provider's ID for them."`
	Groups       []string        `json:"groups" doc:"The groups that they are known to be in."`
	GroupsReadAt time.Time       `json:"groups_read_at" doc:"When their groups were last read from the sign-in provider."`
	Refreshable  bool            `json:"refreshable" doc:"Whether the groups can be read again without a sign-in."`
	InDirectory  bool            `json:"in_directory" doc:"Whether the directory reports changes to the person over SCIM."`
	Claims       json.RawMessage `json:"claims" doc:"Their claims, as the sign-in provider sent them."`
}

// PeopleFilter narrows the list of people.
type PeopleFilter struct {
	// Search is part of a name or an address.
	Search string
	// Suspended leaves only those who are suspended, offboarded or deactivated.
	Suspended bool
	Cursor    string
}

// PersonList is one page of people, by name.
type PersonList struct {
	Items      []Person `json:"items" doc:"The people on this page, by name."`
	NextCursor *string  `json:"next_cursor" doc:"What to send as cursor for the next page. Null on the last page."`
}

// Offboarding is what offboarding a person ends, besides their Slack link.
type Offboarding struct {
	Sessions int      `json:"sessions" doc:"How many browser sessions it ends."`
	Tokens   int      `json:"tokens" doc:"How many personal tokens it revokes."`
	KeyIDs   []string `json:"key_ids" doc:"Client keys that are fixed to the person, under any address that they have had, and admin keys that they created."`
	Canceled []string `json:"canceled_approval_ids" doc:"Open approvals that were asked for on the person's behalf."`
	Voided   []string `json:"voided_approval_ids" doc:"Other open approvals that the person approved, or that the revoked keys asked for. They go stale."`
}

func personPath(id string) string { return "/people/" + url.PathEscape(id) }

// Me says who the caller is.
func (c *Client) Me(ctx context.Context) (Me, error) {
	return send[Me](ctx, c, request{method: http.MethodGet, path: "/me"})
}

// People lists one page of people. Admins only.
func (c *Client) People(ctx context.Context, filter PeopleFilter) (PersonList, error) {
	return send[PersonList](ctx, c, request{method: http.MethodGet, path: "/people", query: map[string]string{
		"q": filter.Search, "suspended": strconv.FormatBool(filter.Suspended), "cursor": filter.Cursor,
	}})
}

// Person returns a profile. id is "me" for the caller; anyone else's takes an admin.
func (c *Client) Person(ctx context.Context, id string) (Profile, error) {
	return send[Profile](ctx, c, request{method: http.MethodGet, path: personPath(id)})
}

// PreviewOffboarding says what [Client.Offboard] would end now. Admins only.
func (c *Client) PreviewOffboarding(ctx context.Context, id string) (Offboarding, error) {
	return send[Offboarding](ctx, c, request{method: http.MethodGet, path: personPath(id) + "/offboard"})
}

// Offboard suspends a person and ends their sessions, tokens, keys, Slack link and open approvals, all or nothing. Admins only.
func (c *Client) Offboard(ctx context.Context, id string) (Offboarding, error) {
	return send[Offboarding](ctx, c, request{method: http.MethodPost, path: personPath(id) + "/offboard", wait: longestWait})
}

// Suspend takes a person's roles and sessions away until they are reinstated. Admins only.
func (c *Client) Suspend(ctx context.Context, id string) error {
	_, err := send[nothing](ctx, c, request{method: http.MethodPost, path: personPath(id) + "/suspend"})
	return err
}

// Reinstate lets a suspended or offboarded person sign in again. Admins only.
func (c *Client) Reinstate(ctx context.Context, id string) error {
	_, err := send[nothing](ctx, c, request{method: http.MethodPost, path: personPath(id) + "/reinstate"})
	return err
}
