package email

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"net/textproto"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/wneessen/go-mail"

	"github.com/countersign-portal/countersign/internal/notify"
	"github.com/countersign-portal/countersign/internal/platform/loopback"
)

const (
	stepTimeout = 10 * time.Second
	// SMTP replies from here up say that trying again will not help.
	firstPermanentReply = 500
)

// It does not quote the URL, which may hold a password.
var errBadURL = errors.New("give smtp://user:password@host:587 or smtps://user:password@host:465, " +
	"with any punctuation in the password percent-encoded; the only option is ?tls=off, for smtp://")

// Server is an SMTP server, and how to connect to it.
type Server struct {
	host    string
	options []mail.Option
}

// ParseServer reads an smtp:// or smtps:// URL. smtp:// insists on STARTTLS, except that on loopback it is used only if
// the server offers it, and with ?tls=off never.
func ParseServer(text string) (Server, error) {
	address, err := url.Parse(strings.TrimSpace(text))
	if err != nil || address.Hostname() == "" || strings.Trim(address.Path, "/")+address.Fragment != "" {
		return Server{}, errBadURL
	}
	host, query := strings.ToLower(address.Hostname()), strings.ToLower(address.RawQuery)
	usualPort, auth := "587", mail.WithSMTPAuth(mail.SMTPAuthAutoDiscover)
	authWithoutTLS := mail.WithOpportunisticSMTPAuth(mail.SMTPAuthPlainNoEnc, mail.SMTPAuthLoginNoEnc)
	options := []mail.Option{mail.WithTimeout(stepTimeout)}
	switch {
	case address.Scheme == "smtps" && query == "":
		options, usualPort = append(options, mail.WithSSL()), "465"
	case address.Scheme != "smtp" || query != "" && query != "tls=off":
		return Server{}, errBadURL
	case query == "tls=off":
		options, auth = append(options, mail.WithTLSPolicy(mail.NoTLS)), authWithoutTLS
	case loopback.Is(host):
		// A local relay's certificate is seldom for a loopback address. It is not checked, since plain text is accepted here too.
		unchecked := mail.WithTLSConfig(&tls.Config{InsecureSkipVerify: true})
		options, auth = append(options, mail.WithTLSPolicy(mail.TLSOpportunistic), unchecked), authWithoutTLS
	default:
		options = append(options, mail.WithTLSPolicy(mail.TLSMandatory))
	}
	port, err := strconv.ParseUint(cmp.Or(address.Port(), usualPort), 10, 16)
	if err != nil || port == 0 {
		return Server{}, errBadURL
	}
	server := Server{host: host, options: append(options, mail.WithPort(int(port)))}
	if address.User != nil {
		password, _ := address.User.Password()
		server.options = append(server.options, auth, mail.WithUsername(address.User.Username()), mail.WithPassword(password))
	}
	return server, nil
}

// Probe connects and signs in, and sends nothing.
func (s Server) Probe(ctx context.Context) error {
	client, err := mail.NewClient(s.host, s.options...)
	if err != nil {
		return err
	}
	if err := client.DialWithContext(ctx); err != nil {
		return err
	}
	return client.Close()
}

func (s Server) send(ctx context.Context, message *mail.Msg) error {
	client, err := mail.NewClient(s.host, s.options...)
	if err != nil {
		return notify.Permanent(err)
	}
	err = client.DialAndSendWithContext(ctx, message)
	// Once the server has taken the message, a failed QUIT must not send it again.
	if message.IsDelivered() {
		return nil
	}
	if replyCode(err) >= firstPermanentReply {
		return notify.Permanent(err)
	}
	return err
}

func replyCode(err error) int {
	if sending, ok := errors.AsType[*mail.SendError](err); ok {
		return sending.ErrorCode()
	}
	if connecting, ok := errors.AsType[*textproto.Error](err); ok {
		return connecting.Code
	}
	return 0
}
