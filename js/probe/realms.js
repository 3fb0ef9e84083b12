// Brings each window, document and open shadow root of the page under watch, once.

import { watchActions } from './actions.js';
import { watchFields } from './emptied.js';
import { attempt, listen, wrapMethod } from './guest.js';
import { mode } from './listeners.js';
import { hasAnswers, watchErrors, wrapMessages } from './messages.js';
import { noteLoaded, observeMutations, updateMutations } from './mutations.js';
import { watchRequests } from './requests.js';
import { documentIn, isOurs } from './tree.js';
import { watchUnrecordedInput } from './unrecorded.js';

/** @typedef {Window & typeof globalThis} Realm */

/** A frame keeps its `window` across a navigation, so a realm is known by its own `Object`. @type {WeakSet<object>} */
const adopted = new WeakSet();
/** Each window, with the undos of what is wrapped only during a step. @type {Map<Realm, (() => void)[]>} */
const realms = new Map();

/** @param {Realm} realm */
export function adoptWindow(realm) {
  if (adopted.has(realm.Object)) return;
  adopted.add(realm.Object);
  watchFields(realm);
  watchActions(realm);
  watchUnrecordedInput(realm);
  watchErrors(realm);
  watchRequests(realm);
  wrapMethod(realm.Element.prototype, 'attachShadow', (call, _, host) => {
    const root = call();
    if (root.mode === 'open' && !isOurs(host)) attempt(() => adoptRoot(root));
    return root;
  });
  for (const known of realms.keys()) if (known.closed) realms.delete(known);
  realms.set(realm, isWrapping() ? wrapMessages(realm) : []);
}

/** A new frame has its window before it loads, so its first requests are seen. Another origin's window throws. */
export function adoptNewFrames() {
  for (let at = 0; at < window.length; at++) attempt(() => adoptWindow(/** @type {Realm} */ (window[at])));
}

/** For a root whose parsing is over. @param {Document | ShadowRoot} root */
export function adoptRoot(root) {
  if (adopted.has(root)) return;
  adopted.add(root);
  observeMutations(root);
  listen(root, 'load', (/** @type {Event} */ event) => {
    const loaded = adoptFrame(/** @type {Element} */ (event.target));
    if (loaded) noteLoaded(loaded);
  });
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
  while (walker.nextNode()) {
    const { shadowRoot } = /** @type {Element} */ (walker.currentNode);
    if (shadowRoot && !isOurs(shadowRoot.host)) adoptRoot(shadowRoot);
  }
  root.querySelectorAll('iframe, frame').forEach(adoptFrame);
}

/** @param {Element} element */
function adoptFrame(element) {
  const inner = documentIn(element);
  if (!inner?.defaultView) return undefined;
  adoptWindow(inner.defaultView);
  adoptRoot(inner);
  return inner;
}

const isWrapping = () => mode.watch !== null || hasAnswers();

/** Follows a change of `mode.watch`, or of the answers for dialogs. */
export function updateRealms() {
  updateMutations();
  for (const [realm, undos] of realms) {
    undos.forEach(attempt);
    realms.set(realm, (isWrapping() && attempt(() => wrapMessages(realm))) || []);
  }
}
