package api

import (
	"cmp"
	"encoding/json"
	"net/http"
	"time"

	"github.com/shopspring/decimal"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/admin"
	"github.com/countersign-portal/countersign/internal/approval"
)

func (s *server) limitRoutes() {
	route(s, operation{
		id: "listLimits", method: http.MethodGet, path: "/limits", tag: "Policy", summary: "List how much of each limit is used",
		description: "One item for each key in use, limit by limit. A limit with no use in its window has one item, with an empty key. " + auditorsToo,
	}, s.listLimits)
}

type limitFilters struct {
	Name string `query:"name" doc:"Only this limit."`
	Key  string `query:"key" doc:"Only the keys that contain this text, in any letter case."`
	paged
	Limit int `query:"limit" minimum:"0" maximum:"200" doc:"The most items to return: 50 by default."`
}

func (s *server) listLimits(r *request, p limitFilters) (client.LimitList, error) {
	totals, next, err := s.Administration.Limits(r.ctx, r.caller, admin.LimitFilter{Name: p.Name, Key: p.Key}, p.Cursor, p.Limit)
	return client.LimitList{Items: convertAll(totals, showLimitTotal), NextCursor: nextCursor(next)}, err
}

func showLimitTotal(t admin.LimitTotal) client.LimitTotal {
	return client.LimitTotal{
		Name: t.Limit.Name, Key: t.Key, Used: exact(t.Used), Max: exact(t.Limit.Max), Remaining: exact(t.Remaining()),
		PerSeconds: int(t.Limit.Per / time.Second), Sum: t.Limit.Sum(), Over: string(t.Limit.Over),
	}
}

func showLimitUses(a *approval.Approval) []client.LimitUse {
	asOf := cmp.Or(a.LimitsReadAt, &a.RequestedAt).UTC()
	return convertAll(a.Requirement.Limits, func(u approval.LimitUse) client.LimitUse {
		return client.LimitUse{
			Name: u.Name, Key: u.Key, Used: exact(u.Used), Amount: exact(u.Amount), Max: exact(u.Max),
			PerSeconds: int(u.Per / time.Second), GoesOver: u.Over(), Masked: u.Masked, AsOf: asOf,
		}
	})
}

func exact(number decimal.Decimal) json.Number { return json.Number(number.String()) }
