package slackcard

import (
	"strings"

	"github.com/slack-go/slack"

	"github.com/countersign-portal/countersign/internal/approval"
)

// DenyCallback is the callback ID of the dialog that asks why.
const DenyCallback = "deny"

const (
	presetInput = "preset"
	reasonInput = "reason"
	// At four bytes a character, this and a preset stay within a reason's limit.
	maxTypedReason = 900
)

// DenyDialog asks for a reason. It needs nothing from the database, so it opens in time whatever that is doing.
// Slack hands metadata back with the answers.
func DenyDialog(metadata string) slack.ModalViewRequest {
	options := make([]*slack.OptionBlockObject, len(approval.DenialPresets))
	for i, preset := range approval.DenialPresets {
		options[i] = slack.NewOptionBlockObject(preset, plain(preset), nil)
	}
	typed := slack.NewPlainTextInputBlockElement(nil, reasonInput).WithMultiline(true).WithMaxLength(maxTypedReason)
	return slack.ModalViewRequest{
		Type: slack.VTModal, CallbackID: DenyCallback, PrivateMetadata: metadata,
		Title: plain("Deny this request"), Submit: plain("Deny"), Close: plain("Go back"),
		Blocks: slack.Blocks{BlockSet: []slack.Block{
			slack.NewInputBlock(presetInput, plain("Reason"), nil, slack.NewRadioButtonsBlockElement(presetInput, options...)).WithOptional(true),
			slack.NewInputBlock(reasonInput, plain("In your own words"), plain("The agent is told your reason."), typed).WithOptional(true),
		}},
	}
}

// DenyReason joins the preset and the words of a submitted dialog. Either or both may be missing.
func DenyReason(state *slack.ViewState) string {
	if state == nil {
		return ""
	}
	preset, typed := state.Values[presetInput][presetInput].SelectedOption.Value, strings.TrimSpace(state.Values[reasonInput][reasonInput].Value)
	if preset != "" && typed != "" {
		return preset + ": " + typed
	}
	return preset + typed
}
