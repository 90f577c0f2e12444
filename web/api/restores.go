package api

import (
	"net/http"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/admin/restore"
)

func (s *server) restoreRoutes() {
	const tag = "Set-up"
	route(s, operation{
		id: "listRestores", method: http.MethodGet, path: "/restores", tag: tag,
		summary: "List the times that the database was restored", description: adminsOnly,
	}, func(r *request, _ nothing) (client.RestoreList, error) {
		found, err := s.Restores.List(r.ctx, r.caller)
		return client.RestoreList{Items: convertAll(found, showRestore)}, err
	})
	route(s, operation{
		id: "dismissRestore", method: http.MethodPost, path: "/restores/{id}/dismiss", tag: tag, status: http.StatusNoContent,
		summary: "Take a restore's banner off the admin pages", description: adminsOnly,
	}, func(r *request, p byID) (nothing, error) {
		return nothing{}, s.Restores.Dismiss(r.ctx, r.caller, p.ID)
	})
}

func showRestore(r restore.Restore) client.Restore {
	return client.Restore{
		ID: r.ID, NoticedAt: r.NoticedAt.UTC(), Cause: string(r.Cause), ApprovalsVoided: r.ApprovalsVoided,
		SessionsEnded: r.SessionsEnded, LastSeq: r.LastSeq, Losses: r.Losses(), DismissedAt: utc(r.DismissedAt),
	}
}
