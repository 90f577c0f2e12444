package chain_test

import (
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/audit/chain"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/secret"
	"github.com/countersign-portal/countersign/internal/testkit/pgtest"
)

const insertEvents = `INSERT INTO events (type, actor_kind, actor_name, tool, payload)
	SELECT $1, 'system', 'test', 'refund', json_build_object('reason', '<é> ' || n) FROM generate_series(1, $2::int) n`

// book is a database that only the test seals.
type book struct {
	t  testing.TB
	db *database.DB
}

func newBook(t *testing.T) book { return book{t, pgtest.Open(t)} }

// sealer's secret keys are each of these letters, repeated.
func (b book) sealer(current string, old ...string) *chain.Chain {
	for i := range old {
		old[i] = strings.Repeat(old[i], 32)
	}
	keys, err := secret.NewKeyring(strings.Repeat(current, 32), old...)
	require.NoError(b.t, err)
	return chain.New(b.db, &audit.Log{}, keys, slog.New(slog.NewTextHandler(b.t.Output(), nil)))
}

func (b book) exec(statement string, args ...any) {
	b.t.Helper()
	_, err := b.db.Pool().Exec(b.t.Context(), statement, args...)
	require.NoError(b.t, err)
}

func (b book) write(sealer *chain.Chain, kind string, count int) {
	b.t.Helper()
	b.exec(insertEvents, kind, count)
	require.NoError(b.t, sealer.Seal(b.t.Context()))
}

func (b book) whole(sealer *chain.Chain) chain.Pin {
	b.t.Helper()
	last, err := chain.VerifyDatabase(b.t.Context(), b.db, sealer.OwnTrust())
	require.NoError(b.t, err)
	return last
}

func (b book) gaps() (count int) {
	require.NoError(b.t, b.db.Pool().QueryRow(b.t.Context(), "SELECT jsonb_array_length(awaited) - 1 FROM chain_head").Scan(&count))
	return count
}

func TestALateCommitIsSealedAndARollbackForgotten(t *testing.T) {
	t.Parallel()
	b, ctx := newBook(t), t.Context()
	one, other := b.sealer("a"), b.sealer("a")
	begin := func(kind string) (commit, rollback func() error) {
		tx, err := b.db.SQL().BeginTx(ctx, nil)
		require.NoError(t, err)
		t.Cleanup(func() { _ = tx.Rollback() })
		_, err = tx.Exec(insertEvents, kind, 1)
		require.NoError(t, err)
		return tx.Commit, tx.Rollback
	}
	commit, _ := begin("late")
	b.write(one, "first", 1)
	_, rollback := begin("never")
	b.write(other, "second", 1)
	pgtest.Advance(t, b.db, 24*time.Hour)
	b.write(one, "third", 1)
	require.Equal(t, 2, b.gaps())
	require.EqualValues(t, 3, b.whole(one).Seq)

	require.NoError(t, rollback())
	require.NoError(t, other.Seal(ctx))
	require.Equal(t, 2, b.gaps(), "the open transaction could have drawn either ID")

	require.NoError(t, commit())
	lag, err := one.Lag(ctx)
	require.NoError(t, err)
	require.GreaterOrEqual(t, lag, 24*time.Hour)
	require.NoError(t, one.Seal(ctx))
	lag, err = one.Lag(ctx)
	require.NoError(t, err)
	require.Zero(t, lag)
	require.Zero(t, b.gaps())

	entries, err := chain.Select(ctx, b.db, 10, "true")
	require.NoError(t, err)
	var types []string
	for _, e := range entries {
		types = append(types, e.Type)
	}
	require.Equal(t, []string{"first", "second", "third", "late"}, types)
	require.EqualValues(t, 4, b.whole(other).Seq)
}

func TestALateCommitLargerThanOneRunIsSealedWhole(t *testing.T) {
	t.Parallel()
	b := newBook(t)
	sealer := b.sealer("a")
	tx, err := b.db.SQL().BeginTx(t.Context(), nil)
	require.NoError(t, err)
	_, err = tx.Exec(insertEvents, "late", 4500)
	require.NoError(t, err)
	b.write(sealer, "prompt", 1)
	require.NoError(t, tx.Commit())
	b.write(sealer, "prompt", 1)
	require.EqualValues(t, 4502, b.whole(sealer).Seq)
}
