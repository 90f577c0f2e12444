import type { FlexibleSchema, ModelMessage, Tool, ToolApprovalResponse, ToolApprovalStatus, ToolExecutionOptions, ToolSet } from 'ai';
import type { Countersign } from '../countersign.js';
import { AlreadyRan, CountersignError, type Pending } from '../errors.js';
import type { Operation, Release, WaitOptions } from '../options.js';
import { isUnanswered } from './siblings.js';
import { type Amended, awaitAll, forModel, operationOf, ToolGate, type ToolOptions } from './tool.js';

export interface Definition<Args, Result> {
  name: string;
  description: string;
  inputSchema: FlexibleSchema<Args>;
  strict?: boolean;
  execute: (args: Args, release: Release, options: ToolExecutionOptions<unknown>) => Result | PromiseLike<Result>;
}

export interface Options<Args, Result> extends ToolOptions<Args, Result, undefined> {
  /** Names the conversation. It must be the same after a restart. */
  runId: string;
}

/** The toolApproval setting of generateText, streamText and ToolLoopAgent. */
export type ToolApproval = Record<string, (input: unknown, call: CallInfo) => Promise<ToolApprovalStatus>>;

interface CallInfo {
  toolCallId: string;
  messages: ModelMessage[];
}

interface Registration {
  portal: Countersign;
  operation(call: CallInfo): Operation;
  ask(input: unknown, call: CallInfo): Promise<Pending | undefined>;
  execute(input: unknown, call: ToolExecutionOptions<unknown>, waiting?: WaitOptions): Promise<unknown>;
}

/** Gated tools are known by their execute, which a copy of the tool keeps. */
const gatedTools = new WeakMap<object, Registration>();

/** Makes a tool that runs only when the portal releases its call. With toolApproval, it pauses while a person decides. */
export function gatedTool<Args, Result>(
  portal: Countersign,
  { name, execute, ...fields }: Definition<Args, Result>,
  options: Options<Args, Result>,
): Tool<Args, Result | Amended<Result> | string> {
  const gate = new ToolGate<Args, Result, undefined>(portal, name, fields.inputSchema, options);
  const operation = ({ toolCallId, messages }: CallInfo): Operation => {
    const results = messages.flatMap(message => (message.role === 'tool' ? message.content : []));
    return operationOf(
      options.runId,
      toolCallId,
      results.filter(part => part.type === 'tool-result' && part.toolCallId === toolCallId).length,
    );
  };
  const run = async (
    args: Args,
    call: ToolExecutionOptions<unknown>,
    waiting?: WaitOptions,
  ): Promise<Result | Amended<Result> | string> => {
    try {
      const toolCall = { args, context: undefined, operation: operation(call), signal: call.abortSignal, waiting, step: waiting };
      return forModel(await gate.run(toolCall, (released, release) => execute(released, release, call)));
    } catch (error) {
      if (error instanceof AlreadyRan) return error.message;
      throw error;
    }
  };
  const ask = (args: Args, call: CallInfo): ReturnType<Registration['ask']> =>
    gate.ask({ args, context: undefined, operation: operation(call) });
  gatedTools.set(run, { portal, operation, ask, execute: run });
  const made: Tool<Args, unknown> = { ...fields, execute: run };
  return made as Tool<Args, Result | Amended<Result> | string>;
}

/** Makes the toolApproval setting for the gated ones among the tools. Each request's reason has the portal's link. */
export function toolApproval(tools: ToolSet): ToolApproval {
  return approvalFor(tools, 'not-applicable');
}

function approvalFor(tools: ToolSet, otherwise: ToolApprovalStatus): ToolApproval {
  const setting: ToolApproval = {};
  for (const name of Object.keys(tools)) {
    const gated = registrationOf(tools, name);
    if (!gated) continue;
    setting[name] = async (input, call) => {
      const pending = await gated.ask(input, call);
      return pending ? { type: 'user-approval', reason: pending.message } : otherwise;
    };
  }
  return setting;
}

/**
 * Waits until the portal has decided each gated call that the conversation has paused for, and returns the messages to go
 * on with. Each tool still asks the portal itself, so a denied call does not run. Other requests are left as they are.
 */
