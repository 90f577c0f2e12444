package api

import (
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
		description: auditorsToo,
	}, s.listPolicyVersions)
	route(s, operation{
		id: "diffPolicy", method: http.MethodGet, path: "/policy/diff", tag: tag, summary: "Compare two versions of the policy",
		description: auditorsToo,
	}, s.diffPolicy)
	routeWithBody(s, operation{
		id: "rollBackPolicy", mayWait: true, method: http.MethodPost, path: "/policy/rollback", tag: tag, summary: "Publish an earlier version again",
		description: adminsOnly + " Its text becomes the next version.",
	}, func(r *request, p basedOn, in client.PolicyRollback) (client.Published, error) {
		return r.publishing(p, func(replaces int) (int, error) {
			return s.Administration.RollBack(r.ctx, r.caller, in.Version, replaces)
		})
	})
	route(s, operation{
		id: "listStarterPolicies", method: http.MethodGet, path: "/policy/starters", tag: tag, summary: "List policies to begin from", description: adminsOnly,
	}, func(r *request, _ nothing) (client.StarterPolicyList, error) {
		starters := convertAll(starter.All(), func(p starter.Policy) client.StarterPolicy { return client.StarterPolicy(p) })
		return client.StarterPolicyList{Items: starters}, r.caller.RequireEditsPolicy()
	})
}

type versionPage struct {
	Cursor int `query:"cursor" minimum:"0" maximum:"2147483647" doc:"The next_cursor of the page before."`
}

func (s *server) listPolicyVersions(r *request, p versionPage) (list client.PolicyVersionList, err error) {
	page, next, err := s.Administration.PolicyHistory(r.ctx, r.caller, p.Cursor)
	list.Items = convertAll(page, func(p admin.PolicyVersion) client.PolicyVersion {
		return client.PolicyVersion{Version: p.Version, PublishedBy: p.PublishedBy, PublishedAt: p.PublishedAt.UTC()}
	})
	if next != 0 {
		list.NextCursor = new(strconv.Itoa(next))
	}
	return list, err
}

type versionPair struct {
	From int `query:"from" minimum:"0" maximum:"2147483647" doc:"The version to start from. The default is the one before to."`
	To   int `query:"to" minimum:"0" maximum:"2147483647" doc:"The version to compare it with. The default is the current one."`
}

func (s *server) diffPolicy(r *request, p versionPair) (client.PolicyDiff, error) {
	before, after, err := s.Administration.PolicyPair(r.ctx, r.caller, p.From, p.To)
	if err != nil {
		return client.PolicyDiff{}, err
	}
	name := func(p admin.PolicyVersion) string { return fmt.Sprintf("policy-%d.yaml", p.Version) }
	return client.PolicyDiff{From: before.Version, To: after.Version, Unified: revision.Unified(name(before), name(after), before.Source, after.Source)}, nil
}
