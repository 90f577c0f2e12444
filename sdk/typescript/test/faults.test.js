import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { after, test } from 'node:test';
import { inspect } from 'node:util';
import { Countersign, OutcomeUnknown, Refused, Unavailable } from 'countersign';
import { clientThrough, serve, startPortal } from './support/portal.js';

const portal = await startPortal();
after(portal.stop);

async function gatedThrough(t, intercept, clientOptions) {
  const target = t.mock.fn(() => 'done');
  const gated = (await clientThrough(t, portal, intercept, clientOptions)).gate('pay', target);
  const to = randomUUID();
  return { target: target.mock, to, pay: (amount, options) => gated({ to, amount }, { operationKey: to, ...options }) };
}

const unavailable = () => new Response('Bad gateway', { status: 502 });

test('a lost release is fetched with the same Attempt-Id, which no other attempt has', async t => {
  const ids = [];
  const { target, to, pay } = await gatedThrough(t, async ({ path, attemptId }, forward) => {
    const reply = await forward();
    return path.endsWith('/check') && ids.push(attemptId) === 1 ? undefined : reply;
  });
  assert.equal(await pay(1), 'done');
  await assert.rejects(pay(1), Refused);
  assert.deepEqual([ids[1] === ids[0], ids[2] === ids[0]], [true, false]);
  assert.equal(target.callCount(), 1);
  assert.deepEqual(await portal.outcomes(to), ['succeeded']);
});

test('a lost release whose target has changed is reported as not submitted', async t => {
  let requests = 0;
  const { target, to, pay } = await gatedThrough(t, (_, forward) => forward().then(reply => (++requests > 1 ? reply : undefined)));
  await assert.rejects(pay(1, { preconditions: () => ({ requests }) }), { code: 'precondition_changed' });
  assert.equal(target.callCount(), 0);
  assert.deepEqual(await portal.outcomes(to), ['not_submitted']);
});

test('a failed report leaves a success a success, and its repeat refused', async t => {
  const intercept = ({ body }, forward) => (body.includes('succeeded') ? unavailable() : forward());
  const { target, pay } = await gatedThrough(t, intercept, { retryForMs: 0 });
  const onReportError = t.mock.fn(() => assert.fail('Even this must not reach the caller'));
  const warned = once(process, 'warning');
  assert.equal(await pay(1, { onReportError }), 'done');
  assert.equal(onReportError.mock.calls[0].arguments[2].status, 'succeeded');
  assert.match((await warned)[0].message, /has not recorded/);
  await assert.rejects(pay(1), OutcomeUnknown);
  assert.equal(target.callCount(), 1);
});

test('a call does not start unless the portal has recorded its start', async t => {
  const intercept = ({ body }, forward) => (body.includes('in_flight') ? unavailable() : forward());
  const { target, to, pay } = await gatedThrough(t, intercept, { retryForMs: 0 });
  await assert.rejects(pay(1), Unavailable);
  assert.equal(target.callCount(), 0);
  assert.deepEqual(await portal.outcomes(to), ['not_submitted']);
});

test('a wait outlasts an outage', async t => {
  let polls = 0;
  const intercept = ({ path }, forward) => (path.includes('wait=') && ++polls === 1 ? unavailable() : forward());
  const { pay } = await gatedThrough(t, intercept, { retryForMs: 0 });
  assert.equal(await pay(50, { onPending: portal.approve }), 'done');
  assert.equal(polls, 2);
});

test('an abort ends a long poll, and the request stays open', async t => {
  const stop = new AbortController();
  const reason = new Error('Stop');
  const { to, pay } = await gatedThrough(t, ({ path }, forward) =>
    path.includes('wait=') ? new Promise(() => stop.abort(reason)) : forward(),
  );
  await assert.rejects(pay(50, { signal: stop.signal }), error => error === reason);
  assert.equal((await portal.approvals(to))[0].status, 'pending');
});

test('a release that arrives after an abort is not run', async t => {
  const stop = new AbortController();
  const { target, to, pay } = await gatedThrough(t, (_, forward) => forward().finally(() => stop.abort()));
  await assert.rejects(pay(1, { signal: stop.signal }), { name: 'AbortError' });
  assert.equal(target.callCount(), 0);
  assert.deepEqual(await portal.outcomes(to), ['not_submitted']);
});

test('an abort while the function runs does not stop its report', async t => {
  const stop = new AbortController();
  const { target, to, pay } = await gatedThrough(t, (_, forward) => forward());
  target.mockImplementation((_, release) => stop.abort() ?? release.signal.aborted);
  assert.equal(await pay(1, { signal: stop.signal }), true);
  assert.deepEqual(await portal.outcomes(to), ['succeeded']);
});

test('nothing but a well-formed 200 is a release', async t => {
  const release = { outcome: 'allow', execution_id: 'e' };
  let visits = 0;
  const elsewhere = await serve(t, (_, response) => response.end(JSON.stringify({ ...release, visits: ++visits })));
  for (const [reply, code] of [
    [Response.json(release, { status: 201 }), 'unexpected_reply'],
    [Response.json(release, { status: 403 }), 'unexpected_reply'],
    [Response.json({ outcome: 'allow' }), 'unexpected_reply'],
    [Response.json({ ...release, outcome: 'deny' }), 'unexpected_reply'],
    [new Response('<h1>Sign in</h1>'), 'unexpected_reply'],
    [Response.redirect(elsewhere, 307), 'unexpected_reply'],
    [Response.json({ outcome: 'deny', code: 'new_code', detail: 'No.' }, { status: 403 }), 'new_code'],
  ]) {
    const { target, pay } = await gatedThrough(t, () => reply);
    await assert.rejects(pay(1), { name: 'Refused', code });
    assert.equal(target.callCount(), 0);
  }
  assert.equal(visits, 0);
});

test('a Retry-After past the time for retries ends them', async t => {
  const slowDown = t.mock.fn(() =>
    Response.json({ code: 'rate_limited', detail: 'Slow down.' }, { status: 429, headers: { 'Retry-After': '90' } }),
  );
  await assert.rejects((await gatedThrough(t, slowDown)).pay(1), { name: 'Unavailable', retryAfterSeconds: 90 });
  assert.equal(slowDown.mock.callCount(), 1);
});

test('settings are taken as typed, and the key is never shown', async () => {
  const pasted = new Countersign(` ${portal.url}/\n`, `${portal.key}\r\n`);
  assert.equal(await pasted.gate('echo', () => 'done')({}, { operationKey: randomUUID() }), 'done');
  assert.ok(!inspect(pasted, { depth: 9, showHidden: true }).includes(portal.key));

  const hidesKey = pattern => error => pattern.test(inspect(error)) && !inspect(error).includes('hunter2');
  assert.throws(() => new Countersign(portal.url, 'hunter2\nx'), hidesKey(/PORTAL_CLIENT_KEY/));
  for (const url of ['', 'portal.example.com', 'https://me:hunter2@portal.example.com']) {
    assert.throws(() => new Countersign(url, 'key'), hidesKey(/PORTAL_URL/));
  }
  await assert.rejects(
    new Countersign(portal.url, 'hunter2').gate('echo', assert.fail)({}, { operationKey: 'a' }),
    hidesKey(/unauthenticated/),
  );
});
