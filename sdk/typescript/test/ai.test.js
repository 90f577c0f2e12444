import assert from 'node:assert/strict';
import { after, describe, test } from 'node:test';
import { tool } from 'ai';
import agentFor, { withStreaming } from './support/agents/ai.js';
import { startPortal } from './support/portal.js';
import { newJob, testDecisions, testKills } from './support/scenarios.js';

const portal = await startPortal();
after(portal.stop);

describe('generateText', () => testDecisions(portal, agentFor));
describe('streamText', () => testDecisions(portal, withStreaming));
testKills(portal, 'ai', agentFor);

test("another tool's request is left to its owner, and the gated call goes on after that", async t => {
  const job = newJob(t, portal, [{ amount: 50 }, { id: 'other', tool: 'other', amount: 1 }]);
  job.otherTools = { other: tool({ inputSchema: job.schema, needsApproval: true, execute: job.pay }) };
  assert.equal(await agentFor(job).finish(), undefined);
  assert.deepEqual(job.payments, []);

  const messages = JSON.parse(job.load());
  const { approvalId } = messages.at(-1).content.find(part => part.approvalId && part.toolCallId === 'other');
  messages.push({ role: 'tool', content: [{ type: 'tool-approval-response', approvalId, approved: true }] });
  await agentFor(job).finish({ messages, onPending: portal.approve });
  assert.deepEqual(job.payments, ['1 GBP', '50 GBP']);
});

test('a call ID that the model uses again in a later turn is a new call', async t => {
  const job = newJob(t, portal, [{ id: 'call_0', amount: 50 }], [{ id: 'call_0', amount: 60 }], [{ id: 'call_0', amount: 50 }]);
  assert.equal(await agentFor(job).finish({ onPending: portal.approve }), 'paid 50\npaid 60\npaid 50');
  assert.equal((await portal.approvals(job.runId)).length, 3);
});

test('a model that never stops is cut off', async t => {
  const job = newJob(t, portal, [{ amount: 1 }], [{ amount: 2 }], [{ amount: 3 }]);
  await assert.rejects(agentFor(job).finish({ maxRounds: 2 }), /after 2 rounds/);
});
