package report

import "slices"

// Chart is one card of the overview. The card draws its measures, and the filter ByChart lists the events behind them.
type Chart struct {
	Name, Title string
	Measures    []Measure
}

// The charts. Their names and measures go into the stored tags.
var (
	VolumeChart       = Chart{"volume", "Volume", []Measure{Allowed, Asked, Refused}}
	TimeToDecideChart = Chart{"time-to-decide", "Time to decide", []Measure{Decided}}
	DenialsChart      = Chart{"denials", "Denials", []Measure{DeniedByPerson, DeniedByPolicy}}
	ExpiriesChart     = Chart{"expiries", "Expiries", []Measure{ExpiredUndecided, ExpiredUnused}}
	OverridesChart    = Chart{"overrides", "Overrides", []Measure{Overridden}}
	StaleChart        = Chart{"stale", "Stale refusals by cause", []Measure{Stale}}
)

// Charts lists them all.
var Charts = []Chart{VolumeChart, TimeToDecideChart, DenialsChart, ExpiriesChart, OverridesChart, StaleChart}

// ChartNames lists the values that the filter ByChart takes.
func ChartNames() (names []string) {
	for _, chart := range Charts {
		names = append(names, chart.Name)
	}
	return names
}

func (c Chart) counts(counted counter) bool { return slices.Contains(c.Measures, counted.Measure) }
