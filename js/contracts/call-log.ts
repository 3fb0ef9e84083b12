// The call log, as pages, the analytics panel and the replayer see it. Everything that it gives out is masked.

import type { Caller, ToolResult } from './hub.js';
import type { ReplayOptions, ReplayReport } from './replayer.js';

/** `seen`: a tool ran that was registered before any script of ours, so only its name is known. */
export type CallStatus = 'ok' | 'error' | 'pending' | 'cancelled' | 'interrupted' | 'seen';

export interface Entry {
  id: string;
  tool: string;
  status: CallStatus;
  /** ISO 8601, in UTC. */
  startedAt: string;
  durationMs: number;
  params?: unknown;
  /** What `execute` returned. An `isError` result is kept beside `error`. Absent after a form's default submission. */
  result?: unknown;
  /** The result as plain JSON has it, where `result` spells out a `Map`, an `Error` or the like. */
  plainResult?: unknown;
  /** The message; for a cancelled call, the reason. */
  error?: string;
  errorName?: string;
  stack?: string;
  caller?: Caller;
  url?: string;
  /** One page load. */
  visit?: string;
  /** A key of `Recording.descriptors`, and the argument of `CallLog.descriptor`. */
  descriptor?: string;
  stableKey?: string;
  note?: string;
}

export interface Recording {
  version: 1;
  exportedAt: string;
  note?: string;
  environment?: { userAgent?: string; url?: string; registry?: string };
  descriptors?: Record<string, unknown>;
  entries: Entry[];
}

/** `restore`: stored calls were read, or a removal was undone. `sync`: another tab wrote. `storage`: `storage` changed. */
export type ChangeReason = 'start' | 'add' | 'update' | 'remove' | 'clear' | 'import' | 'restore' | 'sync' | 'storage';

export interface ChangeDetail {
  readonly reason: ChangeReason;
  readonly entry: Entry | undefined;
  readonly entries: Entry[];
}

/** `saving` is the healthy state and `memory` is `persist: false`. In the others, capture goes on and saving is retried. */
export type StorageState = 'saving' | 'memory' | 'blocked' | 'full' | 'cleared';

/** Every given member must match. */
export interface CallFilter {
  tool?: string;
  status?: CallStatus;
  caller?: Caller;
  visit?: string;
  /** Milliseconds since 1970, inclusive. */
  from?: number;
  to?: number;
  /** Looked for in the id, tool, URL, params, result, error and note, whatever the case. */
  text?: string;
}

/** A line of a list: small, however large the call. */
export interface CallRow
  extends Pick<Entry, 'id' | 'tool' | 'status' | 'startedAt' | 'durationMs' | 'caller' | 'visit'> {
  /** The first 160 bytes of the params' JSON text. */
  preview: string;
  hasNote: boolean;
}

/** One item for each call of a view, oldest first, for charts and statistics. */
export interface CallColumns {
  startedAt: Float64Array;
  durationMs: Float64Array;
  /** 0 ok, 1 error, 2 pending, 3 cancelled, 4 interrupted, 5 seen. */
  status: Uint8Array;
  /** An index into `tools`. */
  tool: Uint32Array;
  tools: string[];
}

/** The calls that matched at one moment. It never changes: query again, which is cheap, and `free` the old one. */
export interface CallView {
  readonly size: number;
  /** JSON text of `CallRow[]`. Index 0 is the newest call. */
  rowsJson(start: number, count: number): string;
  /** As `rowsJson` counts, or -1. */
  indexOf(id: string): number;
  /** Oldest first. */
  ids(): string[];
  columns(): CallColumns;
  /** JSON text of `{tools: string[], visits: {id, url, startedAt, count}[]}`, each in order of first use. */
  facetsJson(): string;
  free(): void;
}

export interface RegistrationEvent {
  tool: string;
  kind: 'registered' | 'unregistered';
  /** Milliseconds since 1970. */
  at: number;
}

export interface MaskingOptions {
  /** More field names to mask, matched as whole words in any casing. */
  names?: readonly string[];
  /** Whole field names, in any casing, that are not secrets by their name. */
  exempt?: readonly string[];
}

