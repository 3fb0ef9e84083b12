// The call log, as pages, the analytics panel and the replayer see it. Everything that it gives out is masked.

import type {
  CallFilter,
  CallRow,
  CallStatus,
  ChangeReason,
  Entry,
  ExportChoices,
  Flow,
  FlowSummary,
  ImportedReport,
  ImportPlan,
  Recording,
  RecordingOptions,
  RegistrationEvent,
  StorageState,
} from '../generated/model.js';
import type { ToolResult } from './hub.js';
import type { ReplayOptions, ReplayReport } from './replayer.js';

export type {
  CallFilter,
  CallRow,
  CallStatus,
  ChangeReason,
  Entry,
  ExportChoices,
  Flow,
  FlowSummary,
  ImportedReport,
  ImportPlan,
  Recording,
  RecordingOptions,
  RegistrationEvent,
  StorageState,
};
export type { Action, Effects } from '../generated/model.js';

/** Its entries have passed the gate, so personal data is replaced. */
export interface ChangeDetail {
  readonly reason: ChangeReason;
  readonly entry: Entry | undefined;
  readonly entries: Entry[];
}

/** The calls that matched at one moment. It never changes: query again, which is cheap, and `free` the old one. */
export interface CallView {
  readonly size: number;
  /** JSON text of `CallRow[]`. Index 0 is the first in the filter's order. */
  rowsJson(start: number, count: number): string;
  /** As `rowsJson` counts, or -1. */
  indexOf(id: string): number;
  /** Oldest first. */
  ids(): string[];
  /** For charts: one item for each call, oldest first. */
  starts(): Float64Array;
  durations(): Float64Array;
  statuses(): Uint8Array;
  /** Indexes into `tools()`. */
  toolNumbers(): Uint32Array;
  tools(): string[];
  /** JSON text of `Facets`. */
  facetsJson(): string;
  free(): void;
}

export interface MaskingOptions {
  /** More field names to mask, matched as whole words in any casing. */
  names?: readonly string[];
  /** Whole field names, in any casing, that are not secrets by their name. */
  exempt?: readonly string[];
}

export interface ExportOptions extends Omit<ExportChoices, 'ids'> {
  /** Only these calls, with the actions that lead to them. */
  ids?: readonly string[];
  /** From 0 to 1. */
  onProgress?(fraction: number): void;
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
  /** The flows that have a call in the log, oldest first. */
  readonly flows: FlowSummary[];
  /** The id of this tab's flow, once it has a call. */
  readonly currentFlow: string | undefined;
  /** What imported files said about themselves, while any of their calls is in the log. */
  readonly imports: ImportedReport[];

  /** A flow with its actions. Its calls are the entries that name it. */
  getFlow(id: string): Flow | undefined;
  /** Ends this tab's flow, starts another on the current page, and returns its id. */
  startFlow(name?: string): string | undefined;
  /** Sets what is recorded beside the calls, on this page. An option that is left out stays as it is. */
  configureRecording(options: Partial<RecordingOptions>): void;
  /** An empty name takes the name away. Says whether there is such a flow. */
  renameFlow(id: string, name: string): boolean;
  /** The id of the entry for the call that the hub knows by this number. @internal */
  idOfCall(call: number): string;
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
  /** A member set to `undefined` is removed. A note is `update(id, {note})`. Other params mark it as `edited`. */
  update(id: string, patch: Partial<Entry>): Entry | null;
  remove(id: string | readonly string[]): boolean;
  clear(): void;
  /** Puts back what the latest `remove` or `clear` took, and says how many calls that was. */
  undo(): number;
  /** Resolves to `true` once everything so far is in IndexedDB, or to `false` if storage refuses. Never rejects. */
  flush(): Promise<boolean>;

  toJSON(options?: number | Omit<ExportOptions, 'onProgress'>): string;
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
  /** As `maskJson`, and replaces personal data as an export would. */
  clearJson(json: string, descriptor?: string): string;
  /** The personal values in the newest steps, for the gate of another module. @internal */
  people(): unknown;
  /** Has `clearJson` replace these too. @internal */
  learnPeople(people: unknown): void;
  /** Encrypts a text under the site's masking key, so that it can wait in web storage for the next page. @internal */
  seal(text: string): string;
  /** `undefined` if the key has changed since. @internal */
  unseal(sealed: string): string | undefined;
}