export async function awaitDecisions(tools: ToolSet, messages: ModelMessage[], options: WaitOptions = {}): Promise<ModelMessage[]> {
  const calls = openRequests(messages).flatMap(({ approvalId, toolCallId, toolName }) => {
    const gated = registrationOf(tools, toolName);
    return gated ? [{ approvalId, portal: gated.portal, operation: gated.operation({ toolCallId, messages }) }] : [];
  });
  if (calls.length === 0) return messages;
  await awaitAll(calls, options);
  const responses = calls.map(({ approvalId }): ToolApprovalResponse => ({ type: 'tool-approval-response', approvalId, approved: true }));
  // The framework reads responses from the last message only, which may hold some already.
  const last = messages.at(-1);
  return last?.role === 'tool'
    ? [...messages.slice(0, -1), { ...last, content: [...last.content, ...responses] }]
    : [...messages, { role: 'tool', content: responses }];
}

export interface RunOptions<Tools extends ToolSet, Result> extends WaitOptions {
  tools: Tools;
  messages: ModelMessage[];
  /** Calls generateText with these settings and your own. */
  generate: (settings: {
    tools: Tools;
    toolApproval: ToolApproval;
    messages: ModelMessage[];
    abortSignal?: AbortSignal;
  }) => PromiseLike<Result>;
  /** Stores the conversation where it outlives the process. With this, every gated call is saved before it runs. */
  save?: (messages: ModelMessage[]) => unknown;
  /** How often generate may be called, since its own stopWhen starts afresh each time. The default is 20. */
  maxRounds?: number;
}

/**
 * Generates, and resumes after each of the portal's decisions, until the turn ends or some other tool needs approval.
 * To carry on after a restart, give the saved messages. If they already end with the model's answer, there is no result.
 */
export async function runToEnd<Tools extends ToolSet, Result extends { responseMessages: ModelMessage[] }>({
  tools,
  messages,
  generate,
  save,
  maxRounds = 20,
  ...waiting
}: RunOptions<Tools, Result>): Promise<{ messages: ModelMessage[]; result?: Result }> {
  if (messages.at(-1)?.role === 'assistant' && openRequests(messages).length === 0) return { messages };
  // The framework gives the model whatever a tool throws, so only an abort can leave an unanswered call to be resumed.
  const stop = new AbortController();
  const abortSignal = AbortSignal.any(waiting.signal ? [waiting.signal, stop.signal] : [stop.signal]);
  // Pausing saves a call's ID before it runs. Otherwise a restart would ask the model for a new one.
  const settings = {
    tools: waitingTools(tools, waiting, save && stop),
    toolApproval: approvalFor(tools, save ? 'user-approval' : 'not-applicable'),
  };
  for (let round = 0; round < maxRounds; round++) {
    messages = await awaitDecisions(tools, messages, waiting);
    const result = await generate({ ...settings, messages, abortSignal });
    stop.signal.throwIfAborted();
    messages = [...messages, ...result.responseMessages];
    await save?.(messages);
    const open = openRequests(messages);
    if (open.length === 0 || open.some(({ toolName }) => !registrationOf(tools, toolName))) return { result, messages };
  }
  throw new CountersignError(`The model was still calling gated tools after ${maxRounds} rounds.`);
}

function waitingTools<Tools extends ToolSet>(tools: Tools, waiting: WaitOptions, stop?: AbortController): Tools {
  const entries = Object.entries(tools).map(([name, tool]) => {
    const gated = registrationOf(tools, name);
    if (!gated) return [name, tool];
    const execute = (input: unknown, call: ToolExecutionOptions<unknown>): Promise<unknown> =>
      gated.execute(input, call, waiting).catch(error => {
        if (isUnanswered(error)) stop?.abort(error);
        throw error;
      });
    return [name, { ...tool, execute }];
  });
  return Object.fromEntries(entries);
}

function registrationOf(tools: ToolSet, name: string): Registration | undefined {
  const execute = tools[name]?.execute;
  return execute && gatedTools.get(execute);
}

/** The approval requests of the model's last message that have no response. */
function openRequests(messages: ModelMessage[]): { approvalId: string; toolCallId: string; toolName: string }[] {
  const at = messages.findLastIndex(message => message.role !== 'tool');
  const asking = messages[at];
  if (asking?.role !== 'assistant' || typeof asking.content === 'string') return [];
  const replies = messages.slice(at + 1).flatMap(message => (message.role === 'tool' ? message.content : []));
  const answered = new Set(replies.flatMap(part => (part.type === 'tool-approval-response' ? part.approvalId : [])));
  const names = new Map(asking.content.flatMap(part => (part.type === 'tool-call' ? [[part.toolCallId, part.toolName] as const] : [])));
  return asking.content.flatMap(part =>
    part.type === 'tool-approval-request' && !answered.has(part.approvalId) ? { ...part, toolName: names.get(part.toolCallId) ?? '' } : [],
  );
}
