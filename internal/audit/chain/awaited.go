package chain

import (
	"math"
	"slices"
)

// idRange is event IDs at which nothing has been sealed. IDs are drawn before the commit, so one that is missing
// below a visible one belongs to a transaction that has rolled back or has yet to end.
type idRange struct {
	First int64 `json:"first"`
	Last  int64 `json:"last"`
	// Writers is the transactions that could still fill the range, or nil until that has been looked up.
	Writers []string `json:"writers"`
}

// awaited is the gaps in order, and then the endless range above the highest sealed ID.
type awaited []idRange

func (r idRange) endless() bool { return r.Last == math.MaxInt64 }

// narrow takes the transactions that are writing events now. One that began after a gap was seen cannot fill it.
func (a awaited) narrow(writing []string) {
	for i, r := range a {
		switch {
		case r.endless():
		case r.Writers == nil:
			a[i].Writers = append([]string{}, writing...)
		default:
			a[i].Writers = slices.DeleteFunc(slices.Clone(r.Writers), func(writer string) bool { return !slices.Contains(writing, writer) })
		}
	}
}

// without takes out the entries, which are in order and were read after narrow. If they are all that there was,
// a gap with no writer left will never be filled, and goes too.
func (a awaited) without(entries []Entry, complete bool) (left awaited) {
	keep := func(r idRange) {
		if abandoned := complete && r.Writers != nil && len(r.Writers) == 0; r.First <= r.Last && !abandoned {
			left = append(left, r)
		}
	}
	for _, r := range a {
		for ; len(entries) > 0 && entries[0].ID <= r.Last; entries = entries[1:] {
			keep(idRange{First: r.First, Last: entries[0].ID - 1, Writers: r.Writers})
			r.First = entries[0].ID + 1
		}
		keep(r)
	}
	return left
}

func (a awaited) bounds() (firsts, lasts []int64) {
	for _, r := range a {
		firsts, lasts = append(firsts, r.First), append(lasts, r.Last)
	}
	return firsts, lasts
}
