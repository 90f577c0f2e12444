package notify

import "context"

// Backlog counts, for each channel, the jobs that are due, running, postponed or to be retried. It leaves out
// reminders whose time has not come. River has no call that counts jobs, so this reads its table.
func (h *Hub) Backlog(ctx context.Context) (map[string]int, error) {
	var rows []struct {
		Queue string
		Count int
	}
	err := h.config.DB.Query(ctx).Table("river_job").Select("queue, count(*)").Group("queue").
		Where("state IN ('available', 'running', 'retryable', 'scheduled')").
		Where("scheduled_at <= now() OR attempted_at IS NOT NULL").Find(&rows).Error
	if err != nil {
		return nil, err
	}
	counts := map[string]int{}
	for name := range h.queues {
		counts[name] = 0
	}
	for _, row := range rows {
		counts[row.Queue] = row.Count
	}
	return counts, nil
}
