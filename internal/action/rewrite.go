package action

import (
	"fmt"
	"slices"
	"strings"
)

// Rewriter replaces the keys and the leaves of a JSON value.
type Rewriter struct {
	Key func(key string) string
	// Leaf is given the name that the value goes by. That is its key, or its array's; the option before it in a
	// list such as ["--user", "ann"]; or the name beside it in a pair such as {"name": "USER", "value": "ann"}.
	Leaf func(name string, value JSON) JSON
}

// Rewrite applies r to j, which goes by the given name. Keys that become equal are numbered, so no member is lost.
func (j JSON) Rewrite(name string, r Rewriter) JSON {
	if j == "" {
		return j
	}
	root := j.tree()
	if !root.rewrite(name, r) {
		return j
	}
	return JSON(root.appendCanonical(make([]byte, 0, len(j))))
}

// Walk visits every key and every leaf of j.
func (j JSON) Walk(key func(string), leaf func(JSON)) {
	j.Rewrite("", Rewriter{
		Key:  func(k string) string { key(k); return k },
		Leaf: func(_ string, value JSON) JSON { leaf(value); return value },
	})
}

// rewrite reports whether it replaced anything.
func (n *node) rewrite(name string, r Rewriter) (changed bool) {
	if len(n.children) == 0 {
		was := n.text
		n.text = r.Leaf(name, was)
		return n.text != was
	}
	// Backwards, so that the sibling that names a value is read before it is rewritten.
	for i := range slices.Backward(n.children) {
		changed = n.children[i].rewrite(n.nameOf(i, name), r) || changed
	}
	return n.text.IsObject() && n.rewriteKeys(r.Key) || changed
}

func (n node) nameOf(i int, own string) string {
	if n.isArray() {
		if i > 0 && strings.HasPrefix(string(n.children[i-1].text), `"--`) && !strings.HasPrefix(string(n.children[i].text), `"-`) {
			option, _ := n.children[i-1].text.Text()
			return option
		}
		return own
	}
	if key := n.children[i].key; key != "value" && key != "Value" {
		return key
	}
	for _, sibling := range n.children[:i] {
		if strings.EqualFold(sibling.key, "name") || strings.EqualFold(sibling.key, "key") {
			name, _ := sibling.text.Text()
			return name
		}
	}
	return own
}

func (n *node) rewriteKeys(rewrite func(string) string) (changed bool) {
	var taken map[string]bool
	number := 1
	for i, child := range n.children {
		key := rewrite(child.key)
		if key == child.key {
			continue
		}
		if !changed {
			changed, taken = true, make(map[string]bool, len(n.children))
			for _, sibling := range n.children {
				taken[sibling.key] = true
			}
		}
		for base := key; taken[key]; {
			number++
			key = fmt.Sprintf("%s (%d)", base, number)
		}
		n.children[i].key, taken[key] = key, true
	}
	if changed {
		slices.SortFunc(n.children, func(a, b node) int { return compareKeys(a.key, b.key) })
	}
	return changed
}
