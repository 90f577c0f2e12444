package client

import (
	"context"
	"net/http"
	"net/url"
	"time"
)

// NewRoleMapping gives a role to the members of a group, or to whoever has a verified email address.
type NewRoleMapping struct {
	Role      string    `json:"role" doc:"The role to give, in any letter case."`
	Group     string    `json:"group,omitzero" doc:"The group whose members get it, by its exact name. Give this or email."`
	Email     string    `json:"email,omitzero" doc:"The verified email address that gets it, in any letter case. Give this or group."`
	ExpiresAt time.Time `json:"expires_at,omitzero" doc:"When the mapping ends by itself. By default it does not."`
}

// RoleMapping is a mapping that is in force.
type RoleMapping struct {
	ID        string    `json:"id" doc:"The mapping's ID."`
	Role      string    `json:"role" doc:"The role that it gives."`
	Group     string    `json:"group,omitzero" doc:"The group whose members get the role."`
	Email     string    `json:"email,omitzero" doc:"The verified email address that gets the role."`
	ExpiresAt time.Time `json:"expires_at,omitzero" doc:"When the mapping ends by itself."`
	Hint      string    `json:"hint,omitzero" doc:"Why the mapping gives its role to nobody. Absent if it gives it to someone."`
}

// RoleMappingList is every mapping.
type RoleMappingList struct {
	Items []RoleMapping `json:"items" doc:"Every mapping that is in force."`
}

// RoleMappingSet is all the mappings that there should be.
type RoleMappingSet struct {
	Mappings   []NewRoleMapping `json:"mappings" maxItems:"10000" doc:"All the mappings that there should be. Any that is not listed is removed."`
	DryRun     bool             `json:"dry_run,omitzero" doc:"Only say what would change."`
	AllowEmpty bool             `json:"allow_empty,omitzero" doc:"Lets an empty list remove every mapping."`
}

// RoleMappingDifference is how a set differs from the mappings that were in force.
type RoleMappingDifference struct {
	Added     []RoleMapping        `json:"added" doc:"The new mappings. In a dry run they have no id."`
	Changed   []ChangedRoleMapping `json:"changed" doc:"The mappings whose end is set, moved or dropped."`
	Removed   []RoleMapping        `json:"removed" doc:"The mappings that the set does not list."`
	Expired   []RoleMapping        `json:"expired" doc:"The set's entries whose end has passed. They count as left out, and have no id."`
	Unchanged int                  `json:"unchanged" doc:"How many mappings stay as they are."`
}

// ChangedRoleMapping is a mapping with its new end.
type ChangedRoleMapping struct {
	RoleMapping
	PreviousExpiresAt time.Time `json:"previous_expires_at,omitzero" doc:"The end that it had, if any."`
}

// ApplyRoleMappings makes the mappings equal a set, as one change. Admins only.
func (c *Client) ApplyRoleMappings(ctx context.Context, set RoleMappingSet) (RoleMappingDifference, error) {
	return send[RoleMappingDifference](ctx, c, request{method: http.MethodPut, path: "/role-mappings", body: set})
}

// RoleMappings lists every mapping. Admins only.
func (c *Client) RoleMappings(ctx context.Context) ([]RoleMapping, error) {
	list, err := send[RoleMappingList](ctx, c, request{method: http.MethodGet, path: "/role-mappings"})
	return list.Items, err
}

// AddRoleMapping gives a role. Adding it again returns the same mapping, with the end that is given now. Admins only.
func (c *Client) AddRoleMapping(ctx context.Context, mapping NewRoleMapping) (RoleMapping, error) {
	return send[RoleMapping](ctx, c, request{method: http.MethodPost, path: "/role-mappings", body: mapping})
}

// RemoveRoleMapping takes a role away at once, from unspent grants too. Admins only.
func (c *Client) RemoveRoleMapping(ctx context.Context, id string) error {
	_, err := send[nothing](ctx, c, request{method: http.MethodDelete, path: "/role-mappings/" + url.PathEscape(id)})
	return err
}
