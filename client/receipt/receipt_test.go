package receipt_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client/receipt"
	"github.com/countersign-portal/countersign/internal/action"
)

type vectors struct {
	Hashes []struct {
		Name, Tool, Arguments, Canonical string
		ClientProfile                    string `json:"client_profile"`
		OperationHash                    string `json:"operation_hash"`
	}
	RefusedArguments []string `json:"refused_arguments"`
	Issuer, Audience string
	JWKS             receipt.KeySet
	Claims           json.RawMessage
	Receipts         []struct {
		Name, Receipt, Tool, Arguments string
		Now                            int64
		Results                        []string
	}
}

func readVectors(t *testing.T) (v vectors) {
	text, err := os.ReadFile("testdata/vectors.json")
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(text, &v))
	require.NotZero(t, len(v.Hashes)*len(v.RefusedArguments)*len(v.Receipts))
	return v
}

type store struct {
	used    map[string]bool
	failure error
}

func (s store) Use(_ context.Context, jti string, _ time.Time) (bool, error) {
	first := !s.used[jti]
	s.used[jti] = true
	return first, s.failure
}

func (v vectors) verifierAt(now int64) receipt.Verifier {
	return receipt.Verifier{
		Issuer: v.Issuer, Audience: v.Audience, Keys: v.JWKS, Store: store{used: map[string]bool{}},
		Now: func() time.Time { return time.Unix(now, 0) },
	}
}

func TestTheTargetAndThePortalHashAsTheVectorsSay(t *testing.T) {
	v := readVectors(t)
	for _, c := range v.Hashes {
		hash, err := receipt.OperationHash(c.ClientProfile, c.Tool, []byte(c.Arguments))
		require.NoError(t, err, c.Name)
		require.Equal(t, c.OperationHash, hash, c.Name)
		canonical, err := action.Canonical([]byte(c.Arguments))
		require.NoError(t, err, c.Name)
		require.Equal(t, c.Canonical, string(canonical), c.Name)
		require.Equal(t, c.OperationHash, action.OperationHash(c.ClientProfile, c.Tool, canonical), c.Name)
	}
	for _, arguments := range append(v.RefusedArguments, "{\"a\":\"\xff\"}") {
		_, err := receipt.OperationHash("agent", "refund", []byte(arguments))
		require.Error(t, err, arguments)
		_, err = action.Canonical([]byte(arguments))
		require.Error(t, err, arguments)
	}
}

func TestTheTargetAndThePortalSpellNumbersAlike(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	digits := func() uint64 { return random.Uint64() >> random.IntN(65) }
	for range 5000 {
		arguments := fmt.Appendf(nil, `{"n":[%d.%de%d,-%dE%d]}`, digits(), digits(), random.IntN(80)-40, digits(), random.IntN(700)-350)
		canonical, err := action.Canonical(arguments)
		require.NoError(t, err)
		hash, err := receipt.OperationHash("agent", "refund", arguments)
		require.NoError(t, err)
		require.Equal(t, action.OperationHash("agent", "refund", canonical), hash, string(arguments))
	}
}

func TestReceiptsVerifyAsTheVectorsSay(t *testing.T) {
	errs := map[string]error{
		"ok": nil, "missing": receipt.ErrMissing, "invalid": receipt.ErrInvalid, "issuer": receipt.ErrIssuer, "audience": receipt.ErrAudience,
		"expired": receipt.ErrExpired, "changed": receipt.ErrChanged, "repeated": receipt.ErrRepeated,
	}
	v := readVectors(t)
	for _, c := range v.Receipts {
		verifier := v.verifierAt(c.Now)
		for _, result := range c.Results {
			claims, err := verifier.Verify(t.Context(), c.Receipt, c.Tool, []byte(c.Arguments))
			require.ErrorIs(t, err, errs[result], c.Name)
			if err == nil {
				text, err := json.Marshal(claims)
				require.NoError(t, err)
				require.JSONEq(t, string(v.Claims), string(text))
			}
		}
	}
}

func TestAReceiptIsRefusedIfItsUseCannotBeRecorded(t *testing.T) {
	v, down := readVectors(t), errors.New("the store is down")
	good := v.Receipts[0]
	verifier := v.verifierAt(good.Now)
	verifier.Store = store{map[string]bool{}, down}
	_, err := verifier.Verify(t.Context(), good.Receipt, good.Tool, []byte(good.Arguments))
	require.ErrorIs(t, err, down)
	verifier.Store = nil
	_, err = verifier.Verify(t.Context(), good.Receipt, good.Tool, []byte(good.Arguments))
	require.ErrorContains(t, err, "needs")
}

func TestAnIssuerMayEndInASlash(t *testing.T) {
	v := readVectors(t)
	good := v.Receipts[0]
	verifier := v.verifierAt(good.Now)
	verifier.Issuer += "/"
	_, err := verifier.Verify(t.Context(), good.Receipt, good.Tool, []byte(good.Arguments))
	require.NoError(t, err)
}
