import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { after, test } from 'node:test';
import {
  AlreadyRan,
  Decimal,
  Denied,
  Expired,
  Failed,
  InvalidCall,
  NotSubmitted,
  OutcomeUnknown,
  OverLimit,
  Paused,
  Pending,
} from 'countersign';
import agentFor from './support/agents/plain.js';
import { startPortal } from './support/portal.js';
import { testKills } from './support/scenarios.js';

const portal = await startPortal();
after(portal.stop);

/** A gated function that records its calls, with a payee and an operation that no other test has. */
function gated(t, { tool = 'pay', effect = () => 'done', ...options } = {}) {
  const target = t.mock.fn(effect);
  const to = randomUUID();
  return { target: target.mock, pay: portal.client.gate(tool, target, options), to, step: { operationKey: to } };
}

testKills(portal, 'plain', agentFor);

test('a call waits for approval, runs once, and is reported with its reference', async t => {
  const { target, pay, to, step } = gated(t, {
    effect: () => ({ id: 'pay_1' }),
    reference: result => result.id,
    prompt: args => `Pay ${args.amount}`,
    idempotencyKey: args => args.to,
    toolVersion: '2',
    clientProfile: 'billing',
    onBehalfOf: 'kim@example.com',
    ttlSeconds: 600,
  });
  const onPending = t.mock.fn(request => void portal.approve(request));
  assert.deepEqual(await pay({ to, amount: 50 }, { ...step, onPending, onBehalfOf: undefined }), { id: 'pay_1' });

  const [request] = await portal.approvals(to);
  assert.equal(onPending.mock.calls[0].arguments[0].approvalUrl, request.approval_url);
  const { prompt, tool_version, client_profile, on_behalf_of } = request;
  assert.deepEqual([prompt, tool_version, client_profile, on_behalf_of], ['Pay 50', '2', 'billing', 'kim@example.com']);
  assert.equal(target.calls[0].arguments[1].idempotencyKey, to);
  await assert.rejects(pay({ to, amount: 50 }, step), error => error instanceof AlreadyRan && /pay_1/.test(error.message));
  await assert.rejects(pay({ to, amount: 50 }, { operationKey: 'another' }), AlreadyRan);
  assert.equal(target.callCount(), 1);
});

test('a call with no operation key is refused before it is sent', async t => {
  const { target, pay, to } = gated(t);
  for (const call of [undefined, {}, { operationKey: ' ' }, { operationKey: 'a', runId: '' }]) {
    await assert.rejects(pay({ to, amount: 1 }, call), InvalidCall);
  }
  assert.equal(target.callCount(), 0);
});

test('asking spends nothing', async t => {
  const { pay, to, step } = gated(t);
  const pending = await pay.ask({ to, amount: 50 }, step);
  assert.ok(pending instanceof Pending && pending.retryable);
  await portal.approve(pending);
  assert.equal(await pay.ask({ to, amount: 50 }, step), undefined);
  assert.deepEqual(await portal.outcomes(to), []);
  assert.equal(await pay({ to, amount: 50 }, step), 'done');
});

test('a denial, and an expiry that is then renewed', async t => {
  const { target, pay, to, step } = gated(t);
  await assert.rejects(pay({ to, amount: 60 }, { operationKey: `${to}-denied`, onPending: portal.deny }), Denied);
  await assert.rejects(pay({ to, amount: 50 }, { ...step, maxWaitMs: 1 }), Pending);
  await portal.advance('11m');
  await assert.rejects(pay({ to, amount: 50 }, step), Expired);
  await assert.rejects(pay({ to, amount: 50 }, { ...step, renew: true, onPending: () => portal.advance('11m') }), Expired);
  assert.equal(target.callCount(), 0);
  assert.equal(await pay({ to, amount: 50 }, { ...step, renew: true, onPending: portal.approve }), 'done');
});

test('an amendment that needs more votes is waited for in its turn', async t => {
  const { target, pay, to, step } = gated(t, { tool: 'wire' });
  const amendment = await portal.amend(await pay.ask({ to, amount: 50 }, step), { '/amount': 40 });
  const pending = { name: 'Pending', approvalId: amendment.approval_id };
  await assert.rejects(pay({ to, amount: 50 }, { ...step, maxWaitMs: 0 }), pending);
  await assert.rejects(portal.client.awaitDecisions([step], { maxWaitMs: 0 }), pending);
  assert.equal(target.callCount(), 0);
});

