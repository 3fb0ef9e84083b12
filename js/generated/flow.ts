// Generated from the Rust types. To write it again: UPDATE_EXPECT=1 cargo test generated
import type { ConsoleLine, Dialog, Gesture, Landing, RecordedRequest, Target, Thrown } from './model.js';

/**
 * One thing that the probe saw. It has no time and no step: whoever receives it gives it both.
 */
export type Observation = { "saw": "action", gesture: Gesture, 
/**
 * The `toolname` of the form in which it was done.
 */
form?: string, } | { "saw": "request", id: number, request: RecordedRequest, done: boolean, } | { "saw": "failure", request: RecordedRequest, } | { "saw": "socketMessage" } | { "saw": "calling", tool: string, } | { "saw": "timer", ms: number, } | { "saw": "parsing", scripts: number, } | { "saw": "driven" } | { "saw": "console", line: ConsoleLine, } | { "saw": "error", error: Thrown, } | { "saw": "dialog", dialog: Dialog, } | { "saw": "text", change: TextChange, } | { "saw": "emptied", id: number, field: Target, } | { "saw": "refilled", id: number, } | { "saw": "navigating", kind: NavigationKind, url: string, driven: boolean, 
/**
 * Nobody has touched the page for a while, so the page does this by itself.
 */
unprompted?: boolean, } | { "saw": "leaving" } | { "saw": "arrived", kind: NavigationKind, url: string, referred: boolean, driven: boolean, } | { "saw": "recorderStarted" } | { "saw": "landed", landing: Landing, };

/**
 * How a tab gets from one document to the next.
 */
export type NavigationKind = "navigate" | "reload" | "back" | "forward";

/**
 * How the page's text changed since the last report. The numbers hold for one document.
 */
export type TextChange = { 
/**
 * The elements that got new content. This alone is reported while text is not watched.
 */
places: Array<number>, shown: Array<ShownText>, 
/**
 * The ids of texts that were shown, and no longer are.
 */
gone: Array<number>, 
/**
 * More appeared than the probe was asked to read.
 */
cut: boolean, removed?: Array<RemovedText>, 
/**
 * The ids of removed texts that have been drawn again.
 */
back?: Array<number>, };

/**
 * A run of visible text, with its white space collapsed.
 */
export type ShownText = { id: number, 
/**
 * The element whose change brought it.
 */
place: number, 
/**
 * The element that holds it, which may later change by itself.
 */
element: number, text: string, };

/**
 * The start of an element that was removed or hidden, a run to a line.
 */
export type RemovedText = { id: number, 
/**
 * The element that lost it, or that was hidden.
 */
place: number, text: string, };

/**
 * What the probe reads while a step runs. It reports actions, errors and navigations at all times.
 */
export type Watch = { requests: boolean, console: boolean, 
/**
 * How much of each body to read. With 0, none is read.
 */
bodyBytes: number, 
/**
 * How many texts to read from one change of the page. With 0, none is read.
 */
texts: number, 
/**
 * The document has had no step, so the probe keeps what goes wrong for the listeners that come later.
 */
opening: boolean, };

/**
 * Why a gesture cannot be done now. It may become possible, so a replay tries again for a while.
 */
export type Miss = { "why": "noFrame" } | { "why": "gone" } | { "why": "ambiguous", count: number, } | { "why": "hidden" } | { "why": "disabled" } | { "why": "covered", by: string, } | { "why": "noOption", label: string, } | { "why": "unrepeatable" };

/**
 * The real input that completes a gesture which the probe has prepared.
 */
export type Aim = { "input": "click", x: number, y: number, 
/**
 * 2 for the second click of a double click.
 */
count: number, } | { "input": "hover", x: number, y: number, } | { "input": "type", text: string, } | { "input": "press", key: string, } | { "input": "done" } | { "input": "missed", miss: Miss, };

export const FULL_WATCH = {"requests":true,"console":true,"bodyBytes":65536,"texts":100,"opening":false};
