import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { Countersign, parseJson, stringifyJson } from 'countersign';

const control = process.env.COUNTERSIGN_TEST_CONTROL;
assert.ok(control, 'These tests need real portals. Run them with scripts/sdk-typescript test.');

// Payments of up to 10 are allowed, and any other needs a person. So does a second tip to the same person.
const policy = `
default: {require: [{role: approver}]}
limits:
  - {name: one-tip, tool: pay, when: 'arguments.to.startsWith("tip")', max: 1, per: 24h, by: [arguments.to], require: [{role: approver}]}
rules:
  - {name: forbidden, tool: pay, when: 'arguments.to == "nobody"', effect: deny}
  - {name: small, tool: pay, when: arguments.amount <= 10, effect: allow}
  - {name: large, tool: pay, require: [{role: approver}], editable: [/amount], decide_within: 10m, use_within: 10m}
  - {name: two, tool: wire, require: [{role: approver, count: 2}], editable: [/amount]}
  - {name: free, tool: echo, effect: allow}
  - {name: exact, tool: exact, require: [{role: approver}], editable: [/id, /rate, /count]}
  - {name: receipted, tool: refund, effect: allow, audience: payments}
  - {name: refunds, tool: issue_refund, require: [{role: approver}], editable: [/amount_minor]}
`;

async function send(url, options) {
  const response = await fetch(url, options);
  const body = await response.text();
  assert.ok(response.ok, `${url}: ${response.status} ${body}`);
  return body && parseJson(body);
}

export async function startPortal(source = policy) {
  const { id, url, client_key: key, admin_key: adminKey } = await send(`${control}/portals`, { method: 'POST', body: source });
  const json = body => (body ? { method: 'POST', body: stringifyJson(body) } : {});
  const as = (bearer, path, body) =>
    send(`${url}/api/v1${path}`, { ...json(body), headers: { Authorization: `Bearer ${bearer}`, 'Content-Type': 'application/json' } });
  const decide = (approvalId, body) => send(`${control}/portals/${id}/approver/api/v1/approvals/${approvalId}/decisions`, json(body));
  return {
    url,
    key,
    client: new Countersign(url, key),
    admin: (path, body) => as(adminKey, path, body),
    approve: ({ approvalId }) => decide(approvalId, { decision: 'approve' }),
    deny: ({ approvalId }) => decide(approvalId, { decision: 'deny', reason: 'Not this one' }),
    amend: ({ approvalId }, edits) => decide(approvalId, { decision: 'amend', edits, reason: 'Less' }),
    advance: duration => send(`${control}/portals/${id}/advance`, { method: 'POST', body: duration }),
    approvals: async runId => (await as(key, `/approvals?run_id=${runId}`)).items,
    executions: async runId => (await as(key, `/executions?run_id=${runId}`)).items,
    async outcomes(runId) {
      return (await this.executions(runId)).map(execution => execution.status);
    },
    stop: () => send(`${control}/portals/${id}`, { method: 'DELETE' }),
  };
}

export async function serve(t, handle) {
  const server = createServer(handle).listen(0, '127.0.0.1');
  await once(server, 'listening');
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** A client whose requests go through intercept, which returns the reply to give, or nothing to drop the connection. */
export async function clientThrough(t, portal, intercept, options) {
  const url = await serve(t, async (request, response) => {
    const body = await text(request);
    const { authorization, 'attempt-id': attemptId = '' } = request.headers;
    const headers = { authorization, 'content-type': 'application/json', 'attempt-id': attemptId };
    const forward = () => fetch(portal.url + request.url, { method: request.method, headers, body: body || undefined });
    const reply = await intercept({ path: request.url, body, attemptId }, forward);
    if (reply) response.writeHead(reply.status, Object.fromEntries(reply.headers)).end(await reply.text());
    else response.destroy();
  });
  return new Countersign(url, portal.key, options);
}

export function temporaryFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), 'countersign-'));
  t.after(() => rmSync(folder, { recursive: true }));
  return folder;
}
