// What the polyfill offers to the recorder, the panels and the replayer, which live in other wasm modules.
// `crates/page/bridge/src/hub.rs` is its binding.

import type { CallEnding, Caller, HubStatus, UnreachableFrame } from '../generated/model.js';

export type { CallEnding, Caller, HubStatus, UnreachableFrame };

/** One registration. The same object is reported for each of its calls. */
export interface Registration {
  readonly name: string;
  /** JSON text of the model's `Descriptor`, as registered. */
  readonly descriptor: string;
  /** For a form tool: the names of its inputs that hold a password, a card or a one-time code. */
  readonly secretParams?: readonly string[];
  /** For a form tool: how many controls it needs that have no name. */
  readonly unnamedControls?: number;
}

/** What an observer throws never reaches a tool or its caller. */
export interface Observer {
  /** Also told, at once, of each tool that is registered already. */
  registered?(tool: Registration): void;
  unregistered?(tool: Registration): void;
  /** Also told, at once, of the latest refusals so far. */
  refused?(name: string, reason: string): void;
  /** Just before `execute`. `text` is the params' JSON text where the registry has it already. */
  started?(call: number, tool: Registration, params: unknown, caller: Caller, text: string | undefined): void;
  /** A call has filled `form`, and waits for a person to submit it. The wait lasts until `ended`. */
  waiting?(call: number, form: HTMLFormElement): void;
  /** Once for each start. `text` is an object result's JSON text where the registry needed it: do not serialise again. */
  ended?(call: number, ending: CallEnding, value: unknown, text: string | undefined): void;
  /** A tool ran that we could not wrap, because it was registered before any script of ours. */
  seen?(name: string): void;
}

/** A tool that an agent sees, with the same members on every registry. */
export interface ListedTool {
  readonly name: string;
  readonly title: string;
  readonly description: string;
  /** JSON text of the model's `Descriptor`. Only a tool with a `registration` has `stableKey` and `form` in it. */
  readonly descriptor: string;
  readonly origin: string;
  /** The window that holds the tool. It may be of another origin, and then has nothing to read. */
  readonly window: Window;
  /** For another frame's tool: that frame's path, or its origin where that is not ours. */
  readonly frame?: string;
  /** Absent for a tool that we could not wrap, and for one of another origin. */
  readonly registration?: Registration;
  /** For `invoke`: the very object that the registry listed. */
  readonly handle: unknown;
}

export interface Outcome {
  ending: CallEnding;
  /** As in `Observer.ended`. For a tool that we could not wrap, only what the registry gave. */
  value: unknown;
  /** Exactly what an agent receives: the text, `null` after a default submission, `undefined` after a failure. */
  text: string | null | undefined;
  /** How long `execute` took. Absent for a tool that we could not wrap. */
  durationMs?: number;
  /** The number that this page's observers got. Absent where they saw no start, as for another frame's tool. */
  call?: number;
}

export interface Hub {
  readonly status: HubStatus;
  /** Whether a promise given to `waitForToolsUntil` is pending. `onToolsChanged` tells of a change. */
  readonly expectsTools: boolean;
  /** Returns the undo. */
  observe(observer: Observer): () => void;
  /** Calls back whenever `listTools` may have changed, frames and unwrapped tools included. Returns the undo. */
  onToolsChanged(listener: () => void): () => void;
  /** Every tool that the page can call, sorted by name, those that frames of other origins expose to it included. */
  listTools(): Promise<ListedTool[]>;
  /** The frames of other origins from which `listTools` has nothing. */
  unreachableFrames(): Promise<UnreachableFrame[]>;
  /** Runs a tool through the registry, as an agent would. Never rejects. */
  invoke(tool: ListedTool, params: unknown, caller: Caller, signal?: AbortSignal): Promise<Outcome>;
  /** `navigator.modelContext.callTool`, with the caller that the log should show. Never rejects. */
  callTool(name: string, params: unknown, caller: Caller): Promise<ToolResult>;
}

export interface ToolResult {
  content: Array<{ type: string; text?: string; [member: string]: unknown }>;
  isError?: boolean;
  [member: string]: unknown;
}
