package client

import (
	"context"
	"net/http"
	"net/url"
	"time"
)

// NewObservation asks that, for a while, a client's calls be released where the policy would ask a person.
type NewObservation struct {
	Client  string `json:"client" doc:"A client's name, in any letter case."`
	Seconds int64  `json:"seconds" doc:"For how long: 14 days (1209600) at most."`
}

// Observation is a time for which a client is, or was, observed.
type Observation struct {
	ID        string    `json:"id" doc:"The observation's ID."`
	Client    string    `json:"client" doc:"The name of the client that is observed."`
	StartedBy string    `json:"started_by" doc:"Who started it."`
	StartedAt time.Time `json:"started_at" doc:"When it started."`
	EndsAt    time.Time `json:"ends_at" doc:"When it ends, or ended."`
	Active    bool      `json:"active" doc:"Whether it is still in force."`
}

// ObservationList is the active observations and the latest 100 that have ended, latest end first.
type ObservationList struct {
	Items []Observation `json:"items" doc:"The active observations and the latest 100 that have ended, latest end first."`
}

// ObservationReport counts the calls that an observation released, and that the policy would have asked about.
type ObservationReport struct {
	Observation
	Calls int             `json:"calls" doc:"How many calls it released that the policy would have asked about."`
	Rows  []ObservedCalls `json:"rows" doc:"Those calls by rule and tool, most first. It lists 200 at most, and calls counts the rest too."`
}

// ObservedCalls is the calls of one tool that one rule would have asked about.
type ObservedCalls struct {
	Rule   string    `json:"rule" doc:"The rule that would have asked."`
	Tool   string    `json:"tool" doc:"The tool's name."`
	Calls  int       `json:"calls" doc:"How many such calls there were."`
	LastAt time.Time `json:"last_at" doc:"When the latest was made."`
}

// StartObserving begins an observation, in place of any that the client has. Admins only.
func (c *Client) StartObserving(ctx context.Context, observation NewObservation) (Observation, error) {
	return send[Observation](ctx, c, request{method: http.MethodPost, path: "/observations", body: observation})
}

// Observations lists the active observations and the latest that have ended. Admins and auditors only.
func (c *Client) Observations(ctx context.Context) ([]Observation, error) {
	list, err := send[ObservationList](ctx, c, request{method: http.MethodGet, path: "/observations"})
	return list.Items, err
}

// ObservationReport reads what the policy would have asked about. Admins and auditors only.
func (c *Client) ObservationReport(ctx context.Context, id string) (ObservationReport, error) {
	return send[ObservationReport](ctx, c, request{method: http.MethodGet, path: "/observations/" + url.PathEscape(id)})
}

// StopObserving ends an observation. Once it returns, every replica enforces the policy. Admins only.
func (c *Client) StopObserving(ctx context.Context, id string) error {
	_, err := send[nothing](ctx, c, request{method: http.MethodDelete, path: "/observations/" + url.PathEscape(id)})
	return err
}
