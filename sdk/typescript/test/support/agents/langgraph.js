import { deserialize, serialize } from 'node:v8';
import { BaseChatModel } from '@langchain/core/language_models/chat_models';
import { AIMessage } from '@langchain/core/messages';
import { Command, MemorySaver, MessagesAnnotation, StateGraph } from '@langchain/langgraph';
import { ToolNode, toolsCondition } from '@langchain/langgraph/prebuilt';
import { gatedTool, runToEnd } from 'countersign/langgraph';
import { createAgent } from 'langchain';

export function scriptedModel(job, name = 'pay') {
  return new (class extends BaseChatModel {
    _llmType() {
      return 'scripted';
    }
    bindTools() {
      return this;
    }
    async _generate(messages) {
      const calls = job.callsOf(messages.filter(message => message.type === 'ai').length);
      const seen = messages.filter(message => message.type === 'tool').map(message => message.content);
      const message = new AIMessage({
        content: seen.join('\n'),
        tool_calls: calls.map(call => ({ ...call, name: call.args.tool ?? name })),
      });
      return { generations: [{ text: '', message }] };
    }
  })({});
}

function fileSaver(job) {
  const saver = new MemorySaver();
  if (job.load()) Object.assign(saver, deserialize(job.load()));
  for (const method of ['put', 'putWrites']) {
    saver[method] = async (...args) => {
      const result = await MemorySaver.prototype[method].apply(saver, args);
      job.save(serialize({ storage: saver.storage, writes: saver.writes }));
      return result;
    };
  }
  return saver;
}

export const agentOf = build => job => {
  const pay = gatedTool(job.portal, { name: 'pay', description: 'Pays', schema: job.schema, execute: job.pay });
  const graph = build(scriptedModel(job), [pay, ...(job.otherTools ?? [])], fileSaver(job));
  const config = { configurable: { thread_id: job.runId } };
  const sync = { durability: 'sync' };
  const input = { messages: [{ role: 'user', content: 'Pay' }] };
  const answer = result => (result.__interrupt__?.length ? undefined : result.messages.at(-1).content);
  return {
    finish: ({ signal, ...options } = {}) =>
      runToEnd(job.portal, graph, job.load() ? null : input, { ...config, signal }, options).then(answer),
    start: (saving = sync) => graph.invoke(input, { ...config, ...saving }).then(answer),
    force: () => graph.invoke(new Command({ resume: true }), { ...config, ...sync }).then(answer),
  };
};

export default agentOf((model, tools, checkpointer) => createAgent({ model, tools, checkpointer }));

/** Here all of a turn's calls are one task, which runs again whole on resume. */
export const withToolNode = agentOf((model, tools, checkpointer) =>
  new StateGraph(MessagesAnnotation)
    .addNode('model', async ({ messages }) => ({ messages: [await model.invoke(messages)] }))
    .addNode('tools', new ToolNode(tools))
    .addEdge('__start__', 'model')
    .addConditionalEdges('model', toolsCondition)
    .addEdge('tools', 'model')
    .compile({ checkpointer }),
);
