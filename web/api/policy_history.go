package api

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/admin"
	"github.com/countersign-portal/countersign/internal/policy/revision"
	"github.com/countersign-portal/countersign/internal/policy/starter"
)

func (s *server) historyRoutes() {
	const tag = "Policy"
	route(s, operation{
		id: "listPolicyVersions", method: http.MethodGet, path: "/policy/versions", tag: tag, summary: "List the policy's versions",
		description: auditorsToo, query: []parameter{cursorParameter},
	}, s.listPolicyVersions)
	route(s, operation{
		id: "diffPolicy", method: http.MethodGet, path: "/policy/diff", tag: tag, summary: "Compare two versions of the policy",
		description: auditorsToo,
		query:       []parameter{{"from", "integer", "The default is the version before to."}, {"to", "integer", "The default is the current version."}},
	}, s.diffPolicy)
	route(s, operation{
		id: "rollBackPolicy", method: http.MethodPost, path: "/policy/rollback", tag: tag, summary: "Publish an earlier version again",
		description: adminsOnly + " Its text becomes the next version.", headers: []parameter{ifMatchParameter},
	}, func(r *request, in client.PolicyRollback) (client.Published, error) {
		return r.publishing(func(replaces int) (int, error) {
			return s.Administration.RollBack(r.ctx, r.caller, in.Version, replaces)
		})
	})
	route(s, operation{
		id: "listStarterPolicies", method: http.MethodGet, path: "/policy/starters", tag: tag, summary: "List policies to begin from", description: adminsOnly,
	}, func(r *request, _ nothing) (client.StarterPolicyList, error) {
		starters := convertAll(starter.All(), func(p starter.Policy) client.StarterPolicy { return client.StarterPolicy(p) })
		return client.StarterPolicyList{Items: starters}, r.caller.RequireAdmin()
	})
}

func (s *server) listPolicyVersions(r *request, _ nothing) (list client.PolicyVersionList, err error) {
	cursor, err := r.number("cursor")
	if err != nil {
		return list, err
	}
	page, next, err := s.Administration.PolicyHistory(r.ctx, r.caller, cursor)
	list.Items = convertAll(page, func(p admin.PolicyVersion) client.PolicyVersion {
		return client.PolicyVersion{Version: p.Version, PublishedBy: p.PublishedBy, PublishedAt: p.PublishedAt.UTC()}
	})
	if next != 0 {
		list.NextCursor = new(strconv.Itoa(next))
	}
	return list, err
}

func (s *server) diffPolicy(r *request, _ nothing) (client.PolicyDiff, error) {
	from, badFrom := r.number("from")
	to, badTo := r.number("to")
	if err := cmp.Or(badFrom, badTo); err != nil {
		return client.PolicyDiff{}, err
	}
	before, after, err := s.Administration.PolicyPair(r.ctx, r.caller, from, to)
	if err != nil {
		return client.PolicyDiff{}, err
	}
	name := func(p admin.PolicyVersion) string { return fmt.Sprintf("policy-%d.yaml", p.Version) }
	return client.PolicyDiff{From: before.Version, To: after.Version, Unified: revision.Unified(name(before), name(after), before.Source, after.Source)}, nil
}
