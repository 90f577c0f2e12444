package api

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/policy"
)

type (
	byVersion struct {
		Version int `query:"version" minimum:"0" maximum:"2147483647" doc:"The version to read. The default is the current one."`
	}
	basedOn struct {
		ETag string `header:"If-Match" doc:"The version that this edit started from. If another has been published since, the answer is 412."`
	}
)

func (s *server) policyRoutes() {
	const tag = "Policy"
	route(s, operation{
		id: "getPolicy", method: http.MethodGet, path: "/policy", tag: tag, summary: "Read the policy",
		description: auditorsToo + " The ETag is the version.",
	}, s.getPolicy)
	routeWithBody(s, operation{
		id: "publishPolicy", mayWait: true, method: http.MethodPut, path: "/policy", tag: tag, summary: "Publish a new version of the policy",
		description: adminsOnly + " Pending requests are re-routed.",
	}, s.publishPolicy)
	s.historyRoutes()
	// Editors fetch the schema with no credentials.
	s.echo.GET("/api/policy.schema.json", func(c echo.Context) error { return c.JSONBlob(http.StatusOK, []byte(policy.Schema)) })
}

func (s *server) getPolicy(r *request, p byVersion) (yamlText, error) {
	published, err := s.Administration.Policy(r.ctx, r.caller, p.Version)
	if err != nil {
		return nil, err
	}
	r.tagVersion(published.Version)
	return yamlText(published.Source), nil
}

func (s *server) publishPolicy(r *request, p basedOn, source yamlText) (client.Published, error) {
	return r.publishing(p, func(replaces int) (int, error) { return s.Administration.Publish(r.ctx, r.caller, source, replaces) })
}

// publishing passes on the version that If-Match names, and tags the reply with the new one.
func (r *request) publishing(base basedOn, publish func(replaces int) (int, error)) (published client.Published, err error) {
	var replaces int
	if tag := base.ETag; tag != "" && tag != "*" {
		// A proxy that compresses the reply weakens its ETag.
		if replaces, err = strconv.Atoi(strings.Trim(strings.TrimPrefix(tag, "W/"), `"`)); err != nil || replaces < 1 {
			return published, problem.New(problem.VersionConflict, `If-Match must be a policy's ETag, such as "3".`)
		}
	}
	if published.Version, err = publish(replaces); err == nil {
		r.tagVersion(published.Version)
	}
	return published, err
}

func (r *request) tagVersion(version int) {
	r.Response().Header().Set("ETag", fmt.Sprintf(`"%d"`, version))
}
