// Package api serves /api/v1 and its OpenAPI description. The wire types are those of the public client package.
package api

import (
	"github.com/danielgtaylor/huma/v2"
	"github.com/labstack/echo/v4"

	"github.com/countersign-portal/countersign/web/auth"
	"github.com/countersign-portal/countersign/web/backend"
)

const prefix = "/api/v1"

type server struct {
	backend.Services
	Auth *auth.Handler
	echo *echo.Echo
	spec *huma.OpenAPI
	// described lists the operations in the order that they were added, for the reference page.
	described []*huma.Operation
}

// Register adds the routes to e. Their errors are for the server's error handler to pass to WriteProblem.
func Register(e *echo.Echo, signIn *auth.Handler, services backend.Services) {
	s := &server{Auth: signIn, Services: services, echo: e, spec: newSpec()}
	s.attemptRoutes()
	s.forwardAuthRoutes()
	s.approvalRoutes()
	s.reviewRoutes()
	s.commentRoutes()
	s.amendmentRoutes()
	s.executionRoutes()
	s.policyRoutes()
	s.limitRoutes()
	s.mappingRoutes()
	s.tokenRoutes()
	s.notificationRoutes()
	s.webhookRoutes()
	s.slackRoutes()
	s.simulationRoutes()
	s.setupRoutes()
	s.restoreRoutes()
	s.pauseRoutes()
	s.observationRoutes()
	s.peopleRoutes()
	s.passkeyRoutes()
	s.clientRoutes()
	s.eventRoutes()
	s.evidenceRoutes()
	s.reportRoutes()
	s.serveSpec()
	s.serveReference()
}
