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
		id: "addRoleMapping", mayWait: true, method: http.MethodPost, path: "/role-mappings", tag: tag, status: http.StatusCreated,
		summary: "Give a role to a group or an email address", description: adminsOnly + " Adding it again returns the same mapping, with the expires_at that is given now, or none. If it matches nobody, hint says why.",
	}, func(r *request, _ nothing, in client.NewRoleMapping) (client.RoleMapping, error) {
		mapping, err := s.Administration.AddMapping(r.ctx, r.caller, parseMapping(in))
		return showMapping(mapping), err
	})
	routeWithBody(s, operation{
		id: "applyRoleMappings", mayWait: true, method: http.MethodPut, path: "/role-mappings", tag: tag,
		summary: "Make the mappings equal a list", description: adminsOnly + " It is one change, which happens whole or not at all.",
	}, s.applyMappings)
	route(s, operation{
		id: "removeRoleMapping", method: http.MethodDelete, path: "/role-mappings/{id}", tag: tag, status: http.StatusNoContent,
		summary: "Take a role away", description: adminsOnly + " It acts at once, on unspent grants too.",
	}, func(r *request, p byID) (nothing, error) {
		return nothing{}, s.Administration.RemoveMapping(r.ctx, r.caller, p.ID)
	})
	s.roleRoutes()
}

func (s *server) applyMappings(r *request, _ nothing, in client.RoleMappingSet) (client.RoleMappingDifference, error) {
	apply := s.Administration.ApplyMappings
	if in.DryRun {
		apply = s.People.CompareMappings
	}
	difference, err := apply(r.ctx, r.caller, identity.MappingSet{Mappings: convertAll(in.Mappings, parseMapping), AllowEmpty: in.AllowEmpty})
	return showMappingDifference(difference), err
}

func parseMapping(in client.NewRoleMapping) identity.Mapping {
	return identity.Mapping{Role: in.Role, Group: in.Group, Email: in.Email, ExpiresAt: optionalTime(in.ExpiresAt)}
}

func showMappingDifference(d identity.MappingDifference) client.RoleMappingDifference {
	return client.RoleMappingDifference{
		Added: convertAll(d.Added, showMapping), Removed: convertAll(d.Removed, showMapping), Expired: convertAll(d.Expired, showMapping),
		Changed: convertAll(d.Moved, func(moved identity.MovedEnd) client.ChangedRoleMapping {
			return client.ChangedRoleMapping{RoleMapping: showMapping(moved.Mapping), PreviousExpiresAt: utc(moved.Was)}
		}),
		Unchanged: d.Unchanged,
	}
}

func showMapping(mapping identity.Mapping) client.RoleMapping {
	return client.RoleMapping{
		ID: mapping.ID, Role: mapping.Role, Group: mapping.Group, Email: mapping.Email, ExpiresAt: utc(mapping.ExpiresAt), Hint: mapping.Hint,
	}
}
