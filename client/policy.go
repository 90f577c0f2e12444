package client

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strconv"
	"strings"
)

// Published names the version that a policy became.
type Published struct {
	Version int `json:"version" doc:"The number of the version that is now in force."`
}

// Policy is one version of the policy.
type Policy struct {
	Version int
	// Source is the YAML as it was published.
	Source []byte
}

// Policy reads a version of the policy, or with 0 the current one. Admins and auditors only.
func (c *Client) Policy(ctx context.Context, version int) (Policy, error) {
	got, err := c.exchange(ctx, request{method: http.MethodGet, path: "/policy", query: map[string]string{"version": unlessZero(version)}})
	if err = cmp.Or(err, got.failure()); err != nil {
		return Policy{}, err
	}
	// A proxy that compresses the reply weakens its ETag.
	if version, err = strconv.Atoi(strings.Trim(strings.TrimPrefix(got.header.Get("ETag"), "W/"), `"`)); err != nil {
		return Policy{}, got.unexpected()
	}
	return Policy{Version: version, Source: got.body}, nil
}

// PublishPolicy makes source the next version. Unless replaces is 0, it must be the current version, or the error
// has [CodeVersionConflict]. A [Problem] lists a refused policy's mistakes. Admins only.
func (c *Client) PublishPolicy(ctx context.Context, source []byte, replaces int) (Published, error) {
	return send[Published](ctx, c, request{method: http.MethodPut, path: "/policy", body: verbatim(source), header: ifMatch(replaces)})
}

func ifMatch(version int) http.Header {
	if version == 0 {
		return nil
	}
	return http.Header{"If-Match": {fmt.Sprintf(`"%d"`, version)}}
}
