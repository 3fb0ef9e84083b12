// Watches the DOM for changes, and holds them back for a moment so that a burst is read once.

import { forgetRuns, noteAdded, reportText } from './appearing.js';
import { hasDisplayClassChanged, isHiddenByRule } from './classes.js';
import { reportFields } from './emptied.js';
import { attempt, later } from './guest.js';
import { isTypedText, notePassword } from './inputs.js';
import { mode } from './listeners.js';
import { reportLanding } from './navigation.js';
import { noteRemoved } from './removed.js';
import { isOurs, isVisible, parentOf } from './tree.js';
import { mayAnswerUnrecordedInput } from './unrecorded.js';

const HOLD_MS = 50;
const MAX_RESTYLED = 100;
const CONTENT = { subtree: true, childList: true, characterData: true };
const ATTRIBUTES = {
  subtree: true,
  attributeOldValue: true,
  attributeFilter: ['hidden', 'open', 'class', 'style', 'type'],
};
// The usual names, which need no style sheet that we can read.
const HIDING = /(^|[\s_-])(hidden|hide|invisible|d-none|collapsed)(\s|$)|display:\s*none|visibility:\s*hidden/;
const SHOWING = /(^|[\s_-])(show|shown|open|visible|active|expanded)(\s|$)/;

/** @type {MutationObserver} */
let contentObserver;
/** Connected only while a step is open. @type {MutationObserver} */
let attributeObserver;
/** @type {WeakRef<Node>[]} */
let roots = [];
let rootsAtLastSweep = 0;
/** The elements that may have been hidden or shown, each with its earlier classes unless it looks hidden. */
const restyled = /** @type {Map<Element, string | undefined>} */ (new Map());
let readsText = false;
let isDue = false;
let hasChanges = false;

/** @param {() => void} onChange */
export function startMutations(onChange) {
  const observer = () =>
    new MutationObserver((records) =>
      attempt(() => {
        records.forEach(noteRecord);
        onChange();
      }),
    );
  contentObserver = observer();
  attributeObserver = observer();
}

/** @param {Document | ShadowRoot} root */
export function observeMutations(root) {
  contentObserver.observe(root, CONTENT);
  if (readsText) attributeObserver.observe(root, ATTRIBUTES);
  if (roots.push(new WeakRef(root)) > 2 * rootsAtLastSweep) {
    roots = roots.filter((known) => known.deref());
    rootsAtLastSweep = roots.length;
  }
}

/** Follows a change of `mode.watch`. */
export function updateMutations() {
  if (readsText === Boolean(mode.watch?.texts)) return;
  readsText = !readsText;
  if (readsText) {
    for (const root of roots.flatMap((known) => known.deref() ?? [])) attributeObserver.observe(root, ATTRIBUTES);
  } else {
    attributeObserver.disconnect();
    restyled.clear();
    forgetRuns();
  }
}

/** All the text of a document that has just loaded is new. @param {Document} loaded */
export function noteLoaded(loaded) {
  if (!readsText) return;
  noteAdded(loaded, [loaded.querySelector('main') ?? loaded, loaded]);
  flushSoon();
}

export function flush() {
  contentObserver.takeRecords().forEach(noteRecord);
  attributeObserver.takeRecords().forEach(noteRecord);
  reportFields();
  if (!hasChanges) return;
  hasChanges = false;
  reportLanding();
  restyled.forEach(noteRestyled);
  restyled.clear();
  reportText(mode.watch?.texts ?? 0);
}

function flushSoon() {
  hasChanges = true;
  if (isDue) return;
  isDue = true;
  later(() => {
    isDue = false;
    attempt(flush);
  }, HOLD_MS);
}

/** @param {MutationRecord} record */
function noteRecord(record) {
  const { type, target } = record;
  if (isTypedText(target)) return;
  if (type === 'childList') {
    const { addedNodes } = record;
    if (addedNodes.length > 0) noteAdded(target, readsText ? addedNodes : []);
    const removedNodes = readsText ? record.removedNodes : [];
    if (removedNodes.length === 0 || !mayAnswerUnrecordedInput(target))
      noteRemoved(target, removedNodes, addedNodes.length);
  } else if (type === 'characterData') {
    if (target.parentNode) noteAdded(target.parentNode, readsText ? [target] : []);
  } else if (isOurs(target)) {
    return;
  } else if (record.attributeName === 'type') {
    if (record.oldValue === 'password') notePassword(/** @type {Element} */ (target));
  } else {
    noteAttribute(/** @type {Element} */ (target), record.attributeName ?? '', record.oldValue);
  }
  flushSoon();
}

/** @param {Element} element @param {string} name @param {string | null} before */
function noteAttribute(element, name, before) {
  const after = element.getAttribute(name);
  if (after === before || element.matches('html, body')) return;
  if (reveals(name, before, after)) return noteAdded(element, [element]);
  if (restyled.size >= MAX_RESTYLED || mayAnswerUnrecordedInput(element)) return;
  // A script often hides again what a style sheet had hidden from the start.
  const isFirstDisplay = name === 'style' && HIDING.test(after ?? '') && !/display/.test(before ?? '');
  if (isFirstDisplay && isHiddenByRule(element)) return;
  if (reveals(name, after, before)) restyled.set(element, undefined);
  else if (name === 'class' && !restyled.has(element)) restyled.set(element, before ?? '');
}

/** @param {string | undefined} classesBefore @param {Element} element */
function noteRestyled(classesBefore, element) {
  const looksHidden = classesBefore === undefined;
  if (!element.isConnected || !(looksHidden || hasDisplayClassChanged(element, classesBefore))) return;
  if (noteIfHidden(element)) return;
  if (!looksHidden) noteAdded(element, [element]);
  // It may be fading out.
  const fades = element.getAnimations().map(({ finished }) => finished);
  const lookAgain = () => readsText && noteIfHidden(element) && flushSoon();
  if (fades.length > 0) Promise.allSettled(fades).then(() => attempt(lookAgain));
}

/** Says whether the element is hidden. A closed dialog may still be fading out. @param {Element} element */
function noteIfHidden(element) {
  const isHidden = element.matches('dialog:not([open])') || !isVisible(element);
  if (isHidden && isVisible(parentOf(element))) noteRemoved(element, [element], 0);
  return isHidden;
}

/** Whether this change of an attribute usually shows an element. @param {string} name @param {string | null} oldValue @param {string | null} value */
function reveals(name, oldValue, value) {
  if (name === 'hidden') return oldValue !== null && value === null;
  if (name === 'open') return oldValue === null && value !== null;
  const [before, after] = [oldValue ?? '', value ?? ''];
  if (name === 'style' && !/display/.test(before) && /display/.test(after)) return !HIDING.test(after);
  return (HIDING.test(before) && !HIDING.test(after)) || (SHOWING.test(after) && !SHOWING.test(before));
}
