// Generated from the Rust types. To write it again: UPDATE_EXPECT=1 cargo test generated

export const DB_NAME = "machvive-webmcp-log";

export const STORE_NAME = "calls";

export const JOURNAL_KEY = "machvive-webmcp-journal";

export const FLOW_KEY = "machvive-webmcp-flow";

/**
 * Calls in the order in which they started, with the flows around them and the descriptors of their tools.
 */
export type Recording = { version: 1, exportedAt: Time, note?: string, environment?: Environment, 
/**
 * What the reports said from which some of these calls were imported.
 */
imports?: Array<ImportedReport>, 
/**
 * What a replay of this file does not count as a difference, each as `machvive replay --ignore` takes it.
 */
ignore?: Array<string>, descriptors?: Record<string, unknown>, 
/**
 * Oldest first.
 */
flows?: Array<Flow>, entries: Array<Entry>, };

/**
 * Where a recording was made.
 */
export type Environment = { userAgent?: string, url?: string, 
/**
 * `native`, `polyfill` or `foreign`.
 */
registry?: string, };

/**
 * What an imported file said about itself.
 */
export type ImportedReport = { exportedAt: Time, note?: string, environment?: Environment, ignore?: Array<string>, 
/**
 * The ids of its calls.
 */
calls: Array<string>, };

/**
 * ISO 8601, in UTC.
 */
export type Time = string;

/**
 * One call of a tool.
 */
export type Entry = { id: string, tool: string, status: CallStatus, startedAt: Time, durationMs: number, caller?: Caller, 
/**
 * The id of one page load.
 */
visit?: string, url?: string, 
/**
 * A key of the recording's `descriptors`.
 */
descriptor?: string, 
/**
 * The SDK's identity for the tool, which outlives a rename.
 */
stableKey?: string, 
/**
 * The id of the flow of which this call is a step.
 */
flow?: string, params?: unknown, 
/**
 * What `execute` returned, with `"[undefined]"` for `undefined`. For a form that navigates, the next page's JSON-LD.
 */
result?: unknown, 
/**
 * The result as plain JSON has it, where `result` spells out a `Map`, an `Error` or the like.
 */
plainResult?: unknown, 
/**
 * The result says that the tool failed, as `{success: false}` does, although the status is `ok`.
 */
reportsFailure?: boolean, 
/**
 * The message; for a cancelled call, the reason. An `isError` result has both this and `result`.
 */
error?: string, errorName?: string, 
/**
 * It ends at the tool's `execute`.
 */
stack?: string, 
/**
 * The error's `cause`.
 */
errorCause?: Thrown, 
/**
 * The members of an `AggregateError`.
 */
errorMembers?: Array<Thrown>, 
/**
 * The error's own fields, such as `status` or `code`.
 */
errorFields?: Record<string, unknown>, 
/**
 * What the page did during the call and just after it. Absent where the page was not watched.
 */
effects?: Effects, 
/**
 * Someone changed the params in the log, so the result is not theirs.
 */
edited?: boolean, note?: string, };

/**
 * How a call stands.
 */
export type CallStatus = "ok" | "error" | "pending" | "cancelled" | "interrupted" | "seen";

/**
 * Who made a call.
 */
export type Caller = "inspector" | "replay" | "script" | "agent";

/**
 * An error, or any other value that was thrown.
 */
export type Thrown = { 
/**
 * Such as `TypeError`.
 */
name?: string, 
/**
 * For a value that is no error, its text or its JSON.
 */
message: string, stack?: string, cause?: Thrown, 
/**
 * The members of an `AggregateError`.
 */
members?: Array<Thrown>, 
/**
 * Its own fields, such as `status` or `code`.
 */
fields?: Record<string, unknown>, };

/**
 * Whose registry holds the page's tools, or why there is none.
 */
export type HubStatus = "native" | "polyfill" | "foreign" | "insecure" | "blocked";

/**
 * How a call ended. Each ending comes with a value.
 */
export type CallEnding = "returned" | "threw" | "unserialisable" | "cancelled" | "submitted";

/**
 * A frame whose tools, if it has any, this page can neither list nor call.
 */
export type UnreachableFrame = { 
/**
 * Of the frame's `src`.
 */
origin: string, reason: UnreachableReason, };

/**
 * Why a frame's tools are out of reach.
 */
export type UnreachableReason = "notAllowed" | "nothingExposed" | "sandboxed";

/**
 * What happened in one tab. Its calls are the entries whose `flow` is its id.
 */
export type Flow = { id: string, name?: string, startedAt: Time, start: Start, 
/**
 * The requests and errors of its first page, from the load until the first step. Absent where that was not seen.
 */
opening?: Effects, 
/**
 * Oldest first.
 */
actions: Array<Action>, 
/**
 * A limit left out its earliest steps, so `start` is the page of the first step that is left.
 */
cut?: boolean, };

/**
 * Where and under what conditions a flow began.
 */
