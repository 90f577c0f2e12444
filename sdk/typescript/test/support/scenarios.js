import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { test } from 'node:test';
import { Pending, Unavailable } from 'countersign';
import { Job } from './job.js';
import { clientThrough, temporaryFolder } from './portal.js';

export function newJob(t, portal, ...turns) {
  return new Job({ url: portal.url, key: portal.key, folder: temporaryFolder(t), runId: randomUUID(), turns });
}

/** What every adapter must do. Each use of agentFor builds the agent afresh, from the saved state. */
export function testDecisions(portal, agentFor) {
  test('an allowed call runs without a pause', async t => {
    const job = newJob(t, portal, [{ amount: 5 }]);
    assert.equal(await agentFor(job).start(), 'paid 5');
    assert.deepEqual(job.payments, ['5 GBP']);
    assert.deepEqual(await portal.outcomes(job.runId), ['succeeded']);
  });

  test('a call pauses the framework, and runs once after approval, with the defaults that the approver saw', async t => {
    const job = newJob(t, portal, [{ id: 'call_1', amount: 50 }]);
    assert.equal(await agentFor(job).start(), undefined);
    const [request] = await portal.approvals(job.runId);
    assert.equal(request.operation_key, 'call_1');
    assert.equal(request.arguments_summary.currency, 'GBP');
    assert.deepEqual(job.payments, []);

    assert.equal(await agentFor(job).finish({ onPending: portal.approve }), 'paid 50');
    assert.deepEqual(job.payments, ['50 GBP']);
    assert.deepEqual(await portal.outcomes(job.runId), ['succeeded']);
  });

  test('a predicate that runs again after approval does not spend the grant', async t => {
    const job = newJob(t, portal, [{ amount: 50 }]);
    await agentFor(job).start();
    await portal.approve({ approvalId: (await portal.approvals(job.runId))[0].approval_id });
    assert.equal(await agentFor(job).force(), 'paid 50');
    assert.deepEqual(job.payments, ['50 GBP']);
  });

  test('resuming in the framework approves nothing', async t => {
    const job = newJob(t, portal, [{ amount: 50 }]);
    await agentFor(job).start();
    assert.match((await agentFor(job).force()) ?? 'needs approval', /needs approval/);
    assert.deepEqual(job.payments, []);
    assert.deepEqual(await portal.outcomes(job.runId), []);
  });

  test('a denied call does not run, nor does its repeat, and the model hears why', async t => {
    const job = newJob(t, portal, [{ amount: 50 }], [{ amount: 50 }], [{ to: 'nobody', amount: 1 }]);
    assert.match(await agentFor(job).finish({ onPending: portal.deny }), /Not this one.*\n.*Not this one.*\n.*Do not retry/);
    assert.deepEqual(job.payments, []);
  });

  test('an amended call runs as amended, and the model hears what changed', async t => {
    const job = newJob(t, portal, [{ amount: 50 }]);
    const answer = await agentFor(job).finish({ onPending: request => portal.amend(request, { '/amount': 40 }) });
    assert.match(answer, /amount is 40 instead of 50.*paid 40/);
    assert.deepEqual(job.payments, ['40 GBP']);
  });

  test("an amendment that does not fit the tool's schema is not run", async t => {
    const job = newJob(t, portal, [{ amount: 50 }]);
    job.schema = job.schema.extend({ amount: job.schema.shape.amount.max(60) });
    assert.match(await agentFor(job).finish({ onPending: request => portal.amend(request, { '/amount': 70 }) }), /does not accept/);
    assert.deepEqual(await portal.outcomes(job.runId), []);
  });

  test('an expired request does not run', async t => {
    const job = newJob(t, portal, [{ amount: 50 }]);
    await agentFor(job).start();
    await portal.advance('11m');
    assert.match(await agentFor(job).finish(), /Nobody decided/);
    assert.deepEqual(job.payments, []);
  });

  test('parallel calls are each decided, and a sibling that ran does not run again', async t => {
    const job = newJob(t, portal, [{ amount: 5 }, { id: 'yes', amount: 50 }, { id: 'no', amount: 60 }, { id: 'later', amount: 70 }]);
    assert.equal(await agentFor(job).start(), undefined);
    assert.deepEqual(job.payments, ['5 GBP']);
    const requests = Object.fromEntries(
      (await portal.approvals(job.runId)).map(one => [one.operation_key, { approvalId: one.approval_id }]),
    );
    await portal.approve(requests.yes);
    await portal.deny(requests.no);

    const answer = await agentFor(job).finish({ onPending: portal.approve });
    assert.deepEqual(job.payments, ['5 GBP', '50 GBP', '70 GBP']);
    assert.equal(answer.match(/paid|already ran and succeeded/g).length, 3, answer);
    assert.match(answer, /Not this one/);
  });

  test('identical calls in one turn both run', async t => {
    const job = newJob(t, portal, [{ amount: 5 }, { amount: 5 }]);
    assert.equal(await agentFor(job).finish(), 'paid 5\npaid 5');
  });

  test('a call that needs a person only because its sibling filled a limit is still waited for', async t => {
    const to = `tip ${randomUUID()}`;
    const job = newJob(t, portal, [
      { to, amount: 1 },
      { to, amount: 2 },
    ]);
    await assert.rejects(agentFor(job).finish({ maxWaitMs: 0 }), Pending);
    await agentFor(job).finish({ onPending: portal.approve });
    assert.deepEqual(job.payments, ['1 GBP', '2 GBP']);
    assert.equal((await portal.approvals(job.runId)).length, 1);
  });

  test("a tool's exception is reported as unknown, and the model's retry is refused", async t => {
    const job = newJob(t, portal, [{ amount: 5 }], [{ amount: 5 }]);
    job.afterPaying = () => Promise.reject(new Error('timed out'));
    assert.match(await agentFor(job).finish(), /outcome is not yet known/);
    assert.deepEqual(job.payments, ['5 GBP']);
    assert.deepEqual(await portal.outcomes(job.runId), ['unknown']);
  });

  test('a number that the framework has rounded is not sent', async t => {
    const job = newJob(t, portal, [{ amount: 2 ** 60 }]);
    assert.match(await agentFor(job).finish(), /arguments\/amount is too large/);
    assert.deepEqual(await portal.approvals(job.runId), []);
  });

  test('an outage when an approved call is due stops the run, which carries on later with the same approval', async t => {
    const job = newJob(t, portal, [{ amount: 50 }]);
    let down = false;
    const intercept = ({ path }, forward) => (down && path.endsWith('/check') ? undefined : forward());
    job.portal = await clientThrough(t, portal, intercept, { retryForMs: 0 });
    const onPending = async request => {
      await portal.approve(request);
      down = true;
    };
    await assert.rejects(agentFor(job).finish({ onPending }), Unavailable);
    down = false;
    assert.equal(await agentFor(job).finish({ maxWaitMs: 0 }), 'paid 50');
    assert.equal((await portal.approvals(job.runId)).length, 1);
  });

  test('a wait can be aborted or run out, and be taken up again', async t => {
    const job = newJob(t, portal, [{ amount: 50 }]);
    const stop = new AbortController();
    await assert.rejects(agentFor(job).finish({ signal: stop.signal, onPending: () => stop.abort() }), { name: 'AbortError' });
    await assert.rejects(agentFor(job).finish({ maxWaitMs: 0 }), Pending);
    assert.equal(await agentFor(job).finish({ onPending: portal.approve }), 'paid 50');
  });
}

