// Refunds an order once a person has approved it. Kill it at any point and run it again: it never pays twice.
//
//   PORTAL_URL=… PORTAL_CLIENT_KEY=… node refund.ts ord_4471 4500
import { AlreadyRan, Countersign, CountersignError } from 'countersign';

interface Refund {
  order_id: string;
  amount_minor: bigint;
}

const [order = 'ord_4471', amount = '4500'] = process.argv.slice(2);
const interrupted = new AbortController();
process.once('SIGINT', () => interrupted.abort());

try {
  const refund = new Countersign().gate('issue_refund', (args: Refund, release) => {
    // Call the payment service here, and give it release.idempotencyKey.
    console.log(`Refunded ${args.amount_minor} on ${args.order_id}, under the key ${release.idempotencyKey}.`);
  });
  await refund(
    { order_id: order, amount_minor: BigInt(amount) },
    {
      operationKey: `refund-${order}`,
      onPending: request => console.log(`Waiting for approval: ${request.approvalUrl}`),
      signal: interrupted.signal,
    },
  );
} catch (error) {
  if (error instanceof CountersignError) console.log(error.message);
  else if (interrupted.signal.aborted) console.log('Stopped. Run this again to carry on.');
  else throw error;
  process.exitCode = error instanceof AlreadyRan ? 0 : 1;
}
