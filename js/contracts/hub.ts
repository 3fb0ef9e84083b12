// What the polyfill offers to the recorder, the panels and the replayer, which live in other wasm modules.

/** Whose registry holds the tools, or why there is none. */
export type HubStatus = 'native' | 'polyfill' | 'foreign' | 'insecure' | 'blocked';

export type Caller = 'inspector' | 'replay' | 'script' | 'agent';

/** One registration. The same object is reported for each of its calls. */
export interface Registration {
  readonly name: string;
  /** JSON text of `{name, title?, description, inputSchema?, annotations?, stableKey?, form?}`, as registered. */
  readonly descriptor: string;
  /** For a form tool: the names of its password inputs. */
  readonly secretParams?: readonly string[];
}

/**
 * How a call ended.
 * - `returned`: the value is the result. `threw`: the value is what was thrown.
 * - `unserialisable`: the tool returned what the registry cannot turn into text; the value is that error.
 * - `cancelled`: the caller aborted; the value is the reason.
 * - `submitted`: a form was submitted the default way, so there is no result to see.
 */
export type Ending = 'returned' | 'threw' | 'unserialisable' | 'cancelled' | 'submitted';

/** What an observer throws never reaches a tool or its caller. */
export interface Observer {
  /** Also told, at once, of each tool that is registered already. */
  registered?(tool: Registration): void;
  unregistered?(tool: Registration): void;
  /** Also told, at once, of the latest refusals so far. */
  refused?(name: string, reason: string): void;
  /** Just before `execute`. `text` is the params' JSON text where the registry has it already. */
  started?(call: number, tool: Registration, params: unknown, caller: Caller, text: string | undefined): void;
  /** Once for each start. `text` is an object result's JSON text where the registry needed it: do not serialise again. */
  ended?(call: number, ending: Ending, value: unknown, text: string | undefined): void;
  /** A tool ran that we could not wrap, because it was registered before any script of ours. */
  seen?(name: string): void;
}

export interface ListedTool {
  name: string;
  title: string;
  description: string;
  inputSchema?: unknown;
  annotations?: Record<string, boolean>;
  origin: string;
  /** Another frame's tool has that frame's window. */
  window: Window;
  /** Absent for a tool that we could not wrap. */
  registration?: Registration;
}

export interface Outcome {
  ending: Ending;
  /** As in `Observer.ended`. For a tool that we could not wrap, only what the registry gave. */
  value: unknown;
  /** Exactly what an agent receives: the text, `null` after a default submission, `undefined` after a failure. */
  text: string | null | undefined;
  /** How long `execute` took. Absent for a tool that we could not wrap. */
  durationMs?: number;
}

export interface Hub {
  readonly status: HubStatus;
  /** Returns the undo. */
  observe(observer: Observer): () => void;
  /** Calls back whenever `listTools` may have changed, frames and unwrapped tools included. Returns the undo. */
  onToolsChanged(listener: () => void): () => void;
  /** Every tool that an agent sees, sorted by name. */
  listTools(): Promise<ListedTool[]>;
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
