// The tools of this document, and the only code that calls one. They are kept in JavaScript so that other frames can
// list them, and so that they still run after our wasm has trapped.

import type { Registration } from '../contracts/hub.js';
import type { ToolAgent } from './types.js';

export interface Handler {
  execute(...args: unknown[]): unknown;
  /** For a tool of `navigator.modelContext`: the page's object, which is `this` in `execute`. */
  definition?: object;
}

export interface ToolRecord {
  registration: Registration;
  /** A form has none. */
  handler?: Handler;
  /** The page's, whose abort unregisters the tool. */
  signal?: AbortSignal;
  /** Takes the tool out of a registry that is not ours. */
  lifetime?: AbortController;
}

/** By name, in the order of registration. */
export const tools = new Map<string, ToolRecord>();

function keepSignal(agent: object, value: unknown) {
  Reflect.defineProperty(agent, 'signal', { value, writable: true });
  return value;
}

/** Few tools read it, and making one takes a tenth of a call's time. So would new accessors for each call. */
const SIGNAL_ON_DEMAND: PropertyDescriptor & ThisType<object> = {
  configurable: true,
  enumerable: true,
  get() {
    return keepSignal(this, new AbortController().signal);
  },
  set(own) {
    keepSignal(this, own);
  },
};

const requestUserInteraction: ToolAgent['requestUserInteraction'] = async (callback) => callback() as never;

/** What `navigator.modelContext` promises a tool, from what the registry gave, if anything. */
function agentFor(given?: Partial<ToolAgent>): ToolAgent {
  const agent = { ...given, requestUserInteraction } as ToolAgent;
  return agent.signal ? agent : Object.defineProperty(agent, 'signal', SIGNAL_ON_DEMAND);
}

/** Logged and shown stacks end above this frame. As a method, it keeps its name under a minifier. */
const { machviveCallsTool } = {
  machviveCallsTool({ execute, definition }: Handler, receiver: unknown, args: unknown[]) {
    return definition
      ? execute.call(definition, args[0], agentFor(args[1] as ToolAgent))
      : execute.apply(receiver, args);
  },
};

export function callHandler(handler: Handler, receiver: unknown, args: unknown[]): Promise<unknown> {
  try {
    return Promise.resolve(machviveCallsTool(handler, receiver, args));
  } catch (error) {
    return Promise.reject(error);
  }
}

/** A call of `navigator.modelContext.callTool`, which no registry carries. */
export const callDirectly = (handler: Handler, params: unknown) =>
  callHandler(handler, undefined, handler.definition ? [params] : [params, agentFor()]);