export function testKills(portal, framework, agentFor) {
  const afterRelease = [
    ['after the release', 0, /may have taken effect/],
    ['inside the function', 1, /may have taken effect/],
    ['before the report', 1, /may have taken effect/],
    ['after the report', 1, /already ran and succeeded/],
  ];
  const cases = [
    ['approved', 'after asking', 1, /paid 50/],
    ['approved', 'while waiting', 1, /paid 50/],
    ...afterRelease.map(rest => ['approved', ...rest]),
    ...afterRelease.map(rest => ['allowed', ...rest]),
    ['amended', 'after the report', 1, /the amended call already ran and succeeded/],
  ];
  for (const [kind, step, payments, told] of cases) {
    test(`an ${kind} call, killed ${step}, pays ${payments ? 'once' : 'nothing'}`, async t => {
      const job = newJob(t, portal, [{ amount: kind === 'allowed' ? 5 : 50 }]);
      const { url, key, folder, runId, turns } = job;
      const child = fork(new URL('doomed.js', import.meta.url), [JSON.stringify({ framework, step, url, key, folder, runId, turns })]);
      t.after(() => child.kill());
      child.on('message', request => (kind === 'amended' ? portal.amend(request, { '/amount': 40 }) : portal.approve(request)));
      assert.deepEqual(await once(child, 'exit'), [null, 'SIGKILL']);

      assert.match(await agentFor(job).finish({ onPending: portal.approve }), told);
      assert.equal(job.payments.length, payments);
    });
  }
}
