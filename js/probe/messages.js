// Sees uncaught errors, the console and the browser's dialogs.

/** @import { Dialog, DialogKind } from '../generated/model.js' */
import { attempt, listen, wrapMethod } from './guest.js';
import { mode, report } from './listeners.js';
import { watchResources } from './resources.js';
import { consoleText, describeThrown } from './values.js';

/** The answers that a replay has yet to give. @type {Dialog[] | null} */
let answers = null;
/** The page may have put its own wrapper around an earlier one of ours. */
let isInside = false;

/** @param {Window & typeof globalThis} realm */
export function watchErrors(realm) {
  attempt(() => watchResources(realm));
  /** @param {ErrorEvent} event */
  const onError = ({ error, message, isTrusted }) => {
    // The browser reports a busy `ResizeObserver` so, though nothing threw.
    if (!isTrusted || (!error && message.startsWith('ResizeObserver loop'))) return;
    report({ saw: 'error', error: describeThrown(error ?? message) });
  };
  // An image or a script that fails to load gives an `error` event too, but only in the capture phase.
  listen(realm, 'error', onError, false);
  listen(realm, 'unhandledrejection', (/** @type {PromiseRejectionEvent} */ { reason }) => {
    report({ saw: 'error', error: describeThrown(reason) });
  });
}

/** @param {Dialog[] | null} dialogs */
export function setAnswers(dialogs) {
  answers = dialogs && [...dialogs];
}

export const hasAnswers = () => answers !== null;

/**
 * Wraps the console and the dialogs. They are unwrapped between steps, or DevTools would name our file for each line.
 * @param {Window & typeof globalThis} realm
 * @returns {(() => void)[]} The undos.
 */
export function wrapMessages(realm) {
  if (mode.watch?.opening && !mode.watch.console && !mode.watch.texts && !answers) return [];
  const levels = mode.watch?.console ? /** @type {const} */ (['error', 'warn']) : [];
  const lines = levels.map((level) =>
    wrapOnce(realm.console, level, (call, args) => {
      if (mode.watch?.console) attempt(() => report({ saw: 'console', line: { level, text: consoleText(args) } }));
      return call();
    }),
  );
  const kinds = /** @type {const} */ (['alert', 'confirm', 'prompt']);
  return [...lines, ...kinds.map((kind) => wrapOnce(realm, kind, (call, [message]) => ask(kind, message, call)))];
}

/** @type {typeof wrapMethod} */
const wrapOnce = (owner, name, around) =>
  wrapMethod(owner, name, (call, args, self) => {
    if (isInside) return call();
    isInside = true;
    try {
      return around(call, args, self);
    } finally {
      isInside = false;
    }
  });

/** @param {DialogKind} kind @param {unknown} message @param {() => unknown} show */
function ask(kind, message, show) {
  const answer = answers ? recordedAnswer(kind, answers) : show();
  const accepted = kind === 'alert' || answer === true || typeof answer === 'string';
  const typed = typeof answer === 'string' ? answer : undefined;
  attempt(() => report({ saw: 'dialog', dialog: { kind, message: String(message ?? ''), accepted, answer: typed } }));
  return answer;
}

/** @param {DialogKind} kind @param {Dialog[]} dialogs */
function recordedAnswer(kind, dialogs) {
  const position = dialogs.findIndex((dialog) => dialog.kind === kind);
  const [dialog] = position < 0 ? [] : dialogs.splice(position, 1);
  if (kind === 'confirm') return dialog?.accepted ?? false;
  if (kind === 'prompt') return dialog?.accepted ? (dialog.answer ?? '') : null;
  return undefined;
}
