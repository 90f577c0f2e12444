package notify

import (
	"slices"
	"strconv"
	"time"

	"github.com/countersign-portal/countersign/internal/approval"
)

// plan lists the messages that a request calls for on a channel as things stand. It does no I/O. people must hold
// everyone who might be told, and remind says that the deadline is near.
func plan(channel Channel, a *approval.Approval, people []Recipient, remind bool) (messages []Message) {
	if a.RememberedFrom != "" {
		// It was never asked for. People heard of the request that it came with.
		return nil
	}
	room, progress := channel.Room(a), a.Progress()
	tellPeople := func(purpose Purpose, concerned func(Recipient) bool) {
		for _, person := range people {
			if concerned(person) {
				messages = append(messages, Message{Purpose: purpose, Approval: a, Person: &person})
			}
		}
	}
	tell := func(purpose Purpose, concerned func(Recipient) bool) {
		if room == "" {
			tellPeople(purpose, concerned)
		} else {
			messages = append(messages, Message{Purpose: purpose, Approval: a, Room: room})
		}
	}
	// An agent writes on_behalf_of, so only the person whom a request is proven to be for is told because of it.
	provenFor := func(person Recipient) bool { return person.PersonID == a.PersonID && a.IsFor(person.Authority) }
	awaited := func(person Recipient) bool {
		return progress.Awaits(person.Authority) && (!a.IsFor(person.Authority) || provenFor(person))
	}

	if a.Status == approval.Pending {
		tell(Ask, awaited)
		if remind {
			tell(Reminder, awaited)
		}
		if escalatedTo := progress.EscalatedTo(); room != "" {
			// Those to whom a request escalates may not be in its room.
			tellPeople(Ask, func(person Recipient) bool { return person.holdsAny(escalatedTo) && awaited(person) })
		}
		// Nobody is alerted to an edit.
		if turn := (Message{Purpose: Turn, Approval: a, Room: room}); room != "" && updates(channel) && turnOf(turn) != "" {
			messages = append(messages, turn)
		}
	} else {
		tellPeople(Result, provenFor)
		if a.Override() != nil {
			tell(Override, func(person Recipient) bool { return len(person.rolesNamedBy(a)) > 0 })
		}
		// Where the message that asked cannot be updated, the room needs another to learn that the request is over.
		if room != "" && !updates(channel) {
			messages = append(messages, Message{Purpose: Result, Approval: a, Room: room})
		}
	}
	return slices.DeleteFunc(messages, func(m Message) bool { return !channel.Accepts(m) })
}

func updates(channel Channel) bool {
	_, ok := channel.(Updater)
	return ok
}

// keyOf says which messages are the same: an audience is sent one message for each key.
func keyOf(channel Channel, m Message) messageKey {
	a, key := m.Approval, messageKey{Purpose: m.Purpose, Audience: m.Room}
	if m.Person != nil {
		key.Audience = personPrefix + m.Person.PersonID
	}
	switch {
	case m.Purpose == Ask && m.Person != nil:
		key.Version = turnOf(m)
		// Someone who has voted and is awaited all the same is asked again.
		if decision := a.DecisionBy(m.Person.PersonID); decision != nil {
			key.Version += strconv.FormatInt(decision.DecidedAt.UnixMicro(), 10)
		}
	case m.Purpose == Turn:
		key.Version = turnOf(m)
	case updates(channel):
	case m.Purpose == Ask:
		key.Version = turnOf(m) + approval.DescribeSeats(a.Progress().Missing())
	case m.Purpose == Result && a.Status == approval.Consumed:
		// A release is no news to someone who was told of the grant.
		key.Version = string(approval.Granted)
	case m.Purpose == Result:
		key.Version = string(a.Status)
	}
	return key
}

// reminderTime is when a quarter of the time to decide is left.
func reminderTime(a *approval.Approval) time.Time {
	return a.ExpiresAt.Add(-a.ExpiresAt.Sub(a.RequestedAt) / 4)
}
