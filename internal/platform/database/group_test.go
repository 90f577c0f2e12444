package database_test

import (
	"context"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/testkit/pgtest"
)

const crowd = 200

func inserting(value any) database.Statement {
	return database.Statement{SQL: insert, Args: []any{value}}
}

// committer commits each job's statements, and answers with the size of its group.
func committer(db *database.DB) *database.Grouper[[]database.Statement, int] {
	return database.NewGrouper(func(ctx context.Context, jobs [][]database.Statement) ([]int, error) {
		return slices.Repeat([]int{len(jobs)}, len(jobs)), db.Transact(ctx, func(tx *database.Tx) error {
			for _, statement := range slices.Concat(jobs...) {
				tx.DeferStatement(statement)
			}
			return nil
		})
	})
}

func together(job func(i int)) {
	var callers sync.WaitGroup
	for i := range crowd {
		callers.Go(func() { job(i) })
	}
	callers.Wait()
}

func TestGroupedWritesCommitTogether(t *testing.T) {
	t.Parallel()
	db := withNumbers(t)
	commit := committer(db)
	together(func(i int) {
		size, err := commit.Do(t.Context(), "", []database.Statement{inserting(i)})
		assert.NoError(t, err)
		assert.Positive(t, size)
	})
	var rows, commits int
	require.NoError(t, db.Pool().QueryRow(t.Context(), "SELECT count(*), count(DISTINCT xmin::text) FROM numbers").Scan(&rows, &commits))
	assert.Equal(t, crowd, rows)
	assert.Less(t, commits, crowd)
}

func TestAGroupedWriteFailsAloneAndWhole(t *testing.T) {
	t.Parallel()
	db := withNumbers(t)
	commit := committer(db)
	var kept []int
	for i := 0; i < crowd; i += 3 {
		kept = append(kept, i)
	}
	together(func(i int) {
		writes := []database.Statement{inserting(i)}
		switch i % 3 {
		case 1:
			writes = append(writes, inserting(i))
		case 2:
			writes = append(writes, inserting(struct{ NotANumber bool }{}))
		}
		_, err := commit.Do(t.Context(), "", writes)
		assert.Equal(t, i%3 == 0, err == nil, "%d: %v", i, err)
	})
	assert.Equal(t, kept, numbers(t, db))
}

func TestAStalledGroupHoldsUpNoLaterJob(t *testing.T) {
	t.Parallel()
	started, resume := make(chan struct{}), make(chan struct{})
	defer close(resume)
	grouper := database.NewGrouper(func(_ context.Context, stalls []bool) ([]bool, error) {
		if stalls[0] {
			close(started)
			<-resume
		}
		return stalls, nil
	})
	go func() { _, _ = grouper.Do(t.Context(), "", true) }()
	<-started
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for range 3 {
		_, err := grouper.Do(ctx, "", false)
		require.NoError(t, err)
	}
}

func TestACallerLeavesAGroupedReadThatIsStuck(t *testing.T) {
	t.Parallel()
	db := pgtest.Open(t)
	require.NoError(t, db.Transact(t.Context(), func(tx *database.Tx) error {
		require.NoError(t, tx.HoldReleases())
		ctx, leave := context.WithCancel(t.Context())
		left := make(chan error)
		go func() { left <- db.GroupRead(ctx, database.ShareReleaseLock).Scan(nil) }()
		require.Eventually(t, func() (stuck bool) {
			return tx.Query().Raw(`SELECT EXISTS (SELECT FROM pg_locks JOIN pg_database d ON d.oid = database
				WHERE NOT granted AND datname = current_database())`).Scan(&stuck).Error == nil && stuck
		}, time.Minute, time.Millisecond)
		leave()
		assert.ErrorIs(t, <-left, context.Canceled)
		return nil
	}))
}

func TestEachGroupedReadGetsItsOwnRowWhoeverLeaves(t *testing.T) {
	t.Parallel()
	db := withNumbers(t)
	together(func(i int) {
		ctx, leave := context.WithCancel(t.Context())
		defer leave()
		if i%3 == 2 {
			go leave()
		}
		got := -1
		err := db.GroupRead(ctx, "SELECT $1::int WHERE $1 % 3 = 0", i).Scan(&got)
		switch i % 3 {
		case 0:
			assert.NoError(t, err)
			assert.Equal(t, i, got)
		case 1:
			assert.ErrorIs(t, err, pgx.ErrNoRows)
		}
	})
}

func TestNamedArgumentsKeepTheirPlacesAndAMissingOneFails(t *testing.T) {
	t.Parallel()
	db := withNumbers(t)
	var difference int
	for _, first := range []int{5, 9} {
		require.NoError(t, db.GroupRead(t.Context(), "SELECT @b::int - @a::int", database.Args{"a": 2, "b": first, "unused": 0}).Scan(&difference))
		assert.Equal(t, first-2, difference)
	}
	require.ErrorContains(t, db.GroupRead(t.Context(), "SELECT @typo::int", database.Args{"a": 1}).Scan(&difference), "missing")
}
