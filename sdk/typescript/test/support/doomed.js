// Runs a job, and sends itself SIGKILL at the given step. It tells its parent of each request that needs a decision.
import { Job } from './job.js';

const { framework, step, ...settings } = JSON.parse(process.argv[2]);
const job = new Job(settings);
const reach = name => name === step && process.kill(process.pid, 'SIGKILL');

const send = globalThis.fetch;
globalThis.fetch = async (url, request) => {
  if (url.includes('wait=25')) reach('while waiting');
  if (request.body?.includes('"succeeded"')) reach('before the report');
  const response = await send(url, request);
  const reply = await response.clone().json();
  if (reply.code === 'pending') reach('after asking');
  if (reply.outcome === 'allow') reach('after the release');
  if (reply.status === 'succeeded') reach('after the report');
  return response;
};
job.afterPaying = () => reach('inside the function');

const { default: agentFor } = await import(`./agents/${framework}.js`);
await agentFor(job).finish({ onPending: request => step !== 'while waiting' && process.send(request) });
