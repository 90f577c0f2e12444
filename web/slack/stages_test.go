package slack_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const staged = `
default:
  stages: [{require: [{role: lead}]}, {require: [{role: finance}]}]
  decide_within: 4h
  escalate: {after: 15m, to: director}
`

func TestAChannelsCardShowsThePathAndEachTurnIsAnnounced(t *testing.T) {
	w := start(t)
	w.Publish(staged)
	w.member("lee", "lead")
	w.member("fay", "finance")
	w.member("dana", "director")
	_, card := w.ask(refund)
	require.Regexp(t, `(?s)escalates <!date.*Stage 1 of 2 is waiting for 1 lead\. It escalates to director on .*After that it needs 1 finance\.`, card.Shown())
	w.press("fay", card, "Approve")
	w.told("fay", "It is not your turn yet")

	w.press("lee", card, "Approve")
	require.Equal(t, card.TS, w.message(channel, "lee@example.com approved as lead in stage 1\nStage 2 of 2 is waiting for 1 finance.").TS)
	require.Equal(t, card.TS, w.message(channel, "Next stage: ").ThreadTS)
	w.drain()
	require.Len(t, w.slack.Messages(""), 2)

	w.Advance(15 * time.Minute)
	w.message(channel, "Escalated: ")
	w.press("dana", w.message(userID("dana"), "It has escalated to director"), "Approve")
	w.message(channel, "dana@example.com approved as director in stage 2")
	w.drain()
	require.Len(t, w.slack.Messages(""), 4)
}

func TestSomeoneWhoseFirstStageWasSummarizedIsToldOfTheNext(t *testing.T) {
	w := start(t, byDirectMessage)
	w.Publish(staged)
	lee := w.Approver("lee", "lead")
	w.member("both", "lead", "finance")
	w.loop(0, 10)
	summarized := w.loop(10, 1)[0]
	w.message(userID("both"), "1 more request from gateway")
	w.Advance(2 * time.Minute)
	lee.Approve(summarized)
	w.message(userID("both"), "Stage 2 of 2 is waiting for 1 finance.")
}
