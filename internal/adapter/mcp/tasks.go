package mcp

import (
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A task runs a call in the background, where the proxy would not see how it ends. So neither side learns that the
// other supports tasks.
const tasksExtension = "io.modelcontextprotocol/tasks"

const methodGetTask, methodCancelTask = "tasks/get", "tasks/cancel"

// taskMethods read or stop a task. Forward auth passes them, because it cannot hide the extension. tasks/update is not
// among them: it would give a running tool input that no policy has seen.
var taskMethods = []string{methodGetTask, "tasks/list", "tasks/result", methodCancelTask}

// withoutServerTasks edits the result of initialize or server/discover.
func withoutServerTasks(result json.RawMessage) json.RawMessage {
	return replaced(replaced(result, nil, "capabilities", "tasks"), nil, "capabilities", "extensions", tasksExtension)
}

// withoutClientTasks edits a request's parameters.
func withoutClientTasks(params json.RawMessage) json.RawMessage {
	params = replaced(params, nil, "capabilities", "extensions", tasksExtension)
	return replaced(params, nil, "_meta", mcp.MetaKeyClientCapabilities, "extensions", tasksExtension)
}
