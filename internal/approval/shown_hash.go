package approval

import (
	"cmp"
	"maps"
	"slices"
)

// ShownHash is the operation hash that people and events get.
func (a Call) ShownHash() string { return cmp.Or(a.KeyedHash, a.Hash) }

// ShownHash is the operation hash that people and events get.
func (e *Execution) ShownHash() string { return cmp.Or(e.KeyedHash, e.OperationHash) }

// WithShownHashes returns a copy in which every operation hash is the one that people get.
func (a *Approval) WithShownHashes() *Approval {
	shown := *a
	shown.Hash = a.ShownHash()
	shown.Members, shown.Decisions, shown.Executions = slices.Clone(a.Members), slices.Clone(a.Decisions), slices.Clone(a.Executions)
	for i, member := range a.Members {
		shown.Members[i].Hash = member.ShownHash()
	}
	for i := range a.Decisions {
		shown.Decisions[i].OperationHash = shown.Hash
	}
	for i := range a.Executions {
		shown.Executions[i].OperationHash = a.Executions[i].ShownHash()
	}
	return &shown
}

// CallWith finds the request's own call, or the member, that has a plain operation hash.
func (r *Request) CallWith(hash string) (_ Call, found bool) {
	if r.Hash == hash {
		return r.Call, true
	}
	if i := slices.IndexFunc(r.Members, func(m Member) bool { return m.Hash == hash }); i >= 0 {
		return r.Members[i].Call, true
	}
	return Call{}, false
}

// SameContent reports whether two requests agree in all that masking can change.
func (r *Request) SameContent(other *Request) bool {
	return r.Call.SameContent(other.Call) && r.Prompt == other.Prompt && r.Metadata == other.Metadata &&
		slices.Equal(r.Evidence, other.Evidence) &&
		slices.EqualFunc(r.Members, other.Members, func(a, b Member) bool { return a.SameContent(b.Call) }) &&
		(r.Scope == nil || maps.EqualFunc(r.Scope.Targets, other.Scope.Targets, slices.Equal))
}

// SameContent reports whether two calls agree in all that masking can change.
func (a Call) SameContent(other Call) bool {
	return a.Arguments == other.Arguments && a.Preconditions == other.Preconditions
}
