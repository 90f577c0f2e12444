package store

import (
	"context"

	"github.com/lib/pq"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/audit/chain"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

// Where no index picks out a reader's events, one read looks at this many, so that it costs the same however few match.
const feedWindow = 20_000

// FeedFilter narrows the audit feed. Empty fields narrow nothing.
type FeedFilter struct {
	After int64
	Limit int
	// OnBehalfOf counts only beside ClientID. PersonID takes its place for approvals whose person is known.
	ClientID, OnBehalfOf, PersonID string
	// VisibleTo keeps the events of the approvals that Filter's would.
	VisibleTo *approval.Authority
}

// Feed is a stretch of the audit log.
type Feed struct {
	Entries []chain.Entry
	// NextAfter is how far the log was read, and More says that it goes further.
	NextAfter int64
	More      bool
}

// ReadFeed returns sealed events in order. A number is given only to a committed event, so none can turn up behind a reader.
func ReadFeed(ctx context.Context, db *database.DB, filter FeedFilter) (Feed, error) {
	head, err := chain.Head(ctx, db)
	if err != nil {
		return Feed{}, err
	}
	until := max(head.Seq, filter.After)
	if filter.VisibleTo != nil || filter.OnBehalfOf != "" {
		until = min(until, filter.After+feedWindow)
	}
	condition, args := "s.seq > @after AND s.seq <= @until", map[string]any{"after": filter.After, "until": until}
	switch {
	case filter.VisibleTo != nil:
		condition += ` AND (SELECT a.for_person_id = @person OR EXISTS (SELECT FROM approval_tags t WHERE t.number = a.number AND t.tag = ANY (@tags) OFFSET 0)
			FROM approvals a WHERE a.id = e.approval_id)`
		args["tags"], args["person"] = pq.StringArray(roleTagsOf(filter.VisibleTo)), orNull(filter.VisibleTo.RequesterID())
	case filter.ClientID != "":
		// What admins do to a client's keys names the client too, and is not for it to see. Nor are comments.
		condition += ` AND s.client_id = @client AND (e.approval_id IS NOT NULL OR e.tool <> '' OR e.type = @run_canceled) AND e.type <> @commented
			AND (@address = '' OR coalesce((SELECT for_person_id = @person FROM approvals WHERE id = e.approval_id), same_email(e.payload ->> 'on_behalf_of', @address)))`
		args["client"], args["run_canceled"], args["commented"] = filter.ClientID, string(audit.RunCanceled), string(audit.Commented)
		args["address"], args["person"] = filter.OnBehalfOf, orNull(filter.PersonID)
	}
	entries, err := chain.Select(ctx, db, filter.Limit, condition, args)
	if len(entries) == filter.Limit {
		until = entries[len(entries)-1].Seq
	}
	return Feed{Entries: entries, NextAfter: until, More: until < head.Seq}, err
}

// MaskedAmong lists those of some approvals that have something masked, in themselves or in a release.
func MaskedAmong(tx *database.Tx, ids []string) (masked []string, err error) {
	err = tx.Query().Table("approvals a").Where("id = ANY (?::uuid[])", pq.StringArray(ids)).
		Where("keyed_hash <> '' OR EXISTS (SELECT FROM executions e WHERE e.approval_id = a.id AND e.keyed_hash <> '' OFFSET 0)").
		Pluck("id", &masked).Error
	return masked, err
}