export interface ExportOptions {
  /** Only these calls. */
  ids?: readonly string[];
  note?: string;
  /** Indentation; 2 by default. */
  space?: number;
  /** From 0 to 1. */
  onProgress?(fraction: number): void;
}

export interface ImportPlan {
  /** Every call of the file, oldest first, whether or not the log has it already. */
  ids: string[];
  /** How many are new. */
  added: number;
  /** How many of the oldest calls, the file's included, would not fit under the limits. */
  pushedOut: number;
}

export interface ImportOptions {
  onProgress?(fraction: number): void;
  /** Asked once the whole file has been checked and before anything changes. It may raise `limit`. On `false`, 0 are added. */
  confirm?(plan: ImportPlan): boolean | Promise<boolean>;
}

export type ImportSource = string | readonly Partial<Entry>[] | { entries: readonly Partial<Entry>[] };

export interface ReplayAllOptions extends ReplayOptions {
  /** By default, every logged call that is not itself a replay. */
  ids?: readonly string[];
  /** Gives the report of the replay that a navigation brought to this page. */
  resume?: boolean;
}

export interface CallLogOptions {
  limit?: number;
  persist?: boolean;
}

/** Fires `change`, a `CustomEvent<ChangeDetail>`. */
export interface CallLogApi extends EventTarget {
  /** Touching it reads the stored calls. Never rejects. */
  readonly ready: Promise<void>;
  /** Whether `storage` is `saving`. */
  readonly persistent: boolean;
  readonly storage: StorageState;
  /** Whether the site's storage has been cleared under this page, so that only the calls in memory were left. */
  readonly storageWasCleared: boolean;
  readonly size: number;
  /** Oldest first. */
  readonly entries: Entry[];
  /** 1 to 250,000, else a `RangeError`. */
  limit: number;
  /** How many calls the limits have pushed out since the log was last cleared. */
  readonly evicted: number;
  /** The id of this page load. */
  readonly visit: string;
  /** The latest 2,000 of this visit, oldest first. */
  readonly registrations: RegistrationEvent[];

  get(id: string): Entry | undefined;
  /** JSON text of the same. */
  getJson(id: string): string | undefined;
  /** JSON text of the descriptor that `Entry.descriptor` names. */
  descriptor(key: string): string | undefined;
  query(filter?: CallFilter): CallView;
  /** The newest calls, a screenful or more, without reading the rest. Call it before touching `ready`. */
  newest(): Promise<CallView>;
  /** Cheaper than `change`: at most one call for each 16 ms in which anything changed. Returns the undo. */
  subscribe(listener: () => void): () => void;

  add(entry: Partial<Entry> & { tool: string }): Entry;
  /** A member set to `undefined` is removed. A note is `update(id, {note})`. */
  update(id: string, patch: Partial<Entry>): Entry | null;
  remove(id: string | readonly string[]): boolean;
  clear(): void;
  /** Puts back what the latest `remove` or `clear` took, and says how many calls that was. */
  undo(): number;
  /** Resolves to `true` once everything so far is in IndexedDB, or to `false` if storage refuses. Never rejects. */
  flush(): Promise<boolean>;

  toJSON(space?: number): string;
  exportAsync(options?: ExportOptions): Promise<string>;
  import(source: ImportSource): number;
  /** Rejects with an `Error` whose message can be shown as it is. */
  importAsync(source: ImportSource | Blob, options?: ImportOptions): Promise<number>;

  /** Never rejects. Params that hold a placeholder or a cut value give `isError`, and the tool is not run. */
  replay(id: string, params?: unknown): Promise<ToolResult>;
  replayAll(options?: ReplayAllOptions): Promise<ReplayReport>;

  pushToDataLayer(id: string): boolean;
  /** Pushes each call that ends, once, until every caller of this has run the undo that it returns. */
  autoPushToDataLayer(): () => void;

  /** Replaces the earlier options, for every log of the page. */
  configureMasking(options: MaskingOptions): void;
  readonly masking: Required<MaskingOptions>;
  /** Masks JSON text as the log would, with the same placeholders. With a descriptor's JSON text, its schema counts too. */
  maskJson(json: string, descriptor?: string): string;
  /** Masks a descriptor's JSON text as the log would. @internal */
  maskDescriptor(descriptor: string): string;
}
