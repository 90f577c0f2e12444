package api

import (
	"net/http"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/identity"
)

func (s *server) mappingRoutes() {
	const tag = "Roles"
	route(s, operation{
		id: "listRoleMappings", method: http.MethodGet, path: "/role-mappings", tag: tag, summary: "List role mappings", description: adminsOnly,
	}, func(r *request, _ nothing) (client.RoleMappingList, error) {
		mappings, err := s.People.Mappings(r.ctx, r.caller)
		return client.RoleMappingList{Items: convertAll(mappings, showMapping)}, err
	})
	routeWithBody(s, operation{
		id: "addRoleMapping", method: http.MethodPost, path: "/role-mappings", tag: tag, status: http.StatusCreated,
		summary: "Give a role to a group or an email address", description: adminsOnly + " Adding it again returns the same mapping. If it matches nobody, hint says why.",
	}, func(r *request, _ nothing, in client.NewRoleMapping) (client.RoleMapping, error) {
		mapping, err := s.People.AddMapping(r.ctx, r.caller, identity.Mapping{Role: in.Role, Group: in.Group, Email: in.Email})
		return showMapping(mapping), err
	})
	route(s, operation{
		id: "removeRoleMapping", method: http.MethodDelete, path: "/role-mappings/{id}", tag: tag, status: http.StatusNoContent,
		summary: "Take a role away", description: adminsOnly + " It acts at once, on unspent grants too.",
	}, func(r *request, p byID) (nothing, error) {
		return nothing{}, s.People.RemoveMapping(r.ctx, r.caller, p.ID)
	})
	s.roleRoutes()
}

func showMapping(mapping identity.Mapping) client.RoleMapping {
	return client.RoleMapping{ID: mapping.ID, Role: mapping.Role, Group: mapping.Group, Email: mapping.Email, Hint: mapping.Hint}
}