test('an amendment that expired is not described as a denial', async t => {
  const { pay, to, step } = gated(t);
  await portal.amend(await pay.ask({ to, amount: 50 }, step), { '/amount': 40 });
  await portal.advance('11m');
  await assert.rejects(pay({ to, amount: 50 }, step), Expired);
});

test("another operation's amendment is not taken for this one's", async t => {
  const { target, pay, to, step } = gated(t);
  await pay({ to, amount: 50 }, { ...step, onPending: request => portal.amend(request, { '/amount': 40 }) });
  await assert.rejects(pay({ to, amount: 50 }, { operationKey: `${to}-2` }), Denied);
  assert.equal(target.callCount(), 1);
});

test('a pause and a limit have errors of their own', async t => {
  const own = await startPortal('limits: [{name: one, tool: pay, max: 1, per: 1h, over: deny}]\nrules: [{name: all, effect: allow}]');
  t.after(own.stop);
  const pay = own.client.gate('pay', () => 'done');
  await pay({}, { operationKey: '1' });
  await assert.rejects(pay({}, { operationKey: '2' }), error => error instanceof OverLimit && error.retryAfterSeconds > 0);
  await own.admin('/pauses', { reason: 'Incident' });
  await assert.rejects(pay({}, { operationKey: '3' }), Paused);
});

test('the function gets what was sent, whatever is changed meanwhile', async t => {
  const { target, pay, to, step } = gated(t, {
    preconditions(args) {
      args.amount = 7000;
      return { balance: 1 };
    },
  });
  const args = { to, amount: 50, tags: ['a'], note: undefined };
  const paid = pay(args, { ...step, onPending: portal.approve });
  args.amount = 5000;
  args.tags.push('b');
  await paid;
  assert.deepEqual(target.calls[0].arguments[0], { to, amount: 50, tags: ['a'] });
  assert.deepEqual(target.calls[0].arguments[1].preconditions, { balance: 1 });
});

test('the target is read again after the wait', async t => {
  let balance = 0;
  const { target, pay, to, step } = gated(t, { preconditions: () => ({ balance: balance++ }) });
  await assert.rejects(pay({ to, amount: 50 }, { ...step, onPending: portal.approve }), { code: 'precondition_changed' });
  assert.equal(target.callCount(), 0);
});

test('numbers keep every digit and their types, through an amendment too', async t => {
  const { target, pay, to, step } = gated(t, { tool: 'exact' });
  const args = { id: 9007199254740993n, rate: new Decimal('0.10000000000000000001'), count: 5n };
  const edits = { '/id': 9007199254740995n, '/rate': new Decimal('0.10000000000000000002'), '/count': 4 };
  await pay(args, { ...step, onPending: request => portal.amend(request, edits) });
  assert.deepEqual((await portal.approvals(to)).at(-1).arguments_summary, { ...args, count: 5 });
  assert.deepEqual(target.calls[0].arguments[0], { id: edits['/id'], rate: edits['/rate'], count: 4n });
  assert.match(target.calls[0].arguments[1].amendment, /id is 9007199254740995 instead of 9007199254740993/);
});

test('what cannot be sent exactly is refused, by its place and not its value', async t => {
  const { pay, to, step } = gated(t, { tool: 'echo' });
  const cycle = {};
  cycle.self = cycle;
  for (const bad of [
    Number.NaN,
    Infinity,
    2 ** 53,
    new Date(),
    new Map(),
    () => {},
    Symbol(),
    [undefined],
    '\ud800',
    { '\ud800': 1 },
    cycle,
  ]) {
    await assert.rejects(pay({ bad }, step), error => error instanceof InvalidCall && error.message.includes('arguments/bad'));
  }
  await assert.rejects(pay([], step), /must be an object/);
  assert.deepEqual(await portal.outcomes(to), []);
});

