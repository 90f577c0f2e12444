package slacktest

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
)

type object = map[string]any

type reply struct {
	status int
	header map[string]string
	body   object
}

func success(body object) reply {
	body["ok"] = true
	return reply{body: body}
}

func failure(code string) reply { return reply{body: object{"ok": false, "error": code}} }

func (r reply) write(w http.ResponseWriter) {
	for name, value := range r.header {
		w.Header().Set(name, value)
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(cmp.Or(r.status, http.StatusOK))
	if r.body != nil {
		_ = json.NewEncoder(w).Encode(r.body) // The caller may have gone.
	}
}

// arguments holds a call's fields as a form would: whatever is not a string is JSON.
type arguments map[string]string

func argumentsOf(r *http.Request) arguments {
	args := arguments{}
	if strings.HasPrefix(r.Header.Get("Content-Type"), "application/json") {
		var fields map[string]json.RawMessage
		body, _ := io.ReadAll(r.Body)
		_ = json.Unmarshal(body, &fields) // A broken body is refused for the fields that it lacks.
		for name, raw := range fields {
			text := string(raw)
			_ = json.Unmarshal(raw, &text)
			args[name] = text
		}
		// Slack takes no token from a JSON body.
		delete(args, "token")
	} else if r.ParseForm() == nil {
		for name := range r.Form {
			args[name] = r.Form.Get(name)
		}
	}
	if token, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer "); ok {
		args["token"] = token
	}
	return args
}

type method struct {
	token, scope string
	perMinute    int
	call         func(*Server, arguments) reply
}

var methods = map[string]method{
	"auth.test":             {BotToken, "", 600, (*Server).authTest},
	"chat.postMessage":      {BotToken, "chat:write", 600, (*Server).postMessage},
	"chat.update":           {BotToken, "chat:write", 50, (*Server).update},
	"chat.postEphemeral":    {BotToken, "chat:write", 100, (*Server).postEphemeral},
	"users.info":            {BotToken, "users:read", 100, (*Server).userInfo},
	"users.lookupByEmail":   {BotToken, "users:read.email", 50, (*Server).lookupByEmail},
	"views.open":            {BotToken, "", 100, (*Server).openView},
	"apps.connections.open": {AppToken, "", 50, (*Server).openConnection},
}

func (s *Server) serveAPI(w http.ResponseWriter, r *http.Request) {
	name, args := r.PathValue("method"), argumentsOf(r)
	s.serve(w, r, name, func() reply {
		m, known := methods[name]
		switch token := args["token"]; {
		case !known:
			return s.violate("unknown_method", "%s", name)
		case token == "":
			return failure("not_authed")
		case token != BotToken && token != AppToken:
			return failure("invalid_auth")
		case token != m.token:
			return failure("not_allowed_token_type")
		case m.scope != "" && !slices.Contains(s.scopes, m.scope):
			answer := failure("missing_scope")
			answer.body["needed"], answer.body["provided"] = m.scope, strings.Join(s.scopes, ",")
			return answer
		}
		if wait := s.throttle(name, m.perMinute, m.perMinute); wait > 0 {
			return Fault{RetryAfter: wait}.reply()
		}
		return m.call(s, args)
	})
}

func (s *Server) authTest(arguments) reply {
	answer := success(object{"team": TeamName, "team_id": TeamID, "user": "countersign", "user_id": BotUserID, "bot_id": "B0BOT"})
	answer.body["is_enterprise_install"] = s.install == InOrganization
	if s.install != InWorkspace {
		answer.body["enterprise_id"] = EnterpriseID
	}
	if s.install == InOrganization {
		answer.body["team_id"] = EnterpriseID
	}
	answer.header = map[string]string{"X-OAuth-Scopes": strings.Join(s.scopes, ",")}
	return answer
}

func (s *Server) userInfo(args arguments) reply {
	user, found := s.users[args["user"]]
	if !found {
		return failure("user_not_found")
	}
	return s.describe(user)
}

func (s *Server) lookupByEmail(args arguments) reply {
	for _, user := range s.users {
		if s.reaches(user) && user.Email != "" && strings.EqualFold(user.Email, args["email"]) {
			return s.describe(user)
		}
	}
	return failure("users_not_found")
}

// describe leaves is_stranger false for outsiders, as Slack does once they share a channel.
func (s *Server) describe(user User) reply {
	profile := object{"real_name": user.Name}
	if user.Email != "" && slices.Contains(s.scopes, "users:read.email") {
		profile["email"] = user.Email
	}
	described := object{
		"id": user.ID, "team_id": user.TeamID, "name": strings.ToLower(user.Name), "real_name": user.Name, "profile": profile,
		"deleted": user.Deleted, "is_bot": user.Bot, "is_restricted": user.Guest, "is_stranger": false,
	}
	if user.EnterpriseID != "" {
		described["enterprise_user"] = object{"id": user.ID, "enterprise_id": user.EnterpriseID, "teams": []string{user.TeamID}}
	}
	return success(object{"user": described})
}
