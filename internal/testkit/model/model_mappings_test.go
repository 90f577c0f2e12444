package model

import (
	"slices"
	"time"
)

// mappingEnd is when a mapping ends by itself.
type mappingEnd struct {
	mapping mapping
	at      time.Duration
}

// setEnd replaces any end that the mapping had. With a lifetime of zero it has none.
func (w *world) setEnd(m mapping, lifetime time.Duration) {
	w.mappingEnds = where(w.mappingEnds, func(end mappingEnd) bool { return end.mapping != m })
	if lifetime > 0 {
		w.mappingEnds = append(w.mappingEnds, mappingEnd{m, w.now + lifetime})
	}
}

// endMappings removes those whose time has come, all at once.
func (w *world) endMappings() {
	ended := where(w.mappings, func(m mapping) bool {
		return slices.ContainsFunc(w.mappingEnds, func(end mappingEnd) bool { return end.mapping == m && w.now >= end.at })
	})
	w.mappings = where(w.mappings, func(m mapping) bool { return !slices.Contains(ended, m) })
	w.endBrokenGrants(func(v vote) bool {
		return slices.ContainsFunc(ended, func(m mapping) bool { return m.person == v.person })
	})
}
