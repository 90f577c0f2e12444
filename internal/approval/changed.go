package approval

import (
	"cmp"

	"github.com/countersign-portal/countersign/internal/action"
)

func (o Origin) changedOrigin(now Origin) []string {
	changed := appendIfDiffers(nil, "/client_profile", o.ClientProfile, now.ClientProfile)
	changed = appendIfDiffers(changed, "/on_behalf_of", o.FoldedOnBehalfOf(), now.FoldedOnBehalfOf())
	return appendIfDiffers(changed, "/run_id", o.RunID, now.RunID)
}

func (a Call) changed(now Call) []string {
	changed := appendIfDiffers(nil, "/tool", a.Tool, now.Tool)
	changed = appendIfDiffers(changed, "/tool_version", a.ToolVersion, now.ToolVersion)
	if erased := a.Arguments == ""; erased {
		return appendIfDiffers(changed, "/arguments", a.Hash, now.Hash)
	}
	return append(changed, changedUnder("/arguments", a.Arguments, now.Arguments)...)
}

func changedUnder(prefix string, before, after action.JSON) []string {
	if before == after {
		return nil
	}
	changed := action.Changed(cmp.Or(before, "{}"), cmp.Or(after, "{}"))
	changed = changed[:min(len(changed), maxChanged)]
	for i := range changed {
		changed[i] = prefix + changed[i]
	}
	if len(changed) == 0 {
		return []string{prefix}
	}
	return changed
}

func appendIfDiffers(changed []string, pointer, before, after string) []string {
	if before != after {
		return append(changed, pointer)
	}
	return changed
}
