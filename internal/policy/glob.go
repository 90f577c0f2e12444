package policy

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// names are what a call's globs are matched against, lower-cased once for all rules.
type names struct {
	profile, tool                        string
	lowerClient, lowerProfile, lowerTool string
}

func foldNames(client, profile, tool string) *names {
	return &names{profile, tool, strings.ToLower(client), strings.ToLower(profile), strings.ToLower(tool)}
}

// compileGlobs prepares for covers. A deny rule ignores letter case everywhere, since that can only refuse more
// calls. Any other rule could be laxer than the ones after it, so it matches tools and profiles as written.
func (r *Rule) compileGlobs() {
	r.tools, r.profiles, r.clients = r.Tools, r.ClientProfiles, lowerAll(r.Clients)
	if r.Effect == Deny {
		r.tools, r.profiles = lowerAll(r.Tools), lowerAll(r.ClientProfiles)
	}
	for _, pattern := range slices.Concat(r.tools, r.profiles, r.clients) {
		if strings.Contains(pattern, "*") {
			r.starredBytes += int64(len(pattern))
		}
	}
}

// globCost allows for a glob with a * being tried at every position of a name. Ordinary globs cost nothing.
func (r *Rule) globCost(n *names) int64 {
	return r.starredBytes * int64(max(len(n.tool), len(n.profile), len(n.lowerClient))) / bytesCompared
}

func (r *Rule) covers(n *names) bool {
	tool, profile := n.tool, n.profile
	if r.Effect == Deny {
		tool, profile = n.lowerTool, n.lowerProfile
	}
	return r.tools.match(tool) && r.profiles.match(profile) && r.clients.match(n.lowerClient)
}

func lowerAll(patterns []string) globs {
	lower := make(globs, len(patterns))
	for i, pattern := range patterns {
		lower[i] = strings.ToLower(pattern)
	}
	return lower
}

type globs []string

func (g globs) match(name string) bool {
	return len(g) == 0 || slices.ContainsFunc(g, func(pattern string) bool { return matchGlob(pattern, name) })
}

// matchGlob reads * as any run of characters and ? as one. It retries only from the last star, so it never takes
// exponential time.
func matchGlob(pattern, name string) bool {
	var starred bool
	var afterStar, retry string
	for name != "" {
		switch {
		case pattern != "" && pattern[0] == '*':
			pattern = pattern[1:]
			starred, afterStar, retry = true, pattern, name
		case pattern != "" && pattern[0] == '?':
			pattern, name = pattern[1:], dropRune(name)
		case pattern != "" && pattern[0] == name[0]:
			pattern, name = pattern[1:], name[1:]
		case starred:
			retry = dropRune(retry)
			pattern, name = afterStar, retry
		default:
			return false
		}
	}
	return strings.Trim(pattern, "*") == ""
}

func dropRune(s string) string {
	_, size := utf8.DecodeRuneInString(s)
	return s[size:]
}
