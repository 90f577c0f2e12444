package passkey_test

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"net/url"
	"slices"
	"testing"

	"github.com/go-webauthn/webauthn/protocol"
	"github.com/go-webauthn/webauthn/protocol/webauthncbor"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/audit/chain"
	"github.com/countersign-portal/countersign/internal/identity/passkey"
)

// The device signs whatever it is given, so that the checks behind the signature are reached.
func FuzzAnAssertionHoldsOnlyForItsVoteAndSite(f *testing.F) {
	const host, verified = "portal.example.com", byte(protocol.FlagUserPresent | protocol.FlagUserVerified)
	encode, key, site := base64.RawURLEncoding.EncodeToString, ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)), sha256.Sum256([]byte(host))
	// The numbers are COSE's for an Ed25519 key.
	publicKey, err := webauthncbor.Marshal(map[int]any{1: 1, 3: -8, -1: 6, -2: []byte(key.Public().(ed25519.PublicKey))})
	require.NoError(f, err)
	statement := approval.Statement{Format: approval.StatementFormat, Nonce: "n", PersonID: "dana", ApprovalID: "a", Verdict: approval.Approve}
	challenge, err := statement.Challenge()
	require.NoError(f, err)
	goodDevice := slices.Concat(site[:], []byte{verified, 0, 0, 0, 1})
	goodClient := `{"type":"webauthn.get","challenge":"` + encode(challenge) + `","origin":"https://` + host + `","crossOrigin":false}`
	f.Add(goodDevice, goodClient, uint8(0))
	f.Add(goodDevice, goodClient, uint8(1))
	f.Add(slices.Concat(site[:], []byte{0xc1, 0, 0, 0, 1}, make([]byte, 18), publicKey, []byte{0xa0}), goodClient, uint8(0))

	f.Fuzz(func(t *testing.T, deviceData []byte, clientData string, damage uint8) {
		sum := sha256.Sum256([]byte(clientData))
		signature := ed25519.Sign(key, slices.Concat(deviceData, sum[:]))
		signature[0] ^= damage
		var auditor passkey.Auditor
		read := func(seq int64, kind audit.Type, payload audit.Payload) error {
			text, err := json.Marshal(payload)
			require.NoError(t, err)
			_, err = auditor.Read(&chain.Entry{Seq: seq, Type: string(kind), Actor: audit.Actor{ID: "dana"}, Payload: text})
			return err
		}
		require.NoError(t, read(1, passkey.Added, audit.Payload{
			Details: map[string]string{"passkey_id": "k", "person_id": "dana", "rp_id": host, "public_key": encode(publicKey)},
		}))
		vote := audit.Payload{ApprovalID: "a", Decision: string(approval.Approve), Assertion: &approval.Assertion{
			PasskeyID: "k", Statement: statement, AuthenticatorData: encode(deviceData), ClientDataJSON: encode([]byte(clientData)), Signature: encode(signature),
		}}
		if err := read(2, audit.Decided, vote); err != nil {
			require.False(t, damage == 0 && clientData == goodClient && slices.Equal(deviceData, goodDevice), err)
			return
		}
		var said struct {
			Type, Challenge, Origin string
			CrossOrigin             bool
		}
		require.NoError(t, json.Unmarshal([]byte(clientData), &said))
		origin, err := url.Parse(said.Origin)
		require.NoError(t, err)
		require.Equal(t, []string{"webauthn.get", encode(challenge), host}, []string{said.Type, said.Challenge, origin.Hostname()})
		require.True(t, damage == 0 && !said.CrossOrigin)
		require.Equal(t, site[:], deviceData[:len(site)])
		require.Equal(t, verified, deviceData[len(site)]&verified)
		require.Error(t, read(3, audit.Decided, vote), "one signature made two votes")
	})
}
