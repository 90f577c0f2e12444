import { Agent, RunState, run, setTracingDisabled } from '@openai/agents';
import { assistantMessage, functionCall, modelResponder, ScriptedModel } from '@openai/agents/testing';
import { gatedTool, runToEnd } from 'countersign/openai-agents';

setTracingDisabled(true);

export function scriptedModel(job, name = 'pay') {
  const respond = ({ request: { input } }) => {
    const seen = [input].flat().filter(item => item.type === 'function_call_result');
    const turn = job.turns.findIndex((_, at) => job.turns.slice(0, at).flat().length === seen.length);
    if (turn < 0) return [assistantMessage(seen.map(item => item.output.text).join('\n'))];
    return job.callsOf(turn).map(({ id, args }) => functionCall(args.tool ?? name, args, { callId: id }));
  };
  return new ScriptedModel(Array.from({ length: 10 }, () => modelResponder(respond)));
}

export default function agentFor(job) {
  const definition = { name: 'pay', description: 'Pays', parameters: job.schema, execute: job.pay };
  const pay = gatedTool(job.portal, definition, { runId: context => context.runId });
  const agent = new Agent({ name: 'payer', model: scriptedModel(job), tools: [pay, ...(job.otherTools ?? [])] });
  const context = { runId: job.runId };
  const saved = () => RunState.fromString(agent, job.load().toString());
  const answer = result => {
    job.save(result.state.toString());
    return result.interruptions.length > 0 ? undefined : result.finalOutput;
  };
  return {
    finish: async options => answer(await runToEnd(agent, job.load() ? await saved() : 'Pay', { context, save: job.save, ...options })),
    start: () => run(agent, 'Pay', { context }).then(answer),
    async force() {
      const state = await saved();
      for (const item of state.getInterruptions()) state.approve(item);
      return answer(await run(agent, state));
    },
  };
}
