package provider

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"
)

const (
	maxSubjectBytes = 1024
	maxEmailBytes   = 320
	maxGroupBytes   = 2048
)

// Profile is what the provider says about a person.
type Profile struct {
	Subject, Name, Email string
	EmailVerified        bool
	// Groups is sorted, and never nil.
	Groups []string
	// GroupsWithheld says that the person has more groups than the provider will list, so Groups says nothing.
	GroupsWithheld bool
	// Session is the provider's name for its own session, if it gave one.
	Session string
	// AuthenticatedAt is when the provider last checked who the person is, if it said.
	AuthenticatedAt *time.Time
	Claims          json.RawMessage
}

type claims map[string]json.RawMessage

// The claims that vouch for an address. The second is Entra's.
var verifiedClaims = []string{"email_verified", "xms_edov"}

// answeredBy reports whether sent leaves nothing to ask userinfo for.
func (c Config) answeredBy(sent claims) bool {
	groupsKnown := sent.find(c.GroupsClaim) != nil || sent.withholds(c.GroupsClaim)
	verdictKnown := c.TrustEmail || slices.ContainsFunc(verifiedClaims, func(name string) bool { return sent.find(name) != nil })
	return groupsKnown && verdictKnown && sent.text("email") != ""
}

func (c Config) read(sent claims) (Profile, error) {
	profile := Profile{
		Subject: sent.text("sub"),
		Name:    cmp.Or(sent.text("name"), sent.text("preferred_username"), sent.text("email"), sent.text("sub")),
		Email:   strings.TrimSpace(sent.text("email")),
		Session: sent.text("sid"),

		AuthenticatedAt: sent.time("auth_time"),
	}
	if profile.Subject == "" || len(profile.Subject) > maxSubjectBytes || len(profile.Email) > maxEmailBytes {
		return Profile{}, errors.New("the provider sent an unusable sub or email claim")
	}
	profile.EmailVerified = profile.Email != "" && (c.TrustEmail || c.vouches(sent, profile.Email))
	listed := sent.find(c.GroupsClaim)
	profile.GroupsWithheld = listed == nil && sent.withholds(c.GroupsClaim)
	var err error
	if profile.Groups, err = groupNames(listed); err != nil {
		return Profile{}, fmt.Errorf("read the claim %q: %w", c.GroupsClaim, err)
	}
	encoded, err := json.Marshal(sent)
	if err != nil {
		return Profile{}, fmt.Errorf("encode the claims: %w", err)
	}
	profile.Claims = bytes.ToValidUTF8(encoded, []byte("\uFFFD"))
	return profile, nil
}

func (c Config) vouches(sent claims, email string) bool {
	// Anyone can open a personal Google account under a work address, and it stays "verified" after they leave.
	if c.Issuer == googleIssuer && sent.text("hd") == "" && !strings.HasSuffix(strings.ToLower(email), "@gmail.com") {
		return false
	}
	for _, name := range verifiedClaims {
		if sent.find(name) != nil {
			return sent.isTrue(name)
		}
	}
	return false
}

// groupNames reads a list of names, a lone name, or an object keyed by name.
func groupNames(listed json.RawMessage) ([]string, error) {
	var (
		names  []string
		lone   string
		object claims
	)
	switch {
	case listed == nil:
	case json.Unmarshal(listed, &lone) == nil:
		names = []string{lone}
	case json.Unmarshal(listed, &object) == nil:
		names = slices.Collect(maps.Keys(object))
	case json.Unmarshal(listed, &names) != nil:
		return nil, errors.New("it is not a name, a list of names or an object")
	}
	groups := []string{}
	for _, name := range names {
		if name == "" || len(name) > maxGroupBytes || strings.ContainsRune(name, 0) {
			continue // No mapping can name it.
		}
		groups = append(groups, name)
		// Keycloak's /top/child also answers to top/child, but never to child, which any branch could hold.
		if path, ok := strings.CutPrefix(name, "/"); ok && path != "" {
			groups = append(groups, path)
		}
	}
	slices.Sort(groups)
	return slices.Compact(groups), nil
}

// find follows a dotted path in which any name may itself hold dots. It returns nil for a missing or null claim.
func (c claims) find(path string) json.RawMessage {
	if value, ok := c[path]; ok && string(value) != "null" {
		return value
	}
	for i, char := range path {
		var nested claims
		if char == '.' && json.Unmarshal(c[path[:i]], &nested) == nil {
			if value := nested.find(path[i+1:]); value != nil {
				return value
			}
		}
	}
	return nil
}

// text is empty unless the claim is a string that the database can hold.
func (c claims) text(name string) string {
	var value string
	if json.Unmarshal(c[name], &value) != nil || strings.ContainsRune(value, 0) {
		return ""
	}
	return value
}

// time is nil unless the claim is a number of seconds since 1970.
func (c claims) time(name string) *time.Time {
	var seconds float64
	if json.Unmarshal(c[name], &seconds) != nil || seconds <= 0 || seconds > math.MaxUint32 {
		return nil
	}
	return new(time.Unix(int64(seconds), 0))
}

func (c claims) isTrue(name string) bool {
	return string(c[name]) == "true" || strings.EqualFold(c.text(name), "true") || c.text(name) == "1"
}

// withholds recognises Entra's two ways of saying that there are too many groups to list.
func (c claims) withholds(groupsClaim string) bool {
	return c.find("_claim_names."+groupsClaim) != nil || groupsClaim == "groups" && c.isTrue("hasgroups")
}

// fillFrom adds what userinfo says to the ID token's claims, which win where both speak.
func (c claims) fillFrom(userinfo claims, groupsClaim string) {
	if groups := userinfo.find(groupsClaim); groups != nil && c.find(groupsClaim) == nil {
		c[groupsClaim] = groups
	}
	// A verdict counts only for the address that it came with.
	for _, name := range verifiedClaims {
		switch {
		case c.text("email") == "":
			delete(c, name)
		case c.text("email") != userinfo.text("email"):
			delete(userinfo, name)
		}
	}
	for name, value := range userinfo {
		if c.find(name) == nil || name == "email" && c.text(name) == "" {
			c[name] = value
		}
	}
}
