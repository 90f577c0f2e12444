package api

import (
	"net/http"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/admin"
	"github.com/countersign-portal/countersign/internal/approval"
)

func (s *server) roleRoutes() {
	const tag = "Roles"
	route(s, operation{
		id: "getRoles", method: http.MethodGet, path: "/roles", tag: tag, summary: "See which people can approve under each rule", description: adminsOnly,
	}, func(r *request, _ nothing) (client.RoleMap, error) {
		found, err := s.Administration.Roles(r.ctx, r.caller)
		return client.RoleMap{PolicyVersion: found.PolicyVersion, Rules: convertAll(found.Rules, showCoverage), Roles: convertAll(found.Roles, showRole)}, err
	})
	route(s, operation{
		id: "forecastMappingRemoval", method: http.MethodGet, path: "/role-mappings/{id}/removal", tag: tag,
		summary: "See what removing a mapping would do", description: adminsOnly + " Nothing is changed.",
	}, func(r *request, p byID) (client.MappingRemoval, error) {
		found, err := s.Administration.ForecastRemoval(r.ctx, r.caller, p.ID)
		return client.MappingRemoval{
			Mapping: showMapping(found.Mapping), Losing: convertAll(found.Losing, showRoleHolder), Partial: found.Partial,
			Understaffed: convertAll(found.Understaffed, showCoverage), Voided: convertAll(found.Voided, showOpenShift),
			LosingVotes: convertAll(found.LosingVotes, showOpenShift),
		}, err
	})
}

func showCoverage(s admin.Coverage) client.RuleStaffing {
	return client.RuleStaffing{
		Rule: s.Rule.Name, Limit: s.OfLimit, Require: convertAll(s.Rule.Seats(), showSeat), Stages: showStageSeats(s.Rule.Stages()),
		Unfilled: convertAll(s.Unfilled, showSeat), Cause: s.Cause,
	}
}

func showRole(role admin.Role) client.Role {
	return client.Role{Name: role.Name, Rules: role.Rules, Limits: role.Limits, Mappings: convertAll(role.Mappings, showMapping), People: convertAll(role.People, showRoleHolder)}
}

func showRoleHolder(person approval.Authority) client.RoleHolder {
	return client.RoleHolder{ID: person.PersonID, Name: person.Name, Email: person.Email}
}
