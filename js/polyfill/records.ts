// The parts of the wasm module's records that the guard reads. `crates/page/polyfill` has the rest.

import type { Hub } from '../contracts/hub.js';
import type { ModelContext, ToolAnnotations } from './types.js';

export interface Tool {
  name: string;
  title?: string;
  description: string;
  annotations?: ToolAnnotations;
  /** JSON text. */
  schema?: string;
  /** A form has none. */
  execute?(params: unknown, agent: unknown): unknown;
  /** `this` in `execute`, for a tool of `navigator.modelContext`. */
  receiver?: unknown;
  lifetime?: AbortController;
}

export interface Call {
  tool: Tool;
  params: unknown;
  agent?: unknown;
  /** Made by `callTool`. */
  direct?: boolean;
  /** Set as soon as the tool has been called, so that nothing calls it again. */
  result?: Promise<unknown>;
}

/** A promise of our own registry that a later task was to settle: a call's, or one whose `answer` is known. */
export interface Pending extends Partial<Call> {
  resolve?(value: unknown): void;
  reject(reason: unknown): void;
  settle?(answer: unknown): void;
  answer?: unknown;
  text?: string;
  signal?: AbortSignal;
}

export interface Page {
  tools: Map<string, Tool>;
  context: ModelContext;
  hub: Hub;
}

/** What the wasm module offers. */
export interface Core {
  hub: Hub;
  install(allowInsecureContext: boolean): boolean;
  /** The call that has just come out of a registry that is not ours. */
  claim(tool: Tool, params: unknown, agent: unknown): Call;
  begin(call: Call): void;
  /** These give, or throw, what the caller's side is to get. */
  returned(call: Call, value: unknown): unknown;
  threw(call: Call, error: unknown): unknown;
}
