package browser

import (
	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/require"
)

// Authenticator is one of Chromium's virtual devices for passkeys.
type Authenticator struct {
	page *Page
	id   proto.WebAuthnAuthenticatorID
}

// AddAuthenticator plugs in a device that verifies its user at once.
func (p *Page) AddAuthenticator() Authenticator {
	p.t.Helper()
	require.NoError(p.t, proto.WebAuthnEnable{}.Call(p))
	added, err := proto.WebAuthnAddVirtualAuthenticator{Options: &proto.WebAuthnVirtualAuthenticatorOptions{
		Protocol: proto.WebAuthnAuthenticatorProtocolCtap2, Transport: proto.WebAuthnAuthenticatorTransportUsb,
		HasResidentKey: true, HasUserVerification: true, IsUserVerified: true, AutomaticPresenceSimulation: true,
	}}.Call(p)
	require.NoError(p.t, err)
	return Authenticator{p, added.AuthenticatorID}
}

// SetVerifies says whether the device recognizes its user from now on.
func (a Authenticator) SetVerifies(verifies bool) {
	require.NoError(a.page.t, proto.WebAuthnSetUserVerified{AuthenticatorID: a.id, IsUserVerified: verifies}.Call(a.page))
}

// Unplug takes the device away.
func (a Authenticator) Unplug() {
	require.NoError(a.page.t, proto.WebAuthnRemoveVirtualAuthenticator{AuthenticatorID: a.id}.Call(a.page))
}
