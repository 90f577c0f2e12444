package report

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"strconv"

	"github.com/countersign-portal/countersign/internal/audit/chain"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

const (
	defaultPageSize = 50
)

// Search returns a page of matching events, newest first. cursor is empty, or the next of the page before.
// next is empty on the last page. A limit of 0 means 50.
func (r *Reports) Search(ctx context.Context, caller identity.Caller, q Query, cursor string, limit int) (page []Event, next string, err error) {
	if err := caller.RequireSeesAll(); err != nil {
		return nil, "", err
	}
	before, err := strconv.ParseUint(cmp.Or(cursor, "0"), 10, 62)
	if err != nil {
		return nil, "", problem.New(problem.Invalid, "cursor must be the next_cursor of an earlier page.")
	}
	limit = cmp.Or(limit, defaultPageSize)
	for e, err := range r.matching(ctx, q, int64(before), max(limit+1, defaultPageSize)) {
		if err != nil {
			return nil, "", err
		}
		if len(page) == limit {
			return page, strconv.FormatInt(page[limit-1].Seq, 10), nil
		}
		page = append(page, e)
	}
	return page, "", nil
}

// matching yields the matching events, masked and newest first. before is a Seq to start below, or 0 for the newest.
// It holds no connection between its reads.
func (r *Reports) matching(ctx context.Context, q Query, before int64, perRead int) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		head, err := chain.Head(ctx, r.DB)
		if before == 0 || before > head.Seq {
			before = head.Seq + 1
		}
		for err == nil && before > 1 {
			var seqs []int64
			seqs, before, err = r.candidates(ctx, q, before)
			for some := range slices.Chunk(seqs, perRead) {
				var events []Event
				if events, err = r.read(ctx, some); err != nil {
					break
				}
				for _, e := range events {
					if q.matches(e) && !yield(e.masked(), nil) {
						return
					}
				}
			}
		}
		if err != nil {
			yield(Event{}, err)
		}
	}
}

// candidates lists, newest first, the events below before that may match, from the next few blocks that have any.
// It also returns where to go on from, which is 1 once there are no more.
func (r *Reports) candidates(ctx context.Context, q Query, before int64) (seqs []int64, next int64, err error) {
	const blocksAtOnce = 16
	done, err := r.summarized(ctx)
	if err != nil {
		return nil, 0, err
	}
	if before > done+1 {
		after := max(done, int64(blockOf(before-1))*blockSize)
		return seqsAfter(after, before-1), after + 1, nil
	}
	found, err := r.matchingBlocks(ctx, q, blockOf(before-1), blocksAtOnce)
	if err != nil {
		return nil, 0, fmt.Errorf("search the audit log: %w", err)
	}
	for _, match := range found {
		seqs = append(seqs, match.Block.seqs(before, match.Members)...)
	}
	if len(found) < blocksAtOnce {
		return seqs, 1, nil
	}
	return seqs, int64(found[len(found)-1].Block)*blockSize + 1, nil
}
