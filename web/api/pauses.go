package api

import (
	"net/http"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/admin"
	"github.com/countersign-portal/countersign/internal/store"
)

func (s *server) pauseRoutes() {
	const tag = "Pauses"
	routeWithBody(s, operation{
		id: "pause", method: http.MethodPost, path: "/pauses", tag: tag, status: http.StatusCreated, summary: "Pause calls",
		description: "From the answer on, every replica refuses matching calls with paused. Admins pause anything, and other people the calls made for themselves.",
	}, func(r *request, _ nothing, in client.NewPause) (client.Pause, error) {
		pause, err := s.Administration.Pause(r.ctx, r.caller, admin.NewPause(in))
		if err != nil {
			return client.Pause{}, err
		}
		shown := r.showPause(pause)
		shown.Hint = s.Administration.HintsOn(r.ctx, r.caller, pause)[pause.ID]
		return shown, nil
	})
	route(s, operation{
		id: "listPauses", method: http.MethodGet, path: "/pauses", tag: tag, summary: "List the pauses in force",
		description: "Admins and auditors get all. Others get none that names another person or, for a key, another client.",
	}, func(r *request, _ nothing) (client.PauseList, error) {
		pauses, err := s.Administration.Pauses(r.ctx, r.caller)
		return client.PauseList{Items: convertAll(pauses, r.showPause)}, err
	})
	route(s, operation{
		id: "resume", mayWait: true, method: http.MethodDelete, path: "/pauses/{id}", tag: tag, status: http.StatusNoContent,
		summary: "Lift a pause", description: "An admin may lift any, and anyone else only their own.",
	}, func(r *request, p byID) (nothing, error) {
		return nothing{}, s.Administration.Resume(r.ctx, r.caller, p.ID)
	})
}

func (r *request) showPause(p store.Pause) client.Pause {
	return client.Pause{
		ID: p.ID, Reason: p.Reason, Client: p.Client, OnBehalfOf: p.OnBehalfOf, Tool: p.Tool, Summary: p.Summary(),
		PausedBy: p.PausedBy, PausedAt: p.PausedAt.UTC(), CanResume: admin.MayResume(r.caller, p),
	}
}
