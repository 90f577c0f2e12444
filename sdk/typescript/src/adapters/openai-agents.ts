import {
  type Agent,
  type AgentInputItem,
  type FunctionTool,
  type NonStreamRunOptions,
  RunContext,
  type Runner,
  type RunResult,
  RunState,
  type RunToolApprovalItem,
  run,
  ToolCallError,
  type ToolOptions as ToolDefinition,
  type ToolExecuteArgument,
  type ToolInputParameters,
  tool,
} from '@openai/agents';
import type { Countersign } from '../countersign.js';
import { CountersignError } from '../errors.js';
import type { Operation, Release, WaitOptions } from '../options.js';
import { isUnanswered } from './siblings.js';
import { awaitAll, type FromContext, forModel, fromContext, operationOf, ToolGate, type ToolOptions } from './tool.js';

export interface Definition<Parameters extends ToolInputParameters, Result, Context>
  extends Pick<ToolDefinition<undefined, Context>, 'description' | 'errorFunction' | 'isEnabled' | 'inputGuardrails' | 'outputGuardrails'> {
  name: string;
  parameters: Parameters;
  strict?: boolean;
  execute: (args: ToolExecuteArgument<Parameters>, release: Release, context: RunContext<Context>) => Result | PromiseLike<Result>;
}

export interface Options<Args, Result, Context> extends ToolOptions<Args, Result, Context> {
  /** Names the run. It must be the same after a restart. */
  runId: FromContext<Context>;
}

// biome-ignore lint/suspicious/noExplicitAny: This is the framework's own bound for an agent.
type AnyAgent = Agent<any, any>;

interface Registration {
  portal: Countersign;
  operation(context: unknown, callId: string): Operation;
}

/** Gated tools are known by their predicate, which a copy of the tool keeps. */
const gatedTools = new WeakMap<object, Registration>();
/** The runs that runToEnd is driving, by their RunContext. */
const drivenRuns = new WeakMap<object, WaitOptions & { saved: boolean }>();

/** Makes a function tool that interrupts its run while a person decides. */
export function gatedTool<Parameters extends ToolInputParameters, Result, Context = unknown>(
  portal: Countersign,
  { execute, errorFunction = describeFailure, ...fields }: Definition<Parameters, Result, Context>,
  options: Options<ToolExecuteArgument<Parameters>, Result, Context>,
): FunctionTool<Context, Parameters> {
  type Args = ToolExecuteArgument<Parameters>;
  const gate = new ToolGate<Args, Result, Context>(portal, fields.name, fields.parameters, options);
  const operation = (context: Context, callId?: string): Operation => operationOf(fromContext(options.runId, context), callId);

  const made = tool({
    ...fields,
    errorFunction: (run: RunContext<Context>, error: unknown, details?: never) =>
      errorFunction && !isUnanswered(error) ? errorFunction(run, error, details) : Promise.reject(error),
    needsApproval: async (run: RunContext<Context>, args: Args, callId?: string) => {
      const pending = await gate.ask({ args, context: run.context, operation: operation(run.context, callId) });
      // Pausing saves the call's ID before it runs. Otherwise a restart would ask the model for a new one.
      return pending !== undefined || drivenRuns.get(run)?.saved === true;
    },
    // The gate is inside execute, because the framework turns whatever that throws into an ordinary result.
    execute: async (args: Args, run: RunContext<Context>, details?: { toolCall?: { callId: string }; signal?: AbortSignal }) => {
      const driven = drivenRuns.get(run);
      try {
        const call = {
          args,
          context: run.context,
          operation: operation(run.context, details?.toolCall?.callId),
          signal: details?.signal,
          waiting: driven,
          step: driven,
        };
        return forModel(await gate.run(call, (released, release) => execute(released, release, run)));
      } catch (error) {
        if (error instanceof CountersignError && !(driven?.saved && isUnanswered(error))) return error.message;
        throw error;
      }
    },
  } as ToolDefinition<Parameters, Context>);
  gatedTools.set(made.needsApproval, { portal, operation });
  return made;
}

/**
 * Waits until the portal has decided each gated call that interrupted a run, and lets the run go on to them. Each tool
 * still asks the portal itself, so a denied call does not run. Other interruptions are left as they are.
 */
export async function awaitDecisions<Context, Starting extends AnyAgent>(
  state: RunState<Context, Starting>,
  options: WaitOptions = {},
): Promise<void> {
  const calls = gatedCalls(state);
  await awaitAll(calls, options);
  for (const { item } of calls) state.approve(item);
}

export interface RunOptions<Context> extends Omit<NonStreamRunOptions<Context>, 'context'>, WaitOptions {
  context?: Context;
  runner?: Runner;
  /** Stores the state where it outlives the process. With this, every gated call is saved before it runs. */
  save?: (state: string) => unknown;
}

/**
 * Runs an agent, and resumes it after each of the portal's decisions, until it ends or only other interruptions are left.
 * To carry on after a restart, give the saved RunState as the input.
 */
export async function runToEnd<Context, Starting extends AnyAgent>(
  agent: Starting,
  input: string | AgentInputItem[] | RunState<Context, Starting>,
  { runner, save, onPending, maxWaitMs, ...options }: RunOptions<Context> = {},
): Promise<RunResult<Context, Starting>> {
  const context = input instanceof RunState ? input._context : new RunContext(options.context);
  const waiting = { onPending, maxWaitMs, signal: options.signal };
  drivenRuns.set(context, { ...waiting, saved: save !== undefined });
  try {
    for (let next = input; ; ) {
      if (next instanceof RunState) await awaitDecisions(next, waiting);
      const result = await (runner ?? { run }).run(agent, next, { ...options, context });
      await save?.(result.state.toString());
      if (gatedCalls(result.state).length === 0) return result;
      next = result.state;
    }
  } catch (error) {
    throw error instanceof ToolCallError && isUnanswered(error.error) ? error.error : error;
  } finally {
    drivenRuns.delete(context);
  }
}

function describeFailure(): string {
  return 'The tool failed. If it had started, it may have taken effect, so do not repeat it without checking.';
}

function gatedCalls<Context, Starting extends AnyAgent>(
  state: RunState<Context, Starting>,
): { item: RunToolApprovalItem; portal: Countersign; operation: Operation }[] {
  return state.getInterruptions().flatMap(item => {
    const call = item.rawItem;
    if (call.type !== 'function_call') return [];
    // If an ungated tool in another namespace has the same name, the interruption may be its own.
    const named = item.agent.tools.flatMap(own => (own.type === 'function' && own.name === call.name ? [own] : []));
    const [gated, ...others] = named.map(own => gatedTools.get(own.needsApproval));
    if (!gated || others.includes(undefined)) return [];
    return [{ item, portal: gated.portal, operation: gated.operation(state._context.context, call.callId) }];
  });
}
