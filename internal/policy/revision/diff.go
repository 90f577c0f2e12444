package revision

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Line is one line of a diff. Before is 0 for a line that was added, and After for one that was removed.
type Line struct {
	Before, After int
	Text          string
}

// Hunk is a run of changed lines with a few unchanged ones around it.
type Hunk struct {
	// Where names the rules, or the top-level keys, that the changed lines belong to.
	Where string
	Lines []Line
}

// Diff is empty for texts that differ only in how they were saved.
func Diff(before, after string) []Hunk {
	hunks, _ := compare("", "", Plain(before), Plain(after))
	return hunks
}

// Unified is the diff as patch reads it, with each hunk's rules after its line numbers.
func Unified(beforeName, afterName, before, after string) string {
	hunks, unified := compare(beforeName, afterName, Plain(before), Plain(after))
	var text strings.Builder
	for line := range strings.Lines(unified) {
		if strings.HasPrefix(line, "@@") {
			line, hunks = strings.TrimSuffix(line, "\n")+" "+hunks[0].Where+"\n", hunks[1:]
		}
		text.WriteString(line)
	}
	return text.String()
}

func compare(beforeName, afterName, before, after string) (hunks []Hunk, unified string) {
	was, is := sectionsOf(before), sectionsOf(after)
	// The edits are made from this very text, so they fit it.
	diff, _ := udiff.ToUnifiedDiff(beforeName, afterName, before, editsBetween(was, is), udiff.DefaultContextLines)
	placesBefore, placesAfter := placeOfEachLine(was), placeOfEachLine(is)
	for _, found := range diff.Hunks {
		var (
			lines    []Line
			places   []string
			from, to = found.FromLine, found.ToLine
		)
		for _, changed := range found.Lines {
			line := Line{Text: strings.TrimSuffix(changed.Content, "\n")}
			switch changed.Kind {
			case udiff.Delete:
				line.Before, from, places = from, from+1, append(places, placesBefore[from-1])
			case udiff.Insert:
				line.After, to, places = to, to+1, append(places, placesAfter[to-1])
			default:
				line.Before, line.After, from, to = from, to, from+1, to+1
			}
			lines = append(lines, line)
		}
		hunks = append(hunks, Hunk{Where: strings.Join(slices.Compact(places), ", "), Lines: lines})
	}
	return hunks, diff.String()
}

// section is a rule or a top-level key, as a reader would name it.
type section struct{ place, text string }

func sectionsOf(text string) (sections []section) {
	policy := outline(text)
	if policy == nil {
		return []section{{"the policy", text}}
	}
	sections = []section{{"the policy", policy.text}}
	for _, key := range policy.parts {
		if !key.isList || key.parts == nil {
			sections = append(sections, section{fmt.Sprintf("%q", key.name), key.String()})
			continue
		}
		sections = append(sections, section{fmt.Sprintf("%q", key.name), key.text})
		for _, rule := range key.parts {
			sections = append(sections, section{fmt.Sprintf("%s %q", strings.TrimSuffix(key.name, "s"), rule.name), rule.String()})
		}
	}
	return sections
}

func placeOfEachLine(sections []section) (places []string) {
	for _, s := range sections {
		places = append(places, slices.Repeat([]string{s.place}, strings.Count(s.text, "\n"))...)
	}
	return places
}

// editsBetween compares each section with the one of the same name. A diff of the whole text could match a line with
// an identical one in another rule, and show the change in the wrong rule.
func editsBetween(was, is []section) (edits []udiff.Edit) {
	offset := 0
	for _, step := range align(was, is) {
		var before, after string
		if step != udiff.Insert {
			before, was = was[0].text, was[1:]
		}
		if step != udiff.Delete {
			after, is = is[0].text, is[1:]
		}
		for _, edit := range udiff.Lines(before, after) {
			edits = append(edits, udiff.Edit{Start: offset + edit.Start, End: offset + edit.End, New: edit.New})
		}
		offset += len(before)
	}
	return edits
}

// align says, in order, whether each section stays, is removed or is added. One that has moved is removed and added.
func align(was, is []section) (steps []udiff.OpKind) {
	list := func(sections []section) string {
		var places strings.Builder
		for _, s := range sections {
			places.WriteString(s.place + "\n")
		}
		return places.String()
	}
	before, done := list(was), 0
	add := func(step udiff.OpKind, places string) {
		steps = append(steps, slices.Repeat([]udiff.OpKind{step}, strings.Count(places, "\n"))...)
	}
	for _, edit := range udiff.Lines(before, list(is)) {
		add(udiff.Equal, before[done:edit.Start])
		add(udiff.Delete, before[edit.Start:edit.End])
		add(udiff.Insert, edit.New)
		done = edit.End
	}
	add(udiff.Equal, before[done:])
	return steps
}
