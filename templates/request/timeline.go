package request

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/identity/credential"
	"github.com/countersign-portal/countersign/internal/review"
	"github.com/countersign-portal/countersign/templates/outcome"
	"github.com/countersign-portal/countersign/templates/ui"
)

// step is one line of the timeline.
type step struct {
	tone            ui.Tone
	who, did, quote string
}

// entry is a step that may have happened several times running, as when an agent retries.
type entry struct {
	step
	at    time.Time
	times int
}

// entriesOf puts each comment before the first event that came after it.
func entriesOf(timeline []review.Event, comments []review.Comment) (entries []entry) {
	for _, event := range timeline {
		for ; len(comments) > 0 && comments[0].WrittenAt.Before(event.At); comments = comments[1:] {
			entries = append(entries, commentEntry(comments[0]))
		}
		if event.AfterGap {
			entries = append(entries, entry{step: step{tone: ui.Neutral, did: "More events are in the audit log"}})
		}
		switch next, last := stepOf(event), len(entries)-1; {
		case next == step{}:
		case last >= 0 && entries[last].step == next:
			entries[last].at = event.At
			entries[last].times++
		default:
			entries = append(entries, entry{next, event.At, 1})
		}
	}
	for _, comment := range comments {
		entries = append(entries, commentEntry(comment))
	}
	return entries
}

func commentEntry(c review.Comment) entry {
	return entry{step{ui.Info, cmp.Or(c.Email, c.Name), "commented", c.Text}, c.WrittenAt, 1}
}

func stepOf(event review.Event) step {
	who, p := event.Actor.Name, event.Payload
	switch event.Type {
	case audit.RequireApproval:
		if p.Details["amends"] != "" {
			return step{ui.Info, who, "put this call in the place of another", ""}
		}
		return step{ui.Info, who, "asked for approval", ""}
	case audit.Decided, audit.Overridden:
		choice := choices[approval.Choice(p.Decision)]
		if p.Details["remember"] != "" {
			choice.text += " and chose to remember,"
		}
		return step{choice.tone, who, fmt.Sprintf("%s as %s, through %s", strings.ToLower(choice.text), p.Role, p.Channel), p.Reason}
	case audit.Remembered:
		return step{ui.Good, "", "The approval was remembered", ""}
	case audit.Denied, audit.Amended: // The decision before it says the same.
		return step{}
	case audit.Granted:
		return step{ui.Good, "", "The request was granted", ""}
	case audit.Consumed:
		if p.ClientID == approval.ChangeClientID {
			return step{ui.Good, "", "The change was made", ""}
		}
		return step{ui.Good, "", "A call was released to " + who, ""}
	case credential.KeyCollected:
		return step{ui.Info, who, "collected the key", ""}
	case audit.Replayed:
		return step{ui.Neutral, who, "fetched the same release again", ""}
	case audit.CallDenied:
		return step{ui.Warn, who, "tried a call and was refused: " + p.Code, strings.Join(p.Changed, ", ")}
	case audit.Expired:
		return step{ui.Neutral, "", "The deadline passed", ""}
	case audit.Canceled:
		return step{ui.Neutral, "", p.Reason, ""}
	case audit.Stale:
		return step{ui.Warn, "", "The request went stale", p.Reason}
	case audit.MemberStale:
		return step{ui.Warn, "", "The member " + p.ActionID + " went stale", ""}
	case audit.Rerouted:
		if p.Reason != "" {
			return step{ui.Info, "", "The voters' roles changed, so more people are asked. " + p.Reason, ""}
		}
		return step{ui.Info, "", fmt.Sprintf("Policy version %d put it under the rule %s", p.PolicyVersion, p.Rule), ""}
	case audit.StageCompleted:
		return step{ui.Good, "", "Stage " + p.Details["stage"] + " is complete. " + p.Reason, ""}
	case audit.Escalated:
		return step{ui.Warn, "", "The request waited " + p.Details["after"] + ", so it escalated to " + p.Role, ""}
	case audit.DenialLifted:
		return step{ui.Info, who, "lifted the denial", p.Reason}
	case audit.Revealed:
		return step{ui.Warn, who, "revealed the masked values", ""}
	case audit.OutcomeReported:
		if p.ClientID == approval.ChangeClientID {
			return step{}
		}
		if event.Actor.Kind == audit.BySystem {
			return step{ui.Warn, "", "No outcome was reported in time", ""}
		}
		return step{outcome.Tone(approval.Outcome(p.Status)), who, "reported the outcome: " + strings.ReplaceAll(p.Status, "_", " "), ""}
	default:
		return step{ui.Neutral, who, strings.ReplaceAll(string(event.Type), "_", " "), p.Reason}
	}
}
