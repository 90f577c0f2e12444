package slacktest

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"
)

// Message is a message as it stands now.
type Message struct {
	// Channel starts with D for a direct message, and To is then the user who reads it.
	Channel, To  string
	TS, ThreadTS string
	Text         string
	Blocks       Blocks
	Updates      int
}

// Shown is all the text that a reader could see, in the notification or in the blocks.
func (m Message) Shown() string { return m.Text + "\n" + m.Blocks.Text() }

// Private is an ephemeral message.
type Private struct {
	To, Channel, Text string
	Blocks            Blocks
}

// Messages lists the messages in a channel, or those sent directly to a user, oldest first. "" lists all.
func (s *Server) Messages(channelOrUser string) (found []Message) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, m := range s.messages {
		if channelOrUser == "" || m.Channel == channelOrUser || m.To == channelOrUser {
			copied := *m
			copied.Blocks = m.Blocks.clone()
			found = append(found, copied)
		}
	}
	return found
}

// Private lists the ephemeral messages that a user has been shown.
func (s *Server) Private(userID string) []Private {
	return read(s, func() []Private {
		return slices.DeleteFunc(slices.Clone(s.private), func(p Private) bool { return p.To != userID })
	})
}

// Delete removes a message, as a workspace's admin can.
func (s *Server) Delete(message Message) {
	s.change(func() { s.remove(s.find(message.Channel, message.TS)) })
}

func (s *Server) remove(message *Message) {
	s.messages = slices.DeleteFunc(s.messages, func(m *Message) bool { return m == message })
}

func (s *Server) find(channel, ts string) *Message {
	if i := slices.IndexFunc(s.messages, func(m *Message) bool { return m.Channel == channel && m.TS == ts }); i >= 0 {
		return s.messages[i]
	}
	return nil
}

// conversation resolves a channel's ID or name, a user's ID or a D… ID. code is Slack's error if the app cannot post there.
func (s *Server) conversation(name string) (channel, to, code string) {
	for _, user := range s.users {
		switch direct := "D" + user.ID[1:]; {
		case name != user.ID && name != direct:
		case !s.reaches(user):
			return "", "", "channel_not_found"
		case user.Bot:
			return "", "", "cannot_dm_bot"
		case user.MessagesOff:
			return "", "", "messages_tab_disabled"
		default:
			return direct, user.ID, ""
		}
	}
	for _, c := range s.channels {
		switch {
		case name != c.ID && (c.Name == "" || strings.TrimPrefix(name, "#") != c.Name):
		case c.Archived:
			return "", "", "is_archived"
		case c.WithoutApp:
			return "", "", "not_in_channel"
		default:
			return c.ID, "", ""
		}
	}
	return "", "", "channel_not_found"
}

// content checks a message's text and blocks. The reply has a body only if they are refused.
func (s *Server) content(args arguments, maxText int) (Blocks, reply) {
	blocks, err := ParseBlocks([]byte(args["blocks"]))
	switch text := args["text"]; {
	case errors.Is(err, errTooLong):
		return nil, s.violate("msg_blocks_too_long", "%s", err)
	case err != nil:
		return nil, s.violate("invalid_blocks", "%s", err)
	case text == "" && len(blocks) == 0:
		return nil, s.violate("no_text", "an empty message")
	case length(text) > maxText:
		return nil, s.violate("msg_too_long", "%d characters", length(text))
	case broadcast.MatchString(text):
		s.violate("mention", "%q would ring a channel", text)
	}
	return blocks, reply{}
}

func (s *Server) postMessage(args arguments) reply {
	channel, to, code := s.conversation(args["channel"])
	if code != "" {
		return failure(code)
	}
	if wait := s.throttle(channel, 60, postBurst); wait > 0 {
		return Fault{RetryAfter: wait}.reply()
	}
	blocks, refusal := s.content(args, 40000)
	if refusal.body != nil {
		return refusal
	}
	if args["unfurl_links"] != "false" || args["unfurl_media"] != "false" {
		s.violate("unfurl", "Slack would fetch the links in %q", args["text"])
	}
	m := &Message{Channel: channel, To: to, TS: s.next("1700000000.%06d"), Text: args["text"], Blocks: blocks}
	// A reply to a message that is gone lands in the channel.
	if s.find(channel, args["thread_ts"]) != nil {
		m.ThreadTS = args["thread_ts"]
	}
	s.messages = append(s.messages, m)
	return success(object{"channel": channel, "ts": m.TS})
}

func (s *Server) update(args arguments) reply {
	channel, _, code := s.conversation(args["channel"])
	if code != "" {
		return failure(code)
	} else if channel != args["channel"] {
		return s.violate("channel_not_found", "chat.update takes the ID that the post returned, not %s", args["channel"])
	}
	m := s.find(channel, args["ts"])
	if m == nil {
		return failure("message_not_found")
	}
	blocks, refusal := s.content(args, 4000)
	if refusal.body != nil {
		return refusal
	}
	m.Text, m.Blocks = args["text"], blocks
	m.Updates++
	return success(object{"channel": channel, "ts": m.TS, "text": m.Text})
}

func (s *Server) postEphemeral(args arguments) reply {
	channel, _, code := s.conversation(args["channel"])
	if code != "" {
		return failure(code)
	}
	if user, found := s.users[args["user"]]; !found || user.Deleted {
		return failure("user_not_in_channel")
	}
	return s.whisper(args["user"], channel, args)
}

func (s *Server) whisper(userID, channel string, args arguments) reply {
	blocks, refusal := s.content(args, 40000)
	if refusal.body != nil {
		return refusal
	}
	s.private = append(s.private, Private{To: userID, Channel: channel, Text: args["text"], Blocks: blocks})
	return success(object{"message_ts": s.next("1700000000.%06d")})
}

// grant is a trigger_id or a response_url.
type grant struct {
	userID, channel, ts string
	until               time.Time
	usesLeft            int
}

// serveResponseURL overwrites the message that was clicked unless it is told not to, as Slack does.
func (s *Server) serveResponseURL(w http.ResponseWriter, r *http.Request) {
	args := argumentsOf(r)
	s.serve(w, r, ResponseURL, func() (answer reply) {
		click := s.responses[r.PathValue("id")]
		if click == nil || click.usesLeft == 0 || s.now().After(click.until) {
			return reply{status: http.StatusNotFound, body: failure("expired_url").body}
		}
		click.usesLeft--
		switch {
		case args["replace_original"] != "false" || args["delete_original"] == "true":
			s.remove(s.find(click.channel, click.ts))
			s.violate("replace_original", "a reply to one person replaced the message for all")
			answer = success(object{})
		case args["response_type"] == "in_channel":
			answer = s.postMessage(arguments{"channel": click.channel, "text": args["text"], "blocks": args["blocks"]})
		default:
			answer = s.whisper(click.userID, click.channel, args)
		}
		if answer.body["ok"] == false {
			answer.status = http.StatusBadRequest
		}
		return answer
	})
}
