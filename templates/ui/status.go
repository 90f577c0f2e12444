package ui

import (
	"strings"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/policy"
)

var riskTones = map[policy.Risk]Tone{"low": Neutral, "medium": Neutral, "high": Warn, "critical": Bad}

// StatusLabel is a status in an approver's words.
func StatusLabel(status approval.Status) string {
	switch status {
	case approval.Granted:
		return "Approved"
	case approval.Consumed:
		return "Released"
	default:
		return Capital(string(status))
	}
}

// Standing is the colour and the words for where an approval stands, which its status alone may overstate.
func Standing(a *approval.Approval) (Tone, string) {
	switch {
	case a.AmendedTo != "":
		return Neutral, "Amended"
	case a.IsChange() && a.Status == approval.Consumed:
		return Good, "Applied"
	case a.PartlyReleased():
		return Warn, "Partly released"
	case a.Override() != nil && a.Status == approval.Granted:
		return Warn, "Overridden"
	case a.Override() != nil && a.Status == approval.Consumed:
		return Warn, "Released by override"
	case a.DenialLifted():
		return Neutral, "Denial lifted"
	case a.DenialLapsed:
		return Neutral, "Denial lapsed"
	default:
		return statusTone(a.Status), StatusLabel(a.Status)
	}
}

func statusTone(status approval.Status) Tone {
	switch status {
	case approval.Pending:
		return Info
	case approval.Granted, approval.Consumed:
		return Good
	case approval.Denied:
		return Bad
	case approval.Stale:
		return Warn
	default:
		return Neutral
	}
}

// Capital gives a word in ASCII a capital letter.
func Capital(word string) string {
	first := min(1, len(word))
	return strings.ToUpper(word[:first]) + word[first:]
}
