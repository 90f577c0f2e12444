import assert from 'node:assert/strict';
import { after, describe, test } from 'node:test';
import { tool } from '@langchain/core/tools';
import { interrupt } from '@langchain/langgraph';
import agentFor, { withToolNode } from './support/agents/langgraph.js';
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
