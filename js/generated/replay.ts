// Generated from the Rust types. To write it again: UPDATE_EXPECT=1 cargo test generated
import type { Effects } from './model.js';

export const FRAME_REPLAY_KEY = "machvive-webmcp-replay:frame";

export const REPLAY_KEY = "machvive-webmcp-replay";

export const REPLAY_MARK = "machvive.replaying";

export const REPLAY_STORAGE_KEY = "machvive-webmcp-replay-storage";

/**
 * A whole replay's findings.
 */
export type ReplayReport = { 
/**
 * Every step is `same`, and there was something to compare.
 */
ok: boolean, summary: ReplaySummary, 
/**
 * Sentences about the whole replay, such as that it had no steps.
 */
notes: Array<string>, steps: Array<StepReport>, };

/**
 * How a step turned out.
 */
export type StepOutcome = "same" | "different" | "missing" | "skipped";

/**
 * How many steps had each outcome.
 */
export type ReplaySummary = { same: number, different: number, missing: number, skipped: number, };

/**
 * Says which recorded call or action a step is.
 */
export type StepHeading = { 
/**
 * The id of the recorded call or action.
 */
id: string, 
/**
 * Present for a call.
 */
tool?: string, 
/**
 * Present for an action: its kind, such as `click`.
 */
action?: string, 
/**
 * The tool's name, or the action in plain words.
 */
title: string, 
/**
 * The id of its flow.
 */
flow?: string, };

/**
 * What one step found.
 */
export type StepReport = { outcome: StepOutcome, differences: Array<Difference>, 
/**
 * The changes that are no failures. Each has a `why`.
 */
volatile: Array<Difference>, 
/**
 * The recorded error came again.
 */
reproduced: boolean, 
/**
 * False if the step did not run, or if nothing was recorded to compare it with.
 */
compared: boolean, 
/**
 * Sentences to show: why it was skipped, what could not be compared, which value was carried in.
 */
notes: Array<string>, 
/**
 * How the tool's input schema differs from the recorded one.
 */
schemaChanges: Array<Difference>, durationMs: number, 
/**
 * What the page did in this run. Present where that is not as recorded.
 */
effects?: Effects, 
/**
 * The id of the recorded call or action.
 */
id: string, 
/**
 * Present for a call.
 */
tool?: string, 
/**
 * Present for an action: its kind, such as `click`.
 */
action?: string, 
/**
 * The tool's name, or the action in plain words.
 */
title: string, 
/**
 * The id of its flow.
 */
flow?: string, };

/**
 * One place where a run departs from its recording. A side is absent where that run has nothing there.
 */
export type Difference = { 
/**
 * Absent for a value of the answer.
 */
kind?: DifferenceKind, 
/**
 * A JSON Pointer into the answer, or a place such as `@landing`. `ignore` takes it.
 */
pointer: string, 
/**
 * Where there is a `kind`: what went wrong, as a sentence.
 */
message?: string, recorded?: unknown, now?: unknown, 
/**
 * Absent for a failure.
 */
why?: Why, };

/**
 * What differs, other than a value of the answer.
 */
export type DifferenceKind = "order" | "error" | "request" | "landing" | "text" | "removal" | "field" | "dialog";

/**
 * Why a change is no failure.
 */
export type Why = "timestamp" | "uuid" | "id" | "origin" | "ticker" | "carried" | "masked" | "personal" | "cut" | "ignored";

/**
 * One line of two pretty-printed answers, side by side. A side is absent where it has no such line.
 */
export type DiffRow = { kind: DiffRowKind, 
/**
 * The nesting level, for indentation.
 */
depth: number, pointer: string, recorded?: string, now?: string, };

export type DiffRowKind = "same" | "different" | "volatile" | "gap";

/**
 * A value that the recording lacks, and that no earlier step produces.
 */
export type SecretRequest = { 
/**
 * Such as `PASSWORD`: the key for the option `secrets`.
 */
name: string, 
/**
 * The title of the step that first needs it.
 */
tool: string, 
/**
 * The param that takes it. Empty for an action.
 */
pointer: string, 
/**
 * For personal data: what is sent unless the real value is given.
 */
standIn?: string, };

/**
 * What a replay would do that may change something, and so needs the user's consent.
 */
export type ReplayWrites = { 
/**
 * The tools that are not read-only.
 */
tools: Array<string>, 
/**
 * How many of a person's actions it repeats.
 */
actions: number, };

/**
 * How to run a replay in the page.
 */
export type ReplayOptions = { 
/**
 * Places whose changes are no failure, beside those that the recording lists.
 */
ignore?: Array<string>, 
/**
 * Values by the name of their [`SecretRequest`]. They are never stored.
 */
secrets?: Record<string, string>, 
/**
 * How long a tool, an element or a recorded effect may take to appear. 5,000 by default.
 */
waitMs?: number, 
/**
 * How long a call or a page load may take. 30,000 by default.
 */
timeoutMs?: number, 
/**
 * Whether to load the flow's first page again if the tab is on it. By default: with actions, and without `secrets`.
 */
reload?: boolean, };

/**
 * How a replay in the page stands.
 */
export type ReplayStatus = { state: ReplayState, 
/**
 * How many steps have a report.
 */
done: number, total: number, summary: ReplaySummary, 
/**
 * What the remaining steps could still be given.
 */
secrets: Array<SecretRequest>, };

export type ReplayState = "ready" | "running" | "waiting" | "paused" | "asking" | "done";

/**
 * A bug report, as the replayer's module writes it.
 */
export type ReportFile = { text: string, fileName: string, mimeType: string, };
