import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { Decimal, parseJson, stringifyJson } from 'countersign';
import { KeySet, operationHash, PortalKeys, ReceiptRefused, Verifier } from 'countersign/receipt';
import { serve, startPortal } from './support/portal.js';

const vectors = JSON.parse(readFileSync(new URL('../../../client/receipt/testdata/vectors.json', import.meta.url)));

function memoryStore() {
  const used = new Set();
  return { use: jti => used.size < used.add(jti).size };
}

function verifierFor({ now }, store = memoryStore()) {
  return new Verifier({
    issuer: vectors.issuer,
    audience: vectors.audience,
    keys: new KeySet(vectors.jwks),
    store,
    now: () => new Date(now * 1000),
  });
}

for (const vector of vectors.hashes) {
  test(`the hash of ${vector.name}`, () => {
    assert.equal(stringifyJson(parseJson(vector.arguments)), vector.canonical);
    for (const args of [vector.arguments, Buffer.from(vector.arguments), parseJson(vector.arguments)]) {
      assert.equal(operationHash(vector.client_profile, vector.tool, args), vector.operation_hash);
    }
  });
}

test('arguments that have no hash', () => {
  const invalidUtf8 = Buffer.from('{"a":"\xff"}', 'latin1');
  for (const args of [...vectors.refused_arguments, invalidUtf8, '{"a":1e2147483648}', JSON.parse('{"a":9007199254740993}')]) {
    assert.throws(() => operationHash('agent', 'refund', args), Error, String(args));
  }
});

test('JSON is read as data, and a huge exponent stays text', () => {
  assert.deepEqual(Object.keys(parseJson('{"__proto__":{"a":1}}')), ['__proto__']);
  assert.deepEqual(parseJson('[1e999999999,1e21,0.1,"a\\\\",-0]'), [new Decimal('1e999999999'), 10n ** 21n, 0.1, 'a\\', -0]);
  assert.equal(JSON.stringify([new Decimal('0.10000000000000000001')]), '[0.10000000000000000001]');
  assert.throws(() => new Decimal('1,"admin":true'), /JSON number/);
});

for (const vector of vectors.receipts) {
  test(`the receipt: ${vector.name}`, async () => {
    const verifier = verifierFor(vector);
    for (const result of vector.results) {
      const verified = verifier.verify(vector.receipt, vector.tool, vector.arguments);
      if (result === 'ok') assert.deepEqual(await verified, vectors.claims);
      else await assert.rejects(verified, { name: 'ReceiptRefused', reason: result });
    }
  });
}

test('only a store that says true accepts a receipt', async () => {
  const [vector] = vectors.receipts;
  const verify = use => verifierFor(vector, { use }).verify(vector.receipt, vector.tool, vector.arguments);
  await assert.rejects(
    verify(() => ({ rowCount: 0 })),
    ReceiptRefused,
  );
  await assert.rejects(
    verify(() => Promise.reject(new Error('down'))),
    /down/,
  );
});

test("a real portal's receipt is accepted once, and for its own call only", async t => {
  const portal = await startPortal();
  t.after(portal.stop);
  const verifier = new Verifier({ issuer: portal.url, audience: 'payments', store: memoryStore() });
  const receipt = await portal.client.gate('refund', (_, release) => release.receipt)({ id: 9007199254740993n }, { operationKey: 'a' });
  await assert.rejects(verifier.verify(receipt, 'refund', '{"id":9007199254740992}'), { reason: 'changed' });
  assert.equal((await verifier.verify(receipt, 'refund', '{"id":9007199254740993}')).basis, 'rule');
  await assert.rejects(verifier.verify(receipt, 'refund', '{"id":9007199254740993}'), { reason: 'repeated' });
});

test('keys are fetched again when they are old or one is unknown, but not often', async t => {
  const [first, second] = vectors.jwks.keys;
  let [now, fetches, status, published] = [0, 0, 200, [first]];
  t.mock.method(performance, 'now', () => now);
  const keys = new PortalKeys(
    await serve(t, (_, response) => {
      fetches++;
      response.writeHead(status).end(JSON.stringify({ keys: published }));
    }),
  );
  assert.ok((await Promise.all([keys.find(first.kid), keys.find(first.kid)])).every(Boolean));
  published = [second];
  assert.equal(await keys.find(second.kid), undefined);
  assert.equal(fetches, 1);

  now += 5000;
  assert.ok(await keys.find(second.kid));
  assert.equal(await keys.find(first.kid), undefined);
  assert.equal(fetches, 2);

  [now, status] = [now + 5 * 60_000, 503];
  await assert.rejects(keys.find(second.kid), /could not be fetched/);
});
