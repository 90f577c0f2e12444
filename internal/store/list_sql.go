package store

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

// Filter narrows a list of approvals. Empty fields narrow nothing.
type Filter struct {
	Status     approval.Status
	Tool       string
	RunID      string
	ClientID   string
	OnBehalfOf string
	// PersonID keeps what was asked on that person's behalf, under any address.
	PersonID string
	// Search is whole words that must all occur, in any case, or an approval's ID.
	Search string
	// VisibleTo keeps what names one of the person's roles or was asked on their behalf.
	VisibleTo *approval.Authority
	// WaitingFor keeps the requests that await the person's vote, soonest deadline first.
	// Every other list is newest first.
	WaitingFor *approval.Authority
	// Remembered keeps live remembered approvals. RememberedOf, a person's ID, narrows it to those by or for them.
	Remembered   bool
	RememberedOf string
	Cursor       string
	Limit        int
	// Brief leaves the approvals masked, and leaves out their content: preconditions, prompt, evidence, metadata and
	// scope. Arguments holds only their first characters, and so may not be JSON.
	Brief bool
}

// Page is part of a list. Its approvals have their executions, but not a batch's members.
type Page struct {
	Approvals []*approval.Approval
	// NextCursor is empty on the last page.
	NextCursor string
}

// List returns one page of approvals.
func List(ctx context.Context, db *database.DB, filter Filter) (Page, error) {
	var s statement
	selection, err := filter.selection(&s)
	if err != nil {
		return Page{}, err
	}
	columns := approvalColumns
	if filter.Brief {
		columns = briefColumns
	}
	var (
		found []approvalRow
		batch pgx.Batch
	)
	// With a long history, PostgreSQL would otherwise plan each list afresh.
	batch.Queue("SELECT " + database.ReusePlans)
	collect(batch.Queue(`SELECT `+columns+withExecutions+` FROM approvals a WHERE `+selection, s.args...), &found)
	if err := db.Pool().SendBatch(ctx, &batch).Close(); err != nil {
		return Page{}, fmt.Errorf("list approvals: %w", err)
	}
	var page Page
	if len(found) > filter.Limit {
		found = found[:filter.Limit]
		page.NextCursor = CursorAfter(found[filter.Limit-1].masked())
	}
	page.Approvals = approvalsOf(db.DataKeys(), found)
	return page, nil
}

// CursorAfter continues a list after this approval.
func CursorAfter(a *approval.Approval) string {
	return fmt.Sprintf("%d-%d", a.Number, a.ExpiresAt.UnixMicro())
}

// selection is the condition and order that pick a page, and one approval more.
func (f Filter) selection(s *statement) (string, error) {
	var number, deadline int64
	if _, err := fmt.Sscanf(f.Cursor, "%d-%d", &number, &deadline); f.Cursor != "" && (err != nil || number < 0 || deadline>>56 != 0) {
		return "", errBadCursor
	}
	matches, limit := f.matches(s), fmt.Sprint(" LIMIT ", f.Limit+1)
	if f.WaitingFor == nil {
		if len(matches) == 0 {
			matches = []match{anyApproval}
		}
		numbers := newestMatching(matches, s.param(cmp.Or(number, math.MaxInt64)))
		return `a.number = ANY (ARRAY(` + numbers + limit + `)) ORDER BY a.number DESC`, nil
	}
	numbers := s.awaiting(f.WaitingFor, matches, time.UnixMicro(deadline), number, limit)
	return `a.number = ANY (ARRAY(` + numbers + `)) ORDER BY a.expires_at, a.number`, nil
}

func (f Filter) matches(s *statement) (matches []match) {
	if f.Status != "" {
		matches = append(matches, s.equal("approvals", "status", string(f.Status)))
	}
	if f.ClientID != "" {
		matches = append(matches, s.equal("approvals", "client_id", f.ClientID))
	}
	if f.Remembered {
		matches = append(matches, s.liveRemembered(f.RememberedOf))
	}
	if f.PersonID != "" {
		matches = append(matches, s.madeFor(f.PersonID))
	}
	for _, tag := range [][2]string{{toolTag, f.Tool}, {runTag, f.RunID}, {forTag, approval.FoldEmail(f.OnBehalfOf)}} {
		if tag[1] != "" {
			matches = append(matches, s.tagged(tag[0]+tag[1]))
		}
	}
	matches = append(matches, s.search(f.Search)...)
	if f.VisibleTo != nil {
		matches = append(matches, either(s.tagged(roleTagsOf(f.VisibleTo)...), s.madeFor(f.VisibleTo.RequesterID())))
	}
	return matches
}

func roleTagsOf(person *approval.Authority) []string { return prefixed(roleTag, person.Roles()) }
