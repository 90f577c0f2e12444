import assert from 'node:assert/strict';
import { after, describe, test } from 'node:test';
import { tool } from '@langchain/core/tools';
import { interrupt, MessagesAnnotation, StateGraph } from '@langchain/langgraph';
import { createAgent, createMiddleware } from 'langchain';
import agentFor, { agentOf, withToolNode } from './support/agents/langgraph.js';
import { startPortal } from './support/portal.js';
import { newJob, testDecisions, testKills } from './support/scenarios.js';

const portal = await startPortal();
after(portal.stop);

describe('createAgent', () => testDecisions(portal, agentFor));
describe('ToolNode', () => testDecisions(portal, withToolNode));
testKills(portal, 'langgraph', agentFor);

test("another tool's interrupt is left unanswered", async t => {
  const job = newJob(t, portal, [{ amount: 50 }, { tool: 'confirm', amount: 1 }]);
  const answers = [];
  job.otherTools = [tool(() => answers.push(interrupt('Sure?')), { name: 'confirm', description: 'Asks', schema: job.schema })];
  assert.equal(await agentFor(job).finish({ onPending: portal.approve }), undefined);
  assert.deepEqual(job.payments, ['50 GBP']);
  assert.deepEqual(answers, []);
});

test('a sibling that ran as amended is not described as denied when its node runs again', async t => {
  const job = newJob(t, portal, [{ id: 'first', amount: 50 }, { amount: 60 }]);
  await withToolNode(job).start();
  const first = (await portal.approvals(job.runId)).find(request => request.operation_key === 'first');
  await portal.amend({ approvalId: first.approval_id }, { '/amount': 40 });
  assert.match(await withToolNode(job).finish({ onPending: portal.approve }), /the amended call already ran and succeeded.*\npaid 60/);
  assert.deepEqual(job.payments, ['40 GBP', '60 GBP']);
});

test('a call ID that the model uses again in a later turn is a new call', async t => {
  const job = newJob(t, portal, [{ id: 'call_0', amount: 50 }], [{ id: 'call_0', amount: 60 }]);
  assert.equal(await agentFor(job).finish({ onPending: portal.approve }), 'paid 50\npaid 60');
});

test('a call is not run unless its ID has been saved', async t => {
  const unsaved = agentOf((model, tools) => createAgent({ model, tools }));
  for (const [agent, saving] of [
    [agentFor, {}],
    [agentFor, { durability: 'exit' }],
    [withToolNode, {}],
    [unsaved, { durability: 'sync' }],
  ]) {
    const job = newJob(t, portal, [{ amount: 1 }]);
    assert.match(await agent(job).start(saving), /needs a checkpointer, a thread_id and durability: 'sync'/);
    assert.deepEqual(job.payments, []);
    assert.deepEqual(await portal.executions(job.runId), []);
  }
});

test("a tool in a subgraph, behind middleware, has the outer graph's durability", async t => {
  const middleware = [createMiddleware({ name: 'pass', wrapToolCall: (request, handler) => handler(request) })];
  const nested = agentOf((model, tools, checkpointer) =>
    new StateGraph(MessagesAnnotation)
      .addNode('agent', createAgent({ model, tools, middleware }).graph)
      .addEdge('__start__', 'agent')
      .compile({ checkpointer }),
  );
  assert.equal(await nested(newJob(t, portal, [{ amount: 50 }])).finish({ onPending: portal.approve }), 'paid 50');
});

test("an agent that another's tool invokes has the outer graph's durability", async t => {
  const job = newJob(t, portal, [{ amount: 50 }]);
  const nested = agentOf((model, tools, checkpointer) => {
    const inner = createAgent({ model, tools });
    const ask = async () => (await inner.invoke({ messages: ['Pay'] })).messages.at(-1).content;
    return createAgent({ model, tools: [tool(ask, { name: 'pay', description: 'Delegates', schema: job.schema })], checkpointer });
  });
  assert.equal(await nested(job).finish({ onPending: portal.approve }), 'paid 50');
});
