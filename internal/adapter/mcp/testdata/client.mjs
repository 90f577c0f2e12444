// Lets a Go test drive the official TypeScript client. The first line of input says where to connect, and each later
// one names a method of the client. Each line of output is an answer, or something that the server sent unasked.
import { createInterface } from "node:readline";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { CreateMessageRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const say = (event) => console.log(JSON.stringify(event));
const client = new Client({ name: "test", version: "1" }, { capabilities: { sampling: {} } });
client.fallbackNotificationHandler = async ({ method }) => say({ notification: method });
client.setRequestHandler(CreateMessageRequestSchema, () => ({
  role: "assistant",
  model: "test",
  content: { type: "text", text: "sampled by the client" },
}));

function run({ method, params, timeout }) {
  const options = { timeout: timeout || 120_000, onprogress: (progress) => say({ progress }) };
  switch (method) {
    case "connect":
      return client.connect(params.url ? new StreamableHTTPClientTransport(new URL(params.url)) : new StdioClientTransport(params), options);
    case "callTool":
      return client.callTool(params, undefined, options);
    default:
      return client[method](params, options);
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  Promise.resolve(run(JSON.parse(line))).then(
    (result) => say({ result: result ?? {} }),
    (error) => say({ error: error.message }),
  );
}
await client.close();
