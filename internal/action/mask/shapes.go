package mask

import (
	"encoding/base64"
	"strings"
)

// shape is a token that its issuer marks with a prefix.
type shape struct {
	kind     Kind
	prefixes []string
	// The body, which follows the prefix, is at least minBody bytes that all match.
	body    func(byte) bool
	minBody int
	// plausible tells the body of a token from a name that starts the same way.
	plausible func(body string) bool
}

// No token of any shape is shorter than this.
const minShapeBytes = 18

var shapes = []shape{
	{"GitHub token", []string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_"}, isAlnum, 20, anyBody},
	{"GitHub token", []string{"github_pat_"}, isWord, 22, notWords},
	{"GitLab token", []string{"glpat-", "glrt-", "gldt-", "glptt-"}, isWord, 20, notWords},
	{"AWS key", []string{"AKIA", "ASIA"}, isAlnum, 16, func(body string) bool { return len(body) == 16 && !has(body, isLower) }},
	{"Slack token", []string{"xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xoxc-", "xoxe-", "xapp-"}, isWord, 13, func(body string) bool { return isDigit(body[0]) }},
	{"Stripe key", []string{"sk_live_", "sk_test_", "rk_live_", "rk_test_"}, isAlnum, 10, anyBody},
	{"webhook secret", []string{"whsec_"}, isBase64, 20, notWords},
	{"Anthropic key", []string{"sk-ant-"}, isWord, 20, notWords},
	{"API key", []string{"sk-"}, isWord, 20, notWords},
	{"API key", []string{"gsk_", "xai-", "pplx-", "r8_"}, isAlnum, 30, anyBody},
	{"Hugging Face token", []string{"hf_"}, isAlnum, 30, anyBody},
	{"Google key", []string{"AIza", "GOCSPX-"}, isWord, 28, notWords},
	{"Google token", []string{"ya29."}, isDotted, 30, notWords},
	{"npm token", []string{"npm_"}, isAlnum, 30, anyBody},
	{"PyPI token", []string{"pypi-AgE"}, isWord, 30, anyBody},
	{"SendGrid key", []string{"SG."}, isDotted, 60, notWords},
	{"Vault token", []string{"hvs."}, isWord, 24, notWords},
	{"Docker token", []string{"dckr_pat_"}, isWord, 20, notWords},
	{"DigitalOcean token", []string{"dop_v1_"}, isAlnum, 40, anyBody},
	{"Shopify token", []string{"shpat_", "shpss_"}, isAlnum, 30, anyBody},
	{"Countersign key", []string{"csk_", "csp_"}, isWord, 26, notWords},
}

func anyBody(string) bool { return true }

// notWords reports whether body is more than short words and numbers joined by punctuation.
func notWords(body string) bool {
	const longerThanAWord = 20
	for start, end := range runs(body, isAlnum) {
		part := body[start:end]
		if len(part) >= longerThanAWord || has(part, isDigit) && has(part, isUpper) && has(part, isLower) {
			return true
		}
	}
	return false
}

// shaped finds the tokens that can be told by their look alone.
func shaped(text string) (spans []span) {
	for start, end := range runs(text, func(c byte) bool { return isDotted(c) || isBase64(c) }) {
		if end-start < minShapeBytes {
			continue
		}
		for _, s := range shapes {
			for _, prefix := range s.prefixes {
				spans = s.appendFound(spans, prefix, text[:end], start)
			}
		}
		spans = appendJWTs(spans, text[:end], start)
	}
	return append(spans, slackWebhooks(text)...)
}

func (s shape) appendFound(spans []span, prefix, text string, at int) []span {
	for {
		start := nextToken(text, at, prefix)
		if start < 0 {
			return spans
		}
		at = skip(text, start+len(prefix), s.body)
		// A full stop after a token ends the sentence.
		if body := strings.TrimRight(text[start+len(prefix):at], "."); len(body) >= s.minBody && s.plausible(body) {
			spans = append(spans, span{start, start + len(prefix) + len(body), s.kind})
		}
	}
}

// nextToken finds prefix where it is not the end of a word, as sk- is in "task-". It returns -1 if there is none.
func nextToken(text string, at int, prefix string) int {
	for {
		i := strings.Index(text[at:], prefix)
		if i < 0 {
			return -1
		}
		at += i
		// An escape such as \n or %20, or an option such as -p, may run straight into a token.
		option := byteAt(text, at-2) == '-' && isBlank(byteAt(text, at-3))
		if !isAlnum(byteAt(text, at-1)) || byteAt(text, at-2) == '\\' || byteAt(text, at-3) == '%' || option {
			return at
		}
		at += len(prefix)
	}
}

func appendJWTs(spans []span, text string, at int) []span {
	// A shorter last part could be the end of a host's or a file's name.
	const minSignature = 8
	for {
		start := nextToken(text, at, "eyJ")
		if start < 0 {
			return spans
		}
		at = skip(text, start, isWord)
		// What can be decoded is enough to tell.
		header, _ := base64.RawURLEncoding.DecodeString(text[start:at])
		if byteAt(text, at) != '.' || !strings.Contains(string(header), `"alg"`) {
			continue
		}
		claimsEnd := skip(text, at+1, isWord)
		if end := skip(text, claimsEnd+1, isWord); byteAt(text, claimsEnd) == '.' && end-claimsEnd > minSignature {
			spans, at = append(spans, span{start, end, "JWT"}), end
		}
	}
}

// slackWebhooks finds the last part of an incoming webhook's URL. The parts before it say where the message goes.
func slackWebhooks(text string) (spans []span) {
	const prefix, minBytes = "hooks.slack.com/services/", 20
	for at := nextToken(text, 0, prefix); at >= 0; at = nextToken(text, at, prefix) {
		end := skip(text, at+len(prefix), func(c byte) bool { return isAlnum(c) || c == '/' })
		if start := strings.LastIndexByte(text[:end], '/') + 1; end-start >= minBytes {
			spans = append(spans, span{start, end, "Slack webhook"})
		}
		at = end
	}
	return spans
}
