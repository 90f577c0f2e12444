package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/action"
)

const (
	// Each request keeps the tool's definition in its metadata, so that a change can be shown after the proxy restarts.
	definitionKey      = "mcp_tool"
	maxDefinitionBytes = 64 << 10

	requestsSearched = 20
	maxChangesShown  = 20
)

// changeCache keeps a tool that never needs approval from costing a search at each call.
type changeCache struct{ byTool sync.Map }

type cachedChanges struct {
	version  string
	evidence []client.Evidence
}

func (c *changeCache) forget(tool string) { c.byTool.Delete(tool) }

func (d definition) metadata() json.RawMessage {
	if d == "" || len(d) > maxDefinitionBytes || canonical(json.RawMessage(d)) == "" {
		return nil
	}
	return object{definitionKey: json.RawMessage(d)}.raw()
}

// definitionChanges tells the approver how the tool differs from the one in this client's earlier requests.
func (p *proxy) definitionChanges(ctx context.Context, call client.Call, tool definition) ([]client.Evidence, error) {
	if cached, ok := p.changes.byTool.Load(call.Tool); ok && cached.(cachedChanges).version == call.ToolVersion {
		return cached.(cachedChanges).evidence, nil
	}
	earlier, err := p.portal.Approvals(ctx, client.Filter{Tool: call.Tool, Limit: requestsSearched})
	if err != nil {
		return nil, err
	}
	profile := call.ClientProfile
	// The default profile is the client's name, unless the client has been renamed.
	if profile == "" && slices.ContainsFunc(earlier.Items, func(request client.Approval) bool { return request.ClientProfile != request.Client }) {
		me, err := p.portal.Me(ctx)
		if err != nil {
			return nil, err
		}
		if me.Key != nil {
			profile = me.Key.DefaultProfile
		}
	}
	var evidence []client.Evidence
	server, _, _ := strings.Cut(call.ToolVersion, "#")
	for _, request := range earlier.Items {
		if request.Tool != call.Tool || request.ClientProfile != cmp.Or(profile, request.Client) ||
			!strings.HasPrefix(request.ToolVersion, server+"#") || !strings.Contains(request.ToolVersion, "@") {
			continue
		}
		if !strings.HasSuffix(request.ToolVersion, "@"+tool.digest()) {
			evidence = describeChanges(request, call.Metadata)
			break
		}
		if request.Status == client.StatusGranted || request.Status == client.StatusConsumed {
			break // Someone has accepted the tool as it is now.
		}
	}
	if tool != "" { // A client can make up any number of names that are not listed.
		p.changes.byTool.Store(call.Tool, cachedChanges{call.ToolVersion, evidence})
	}
	return evidence, nil
}

func describeChanges(earlier client.Approval, metadata json.RawMessage) []client.Evidence {
	evidence := []client.Evidence{{Label: "The tool's definition has changed", Text: "An earlier request was for version " + earlier.ToolVersion + ".", URL: earlier.ApprovalURL}}
	before, after := canonical(objectOf(earlier.Metadata)[definitionKey]), canonical(objectOf(metadata)[definitionKey])
	if before == "" || after == "" {
		return evidence
	}
	changes := action.Diff(before, after)
	for _, change := range changes[:min(len(changes), maxChangesShown)] {
		evidence = append(evidence, client.Evidence{
			Label: fmt.Sprintf("Changed in the definition: %.200q", change.Pointer),
			Text:  fmt.Sprintf("Was %s. Is now %s.", cmp.Or(change.Before, "absent"), cmp.Or(change.After, "absent")),
		})
	}
	if more := len(changes) - maxChangesShown; more > 0 {
		evidence = append(evidence, client.Evidence{Label: "More changes in the definition", Text: fmt.Sprintf("%d more. The request's metadata has the whole definition.", more)})
	}
	return evidence
}
