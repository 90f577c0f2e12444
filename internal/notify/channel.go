package notify

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/review"
)

// Channel is one way of telling people about requests. Its methods are called concurrently.
type Channel interface {
	// Room names the shared place, such as a chat channel, that gets a request's messages. It is empty where each
	// person gets their own.
	Room(*approval.Approval) string
	// Accepts reports whether the channel sends such a message, given its recipient's choices. It does no I/O.
	Accepts(Message) bool
	// Deliver sends a message. It returns an empty receipt if the recipient cannot be reached on this channel.
	Deliver(context.Context, Message) (Receipt, error)
	// Test sends a test message for a person at once. Only a *problem.Error is shown to people other than admins.
	Test(context.Context, Recipient) error
}

// Updater is a channel that can edit what it has sent. After each change to a request, the hub calls Update for each
// of its messages, and never twice at once for one message. Other channels get a new message when there is news.
type Updater interface {
	Update(context.Context, Message, Receipt) (Receipt, error)
}

// Purpose is what a message is for.
type Purpose string

// The purposes.
const (
	// Ask asks for a vote.
	Ask Purpose = "ask"
	// Reminder repeats that when a quarter of the time to decide is left.
	Reminder Purpose = "reminder"
	// Turn tells a room, under the message that asked, that the next stage has begun or that a stage has escalated.
	// Only an Updater is sent it. Other channels, and people, are asked again.
	Turn Purpose = "turn"
	// Result says how a request ended.
	Result Purpose = "result"
	// Override says that a request was granted without the approvals that its rule requires.
	Override Purpose = "override"
	// Summary stands in for the messages about a flood of requests from one client.
	Summary Purpose = "summary"
	// Comment repeats what a person wrote about a request, under the message that asked.
	Comment Purpose = "comment"
)

// Message is one thing to tell one person or one room.
type Message struct {
	// ID is the same on every attempt to deliver the message.
	ID      string
	Purpose Purpose
	// Approval is the request as it stands now, masked. Earlier is the request that it replaces, or nil.
	// For a summary, Approval is the first request that it covers.
	Approval, Earlier *approval.Approval
	// Flood is set for a summary.
	Flood Flood
	// Comment is set for a comment.
	Comment *review.Comment
	// Exactly one of Person and Room is set.
	Person *Recipient
	Room   string
	// AskRef is, for a reminder, a turn or a comment, the Ref of the message that asked the same audience, if one was sent.
	AskRef string
}

// Withheld reports whether the message must leave out the request's details, because the recipient's role in the
// request could not be confirmed.
func (m Message) Withheld() bool { return m.Person != nil && !m.Person.confirmed(m.Approval) }

// Receipt is a channel's record of a message that it has sent. The hub stores it without reading it.
type Receipt struct {
	// Ref identifies the message to the channel, and is never empty for one that was sent.
	Ref string
	// Shown is a digest of the content, by which an Updater skips edits that change nothing. It is empty if unknown.
	Shown string
}

// Description is what the hub and the pages know of a channel, whether or not it is set up.
type Description struct {
	// Name is the channel's name in the API and its queue's name, in lower case. Label is its name on pages.
	Name, Label string
	// Summary says in a sentence what approvers get.
	Summary string
	// Setup tells an admin what to set, as a sentence without its full stop. Backticks mark code.
	Setup string
	// Choice is how a person turns the channel's messages to them off. It is empty if only rooms get any.
	Choice Choice
	// Threads says that the channel can reply to a message, and so is sent comments.
	Threads bool
	// Workers is how many of the channel's jobs one replica runs at once.
	Workers int
	// MinReminderNotice is the least time before the deadline at which a reminder is still of use.
	MinReminderNotice time.Duration
}

// ChannelState is a channel that the portal supports, and whether it is set up.
type ChannelState struct {
	Description
	On bool
}

// Add turns a channel on.
func (h *Hub) Add(description Description, channel Channel) {
	h.described = append(h.described, ChannelState{Description: description, On: true})
	h.channels = append(h.channels, newPlanner(h, description, channel))
}

// AddOff lists a channel that is not set up, so that the pages can say how to turn it on.
func (h *Hub) AddOff(description Description) {
	h.described = append(h.described, ChannelState{Description: description})
}

// Channels lists the channels that reach people, on or off. Any caller may know.
func (h *Hub) Channels() []ChannelState { return slices.Clone(h.described) }

// QueueNames names the channels that are set up, and webhooks. Any caller may know.
func (h *Hub) QueueNames() []string { return slices.Sorted(maps.Keys(h.queues)) }
