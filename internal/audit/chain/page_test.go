package chain_test

import (
	"bytes"
	"context"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/audit/chain"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

func pinOf(t *testing.T, line string) (pin chain.Pin) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(line), &pin, json.MatchCaseInsensitiveNames(true)))
	return pin
}

func TestAPartialExportVerifiesFromAnyEventAndOnlyFromThat(t *testing.T) {
	t.Parallel()
	b, sealer := nine(t)
	whole := b.export()
	for seq := 1; seq < len(whole); seq++ {
		var out bytes.Buffer
		_, err := chain.From(b.db).Copy(t.Context(), chain.Pin{Seq: int64(seq)}, &out)
		require.NoError(t, err)
		part, first, trust := slices.Collect(strings.Lines(out.String())), int64(seq+1), trusting(sealer)
		require.Equal(t, whole[seq:], part)
		requireBreak(t, b.check(part, trust), 1, "a partial export does not pass for a whole one")

		trust.After = pinOf(t, whole[seq-1])
		require.NoError(t, b.check(part, trust))
		requireBreak(t, b.check(part[1:], trust), first, "its first event is missing")
		requireBreak(t, b.check(part[:len(part)-1], trust), 9, "its last event is missing")

		stranger := trusting(b.sealer("b"))
		stranger.After = trust.After
		requireBreak(t, b.check(part, stranger), first, "another key")
		forged := strings.Replace(out.String(), `"signed_at":"2`, `"signed_at":"3`, 1)
		requireBreak(t, b.check([]string{forged}, trust), first, "its first checkpoint was changed")
		trust.After.Hash = pinOf(t, whole[seq]).Hash
		requireBreak(t, b.check(part, trust), first, "another history")
	}
}

func TestALongExportComesInBoundedPages(t *testing.T) {
	t.Parallel()
	b := newBook(t)
	sealer := b.sealer("a")
	b.write(sealer, "something", 2100)
	page, err := chain.ReadPage(t.Context(), b.db, chain.Pin{})
	require.NoError(t, err)
	require.True(t, page.More)
	require.Equal(t, 1000, bytes.Count(page.Lines, []byte("\n")))

	whole, trust := b.export(), trusting(sealer)
	require.Len(t, whole, 2100)
	require.NoError(t, b.check(whole, trust))
	trust.After = pinOf(t, whole[1998])
	require.NoError(t, b.check(whole[1999:], trust), "it starts at the end of the longest run")
}

func TestAnExportDoesNotGoOnFromAnEventThatTheLogLacks(t *testing.T) {
	t.Parallel()
	b, _ := nine(t)
	whole := b.export()
	refused := func(after chain.Pin, why string) {
		t.Helper()
		_, err := chain.ReadPage(t.Context(), b.db, after)
		require.True(t, problem.Is(err, problem.Conflict), err)
		require.ErrorContains(t, err, why)
	}
	refused(chain.Pin{Seq: 10}, "has no event 10")
	refused(chain.Pin{Seq: 5, Hash: pinOf(t, whole[0]).Hash}, "not the one that you have")

	b.exec(`INSERT INTO restores VALUES (1, now(), 'declared', 0, 0, 3, 3, true)`)
	refused(chain.Pin{Seq: 4}, "start a new export after 3")
	for _, after := range []chain.Pin{{Seq: 3}, pinOf(t, whole[3])} {
		page, err := chain.ReadPage(t.Context(), b.db, after)
		require.NoError(t, err)
		require.Equal(t, strings.Join(whole[after.Seq:], ""), string(page.Lines))
	}
}

func TestFollowingWaitsOutAFailureUnlessItIsTheFirstRead(t *testing.T) {
	t.Parallel()
	revoked := problem.New(problem.Unauthenticated, "The key was revoked.")
	// follow reads a backlog of one event a page, and each read ends as the next of outcomes says.
	follow := func(outcomes ...error) (int64, error) {
		last, err := chain.Source(func(_ context.Context, after chain.Pin) (page chain.Page, err error) {
			err, outcomes = outcomes[0], outcomes[1:]
			return chain.Page{Lines: []byte("\n"), Last: chain.Pin{Seq: after.Seq + 1}, More: true}, err
		}).Follow(t.Context(), chain.Pin{}, io.Discard, slog.New(slog.DiscardHandler))
		return last.Seq, err
	}
	last, err := follow(nil, io.ErrUnexpectedEOF, nil, revoked)
	require.ErrorIs(t, err, revoked)
	require.EqualValues(t, 2, last)
	_, err = follow(io.ErrUnexpectedEOF, nil, revoked)
	require.ErrorIs(t, err, io.ErrUnexpectedEOF)
}

func TestAFileGoesOnFromWhereverItWasCut(t *testing.T) {
	t.Parallel()
	b, _ := nine(t)
	lines, path := b.export(), filepath.Join(t.TempDir(), "audit.jsonl")
	whole, one := strings.Join(lines, ""), len(lines[0])
	for _, cut := range []int{0, 3, one - 1, one, one + 1, one + 40, len(whole) - 1, len(whole)} {
		require.NoError(t, os.WriteFile(path, []byte(whole[:cut]), 0o600))
		file, err := chain.OpenFile(t.Context(), path)
		require.NoError(t, err)
		_, err = chain.From(b.db).Copy(t.Context(), file.Last, file)
		require.NoError(t, err)
		require.NoError(t, file.Close())
		written, err := os.ReadFile(path)
		require.NoError(t, err)
		require.Equal(t, whole, string(written), cut)
	}
	for _, other := range []string{"notes", "notes\n", "{}\n", whole + "notes", "notes\n" + lines[0][:40]} {
		require.NoError(t, os.WriteFile(path, []byte(other), 0o600))
		_, err := chain.OpenFile(t.Context(), path)
		require.ErrorContains(t, err, "does not end with a line")
		kept, err := os.ReadFile(path)
		require.NoError(t, err)
		require.Equal(t, other, string(kept))
	}
}
