// Watches the DOM for changes, and holds them back for a moment so that a burst is read once.

import { forgetRuns, noteAdded, reportText } from './appearing.js';
import { attempt, later } from './guest.js';
import { notePassword } from './inputs.js';
import { mode } from './listeners.js';
import { reportLanding } from './navigation.js';
import { isOurs } from './tree.js';

const HOLD_MS = 50;
const CONTENT = { subtree: true, childList: true, characterData: true };
const ATTRIBUTES = {
  subtree: true,
  attributeOldValue: true,
  attributeFilter: ['hidden', 'open', 'class', 'style', 'type'],
};
// A style sheet cannot be asked what a class hid a moment ago, so the usual names stand in.
const HIDING = /(^|[\s_-])(hidden|hide|invisible|d-none|collapsed)(\s|$)|display:\s*none|visibility:\s*hidden/;
const SHOWING = /(^|[\s_-])(show|shown|open|visible|active|expanded)(\s|$)/;

/** @type {MutationObserver} */
let contentObserver;
/** Connected only while a step is open. @type {MutationObserver} */
let attributeObserver;
/** @type {WeakRef<Node>[]} */
let roots = [];
let rootsAtLastSweep = 0;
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
  if (!hasChanges) return;
  hasChanges = false;
  reportLanding();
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
  if (type === 'childList') {
    const { addedNodes } = record;
    if (addedNodes.length > 0) noteAdded(target, readsText ? addedNodes : []);
  } else if (type === 'characterData') {
    if (target.parentNode) noteAdded(target.parentNode, readsText ? [target] : []);
  } else if (isOurs(target)) {
    return;
  } else if (record.attributeName === 'type') {
    if (record.oldValue === 'password') notePassword(/** @type {Element} */ (target));
  } else if (reveals(record)) {
    noteAdded(target, [target]);
  }
  flushSoon();
}

/** @param {MutationRecord} record */
function reveals({ target, attributeName, oldValue }) {
  const element = /** @type {Element} */ (target);
  const value = element.getAttribute(attributeName ?? '');
  if (attributeName === 'hidden') return oldValue !== null && value === null;
  if (attributeName === 'open') return oldValue === null && value !== null;
  if (value === oldValue || element.matches('html, body')) return false;
  const [before, after] = [oldValue ?? '', value ?? ''];
  if (attributeName === 'style' && !/display/.test(before) && /display/.test(after)) return !HIDING.test(after);
  return (HIDING.test(before) && !HIDING.test(after)) || (SHOWING.test(after) && !SHOWING.test(before));
}
