package request

import (
	"net/url"
	"strconv"
	"strings"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/policy"
	"github.com/countersign-portal/countersign/internal/review"
	"github.com/countersign-portal/countersign/templates/request/edit"
	"github.com/countersign-portal/countersign/templates/ui"
)

// AmendView is the page on which a request is amended.
type AmendView struct {
	View
	Fields []edit.Field
	// Sent is the form as it was posted, to be copied if the request can no longer be amended.
	Sent url.Values
	// Preview is set once the fields hold an amendment that could be made, and PreviewID identifies what it shows.
	Preview   *review.Preview
	PreviewID string
	// PreviewChanged says that the person tried to commit something other than what they had been shown.
	PreviewChanged bool
}

func (v AmendView) whyNot() string {
	switch {
	case v.Approval.Status != approval.Pending:
		return v.Approval.Summary()
	case !v.Powers.Deny:
		return v.Powers.WhyNot
	case v.Approval.Kind != approval.Single:
		return "Only a single call can be amended."
	case len(v.Approval.Requirement.Editable) > 0:
		return "The values that its rule lets an approver edit are masked."
	default:
		return "Its rule lets an approver edit none of its values."
	}
}

// original is the request as an amendment leaves it, so that its caption does not say that it will run.
func (v AmendView) original() *approval.Approval {
	closed := *v.Approval
	closed.Status = approval.Denied
	return &closed
}

func (v AmendView) needsTick() bool {
	return v.Preview.Approves && v.Preview.Approval.Requirement.Risk == policy.Critical
}

func (v AmendView) needsPasskey() bool {
	return v.stepUp() || v.Preview.Approves && v.Preview.Approval.Requirement.StepUp()
}

func (v AmendView) whoMustApprove() string {
	switch needed := approval.DescribeSeats(v.Preview.StillNeeded); {
	case needed == "":
		return "Your approval is enough. The agent can then run the edited call once."
	case v.Preview.Approves:
		return "It will have your approval, and will still need " + needed + "."
	default:
		return "You cannot approve the edited call here. It will need " + needed + "."
	}
}

func (v AmendView) commitLabel() string {
	if v.Preview.Approves {
		return "Amend and approve"
	}
	return "Amend and ask for approval"
}

func fieldID(i int) string { return "edit-" + strconv.Itoa(i) }

func rowsFor(f edit.Field) int {
	const most = 20
	return min(max(strings.Count(f.Text, "\n"), len(f.Text)/80)+2, most)
}

func hintFor(f edit.Field) string {
	_, isText := f.Was.Text()
	switch {
	case f.Kind == edit.Number:
		return "A number"
	case f.Kind == edit.Boolean:
		return "True or false"
	case f.Kind != edit.JSON:
		return "Text, exactly as you type it"
	case f.Was == "":
		return "JSON. The call has no such value, so leave this empty to add none"
	case isText:
		return "Text in JSON’s quotes, because it has hidden characters or mixed line ends"
	default:
		return "JSON"
	}
}

func (v AmendView) typed() []ui.TypedText { return ui.TypedIn(v.Sent) }
