// What the lazy part `replayer` offers to `callLog` and the analytics panel.

import type * as Data from '../generated/replay.js';
import type { CallLogApi } from './call-log.js';
import type { Hub } from './hub.js';
import type { Probe } from './probe.js';

export type * from '../generated/replay.js';

export interface Replay {
  /** The steps, in the order in which they run. */
  steps(): Data.StepHeading[];
  callIds(): string[];
  /** What needs consent. Ask once, before the first `play` or `step`. */
  writes(): Promise<Data.ReplayWrites>;
  status(): Data.ReplayStatus;
  /** Calls back after each change of `status`. Returns the undo. */
  subscribe(listener: () => void): () => void;
  provide(name: string, value: string): void;
  /** Ignores one more place, in the finished steps too. */
  ignore(rule: string): void;
  unignore(rule: string): void;
  ignored(): string[];
  /** Runs to the end. A step that lacks a secret is skipped. */
  play(): void;
  /** Runs one step, then pauses. */
  step(): void;
  pause(): void;
  /** Cancels the running calls and skips the rest. */
  stop(): void;
  /** The finished steps from index `from` on. */
  results(from: number): Data.StepReport[];
  sideBySide(index: number): Data.DiffRow[];
  /** The report so far, without its steps. */
  verdict(): Data.ReplayReport;
  /** Stops, and forgets this replay: `current` no longer returns it. */
  close(): void;
}

export interface ReplayServices {
  hub: Hub;
  log: CallLogApi;
  probe: Probe;
}

export interface ReplayerPart {
  /**
   * Plans a replay of a recording, as `exportAsync` writes it, and makes it the current one. Runs nothing.
   * Throws an `Error` that names the cause for a bad file or option, or while another replay is running.
   */
  prepare(recording: string, services: ReplayServices, options?: Data.ReplayOptions): Replay;
  /** This tab's replay, if any. One that a navigation interrupted is picked up, and goes on by itself. */
  current(services: ReplayServices): Promise<Replay | undefined>;
  /** `callLog.replayAll`. Without a recording, it gives the report of the current replay, as after a navigation. */
  replayAll(
    recording: string | undefined,
    services: ReplayServices,
    options?: Data.ReplayOptions,
  ): Promise<Data.ReplayReport>;
  /** Writes a recording that has passed the gate as a bug report. Throws as `prepare` does. */
  report(recording: string, format: string): Data.ReportFile;
}

declare module '../runtime/provide.js' {
  interface Parts {
    replayer: ReplayerPart;
  }
}
