import { AlreadyRan, OutcomeUnknown } from 'countersign';

export default function agentFor(job) {
  const pay = job.portal.gate('pay', job.pay);
  return {
    finish: options =>
      pay(job.schema.parse(job.callsOf(0)[0].args), { runId: job.runId, operationKey: 'payment', ...options }).catch(error =>
        error instanceof AlreadyRan || error instanceof OutcomeUnknown ? error.message : Promise.reject(error),
      ),
  };
}
