import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { tool } from '@openai/agents';
import agentFor from './support/agents/openai-agents.js';
import { startPortal } from './support/portal.js';
import { newJob, testDecisions, testKills } from './support/scenarios.js';

const portal = await startPortal();
after(portal.stop);

testDecisions(portal, agentFor);
testKills(portal, 'openai-agents', agentFor);

test("another tool's interruption is not approved", async t => {
  const job = newJob(t, portal, [{ amount: 50 }, { tool: 'other', amount: 1 }]);
  job.otherTools = [tool({ name: 'other', description: 'Pays', parameters: job.schema, needsApproval: true, execute: job.pay })];
  assert.equal(await agentFor(job).finish({ onPending: portal.approve }), undefined);
  assert.deepEqual(job.payments, ['50 GBP']);
});