export type Start = { url: string, viewport?: Viewport, 
/**
 * Such as `en-GB`.
 */
locale?: string, 
/**
 * Such as `Europe/Lisbon`.
 */
timeZone?: string, 
/**
 * The page had items of its own in `localStorage` or `sessionStorage`. They are not recorded.
 */
hasStorage?: boolean, };

/**
 * In CSS pixels.
 */
export type Viewport = { width: number, height: number, };

/**
 * One thing that a person did, and what the page did in return.
 */
export type Action = { id: string, startedAt: Time, 
/**
 * The page on which it was done.
 */
url: string, 
/**
 * The id of the form call that was waiting for this. Such an action is a part of that call, and no step.
 */
call?: string, effects?: Effects, } & ({ "action": "click", target: Target, 
/**
 * Where on a canvas.
 */
point?: Point, 
/**
 * It is the second click of a double click.
 */
double?: boolean, } | { "action": "edit", target: Target, value: string, } | { "action": "check", target: Target, checked: boolean, } | { "action": "select", target: Target, values: Array<string>, labels: Array<string>, } | { "action": "key", target: Target, key: string, } | { "action": "submit", target: Target, } | { "action": "reload" } | { "action": "back" } | { "action": "forward" } | { "action": "address", to: string, } | { "action": "unrepeatable", target: Target, what: string, });

/**
 * The kinds of action. As text, a gesture is one plain instruction, such as `Click the button "Pay"`.
 */
export type Gesture = { "action": "click", target: Target, 
/**
 * Where on a canvas.
 */
point?: Point, 
/**
 * It is the second click of a double click.
 */
double?: boolean, } | { "action": "edit", target: Target, value: string, } | { "action": "check", target: Target, checked: boolean, } | { "action": "select", target: Target, values: Array<string>, labels: Array<string>, } | { "action": "key", target: Target, key: string, } | { "action": "submit", target: Target, } | { "action": "reload" } | { "action": "back" } | { "action": "forward" } | { "action": "address", to: string, } | { "action": "unrepeatable", target: Target, what: string, };

/**
 * An element, described in several ways. A replay finds it by the first way that gives one element.
 */
export type Target = { testId?: TestId, 
/**
 * The ARIA role.
 */
role?: string, 
/**
 * The accessible name.
 */
name?: string, 
/**
 * Its `<label>`. For a field that has none, the words just before it.
 */
label?: string, text?: string, 
/**
 * The first text of its row or card, where the rows beside it hold an element just like it.
 */
near?: string, 
/**
 * A CSS selector for each shadow host on the way from the element's document, then one for the element.
 */
css: Array<string>, 
/**
 * The frames on the way from the top page, outermost first. Each is given as `css` is.
 */
frames?: Array<Array<string>>, 
/**
 * Present for a form control.
 */
input?: InputTraits, };

/**
 * An attribute such as `data-testid`, and its value.
 */
export type TestId = { attribute: string, value: string, };

/**
 * In CSS pixels from an element's top left corner.
 */
export type Point = { x: number, y: number, };

/**
 * The attributes of a form control that say what its value is. Each is empty where the control has none.
 */
export type InputTraits = { name?: string, type?: string, autocomplete?: string, };

/**
 * What the page did from a step's start until it was quiet again. Calls that overlap share their effects.
 */
export type Effects = { 
/**
 * In the order in which they started.
 */
requests?: Array<RecordedRequest>, console?: Array<ConsoleLine>, 
/**
 * Uncaught errors and unhandled rejections.
 */
errors?: Array<Thrown>, dialogs?: Array<Dialog>, 
/**
 * Present if the step loaded a page or changed the address.
 */
landed?: Landing, 
/**
 * Text that appeared, and was still there when the step was over.
 */
text?: Array<string>, 
/**
 * Text that was removed or hidden, and had not come back. Each is the start of one element, a run to a line.
 */
removed?: Array<string>, 
/**
 * The fields that held something, and that the page emptied.
 */
emptied?: Array<Target>, 
/**
 * The tools that the page's own scripts called in answer to a person's action. Each call is a later step.
 */
calls?: Array<string>, 
/**
 * The page sent something over a WebSocket. The messages are not kept.
 */
socket?: boolean, 
/**
 * The kinds of which a limit left something out.
 */
cut?: Array<EffectKind>, };

/**
 * A list of [`Effects`].
 */
export type EffectKind = "requests" | "console" | "errors" | "dialogs" | "text";

/**
 * A request by `fetch` or `XMLHttpRequest`, or a resource that failed to load. No header is kept but the content type.
 */
export type RecordedRequest = { method: string, url: string, 
/**
 * Absent if no answer had come when the step was over.
 */
status?: number, 
/**
 * Why the network gave no answer. A request that the page aborted has none.
 */
failure?: string, durationMs?: number, sent?: RecordedBody, received?: RecordedBody, 
/**
 * The browser made it for a script, a style sheet, an image or the like, of the page's own origin.
 */
resource?: boolean, 
/**
 * It was sent with `keepalive`, as a beacon is.
 */
keepalive?: boolean, };

