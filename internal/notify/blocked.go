package notify

import (
	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

// Block says when a channel's failed jobs cannot be sent as things stand. why is SQL over the row j of river_job that
// gives a sentence for an admin, or NULL if the job can be sent.
func (h *Hub) Block(channel string, why clause.Expr) {
	h.whyBlocked = gorm.Expr("CASE WHEN j.queue = ? THEN (?) ELSE ? END", channel, why, h.whyBlocked)
}

// Off blocks all the jobs of a channel that is not set up, since no worker would take them.
func (h *Hub) Off(channel, why string) { h.Block(channel, gorm.Expr("?::text", why)) }
