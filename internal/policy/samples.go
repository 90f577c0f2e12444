package policy

import (
	"cmp"
	"maps"
	"strconv"
	"time"
)

// maxSampleCalls bounds the calls of one test file, with its repeats.
const maxSampleCalls = 100_000

// Test is calls that share their totals and denials. A test that is no sequence has one.
type Test struct {
	Name     string
	Line     int
	Sequence []Sample
}

// Sample is a call, and what a policy is expected to do with it.
type Sample struct {
	// Name is empty unless it is a named call of a sequence.
	Name string
	Line int
	// Call has the time at which it is made.
	Call Call
	// Repeat is how many times it is made, from 1.
	Repeat int
	// Decision is what people answer when they are asked about it.
	Decision SampleDecision
	// Expect is an effect or a refusal's code. The fields after it are checked only if they are set.
	Expect               string
	Rule, Title, Subject string
	Risk                 Risk
	// Require is the seats of all the stages together.
	Require  []Seat
	Stages   [][]Seat
	Escalate Escalation
	// Limit names one that must stop the call.
	Limit string
	// Held says whether a denial must hold the call's subject.
	Held *bool
}

// SampleDecision is empty for a request that nobody answers.
type SampleDecision string

// The decisions.
const (
	SampleApproved   SampleDecision = "approve"
	SampleDenied     SampleDecision = "deny"
	SampleRemembered SampleDecision = "remember"
)

// ExpectRemembered is the result of a call that a remembered approval releases.
const ExpectRemembered = "remembered"

// ParseTests reads a file of tests for a policy. A test that sets no time starts at now. Its error is Errors.
func ParseTests(source []byte, now time.Time) (tests []Test, err error) {
	r := reader{noun: "test file", needs: "a list under `tests`"}
	if root := r.document(source); root != nil {
		shared, listed := Call{Now: now}, []field{}
		given := field{&r, "the test file", root}.mapping(keys{
			"client": func(f field) { shared.Client = f.name() },
			"now":    func(f field) { shared.Now = f.time() },
			"tests":  func(f field) { listed = atLeastOne(f, called("a test")) },
		})
		if given != nil && given["tests"] == 0 {
			r.fail(root.Line, "the test file needs %s", r.needs)
		}
		calls := 0
		for _, f := range listed {
			test := f.test(shared)
			for _, sample := range test.Sequence {
				if calls += sample.Repeat; calls > maxSampleCalls && calls-sample.Repeat <= maxSampleCalls {
					r.fail(sample.Line, "a test file may make %d calls at most", maxSampleCalls)
				}
			}
			tests = append(tests, test)
		}
	}
	if err := r.err(); err != nil {
		return nil, err
	}
	return tests, nil
}

// called keeps a list's items to be read later, once the keys that they inherit from are known.
func called(noun string) func(field) field {
	return func(f field) field { return field{f.reader, noun, f.node} }
}

func (f field) test(shared Call) Test {
	var (
		s     = Sample{Line: f.node.Line, Call: shared, Repeat: 1}
		steps []field
		known = callKeys(&s)
	)
	maps.Copy(known, expectationKeys(&s))
	known["sequence"] = func(f field) { steps = atLeastOne(f, called("a call of a sequence")) }
	given := f.mapping(known)
	test := Test{Name: s.Name, Line: s.Line}
	if s.Name = ""; given["sequence"] == 0 {
		test.Sequence = []Sample{f.completed(s, given)}
	} else {
		for key := range expectationKeys(&s) {
			if given[key] != 0 {
				f.fail(given[key], "%s: belongs to a call of the sequence, not to the whole test", key)
			}
		}
	}
	for _, step := range steps {
		sample := step.step(s.Call)
		test.Sequence, s.Call.Now = append(test.Sequence, sample), sample.Call.Now
		if before := len(test.Sequence) - 2; before >= 0 && sample.Call.Now.Before(test.Sequence[before].Call.Now) {
			f.fail(sample.Line, "now: is before the time of the call above it; time in a sequence only goes forward")
		}
	}
	if len(test.Sequence) > 0 {
		test.Name = cmp.Or(test.Name, test.Sequence[0].Call.Tool)
	}
	return test
}

