package policy

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Excerpt writes the named rules and limits of a policy as YAML, in the policy's order. Aliases are expanded and
// comments are kept, but the layout may differ. A rule at the top level, such as default, is named by its key.
func Excerpt(source []byte, rules, limits []string) (string, error) {
	var r reader
	root := r.document(source)
	if root == nil {
		return "", r.err()
	}
	excerpt, named := &yaml.Node{Kind: yaml.MappingNode}, map[string][]string{"rules": rules, "limits": limits}
	for entry := range slices.Chunk(root.Content, 2) {
		key, value := entry[0], entry[1]
		names, isList := named[key.Value]
		if isList {
			value = entriesNamed(value, names)
		}
		if len(value.Content) > 0 && (isList || slices.Contains(rules, key.Value)) {
			excerpt.Content = append(excerpt.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key.Value}, value)
		}
	}
	if len(excerpt.Content) == 0 {
		return "", nil
	}
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := cmp.Or(encoder.Encode(excerpt), encoder.Close())
	return text.String(), err
}

// entriesNamed picks from a list, or from the lone entry that stands for one.
func entriesNamed(list *yaml.Node, names []string) *yaml.Node {
	entries, picked := list.Content, &yaml.Node{Kind: yaml.SequenceNode}
	if list.Kind == yaml.MappingNode {
		entries = []*yaml.Node{list}
	}
	for _, entry := range entries {
		var fields struct{ Name string }
		if entry.Decode(&fields) == nil && slices.Contains(names, strings.TrimSpace(fields.Name)) {
			picked.Content = append(picked.Content, entry)
		}
	}
	return picked
}