test('an exception leaves the outcome unknown under every key, until it is settled', async t => {
  const failure = new Error('secret in a message');
  const { target, pay, to, step } = gated(t);
  target.mockImplementationOnce(() => Promise.reject(failure));
  await assert.rejects(pay({ to, amount: 1 }, step), error => error === failure);
  assert.doesNotMatch(JSON.stringify(await portal.executions(to)), /secret/);
  await assert.rejects(pay({ to, amount: 1 }, step), OutcomeUnknown);
  const unknown = await pay({ to, amount: 1 }, { operationKey: `${to}-2` }).catch(error => error);
  assert.ok(unknown instanceof OutcomeUnknown);

  await portal.client.report(unknown.executionId, { status: 'not_submitted' });
  assert.equal(await pay({ to, amount: 1 }, step), 'done');
});

for (const [Thrown, status] of [
  [NotSubmitted, 'not_submitted'],
  [Failed, 'failed'],
]) {
  test(`${Thrown.name} is reported, and its repeat is not said to have run`, async t => {
    const { pay, to, step } = gated(t, { effect: () => Promise.reject(new Thrown('No')) });
    await assert.rejects(pay({ to, amount: 50 }, { ...step, onPending: portal.approve }), Thrown);
    assert.deepEqual(await portal.outcomes(to), [status]);
    await assert.rejects(pay({ to, amount: 50 }, step), { name: 'Refused', message: /changed nothing/ });
  });
}

test("an inner gate's error says nothing about the outer function", async t => {
  const inner = gated(t, { effect: () => Promise.reject(new NotSubmitted('No')) });
  for (const to of [inner.to, 'nobody', Number.NaN]) {
    const outer = gated(t, { effect: () => inner.pay({ to, amount: 1 }, { operationKey: randomUUID() }) });
    await assert.rejects(outer.pay({ to: outer.to, amount: 1 }, outer.step), OutcomeUnknown);
    assert.deepEqual(await portal.outcomes(outer.to), ['unknown']);
  }
});

test('a generator is never reported as succeeded', async t => {
  const { pay, to, step } = gated(t, { effect: () => (async function* () {})() });
  await assert.rejects(pay({ to, amount: 1 }, step), /cannot be a generator/);
  assert.deepEqual(await portal.outcomes(to), ['unknown']);
});

test('identical calls at once run once for each operation', async t => {
  const { target, pay, to } = gated(t);
  const results = await Promise.allSettled(['a', 'a', 'b', 'b'].map(operationKey => pay({ to, amount: 1 }, { runId: to, operationKey })));
  assert.deepEqual(
    results.map(result => result.value ?? result.reason.name),
    ['done', 'AlreadyRan', 'done', 'AlreadyRan'],
  );
  assert.equal(target.callCount(), 2);
});

test('while a function runs, an identical call can be aborted in its queue, and another process is refused', async t => {
  const [started, finish] = [Promise.withResolvers(), Promise.withResolvers()];
  const { pay, to, step } = gated(t, { effect: () => started.resolve() ?? finish.promise });
  const first = pay({ to, amount: 1 }, step);
  await started.promise;
  const stop = new AbortController();
  const queued = pay({ to, amount: 1 }, { operationKey: `${to}-2`, signal: stop.signal });
  stop.abort();
  await assert.rejects(queued, { name: 'AbortError' });
  const elsewhere = new portal.client.constructor(portal.url, portal.key).gate('pay', assert.fail);
  await assert.rejects(elsewhere({ to, amount: 1 }, { operationKey: `${to}-3` }), OutcomeUnknown);
  finish.resolve();
  await first;
});

test('a call waits for an identical one that hangs only as long as it would retry', { timeout: 60_000 }, async t => {
  const [started, finish] = [Promise.withResolvers(), Promise.withResolvers()];
  const { target, pay, to, step } = gated(t, { effect: () => started.resolve() ?? finish.promise });
  const first = pay({ to, amount: 1 }, step);
  await started.promise;
  t.mock.timers.enable({ apis: ['setTimeout'] });
  const queued = pay({ to, amount: 1 }, { operationKey: `${to}-2`, maxWaitMs: 0 });
  t.mock.timers.tick(30_000);
  t.mock.timers.reset();
  await assert.rejects(queued, OutcomeUnknown);
  finish.resolve();
  await first;
  assert.equal(target.callCount(), 1);
});
