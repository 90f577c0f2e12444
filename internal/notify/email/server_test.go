package email_test

import (
	"crypto/tls"
	"encoding/base64"
	"net"
	"net/http/httptest"
	netmail "net/mail"
	"net/textproto"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/notify"
	"github.com/countersign-portal/countersign/internal/notify/email"
)

// relay is an SMTP server that offers one way to sign in. Mailpit cannot be made to offer only LOGIN.
type relay struct {
	mechanism string
	needsTLS  bool
}

// serve takes one connection, and returns the credentials that it was given if it then got a message.
func (r relay) serve(conn net.Conn, certificates *tls.Config) (credentials string) {
	defer func() { _ = conn.Close() }()
	text, ready, given := textproto.NewConn(conn), !r.needsTLS, ""
	say := func(line string) { _ = text.PrintfLine("%s", line) }
	ask := func(prompt string) string {
		say("334 " + base64.StdEncoding.EncodeToString([]byte(prompt)))
		line, _ := text.ReadLine()
		answer, _ := base64.StdEncoding.DecodeString(line)
		return string(answer)
	}
	say("220 relay")
	for line, err := text.ReadLine(); err == nil; line, err = text.ReadLine() {
		verb, rest, _ := strings.Cut(line, " ")
		switch {
		case verb == "EHLO" && !ready:
			say("250-relay\r\n250 STARTTLS")
		case verb == "EHLO":
			say("250-relay\r\n250 AUTH " + r.mechanism)
		case verb == "STARTTLS" && !ready:
			say("220 go ahead")
			text, ready = textproto.NewConn(tls.Server(conn, certificates)), true
		case verb == "QUIT":
			say("221 bye")
		case !ready:
			say("530 STARTTLS first")
		case verb == "AUTH" && rest == "LOGIN" && r.mechanism == "LOGIN":
			given = ask("Username:") + ":" + ask("Password:")
			say("235 welcome")
		case verb == "AUTH" && strings.HasPrefix(rest, "PLAIN ") && r.mechanism == "PLAIN":
			plain, _ := base64.StdEncoding.DecodeString(strings.TrimPrefix(rest, "PLAIN "))
			given = strings.ReplaceAll(strings.TrimPrefix(string(plain), "\x00"), "\x00", ":")
			say("235 welcome")
		case given == "":
			say("530 sign in first")
		case verb == "DATA":
			say("354 go ahead")
			_, _ = text.ReadDotBytes()
			credentials = given
			say("250 queued")
		default:
			say("250 ok")
		}
	}
	return credentials
}

func TestALocalRelayMayOfferOnlyLoginOrNeedStartTLS(t *testing.T) {
	t.Parallel()
	selfSigned := httptest.NewTLSServer(nil)
	selfSigned.Close()
	for name, c := range map[string]struct {
		relay
		query string
	}{
		"only LOGIN":           {relay{"LOGIN", false}, ""},
		"only LOGIN, tls=off":  {relay{"LOGIN", false}, "?tls=off"},
		"STARTTLS, then PLAIN": {relay{"PLAIN", true}, ""},
		"STARTTLS, then LOGIN": {relay{"LOGIN", true}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			listener, err := net.Listen("tcp", "127.0.0.1:0")
			require.NoError(t, err)
			defer func() { _ = listener.Close() }()
			received := make(chan string, 1)
			go func() {
				if conn, err := listener.Accept(); err == nil {
					received <- c.serve(conn, selfSigned.TLS)
				}
			}()
			server, err := email.ParseServer("smtp://portal:hunter2@" + listener.Addr().String() + c.query)
			require.NoError(t, err)
			channel := email.Channel{Server: server, From: &netmail.Address{Address: "approvals@example.com"}}
			require.NoError(t, channel.Test(t.Context(), notify.Recipient{Authority: approval.Authority{Email: "ann@example.com"}}))
			require.Equal(t, "portal:hunter2", <-received)
		})
	}
}
