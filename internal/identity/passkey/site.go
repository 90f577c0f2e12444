package passkey

import (
	"encoding/base64"
	"net"
	"net/url"
	"strings"

	"github.com/go-webauthn/webauthn/protocol"
	"github.com/go-webauthn/webauthn/protocol/webauthncose"
)

var (
	base64URL = base64.RawURLEncoding
	// algorithms are those that a new passkey may use, in order of preference.
	algorithms = []protocol.CredentialParameter{
		{Type: protocol.PublicKeyCredentialType, Algorithm: webauthncose.AlgES256},
		{Type: protocol.PublicKeyCredentialType, Algorithm: webauthncose.AlgEdDSA},
		{Type: protocol.PublicKeyCredentialType, Algorithm: webauthncose.AlgRS256},
	}
)

// site is what WebAuthn calls the relying party. Its checks all take user verification, and refuse a page in a frame.
type site struct{ origin, host string }

// siteAt has no host if origin is not an address, and then nothing verifies.
func siteAt(origin string) site {
	parsed, err := url.Parse(origin)
	if err != nil {
		return site{origin: origin}
	}
	return site{origin: origin, host: parsed.Hostname()}
}

// WhyUnusable says, as a clause, why browsers would refuse passkeys at the portal's public address. It is empty if they would not.
func WhyUnusable(publicURL string) string {
	switch s := siteAt(publicURL); {
	case s.host == "" || net.ParseIP(s.host) != nil:
		return "passkeys do not work while PORTAL_URL is an IP address; give the portal a host name, such as localhost"
	case !strings.HasPrefix(s.origin, "https:") && !strings.HasSuffix("."+s.host, ".localhost"):
		return "passkeys do not work over plain HTTP, except at localhost; PORTAL_URL must start with https"
	default:
		return ""
	}
}

func (s site) checkSignature(signed *protocol.ParsedCredentialAssertionData, challenge, publicKey []byte) error {
	const crossOrigin, verifyUser, verifyPresence = false, true, true
	return signed.Verify(base64URL.EncodeToString(challenge), s.host, "", []string{s.origin}, nil, nil,
		protocol.TopOriginExplicitVerificationMode, crossOrigin, verifyUser, verifyPresence, publicKey, protocol.SignaturePolicy{})
}

func (s site) checkCreation(created *protocol.ParsedCredentialCreationData, challenge []byte) error {
	const crossOrigin, verifyUser, verifyPresence = false, true, true
	_, err := created.Verify(base64URL.EncodeToString(challenge), s.host, []string{s.origin}, nil, nil,
		protocol.TopOriginExplicitVerificationMode, crossOrigin, verifyUser, verifyPresence, nil, algorithms,
		protocol.AttestationPolicy{}, protocol.SignaturePolicy{})
	if err == nil {
		_, err = webauthncose.ParsePublicKey(created.Response.AttestationObject.AuthData.AttData.CredentialPublicKey)
	}
	return err
}

func (s site) requestOptions(challenge []byte, keys []Passkey) *protocol.PublicKeyCredentialRequestOptions {
	return &protocol.PublicKeyCredentialRequestOptions{
		Challenge: challenge, Timeout: int(ChallengeLifetime.Milliseconds()), RelyingPartyID: s.host,
		AllowedCredentials: descriptorsOf(keys), UserVerification: protocol.VerificationRequired,
	}
}

func descriptorsOf(keys []Passkey) (descriptors []protocol.CredentialDescriptor) {
	for _, key := range keys {
		descriptors = append(descriptors, protocol.CredentialDescriptor{Type: protocol.PublicKeyCredentialType, CredentialID: key.CredentialID})
	}
	return descriptors
}
