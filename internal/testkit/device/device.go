// Package device is a passkey in software, for tests that need many signatures, or ones that a browser would not make.
package device

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"testing"

	"github.com/go-webauthn/webauthn/protocol"
	"github.com/go-webauthn/webauthn/protocol/webauthncbor"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/identity/passkey"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
	"github.com/countersign-portal/countersign/templates/ui"
)

// Device holds one passkey, and uses it in its owner's browser session. A test may change its fields.
type Device struct {
	Owner portaltest.Caller
	// Origin is the page that the browser says it is on.
	Origin string
	Flags  protocol.AuthenticatorFlags
	// Count goes up with each signature, unless it is 0.
	Count uint32

	t   testing.TB
	id  []byte
	key ed25519.PrivateKey
}

// New makes a device whose passkey the portal does not know yet.
func New(t testing.TB, owner portaltest.Caller) *Device {
	_, key, err := ed25519.GenerateKey(nil)
	require.NoError(t, err)
	return &Device{Owner: owner, Origin: owner.URL, Flags: protocol.FlagUserPresent | protocol.FlagUserVerified, t: t, id: []byte(rand.Text()), key: key}
}

// Added makes a device, and adds it as its owner's first passkey.
func Added(t testing.TB, owner portaltest.Caller) *Device {
	t.Helper()
	d := New(t, owner)
	d.Add(nil).Want(http.StatusSeeOther)
	return d
}

// Add goes through the profile's form. earlier, if not nil, signs for the new passkey.
func (d *Device) Add(earlier *Device) portaltest.Reply {
	d.t.Helper()
	form := url.Values{"do": {"add-passkey"}, "passkey_name": {"Laptop"}}
	asked := d.AskOptions(string(ui.Profile), form)
	if asked.Status != http.StatusOK {
		return asked
	}
	options := portaltest.Decode[passkey.Options](asked)
	form.Set(ui.PasskeyCreatedField, d.create(options.Create.Challenge))
	if earlier != nil {
		form.Set(ui.PasskeySignedField, earlier.Sign(options.Create.Challenge))
	}
	return d.Post(string(ui.Profile), form)
}

// Post sends a form.
func (d *Device) Post(path string, form url.Values) portaltest.Reply {
	return d.Owner.With("Content-Type", "application/x-www-form-urlencoded").Post(path, form.Encode())
}

// AskOptions sends a form as the page's script first does.
func (d *Device) AskOptions(path string, form url.Values) portaltest.Reply {
	return d.Post(path, with(form, ui.PasskeyOptionsField, "yes"))
}

// Answer signs the challenge that the portal gives for a form.
func (d *Device) Answer(path string, form url.Values) string {
	d.t.Helper()
	return d.Sign(portaltest.Decode[passkey.Options](d.AskOptions(path, form).Want(http.StatusOK)).Get.Challenge)
}

// PostWith sends a form with an answer.
func (d *Device) PostWith(answer, path string, form url.Values) portaltest.Reply {
	return d.Post(path, with(form, ui.PasskeySignedField, answer))
}

// PostSigned signs a form and sends it.
func (d *Device) PostSigned(path string, form url.Values) portaltest.Reply {
	d.t.Helper()
	return d.PostWith(d.Answer(path, form), path, form)
}

func with(form url.Values, name, value string) url.Values {
	more := url.Values{name: {value}}
	for known, values := range form {
		more[known] = values
	}
	return more
}

// Sign answers a challenge as a browser would.
func (d *Device) Sign(challenge []byte) string {
	clientData, deviceData := d.clientData(protocol.AssertCeremony, challenge), d.deviceData(d.Flags)
	sum := sha256.Sum256(clientData)
	return d.answer(map[string]protocol.URLEncodedBase64{
		"clientDataJSON": clientData, "authenticatorData": deviceData, "signature": ed25519.Sign(d.key, slices.Concat(deviceData, sum[:])),
	})
}

func (d *Device) create(challenge []byte) string {
	// The numbers are COSE's for an Ed25519 key.
	publicKey, err := webauthncbor.Marshal(map[int]any{1: 1, 3: -8, -1: 6, -2: []byte(d.key.Public().(ed25519.PublicKey))})
	require.NoError(d.t, err)
	const modelIDBytes = 16
	deviceData := slices.Concat(d.deviceData(d.Flags|protocol.FlagAttestedCredentialData), make([]byte, modelIDBytes), []byte{0, byte(len(d.id))}, d.id, publicKey)
	attestation, err := webauthncbor.Marshal(map[string]any{"fmt": "none", "attStmt": struct{}{}, "authData": deviceData})
	require.NoError(d.t, err)
	return d.answer(map[string]protocol.URLEncodedBase64{"clientDataJSON": d.clientData(protocol.CreateCeremony, challenge), "attestationObject": attestation})
}

func (d *Device) clientData(ceremony protocol.CeremonyType, challenge []byte) []byte {
	text, err := json.Marshal(protocol.CollectedClientData{Type: ceremony, Challenge: base64.RawURLEncoding.EncodeToString(challenge), Origin: d.Origin})
	require.NoError(d.t, err)
	return text
}

func (d *Device) deviceData(flags protocol.AuthenticatorFlags) []byte {
	if d.Count > 0 {
		d.Count++
	}
	site := sha256.Sum256([]byte("localhost"))
	return binary.BigEndian.AppendUint32(append(site[:], byte(flags)), d.Count)
}

func (d *Device) answer(response map[string]protocol.URLEncodedBase64) string {
	id := protocol.URLEncodedBase64(d.id)
	text, err := json.Marshal(map[string]any{"id": id, "rawId": id, "type": "public-key", "response": response})
	require.NoError(d.t, err)
	return string(text)
}
