package client

import (
	"context"
	"net/http"
	"net/url"
)

// NewRoleMapping gives a role to the members of a group, or to whoever has a verified email address.
type NewRoleMapping struct {
	Role  string `json:"role"`
	Group string `json:"group,omitzero"`
	Email string `json:"email,omitzero"`
}

// RoleMapping is a mapping that is in force.
type RoleMapping struct {
	ID    string `json:"id"`
	Role  string `json:"role"`
	Group string `json:"group,omitzero"`
	Email string `json:"email,omitzero"`
	Hint  string `json:"hint,omitzero" doc:"Why the mapping gives its role to nobody. Absent if it gives it to someone."`
}

// RoleMappingList is every mapping.
type RoleMappingList struct {
	Items []RoleMapping `json:"items"`
}

// RoleMappings lists every mapping. Admins only.
func (c *Client) RoleMappings(ctx context.Context) ([]RoleMapping, error) {
	list, err := send[RoleMappingList](ctx, c, request{method: http.MethodGet, path: "/role-mappings"})
	return list.Items, err
}

// AddRoleMapping gives a role. Adding it again returns the same mapping. Admins only.
func (c *Client) AddRoleMapping(ctx context.Context, mapping NewRoleMapping) (RoleMapping, error) {
	return send[RoleMapping](ctx, c, request{method: http.MethodPost, path: "/role-mappings", body: mapping})
}

// RemoveRoleMapping takes a role away at once, from unspent grants too. Admins only.
func (c *Client) RemoveRoleMapping(ctx context.Context, id string) error {
	_, err := send[nothing](ctx, c, request{method: http.MethodDelete, path: "/role-mappings/" + url.PathEscape(id)})
	return err
}
