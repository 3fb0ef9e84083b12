// Knows when the page may be answering input that no action records, and that a replay therefore does not repeat.

import { listen } from './guest.js';

const ANSWER_MS = 50;
const SCROLLING_MS = 300;

/** The latest such input, and the element that it is limited to. @type {{ until: number, within?: Node }} */
let unrecorded = { until: 0 };

/** @param {Window} realm */
export function watchUnrecordedInput(realm) {
  /** @param {number} ms @param {Node} [within] */
  const note = (ms, within) => {
    const now = performance.now();
    if (!within || unrecorded.within || now > unrecorded.until) unrecorded = { until: now + ms, within };
  };
  listen(realm, 'pointerleave', ({ target, isTrusted }) => isTrusted && note(ANSWER_MS, target));
  listen(realm, 'keydown', ({ key }) => key === 'Tab' && note(ANSWER_MS));
  listen(realm, 'blur', () => note(ANSWER_MS), false);
  for (const type of ['wheel', 'touchmove']) listen(realm, type, () => note(SCROLLING_MS));
}

/** @param {Node} place An element that is changing now. */
export const mayAnswerUnrecordedInput = (place) =>
  performance.now() < unrecorded.until && (unrecorded.within?.contains(place) ?? true);
