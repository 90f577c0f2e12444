// Package slackcard words what the portal shows in Slack. It does no I/O, and takes only masked approvals.
package slackcard

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/slack-go/slack"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/policy"
)

// The action IDs of the buttons.
const (
	ApproveAction  = "approve"
	RememberAction = "remember"
	DenyAction     = "deny"
	linkAction     = "open"
)

const (
	maxPrompt    = 500
	takesPasskey = "Approving this request takes your passkey. Review it in the portal."
)

// Message is ready to send. Text is what a notification shows.
type Message struct {
	Text   string
	Blocks []slack.Block
}

// Subject is what a button or a dialog decides: an approval, and the content that the person was shown.
type Subject struct {
	ApprovalID, OperationHash string
	// OfferVersion is set only by the button that remembers.
	OfferVersion string `json:",omitempty"`
}

func (s Subject) String() string {
	return strings.TrimSuffix(s.ApprovalID+":"+s.OperationHash+":"+s.OfferVersion, ":")
}

// Link is a button that opens a page.
type Link struct{ Label, URL string }

// ParseSubject reads a button's value.
func ParseSubject(value string) (Subject, bool) {
	id, rest, _ := strings.Cut(value, ":")
	hash, version, _ := strings.Cut(rest, ":")
	return Subject{ApprovalID: id, OperationHash: hash, OfferVersion: version}, id != "" && hash != ""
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
	case a.Requirement.StepUp():
		return takesPasskey
	default:
		return ""
	}
}

// Card shows an approval as it stands. earlier is the approval that it replaces, or nil; link leads to its page.
func Card(a, earlier *approval.Approval, link string, related ...Link) Message {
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
	if len(a.Evidence) > 0 && !a.IsChange() {
		blocks = append(blocks, note(plain("Evidence in the portal: "+count(len(a.Evidence), "item"))))
	}
	blocks = append(blocks, slack.NewDividerBlock(), progress(a))
	switch obstacle := whyNotApprovable(a, request); {
	case a.Status != approval.Pending:
		blocks = append(blocks, linkOnly("Open in the portal", link, related...))
	case obstacle == takesPasskey:
		buttons := append(linkButtons("Review in the portal", link, related), denyButton(a))
		blocks = append(blocks, note(plain(obstacle)), slack.NewActionBlock("", buttons...))
	case obstacle != "":
		blocks = append(blocks, note(plain(obstacle)), linkOnly("Review in the portal", link, related...))
	default:
		blocks = append(blocks, decision(a, link, related)...)
	}
	return Message{Text: notification(stateWord(a), a), Blocks: blocks}
}

// decision is the buttons that decide a request, below what remembering it would cover.
func decision(a *approval.Approval, link string, related []Link) []slack.Block {
	subject := Subject{ApprovalID: a.ID, OperationHash: a.Hash}
	buttons := []slack.BlockElement{approveButton(a, ApproveAction, subject, "Approve").WithStyle(slack.StylePrimary)}
	remember, offer := rememberButton(a)
	if remember != nil {
		buttons = append(buttons, remember)
	}
	buttons = append(buttons, denyButton(a))
	return append(offer, slack.NewActionBlock("", append(buttons, linkButtons("Review in the portal", link, related)...)...))
}

func denyButton(a *approval.Approval) slack.BlockElement {
	return slack.NewButtonBlockElement(DenyAction, Subject{ApprovalID: a.ID, OperationHash: a.Hash}.String(), plain("Deny")).WithStyle(slack.StyleDanger)
}

func approveButton(a *approval.Approval, actionID string, subject Subject, label string) *slack.ButtonBlockElement {
	button := slack.NewButtonBlockElement(actionID, subject.String(), plain(label))
	if a.Requirement.Risk == policy.Critical {
		button.WithConfirm(slack.NewConfirmationBlockObject(plain("Approve a critical request?"), plain(title(a)), plain("Approve"), plain("Go back")))
	}
	return button
}

func linkButtons(label, link string, related []Link) []slack.BlockElement {
	buttons := []slack.BlockElement{slack.NewButtonBlockElement(linkAction, "", plain(label)).WithURL(link)}
	for i, other := range related {
		// Slack refuses a block in which two buttons have one action ID.
		buttons = append(buttons, slack.NewButtonBlockElement(linkAction+strconv.Itoa(i), "", plain(other.Label)).WithURL(other.URL))
	}
	return buttons
}

func linkOnly(label, link string, related ...Link) slack.Block {
	return slack.NewActionBlock("", linkButtons(label, link, related)...)
}

func title(a *approval.Approval) string {
	return brief(cmp.Or(strings.TrimSpace(a.Headline()), strings.TrimSpace(a.Tool), "A request"), maxHeader)
}

func notification(lead string, a *approval.Approval) string {
	return markupEscaper.Replace(lead + ": " + title(a))
}
