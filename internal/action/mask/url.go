package mask

import "strings"

// inURLs finds the passwords in URLs, and their hosts, which no mask may cover. A host's span starts at its @.
func inURLs(text string) (passwords, hosts []span) {
	for at := 0; ; {
		i := strings.Index(text[at:], "://")
		if i < 0 {
			return passwords, hosts
		}
		start := at + i + len("://")
		// URL readers differ, so the authority ends wherever any of them would end it.
		end := skip(text, start, func(c byte) bool { return c > ' ' && !oneOf(c, "/?#\\\"'`<>") })
		host := start + max(strings.LastIndexByte(text[start:end], '@'), 0)
		at = skip(text, min(host+1, end), func(c byte) bool { return isDotted(c) || c == '%' })
		hosts = append(hosts, span{start: host, end: at})
		if user, _, found := strings.Cut(text[start:host], ":"); found {
			from := start + len(user) + 1
			to := tokenEnd(text[:host], from, literal)
			if to > from && text[from] != '$' && (to == host || !all(text[from:to], isDigit)) {
				passwords = append(passwords, span{from, to, password})
			}
		}
	}
}
