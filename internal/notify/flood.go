package notify

import (
	"context"
	"slices"
	"time"

	"gorm.io/gorm/clause"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/policy"
)

const (
	// Past floodSize requests from one client in floodWindow, an audience gets a summary of the rest.
	floodSize   = 10
	floodWindow = time.Minute
	// A flood that goes on gets a new summary this often, since people stop looking at an old message.
	summaryLife = time.Hour
	// Changes within this time share one edit of a summary, which leaves a service's rate limit to other messages.
	summaryDelay = 2 * time.Second
)

// FloodCause says why a summary was sent. It follows the name of a client.
const FloodCause = "has made more than ten requests in a minute"

// Flood counts the requests that a summary covers, by their status.
type Flood map[approval.Status]int

// Total is how many requests the summary covers.
func (f Flood) Total() (total int) {
	for _, count := range f {
		total += count
	}
	return total
}

// traffic is what one audience has heard from one client in the last floodWindow.
type traffic struct {
	Audience string
	// Requests stops counting at floodSize.
	Requests int
	// SummaryID is the summary that further requests join, if there is one.
	SummaryID *string
}

// neverSummarized reports whether a request has its own messages even in a flood. An amendment and an override are
// a person's doing, not the agent's.
func neverSummarized(a *approval.Approval) bool {
	return a.Requirement.Risk == policy.Critical || a.Amends != "" || a.Override() != nil
}

// introduces reports whether such a message can be the first that its audience hears of a request.
func (k messageKey) introduces() bool {
	_, isPerson := k.personID()
	return k.Purpose == Ask || k.Purpose == Result && isPerson
}

// limitFlood turns the messages that a request calls for into the rows to record. Where an audience is flooded, the
// request's first message joins a summary, and its later ones are left out. Each turn starts that afresh. The
// caller holds lockMessagesOfClient.
func (p *planner) limitFlood(tx *database.Tx, a *approval.Approval, known []messageRow, wanted []messageKey) ([]messageRow, error) {
	introduced, summarized := map[string]bool{}, map[string]bool{}
	for _, row := range known {
		if row.Key.introduces() {
			introduced[row.Key.Audience] = true
		}
		if row.SummaryID != nil {
			summarized[row.Key.Audience] = !neverSummarized(a)
		}
	}
	isFirst := func(key messageKey) bool {
		return key.introduces() && !introduced[key.Audience] || key.startsTurn(known)
	}
	var newAudiences []string
	for _, key := range wanted {
		if isFirst(key) {
			newAudiences = append(newAudiences, key.Audience)
		}
	}
	heard, now, err := p.readTraffic(tx, a.ClientID, newAudiences)
	if err != nil {
		return nil, err
	}

	var rows []messageRow
	for _, key := range wanted {
		if summarized[key.Audience] && !isFirst(key) {
			continue
		}
		row, recent := p.newRow(a.ID, key), heard[key.Audience]
		if isFirst(key) {
			row.ClientID, row.CountedAt = &a.ClientID, &now
		}
		if isFirst(key) && recent.Requests >= floodSize && !neverSummarized(a) {
			if recent.SummaryID == nil {
				summary := p.newRow(a.ID, messageKey{Purpose: Summary, Audience: key.Audience})
				rows, recent.SummaryID = append(rows, summary), &summary.ID
			}
			row.SummaryID, row.Closed, summarized[key.Audience] = recent.SummaryID, true, true
		}
		rows = append(rows, row)
	}
	return rows, nil
}

func (p *planner) readTraffic(tx *database.Tx, clientID string, audiences []string) (byAudience map[string]traffic, now time.Time, err error) {
	if len(audiences) == 0 {
		return nil, now, nil
	}
	if now, err = tx.Now(); err != nil {
		return nil, now, err
	}
	var found []traffic
	err = tx.Query().Raw(recentTraffic, map[string]any{
		"client": clientID, "channel": p.Name, "most": floodSize, "since": now.Add(-floodWindow), "opened_since": now.Add(-summaryLife),
		"audiences": clause.Expr{SQL: "ARRAY[?]::text[]", Vars: []any{audiences}, WithoutParentheses: true},
	}).Scan(&found).Error
	byAudience = map[string]traffic{}
	for _, recent := range found {
		byAudience[recent.Audience] = recent
	}
	return byAudience, now, err
}

// queueSummaries queues a job for each summary that covers a request, unless one is waiting already. A summary that
// could not be sent is thus tried again whenever one of its requests changes, or another joins it.
func (p *planner) queueSummaries(tx *database.Tx, messages []messageRow) error {
	var ids []string
	for _, row := range messages {
		if row.SummaryID != nil {
			ids = append(ids, *row.SummaryID)
		}
	}
	if len(ids) == 0 {
		return nil
	}
	// The lock keeps a waiting job from starting, and so from counting, until this transaction has committed.
	var summaries []messageRow
	if err := tx.Query().Clauses(clause.Locking{Strength: clause.LockingStrengthUpdate}).Find(&summaries, "id IN ?", ids).Error; err != nil {
		return err
	}
	summaries = slices.DeleteFunc(summaries, func(s messageRow) bool { return s.Queued || s.sent() && !updates(p.channel) })
	jobs, queued := make([]Job[string], len(summaries)), make([]string, len(summaries))
	for i, summary := range summaries {
		jobs[i], queued[i] = Job[string]{ApprovalID: summary.ApprovalID, Args: summary.ID}, summary.ID
		// The request that opens a summary has it sent at once.
		if summary.ApprovalID != messages[0].ApprovalID {
			jobs[i].Delay = summaryDelay
		}
	}
	if err := tx.Query().Model(&messageRow{}).Where("id IN ?", queued).Update("queued", true).Error; err != nil {
		return err
	}
	return p.sendTask.Queue(tx, jobs...)
}

func (h *Hub) readFlood(ctx context.Context, summaryID string) (Flood, error) {
	var rows []struct {
		Status approval.Status
		Count  int
	}
	err := h.withConnection(ctx, func() error {
		return h.config.DB.Query(ctx).Table("notification_messages m").Joins("JOIN approvals a ON a.id = m.approval_id").
			Select("a.status, count(*)").Where("m.summary_id = ?", summaryID).Group("a.status").Find(&rows).Error
	})
	flood := Flood{}
	for _, row := range rows {
		flood[row.Status] = row.Count
	}
	return flood, err
}
