// Package slackcard words what the portal shows in Slack. It does no I/O, and takes only masked approvals.
package slackcard

import (
	"cmp"
	"strings"

	"github.com/slack-go/slack"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/policy"
)

// The action IDs of the buttons.
const (
	ApproveAction = "approve"
	DenyAction    = "deny"
	linkAction    = "open"
)

const maxPrompt = 500

// Message is ready to send. Text is what a notification shows.
type Message struct {
	Text   string
	Blocks []slack.Block
}

// Subject is what a button or a dialog decides: an approval, and the content that the person was shown.
type Subject struct{ ApprovalID, OperationHash string }

func (s Subject) String() string { return s.ApprovalID + ":" + s.OperationHash }

// ParseSubject reads a button's value.
func ParseSubject(value string) (Subject, bool) {
	id, hash, _ := strings.Cut(value, ":")
	return Subject{ApprovalID: id, OperationHash: hash}, id != "" && hash != ""
}

// WhyNotApprovable is empty if the request may be approved from its card.
func WhyNotApprovable(a *approval.Approval) string { return whyNotApprovable(a, describe(a)) }

func whyNotApprovable(a *approval.Approval, request *sheet) string {
	switch {
	case !a.Requirement.Allows(policy.Slack):
		return "The policy does not allow this request to be approved in Slack. Review it in the portal."
	case a.ShowsUnlistedMask():
		return "Part of this request looks like a secret and is masked, so it cannot be approved here. Review it in the portal."
	case request.leftOut:
		return "This request is too large to show whole in Slack, so it cannot be approved here. Review it in the portal."
	default:
		return ""
	}
}

// Card shows an approval as it stands. earlier is the approval that it replaces, or nil; link leads to the portal.
func Card(a, earlier *approval.Approval, link string) Message {
	request := describe(a)
	blocks := []slack.Block{slack.NewHeaderBlock(plain(title(a))), state(a)}
	if earlier != nil {
		blocks = append(blocks, repeat(earlier))
	}
	blocks = append(blocks, request.blocks...)
	if request.leftOut {
		blocks = append(blocks, note(markup(":warning: *Part of this request is not shown.*")))
	}
	if strings.TrimSpace(a.Prompt) != "" {
		blocks = append(blocks, note(plain("The agent says: "+brief(a.Prompt, maxPrompt))))
	}
	if len(a.Evidence) > 0 {
		blocks = append(blocks, note(plain("Evidence in the portal: "+count(len(a.Evidence), "item"))))
	}
	blocks = append(blocks, slack.NewDividerBlock(), progress(a))
	switch obstacle := whyNotApprovable(a, request); {
	case a.Status != approval.Pending:
		blocks = append(blocks, linkOnly("Open in the portal", link))
	case obstacle != "":
		blocks = append(blocks, note(plain(obstacle)), linkOnly("Review in the portal", link))
	default:
		blocks = append(blocks, decisionButtons(a, link))
	}
	return Message{Text: notification(stateWord(a), a), Blocks: blocks}
}

func decisionButtons(a *approval.Approval, link string) slack.Block {
	subject := Subject{ApprovalID: a.ID, OperationHash: a.Hash}.String()
	approve := slack.NewButtonBlockElement(ApproveAction, subject, plain("Approve")).WithStyle(slack.StylePrimary)
	if a.Requirement.Risk == policy.Critical {
		approve.WithConfirm(slack.NewConfirmationBlockObject(plain("Approve a critical request?"), plain(title(a)), plain("Approve"), plain("Go back")))
	}
	deny := slack.NewButtonBlockElement(DenyAction, subject, plain("Deny")).WithStyle(slack.StyleDanger)
	return slack.NewActionBlock("", approve, deny, linkButton("Review in the portal", link))
}

func linkButton(label, link string) slack.BlockElement {
	return slack.NewButtonBlockElement(linkAction, "", plain(label)).WithURL(link)
}

func linkOnly(label, link string) slack.Block {
	return slack.NewActionBlock("", linkButton(label, link))
}

func title(a *approval.Approval) string {
	return brief(cmp.Or(strings.TrimSpace(a.Requirement.Title), strings.TrimSpace(a.Tool), "A request"), maxHeader)
}

func notification(lead string, a *approval.Approval) string {
	return markupEscaper.Replace(lead + ": " + title(a))
}
