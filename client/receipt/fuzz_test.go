package receipt_test

import (
	"crypto/ed25519"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client/receipt"
	"github.com/countersign-portal/countersign/internal/action"
)

// The target's canonical form is written apart from the portal's, with the standard library alone.
func FuzzTheTargetHashesAsThePortalDoes(f *testing.F) {
	f.Add("refund", `{"b":[1.50,-0,1e21,123456789012345678901234567890e-3,0.0000001],"a":null}`)
	f.Add("é\n", `{"\ud83d\ude00":"\u007f\u2028\b","\uffff":true,"":{}}`)
	f.Add("t", `{"a":1,"\u0061":"\ud800"}`)
	f.Add("t", `[1e2147483647,10e-2147483648]`)
	f.Add("t", `0e99999999999`)
	f.Fuzz(func(t *testing.T, tool, arguments string) {
		tool = strings.ToValidUTF8(tool, "")
		canonical, portalErr := action.Canonical([]byte(arguments))
		hash, err := receipt.OperationHash("agent", tool, []byte(arguments))
		switch {
		case arguments == "":
			require.Equal(t, action.OperationHash("agent", tool, ""), hash)
		case err == nil:
			require.NoError(t, portalErr)
			require.Equal(t, action.OperationHash("agent", tool, canonical), hash)
		case portalErr == nil:
			require.ErrorContains(t, err, "an exponent of more than 32 bits")
		}
	})
}

func FuzzOnlyTheSignedCallVerifies(f *testing.F) {
	const signedArguments action.JSON = `{"amount":40,"order":"é"}`
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	claims := receipt.Claims{
		Issuer: "https://portal.example.com", Audience: "payments", ExecutionID: "1", Expires: 2, ClientProfile: "agent", Tool: "refund",
		OperationHash: action.OperationHash("agent", "refund", signedArguments), Preconditions: []byte("{}"),
	}
	signed, err := receipt.Sign(key, claims)
	require.NoError(f, err)
	unsigned := signed[:strings.LastIndex(signed, ".")+1]
	f.Add(signed, "refund", string(signedArguments))
	f.Add(signed, "refund", `{ "order":"\u00e9", "amount":4e1 }`)
	f.Add(signed, "refund", `{"amount":40,"amount":4000,"order":"é"}`)
	f.Add(unsigned, "refund", string(signedArguments))
	f.Fuzz(func(t *testing.T, text, tool, arguments string) {
		used := map[string]bool{}
		verifier := receipt.Verifier{
			Issuer: claims.Issuer, Audience: claims.Audience, Store: store{used: used}, Now: func() time.Time { return time.Unix(1, 0) },
			Keys: receipt.KeySet{Keys: []receipt.Key{receipt.NewKey(key.Public().(ed25519.PublicKey))}},
		}
		canonical, _ := action.Canonical([]byte(arguments))
		sameCall := tool == claims.Tool && canonical == signedArguments
		got, err := verifier.Verify(t.Context(), text, tool, []byte(arguments))
		if err != nil {
			require.False(t, text == signed && sameCall, err)
			require.Empty(t, used)
			return
		}
		require.True(t, sameCall && strings.HasPrefix(text, unsigned))
		require.Equal(t, claims, got)
		_, err = verifier.Verify(t.Context(), signed, tool, []byte(arguments))
		require.ErrorIs(t, err, receipt.ErrRepeated)
	})
}
