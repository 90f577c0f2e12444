package action_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"math/big"
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "8785"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func canonical(t require.TestingT, raw string) action.JSON {
	value, err := action.Canonical([]byte(raw))
	require.NoError(t, err)
	return value
}

func TestCanonical(t *testing.T) {
	t.Parallel()
	deepest := strings.Repeat("[", action.MaxDepth) + strings.Repeat("]", action.MaxDepth)
	for raw, want := range map[string]string{
		` { "merchant" : "acme",` + "\r\n" + `"amount": 100 } `: `{"amount":100,"merchant":"acme"}`,
		`[100.0, 1e2, 1E+2, 10000e-2, "100"]`:                   `[100,100,100,100,"100"]`,
		`[-0, -0.0, 0e99999999999999999999]`:                    `[0,0,0]`,
		`[1e21, 1e20, 0.0000001, 0.000001, 5e-324]`:             `[1e+21,100000000000000000000,1e-7,0.000001,5e-324]`,
		`[9007199254740993, 9007199254740992.0]`:                `[9007199254740993,9007199254740992]`,
		`[0.10000000000000001, 1e400, 1e-400, 1e999999999]`:     `[0.10000000000000001,1e+400,1e-400,1e+999999999]`,
		`1e18446744073709551618`:                                `1e+18446744073709551618`,
		"0." + strings.Repeat("0", 200_000) + "1e200001":        `1`,
		`"\u0041\/\u000a\u001F<\u2028"`:                         "\"A/\\n\\u001f<\u2028\"",
		`{"\uFB33":1,"\ud83d\ude00":2,"a":3,"":4}`:              "{\"\":4,\"a\":3,\"😀\":2,\"\uFB33\":1}",
		deepest: deepest,
	} {
		assert.Equal(t, action.JSON(want), canonical(t, raw))
	}
}

func TestEachNumberHasOneSpelling(t *testing.T) {
	t.Parallel()
	nines, zeros := strings.Repeat("9", 100_000), strings.Repeat("0", 100_000)
	for want, spellings := range map[string][]string{
		"1234567890123456789":            {"1234567890123456789.0", "1.234567890123456789E18", "12345678901234567890e-1"},
		"-1234567890123456789000":        {"-1234567890123456789e3", "-0.1234567890123456789e+022"},
		"123456789012345678901234567890": {"1.2345678901234567890123456789e29"},
		"0.10000000000000001":            {"0.100000000000000010", "1.0000000000000001e-1"},
		"0.0000012345678901234567891":    {"1.2345678901234567891e-6"},
		"1.2345678901234567891e-7":       {"0.00000012345678901234567891"},
		"12345678901.234567891":          {"12345678901234567891e-9"},
		"1.5e+400":                       {"15E399", "0.15e0401", "15" + zeros[:399]},
		"1e+4294967296":                  {"10e4294967295", "0.01e4294967298"},
		"1e+" + nines:                    {"0.1e1" + zeros, "10e" + nines[1:] + "8"},
		"1e+1" + zeros:                   {"10e" + nines, "1e+0001" + zeros},
		"-2.5e-1" + zeros:                {"-0.25e-" + nines},
		"1e-" + nines:                    {"10e-1" + zeros},
		nines:                            {nines + ".000", "0." + nines + "e100000"},
	} {
		for _, spelling := range append(spellings, want) {
			assert.Truef(t, canonical(t, spelling) == action.JSON(want), "%.60s is spelled %.60s", spelling, canonical(t, spelling))
		}
	}
}

func TestCanonicalNamesTheCause(t *testing.T) {
	t.Parallel()
	for raw, want := range map[string]string{
		``:                           "empty",
		`{"amount":90`:               "cut off",
		`[1,`:                        "cut off",
		`{"a":{"n":1,"\u006e":2}}`:   `duplicate key at "/a/n"`,
		`"\ud800 and so on"`:         "surrogate",
		"\"\xff\"":                   "UTF-8",
		`{} {}`:                      "more text",
		`[1}`:                        "invalid character",
		`[1,]`:                       "invalid character",
		`{1:2}`:                      "name must be a string",
		strings.Repeat("[", 65):      "64 levels",
		strings.Repeat("[", 1000000): "64 levels",
	} {
		_, err := action.Canonical([]byte(raw))
		assert.True(t, problem.Is(err, problem.Malformed) || problem.Is(err, problem.Invalid), "%.40s", raw)
		assert.ErrorContains(t, err, want, "%.40s", raw)
	}
}

func TestOperationHash(t *testing.T) {
	t.Parallel()
	want := sha256.Sum256([]byte(`{"arguments":{},"client_profile":"A\"<","tool":"pay"}`))
	assert.Equal(t, fmt.Sprintf("%x", want), action.OperationHash(`A"<`, "pay", "{}"))
	assert.Equal(t, fmt.Sprintf("%x", want), action.OperationHash(`A"<`, "pay", ""))
}

func TestJSONInsideOtherJSON(t *testing.T) {
	t.Parallel()
	var body struct{ A, B action.JSON }
	require.NoError(t, json.Unmarshal([]byte(`{"A":{"z":1.0, "id":9007199254740993},"B":null}`), &body))
	assert.Empty(t, body.B)
	text, err := json.Marshal(body)
	require.NoError(t, err)
	assert.Equal(t, action.JSON(`{"A":{"id":9007199254740993,"z":1},"B":null}`), action.JSON(text))
	assert.ErrorContains(t, json.Unmarshal([]byte(`{"A":{"a":1,"a":2}}`), &body), "duplicate")
}

