// Package evidence is the page that shows an auditor one approval or execution, and that is made to be printed.
package evidence

import (
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/evidence"
	"github.com/countersign-portal/countersign/templates/ui"
)

// Below follows the address of a request's page, or of a call's.
const Below = "/evidence"

var resultTones = map[evidence.Result]ui.Tone{evidence.Passed: ui.Good, evidence.Failed: ui.Bad, evidence.Skipped: ui.Neutral}

var choices = map[client.Choice]string{client.Approve: "Approved", client.Deny: "Denied", client.Amend: "Amended", client.Override: "Overrode the rule"}

// subjectURL is the page of what the file is about.
func subjectURL(file client.EvidenceFile) string {
	if file.ExecutionID != "" {
		return ui.CallURL(file.ExecutionID)
	}
	return ui.RequestURL(file.ApprovalID)
}

// stamp is in UTC and to the second, since paper has no reader's zone and nothing to hover over.
func stamp(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format("2006-01-02 15:04:05 UTC")
}

func describeSource(source string) string {
	switch kind, name, _ := strings.Cut(source, ":"); kind {
	case "group":
		return "The mapping of the group " + name
	case "email":
		return "The mapping of the address " + name
	default:
		return "The call was made on their behalf"
	}
}

func joinValues(values []jsontext.Value) string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = string(value)
	}
	return strings.Join(texts, ", ")
}
