package client

import (
	"context"
	"net/http"
	"net/url"
)

// RoleMap joins the policy's rules to the people who can approve under them.
type RoleMap struct {
	PolicyVersion int            `json:"policy_version" doc:"The version of the policy that the rules are from."`
	Rules         []RuleStaffing `json:"rules" doc:"The rules and then the limits that ask for approval, in the policy's order."`
	Roles         []Role         `json:"roles" doc:"The roles that the policy names or a mapping gives."`
}

// RuleStaffing says whether enough people could approve under a rule or a limit.
type RuleStaffing struct {
	Rule     string   `json:"rule" doc:"The name of the rule or the limit."`
	Limit    bool     `json:"limit,omitzero" doc:"rule is the name of a limit."`
	Require  []Seat   `json:"require" doc:"The seats that it asks for."`
	Stages   [][]Seat `json:"stages,omitzero" doc:"The seats of each stage, if there are several."`
	Unfilled []Seat   `json:"unfilled" doc:"The seats that would stay empty if everyone approved, or else the role that it escalates to, if nobody holds that."`
	Cause    string   `json:"cause,omitzero" doc:"Why, unless the reason is just that too few people hold the roles."`
}

// Role is one role, what asks for it and who holds it.
type Role struct {
	Name     string        `json:"name" doc:"The role's name."`
	Rules    []string      `json:"rules" doc:"The rules that ask for it."`
	Limits   []string      `json:"limits" doc:"The limits that ask for it."`
	Mappings []RoleMapping `json:"mappings" doc:"The mappings that give it."`
	People   []RoleHolder  `json:"people" doc:"The people who hold it."`
}

// RoleHolder is a person who holds a role.
type RoleHolder struct {
	ID    string `json:"id" doc:"The person's ID."`
	Name  string `json:"name" doc:"Their name."`
	Email string `json:"email" doc:"Their email address."`
}

// MappingRemoval is what removing a mapping would do.
type MappingRemoval struct {
	Mapping      RoleMapping    `json:"mapping" doc:"The mapping that would be removed."`
	Losing       []RoleHolder   `json:"losing" doc:"The people who hold the role through nothing else."`
	Understaffed []RuleStaffing `json:"understaffed" doc:"The rules and limits that would have more empty seats than now."`
	Voided       []OpenShift    `json:"voided" doc:"The grants that could no longer be released."`
	LosingVotes  []OpenShift    `json:"losing_votes" doc:"The pending requests on which a vote would stop counting."`
	Partial      bool           `json:"partial" doc:"A limit was reached before every open approval had been looked at."`
}

// Roles reads the map of rules, roles, mappings and people. Admins only.
func (c *Client) Roles(ctx context.Context) (RoleMap, error) {
	return send[RoleMap](ctx, c, request{method: http.MethodGet, path: "/roles"})
}

// ForecastMappingRemoval says what removing a mapping would do, and changes nothing. Admins only.
func (c *Client) ForecastMappingRemoval(ctx context.Context, id string) (MappingRemoval, error) {
	return send[MappingRemoval](ctx, c, request{method: http.MethodGet, path: "/role-mappings/" + url.PathEscape(id) + "/removal"})
}
