// The example and the manual, against the package as it is installed outside the checkout.
import assert from 'node:assert/strict';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { test } from 'node:test';
import { MemorySaver } from '@langchain/langgraph';
import * as ai from './support/agents/ai.js';
import * as langgraph from './support/agents/langgraph.js';
import * as openai from './support/agents/openai-agents.js';
import { startPortal, temporaryFolder } from './support/portal.js';
import { newJob } from './support/scenarios.js';

const source = join(import.meta.dirname, '..');
const npmIn =
  cwd =>
  (...args) =>
    execFileSync('npm', [...args, '--offline', '--ignore-scripts', '--loglevel=error'], { cwd, encoding: 'utf8' });
const requestAt = url => ({ approvalId: url.split('/').at(-1) });

test('the package installs beside any version of a framework', t => {
  const [project, framework] = [temporaryFolder(t), temporaryFolder(t)];
  writeFileSync(join(project, 'package.json'), '{}');
  writeFileSync(join(framework, 'package.json'), '{"name":"ai","version":"6.0.0"}');
  const npm = npmIn(project);
  npm('install', '--no-audit', ...npm('pack', framework, source).trim().split('\n'));
  assert.match(npm('ls', '--parseable'), /ai\n.*countersign\n/);
});

test('the installed package', async t => {
  const portal = await startPortal();
  t.after(portal.stop);
  Object.assign(process.env, { PORTAL_URL: portal.url, PORTAL_CLIENT_KEY: portal.key });
  const project = temporaryFolder(t);
  writeFileSync(join(project, 'package.json'), '{"type":"module"}');
  const npm = npmIn(project);
  npm('install', '--no-audit', npm('pack', source).trim());
  cpSync(join(project, 'node_modules/countersign/examples/refund.ts'), join(project, 'refund.ts'));

  await t.test('runs its example with no other package, through Ctrl-C, approval and a repeat', async () => {
    const example = async whenWaiting => {
      const child = spawn(process.execPath, ['refund.ts', 'ord_1', '9007199254740993'], {
        cwd: project,
        stdio: ['ignore', 'pipe', 'inherit'],
      });
      const exited = once(child, 'exit');
      let last;
      for await (last of createInterface(child.stdout)) if (last.startsWith('Waiting')) await whenWaiting(child, requestAt(last));
      return `${(await exited)[0]} ${last}`;
    };
    assert.match(await example(child => child.kill('SIGINT')), /^1 Stopped/);
    assert.match(await example((_, request) => portal.approve(request)), /^0 Refunded 9007199254740993 on ord_1/);
    assert.match(await example(assert.fail), /^0 This call already ran/);
    assert.equal((await portal.approvals('refund-ord_1')).length, 1);
  });

  for (const name of ['@langchain', '@openai', '@types', 'ai', 'langchain', 'zod']) {
    symlinkSync(join(source, 'node_modules', name), join(project, 'node_modules', name));
  }
  const manuals = ['../../docs/sdks.md', '../../docs/receipts.md', 'README.md'];
  const pages = manuals.map(page => readFileSync(join(source, page), 'utf8')).join('');
  const snippets = [...pages.matchAll(/^```ts\n(.*?)^```/gms)].map(([, code], at) => {
    const file = join(project, `snippet-${at}.ts`);
    writeFileSync(file, code.replaceAll('ord_4471', `ord_${at}_manual`));
    return { file, gates: code.includes('new Countersign') };
  });

  await t.test('has types that fit the example and the manual', () => {
    cpSync(join(import.meta.dirname, 'support/manual.d.ts'), join(project, 'manual.d.ts'));
    const compilerOptions = { strict: true, noEmit: true, skipLibCheck: true, module: 'nodenext', types: ['node'] };
    writeFileSync(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
    const { status, stdout } = spawnSync(join(source, 'node_modules/.bin/tsc'), { cwd: project, encoding: 'utf8' });
    assert.equal(status, 0, stdout);
  });

  await t.test("runs the manual's examples", async t => {
    const job = newJob(t, portal, [{ order_id: 'ord_2', amount_minor: 4500 }]);
    const refund = t.mock.fn(async () => ({ id: 're_1' }));
    Object.assign(globalThis, {
      payments: { refund },
      store: new Map(),
      checkpointer: new MemorySaver(),
      chatModel: langgraph.scriptedModel(job, 'issue_refund'),
      agentModel: openai.scriptedModel(job, 'issue_refund'),
      languageModel: ai.scriptedModel(job, 'issue_refund'),
    });
    t.mock.method(console, 'log', () => {});
    const send = globalThis.fetch;
    t.mock.method(globalThis, 'fetch', async (url, request) => {
      if (url.endsWith('?wait=25')) await portal.approve(requestAt(url.split('?')[0]));
      return send(url, request);
    });
    for (const { file } of snippets.filter(snippet => snippet.gates)) await import(file);
    assert.equal(refund.mock.callCount(), 5);

    // As after a restart. The gate and OpenAI Agents throw, to say that the work is done.
    for (const { file } of snippets.filter(snippet => snippet.gates)) {
      await import(`${file}?again`).catch(error => assert.match(error.message, /already ran|final output cannot be resumed/));
    }
    assert.equal(refund.mock.callCount(), 5);
    assert.equal((await portal.approvals('ticket-81')).length, 1);
  });
});
