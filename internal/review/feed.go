package review

import (
	"cmp"
	"context"

	"github.com/countersign-portal/countersign/internal/audit/chain"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/lifecycle"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/store"
)

const defaultFeedSize = 200

// Events reads the audit log after a seq. Admins and auditors get all of it, a client the events of its own calls,
// and anyone else those of the approvals that they may see.
func (s *Service) Events(ctx context.Context, caller identity.Caller, after int64, limit int) (store.Feed, error) {
	ctx, cancel := context.WithTimeout(ctx, lifecycle.Timeout)
	defer cancel()
	filter := store.FeedFilter{After: after, Limit: cmp.Or(limit, defaultFeedSize)}
	switch caller = s.asReader(ctx, caller); {
	case caller.SeesAll():
	case caller.Key != nil:
		filter.ClientID, filter.OnBehalfOf, filter.PersonID = caller.Key.ClientID, caller.Key.OnBehalfOf, caller.Key.PersonID
	case caller.Person != nil:
		filter.VisibleTo = caller.Person
	default:
		return store.Feed{}, problem.New(problem.Forbidden, "Only a client or a person may read the audit log.")
	}
	feed, err := store.ReadFeed(ctx, s.db, filter)
	// A client knows the values that it sent, and an auditor may export the events as they were sealed.
	if err != nil || filter.VisibleTo == nil || len(feed.Entries) == 0 {
		return feed, err
	}
	sealed := feed.Entries
	err = s.lifecycle.Transact(ctx, func(tx *database.Tx) (err error) {
		feed.Entries, err = maskFeed(tx, sealed)
		return err
	})
	if shown := len(feed.Entries); shown < len(sealed) {
		feed.NextAfter, feed.More = sealed[shown].Seq-1, true
	}
	return feed, err
}

// ExportEvents reads a page of the audit log in the format of an export. Only admins and auditors may.
func (s *Service) ExportEvents(ctx context.Context, caller identity.Caller, after string) (chain.Page, error) {
	ctx, cancel := context.WithTimeout(ctx, lifecycle.Timeout)
	defer cancel()
	if err := caller.RequireSeesAll(); err != nil {
		return chain.Page{}, err
	}
	place, err := chain.ParsePlace(after)
	if err != nil {
		return chain.Page{}, problem.New(problem.Invalid, "after: %s.", err)
	}
	return chain.ReadPage(ctx, s.db, place)
}