func TestScalars(t *testing.T) {
	t.Parallel()
	text, ok := action.String("a\"\n").Text()
	assert.True(t, ok)
	assert.Equal(t, "a\"\n", text)
	_, ok = action.JSON("1").Text()
	assert.False(t, ok)
	for raw, want := range map[action.JSON]string{"0": "0", "-0.10": "-0.1", "1e+21": "1000000000000000000000", "9007199254740993": "9007199254740993"} {
		value, ok := raw.Decimal()
		assert.True(t, ok)
		assert.Equal(t, want, value.String())
	}
	for _, raw := range []string{"", `"1"`, "null", "1e999999999", "1e-999999999", "1e4294967297", strings.Repeat("7", 401)} {
		_, ok := action.JSON(raw).Decimal()
		assert.False(t, ok, raw)
	}
}

// documents makes JSON, loosely written, whose numbers all survive a double.
func documents(depth int) *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) string {
		var parts []string
		switch rapid.IntRange(0, 2+2*min(depth, 1)).Draw(t, "kind") {
		case 0:
			return fmt.Sprintf("%G", rapid.Float64Range(-1e300, 1e300).Draw(t, "number"))
		case 1:
			return rapid.SampledFrom([]string{"null", "true", "1.0", "-0"}).Draw(t, "literal")
		case 2:
			return string(action.String(rapid.String().Draw(t, "string")))
		case 3:
			return "[ " + strings.Join(rapid.SliceOfN(documents(depth-1), 0, 4).Draw(t, "elements"), " , ") + "]"
		}
		keys := rapid.StringOfN(rapid.RuneFrom([]rune("a~/\"😀\uFB33")), 0, 2, -1)
		for _, key := range rapid.SliceOfNDistinct(keys, 0, 4, rapid.ID).Draw(t, "keys") {
			parts = append(parts, string(action.String(key))+" : "+documents(depth-1).Draw(t, "member"))
		}
		return "{" + strings.Join(parts, ",\n") + "}"
	})
}

func TestAgreesWithRFC8785WhereNothingRounds(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		raw := documents(3).Draw(t, "document")
		want := jsontext.Value(raw)
		require.NoError(t, want.Canonicalize())
		require.Equal(t, action.JSON(want), canonical(t, raw))
	})
}

// meaning decodes with the standard library, independently of the code under test. Numbers become exact fractions.
func meaning(t *testing.T, raw []byte) (value any) {
	t.Helper()
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	require.NoError(t, decoder.Decode(&value))
	var exact func(any) any
	exact = func(value any) any {
		switch value := value.(type) {
		case json.Number:
			fraction, _ := new(big.Rat).SetString(string(value))
			return json.Number(fraction.String())
		case []any:
			for i := range value {
				value[i] = exact(value[i])
			}
		case map[string]any:
			for key := range value {
				value[key] = exact(value[key])
			}
		}
		return value
	}
	return exact(value)
}

func FuzzHash(f *testing.F) {
	for _, seed := range [][2]string{
		{`{"a":100,"b":"x"}`, `{"b":"\u0078","a":1e2}`}, {`100`, `"100"`}, {`9007199254740993`, `9007199254740992`},
		{`0.1`, `0.10000000000000001`}, {`1e400`, `1e401`}, {`-0`, `0.0`}, {`{"a":1,"a":2}`, `[`}, {`[[],{}]`, `[{},[]]`},
	} {
		f.Add([]byte(seed[0]), []byte(seed[1]))
	}
	pastTheOracle := regexp.MustCompile(`[eE][-+]?\d{4}`)
	f.Fuzz(func(t *testing.T, a, b []byte) {
		var hashes []string
		var values []any
		for _, raw := range [][]byte{a, b} {
			text, err := action.Canonical(raw)
			if err != nil {
				require.True(t, problem.Is(err, problem.Malformed) || problem.Is(err, problem.Invalid), err)
				return
			}
			require.Equal(t, text, canonical(t, string(text)))
			if pastTheOracle.Match(raw) {
				return
			}
			value := meaning(t, raw)
			require.Equal(t, value, meaning(t, []byte(text)))
			hashes, values = append(hashes, action.OperationHash("p", "t", text)), append(values, value)
		}
		if !reflect.DeepEqual(values[0], values[1]) {
			require.NotEqual(t, hashes[0], hashes[1])
		} else {
			require.Equal(t, hashes[0], hashes[1])
		}
	})
}

// Two documents from the fuzzer are seldom equal, so this target respells one number itself.
func FuzzNumberSpellings(f *testing.F) {
	f.Add(int64(100), int16(0), uint8(2))
	f.Add(int64(9007199254740993), int16(0), uint8(1))
	f.Add(int64(-5), int16(-324), uint8(30))
	f.Fuzz(func(t *testing.T, digits int64, exponent int16, zeros uint8) {
		scale, padding := int(exponent%400), strings.Repeat("0", int(zeros))
		plain := fmt.Sprintf("%de%d", digits, scale)
		magnitude, negative := strings.CutPrefix(fmt.Sprint(digits), "-")
		shifted := fmt.Sprintf("0.%s%s%sE%+d", padding, magnitude, padding, scale+len(padding)+len(magnitude))
		if negative {
			shifted = "-" + shifted
		}
		require.Equal(t, meaning(t, []byte(plain)), meaning(t, []byte(canonical(t, plain))))
		require.Equal(t, canonical(t, plain), canonical(t, shifted))
	})
}