// step reads one call of a sequence, which takes from shared whatever it leaves out.
func (f field) step(shared Call) Sample {
	var (
		s       = Sample{Line: f.node.Line, Call: shared, Repeat: 1}
		advance time.Duration
		known   = callKeys(&s)
	)
	maps.Copy(known, expectationKeys(&s))
	known["advance"] = func(f field) { advance = f.duration() }
	known["repeat"] = func(f field) { s.Repeat = f.repeat() }
	known["decision"] = func(f field) { s.Decision = oneOf(f, SampleApproved, SampleDenied, SampleRemembered) }
	given := f.mapping(known)
	if given["advance"] != 0 && given["now"] != 0 {
		f.fail(given["advance"], "advance: give either `now` or `advance`, not both")
	}
	if s.Decision != "" && s.Expect != "" && s.Expect != string(RequireApproval) {
		f.fail(given["decision"], "decision: people decide only a call with `expect: require_approval`")
	}
	s.Call.Now = s.Call.Now.Add(advance)
	return f.completed(s, given)
}

func (f field) completed(s Sample, given map[string]int) Sample {
	if given != nil && given["tool"] == 0 && s.Call.Tool == "" {
		f.fail(s.Line, "this test needs `tool`")
	}
	if given != nil && given["expect"] == 0 {
		f.fail(s.Line, "this test needs `expect`")
	}
	s.Call.ClientProfile = cmp.Or(s.Call.ClientProfile, s.Call.Client)
	return s
}

func callKeys(s *Sample) keys {
	return keys{
		"name":           func(f field) { s.Name = f.name() },
		"client":         func(f field) { s.Call.Client = f.name() },
		"client_profile": func(f field) { s.Call.ClientProfile = f.name() },
		"tool":           func(f field) { s.Call.Tool = f.name() },
		"tool_version":   func(f field) { s.Call.ToolVersion = f.name() },
		"on_behalf_of":   func(f field) { s.Call.OnBehalfOf = f.name() },
		"run_id":         func(f field) { s.Call.RunID = f.name() },
		"reason_code":    func(f field) { s.Call.ReasonCode = f.reasonCode() },
		"arguments":      func(f field) { s.Call.Arguments = f.object() },
		"preconditions":  func(f field) { s.Call.Preconditions = f.object() },
		"now":            func(f field) { s.Call.Now = f.time() },
	}
}

func expectationKeys(s *Sample) keys {
	return keys{
		"expect": func(f field) {
			s.Expect = string(oneOf(f, Allow, RequireApproval, Deny, "over_limit", "denied", "policy_error", "precondition_missing", ExpectRemembered))
		},
		"rule":     func(f field) { s.Rule = f.name() },
		"title":    func(f field) { s.Title = f.text() },
		"risk":     func(f field) { s.Risk = oneOf(f, risks...) },
		"require":  func(f field) { s.Require = f.seats() },
		"stages":   func(f field) { s.Stages = atLeastOne(f, field.stage) },
		"escalate": func(f field) { s.Escalate = f.escalation() },
		"subject":  func(f field) { s.Subject = f.text() },
		"limit":    func(f field) { s.Limit = f.name() },
		"held":     func(f field) { s.Held = new(f.boolean()) },
	}
}

func (f field) repeat() int {
	text := f.text()
	times, err := strconv.Atoi(text)
	if text != "" && (err != nil || times < 1 || times > maxSampleCalls) {
		f.reject("%.60q is not a whole number from 1 to %d", text, maxSampleCalls)
		return 1
	}
	return times
}

func (f field) time() time.Time {
	text := f.text()
	at, err := ParseTime(text)
	if text != "" && err != nil {
		f.reject("%s", err)
	}
	return at
}
