import { ToolMessage } from '@langchain/core/messages';
import { type DynamicStructuredTool, type ToolRuntime, tool } from '@langchain/core/tools';
import type { InferInteropZodOutput, InteropZodObject } from '@langchain/core/utils/types';
import { interrupt, isCommand, type LangGraphRunnableConfig } from '@langchain/langgraph';
import type { Countersign } from '../countersign.js';
import { AlreadyRan, CountersignError, InvalidCall, Pending, Unavailable } from '../errors.js';
import type { Operation, PendingRequest, Release, WaitOptions } from '../options.js';
import { requestOf } from '../wait.js';
import { isUnanswered } from './siblings.js';
import { forModel, operationOf, ToolGate, type ToolOptions } from './tool.js';

/** The value of the interrupt with which a gated tool pauses its graph. */
export interface ApprovalInterrupt {
  countersign: Operation & (PendingRequest | { unavailable: true });
}

export interface Definition<Schema extends InteropZodObject, Result> {
  name: string;
  description: string;
  schema: Schema;
  returnDirect?: boolean;
  execute: (args: InferInteropZodOutput<Schema>, release: Release, runtime: ToolRuntime) => Result | PromiseLike<Result>;
}

/** Makes a tool that interrupts its graph while a person decides. The graph needs a checkpointer, a thread_id and durability: 'sync'. */
export function gatedTool<Schema extends InteropZodObject, Result>(
  portal: Countersign,
  { execute, ...fields }: Definition<Schema, Result>,
  options: ToolOptions<InferInteropZodOutput<Schema>, Result, ToolRuntime> = {},
): DynamicStructuredTool {
  const gate = new ToolGate(portal, fields.name, fields.schema, options);
  const call = async (args: unknown, runtime: ToolRuntime): Promise<unknown> => {
    checkDurability(runtime);
    const callId = runtime.toolCall?.id;
    const operation = operationOf(runtime.configurable?.thread_id?.toString(), callId, resultsIn(runtime.state, callId));
    const step = `${operation.runId} ${runtime.configurable?.checkpoint_ns}`;
    try {
      const toolCall = { args: args as InferInteropZodOutput<Schema>, context: runtime, operation, signal: runtime.signal, step };
      const ran = await gate.run(toolCall, (released, release) => execute(released, release, runtime));
      return isCommand(ran.result) || ToolMessage.isInstance(ran.result) ? ran.result : forModel(ran);
    } catch (error) {
      if (!(error instanceof CountersignError)) throw error;
      if (isUnanswered(error)) {
        const why = error instanceof Pending ? requestOf(error) : { unavailable: true as const };
        // interrupt returns if the graph was resumed with a value. That approves nothing, so pause again.
        for (;;) interrupt<ApprovalInterrupt>({ countersign: { ...operation, ...why } });
      }
      const status = error instanceof AlreadyRan ? 'success' : 'error';
      return new ToolMessage({ name: fields.name, tool_call_id: callId ?? '', status, content: error.message });
    }
  };
  return tool(call, { ...fields, schema: fields.schema as InteropZodObject }) as DynamicStructuredTool;
}

/** Waits until the portal has decided each gated call that interrupted a graph. It returns false if there was none. */
export async function awaitDecisions(portal: Countersign, result: object, options: WaitOptions = {}): Promise<boolean> {
  const { __interrupt__: interrupts = [] } = result as { __interrupt__?: { value?: Partial<ApprovalInterrupt> }[] };
  const operations = interrupts.flatMap(({ value }) => value?.countersign ?? []);
  if (operations.some(operation => 'unavailable' in operation)) throw new Unavailable('the graph is paused until it is resumed');
  await portal.awaitDecisions(operations, options);
  return operations.length > 0;
}

/**
 * Invokes a graph, and resumes it after each of the portal's decisions, until it ends or only other interrupts are left.
 * To carry on after a restart, give null as the input.
 */
export async function runToEnd<Input, Output extends object>(
  portal: Countersign,
  graph: { invoke(input: Input | null, config: never): Promise<Output> },
  input: NoInfer<Input> | null,
  config: LangGraphRunnableConfig,
  options: Omit<WaitOptions, 'signal'> = {},
): Promise<Output> {
  // A graph that a tool invokes inherits only what is in configurable.
  const durable = { ...config, durability: 'sync', configurable: { ...config.configurable, __pregel_durability: 'sync' } } as never;
  let result = await graph.invoke(input, durable);
  // A resume value could be taken as the answer to some other interrupt, so none is given.
  while (await awaitDecisions(portal, result, { ...options, signal: config.signal })) result = await graph.invoke(null, durable);
  return result;
}

/** A call's ID must be saved before the call runs. Otherwise a restart would ask the model for a new one. */
function checkDurability({ durability, configurable }: ToolRuntime & { durability?: string }): void {
  if ((durability ?? configurable?.__pregel_durability) !== 'sync' || !configurable?.__pregel_checkpointer) {
    throw new InvalidCall("The call was not run: a graph with gated tools needs a checkpointer, a thread_id and durability: 'sync'.");
  }
}

function resultsIn(state: unknown, callId: string | undefined): number {
  const messages: unknown = Array.isArray(state) ? state : (state as { messages?: unknown } | undefined)?.messages;
  return Array.isArray(messages)
    ? messages.filter(message => ToolMessage.isInstance(message) && message.tool_call_id === callId).length
    : 0;
}