/**
 * The body of a request or of its answer.
 */
export type RecordedBody = { contentType?: string, 
/**
 * Absent for a stream, for what is not text, and where bodies are not recorded.
 */
text?: string, 
/**
 * A limit left out some or all of the text.
 */
cut?: boolean, };

/**
 * What the page wrote with `console.error` or `console.warn`.
 */
export type ConsoleLine = { level: ConsoleLevel, text: string, };

export type ConsoleLevel = "error" | "warn";

/**
 * One of the browser's own dialogs, and how it was answered.
 */
export type Dialog = { kind: DialogKind, message: string, accepted: boolean, 
/**
 * What was typed into a prompt.
 */
answer?: string, };

export type DialogKind = "alert" | "confirm" | "prompt";

/**
 * Where the page was when a step was over.
 */
export type Landing = { url: string, 
/**
 * The HTTP status of a page that was loaded. Absent where only the address changed.
 */
status?: number, title: string, jsonLd?: unknown[], 
/**
 * How long after the step's end the page asked to go there, if that was more than a moment.
 */
delayMs?: number, 
/**
 * How many of the page's scripts came before ours, so that their first errors and requests were not seen.
 */
earlierScripts?: number, };

/**
 * Every given member must match.
 */
export type CallFilter = { tool?: string, status?: CallStatus, caller?: Caller, visit?: string, flow?: string, 
/**
 * Milliseconds since 1970, inclusive.
 */
from?: number, to?: number, 
/**
 * Inclusive.
 */
minDurationMs?: number, maxDurationMs?: number, trouble?: Trouble, 
/**
 * Looked for, whatever the case, in what a person sees of a call: its tool, status, duration, URL, values,
 * error, effects and note. A whole id finds its call.
 */
text?: string, 
/**
 * What comes first. By default, the newest call.
 */
order?: Order, };

/**
 * Something that went wrong although the call may be `ok`.
 */
export type Trouble = "reportsFailure" | "requestFailed" | "pageThrew";

export type Order = "newest" | "oldest" | "slowest" | "fastest";

/**
 * A line of a list: small, however large the call.
 */
export type CallRow = { id: string, tool: string, status: CallStatus, startedAt: Time, durationMs: number, caller?: Caller, visit?: string, flow?: string, url?: string, 
/**
 * Where the call left the page, without its JSON-LD.
 */
landed?: Landing, 
/**
 * The start of the params' JSON text.
 */
preview: string, hasNote: boolean, edited?: boolean, troubles?: Array<Trouble>, };

/**
 * What a filter can choose from, each in order of first use.
 */
export type Facets = { tools: Array<string>, visits: Array<VisitSummary>, };

/**
 * One page load.
 */
export type VisitSummary = { id: string, url: string, startedAt: Time, count: number, };

/**
 * A flow without its steps.
 */
export type FlowSummary = { id: string, name?: string, url: string, startedAt: Time, calls: number, actions: number, };

/**
 * A tool came or went.
 */
export type RegistrationEvent = { tool: string, kind: RegistrationKind, 
/**
 * Milliseconds since 1970.
 */
at: number, };

export type RegistrationKind = "registered" | "unregistered";

/**
 * `saving` is the healthy state and `memory` is `persist: false`. In the others, capture goes on and saving is retried.
 */
export type StorageState = "saving" | "memory" | "blocked" | "full" | "cleared";

/**
 * `restore`: stored calls were read, or a removal was undone. `sync`: another tab wrote. `storage`: `storage` changed.
 */
export type ChangeReason = "start" | "add" | "update" | "remove" | "clear" | "import" | "restore" | "sync" | "storage";

/**
 * What an import is about to do.
 */
export type ImportPlan = { 
/**
 * Every call of the file, oldest first, whether or not the log has it already.
 */
ids: Array<string>, 
/**
 * How many are new.
 */
added: number, 
/**
 * How many of the oldest calls would go to make room. An imported call is as old as its import.
 */
pushedOut: number, };

/**
 * What becomes of personal data in a file that leaves the browser.
 */
export type Personal = "replace" | "keep";

/**
 * What goes into an exported recording.
 */
export type ExportChoices = { 
/**
 * Only these calls, each with the actions since the call before it. A flow whose calls are all chosen is whole.
 */
ids?: Array<string>, 
/**
 * Only these flows, whole, beside any `ids`.
 */
flows?: Array<string>, note?: string, 
/**
 * Saved in the file, for its replays.
 */
ignore?: Array<string>, personal?: Personal, 
/**
 * Indentation; 2 by default.
 */
space?: number, };

/**
 * What is recorded beside the calls. Each is on unless it is `false`.
 */
export type RecordingOptions = { actions: boolean, requests: boolean, bodies: boolean, console: boolean, text: boolean, };
