import { generateText, stepCountIs, streamText } from 'ai';
import { MockLanguageModelV4 } from 'ai/test';
import { gatedTool, runToEnd, toolApproval } from 'countersign/ai';

export function scriptedModel(job, name = 'pay') {
  const doGenerate = async ({ prompt }) => {
    const calls = job.callsOf(prompt.filter(message => message.role === 'assistant').length);
    const seen = prompt.flatMap(message => (message.role === 'tool' ? message.content : [])).map(({ output }) => output.value);
    const text = seen.map(value => (typeof value === 'string' ? value : JSON.stringify(value))).join('\n');
    const content = calls.map(({ id, args }) => ({
      type: 'tool-call',
      toolCallId: id,
      toolName: args.tool ?? name,
      input: JSON.stringify(args),
    }));
    return {
      content: calls.length > 0 ? content : [{ type: 'text', text }],
      finishReason: { unified: calls.length > 0 ? 'tool-calls' : 'stop' },
      usage: { inputTokens: {}, outputTokens: {} },
      warnings: [],
    };
  };
  const doStream = async request => {
    const { content, finishReason, usage } = await doGenerate(request);
    const chunksOf = text => ['text-start', 'text-delta', 'text-end'].map(type => ({ type, id: 'answer', delta: text }));
    const parts = content.flatMap(part => (part.type === 'text' ? chunksOf(part.text) : part));
    return { stream: ReadableStream.from([...parts, { type: 'finish', finishReason, usage }]) };
  };
  return new MockLanguageModelV4({ doGenerate, doStream });
}

const agentOf = call => job => {
  const definition = { name: 'pay', description: 'Pays', inputSchema: job.schema, execute: job.pay };
  const tools = { pay: gatedTool(job.portal, definition, { runId: job.runId }), ...job.otherTools };
  const generate = settings => call({ model: scriptedModel(job), stopWhen: stepCountIs(5), ...settings });
  const saved = () => (job.load() ? JSON.parse(job.load()) : [{ role: 'user', content: 'Pay' }]);
  const save = messages => job.save(JSON.stringify(messages));
  const answer = messages => messages.at(-1).content.find(part => part.type === 'text')?.text;
  const once = async messages => {
    const { responseMessages } = await generate({ tools, toolApproval: toolApproval(tools), messages });
    save([...messages, ...responseMessages]);
    return answer(responseMessages);
  };
  return {
    finish: async options => answer((await runToEnd({ tools, messages: saved(), generate, save, ...options })).messages),
    start: () => once(saved()),
    force() {
      const requests = saved().flatMap(({ content }) => [content].flat().filter(part => part.type === 'tool-approval-request'));
      const content = requests.map(({ approvalId }) => ({ type: 'tool-approval-response', approvalId, approved: true }));
      return once([...saved(), { role: 'tool', content }]);
    },
  };
};

export default agentOf(generateText);
export const withStreaming = agentOf(async settings => ({ responseMessages: await streamText(settings).responseMessages }));
