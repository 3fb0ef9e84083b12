// What the lazy part `replayer` offers to `callLog` and the analytics panel.

import type { Hub } from './hub.js';

/** The sessionStorage key that holds a replay while the page navigates. When it is set, call `current`. */
export const REPLAY_KEY = 'machvive-webmcp-replay';

export type StepOutcome = 'same' | 'different' | 'missing' | 'skipped';

/** A side is absent where that result has no such member. Both sides are masked. */
export interface Difference {
  /** A JSON Pointer into the result. It goes on into JSON that a string holds: `/content/0/text/total`. */
  pointer: string;
  recorded?: unknown;
  now?: unknown;
}

/** A change that is no failure. */
export interface Tolerated extends Difference {
  why: 'timestamp' | 'uuid' | 'masked' | 'carried' | 'cut' | 'ignored';
}

export interface StepReport {
  /** The recorded call's id. */
  id: string;
  tool: string;
  outcome: StepOutcome;
  differences: Difference[];
  volatile: Tolerated[];
  /** The same error came again: show "reproduced" in place of "same". */
  reproduced: boolean;
  /** Sentences to show: why it was skipped or missing, a rename, a value that was carried in. */
  notes: string[];
  /** How the tool's input schema differs from the recorded one. */
  schemaChanges: Difference[];
  durationMs: number;
}

export interface ReplayReport {
  /** Every step is `same`. */
  ok: boolean;
  summary: Record<StepOutcome, number>;
  steps: StepReport[];
}

/** A masked value that no earlier step produces. */
export interface SecretRequest {
  /** Such as `PASSWORD`: the key for `secrets`. The CLI reads `MACHVIVE_SECRET_PASSWORD`. */
  name: string;
  /** Where it is first needed. */
  tool: string;
  pointer: string;
}

export interface ReplayOptions {
  /** Pointers whose changes are no failure. `*` matches one segment; `tool:/pointer` applies to one tool. */
  ignore?: string[];
  /** Values by `SecretRequest.name`. They are never stored. */
  secrets?: Record<string, string>;
  /** How long a tool may take to register. 5,000 by default. */
  waitMs?: number;
  /** How long a call may take. 30,000 by default. */
  timeoutMs?: number;
}

export interface ReplayStatus {
  /**
   * - `ready`: nothing has run. `paused`: after `step` or `pause`.
   * - `running`: in a call. `waiting`: for the next tool to register, or for the next page.
   * - `asking`: the next step needs one of `secrets`. Call `provide`, or `play` to skip what needs it.
   * - `done`: finished or stopped; after a stop the remaining steps are `skipped`.
   */
  state: 'ready' | 'running' | 'waiting' | 'paused' | 'asking' | 'done';
  /** How many steps have a report. */
  done: number;
  total: number;
  summary: Record<StepOutcome, number>;
  /** The secrets that the remaining steps still need. */
  secrets: SecretRequest[];
}

/** One line of a side-by-side diff of two pretty-printed results. A side is absent where it has no such line. */
export interface DiffRow {
  /** `gap` stands for a run of equal lines; its `recorded` says how many. */
  kind: 'same' | 'different' | 'volatile' | 'gap';
  /** The nesting level, for indentation. */
  depth: number;
  pointer: string;
  recorded?: string;
  now?: string;
}

export interface Replay {
  /** The steps, in the order they will run. */
  steps(): Array<{ id: string; tool: string }>;
  /** The tools in this replay that are not read-only. Confirm these once, before the first `play` or `step`. */
  writingTools(): Promise<string[]>;
  status(): ReplayStatus;
  /** Calls back after each change of `status`. Returns the undo. */
  subscribe(listener: () => void): () => void;
  provide(name: string, value: string): void;
  /** Ignores one more pointer, in the finished steps too. */
  ignore(pointer: string): void;
  unignore(pointer: string): void;
  ignored(): string[];
  /** Runs to the end. A step that lacks a secret is skipped. */
  play(): void;
  /** Runs one step, then pauses. */
  step(): void;
  pause(): void;
  /** Cancels the running call and skips the rest. */
  stop(): void;
  /** The finished steps from index `from` on. */
  results(from: number): StepReport[];
  sideBySide(index: number): DiffRow[];
  /** Resolves when the state is `done`. */
  finished(): Promise<ReplayReport>;
  /** Stops, and forgets this replay: `current` no longer returns it. */
  close(): void;
}

export interface ReplayServices {
  hub: Hub;
  /** Masks JSON text as the log does, and has the log learn its secrets. */
  maskJson(json: string): string;
  maskDescriptor(json: string): string;
  /** The recording of these logged calls. For a replay too large to cross a navigation in sessionStorage. */
  recordingOf(ids: string[]): Promise<string>;
}

export type ReportFormat = 'json' | 'html' | 'markdown' | 'csv' | 'playwright' | 'evals';

export interface BugReport {
  text: string;
  fileName: string;
  mimeType: string;
}

export interface ReplayerPart {
  /**
   * Plans a replay of a recording, as `exportAsync` writes it, and makes it the current one. Runs nothing.
   * Throws an `Error` that names the cause for a bad file or option, or while another replay is running.
   */
  prepare(recording: string, services: ReplayServices, options?: ReplayOptions): Replay;
  /** This tab's replay, if any. One that a navigation interrupted is picked up, and goes on by itself. */
  current(services: ReplayServices): Promise<Replay | undefined>;
  /**
   * `callLog.replayAll`: `prepare`, `play`, `finished`.
   * Without a recording, it gives the report of the current replay, as after a navigation.
   */
  replayAll(recording: string | undefined, services: ReplayServices, options?: ReplayOptions): Promise<ReplayReport>;
  /** Writes a recording's text as a bug report. `note` replaces the recording's own. Throws as `prepare` does. */
  report(recording: string, format: ReportFormat, note?: string): BugReport;
}

declare module '../runtime/provide.js' {
  interface Parts {
    replayer: ReplayerPart;
  }
}
