// Who is told of observations, and what they ask to have read.

/** @import { Observation, Watch } from '../generated/flow.js' */
import { attempt } from './guest.js';

/** @typedef {{ tell: (observation: Observation) => void, watch: Watch | null }} Listener */

/** @type {Set<Listener>} */
export const listeners = new Set();

const MAX_OPENING_TROUBLES = 50;

/**
 * `watch` is the most that any listener asks for, or `null` between steps. `driven`: a replay is running.
 * `actedAt` is the time of a person's latest action.
 */
export const mode = { watch: /** @type {Watch | null} */ (null), driven: false, actedAt: -Infinity };

/** What went wrong before the document's first step, for a replay that starts in it. @type {Observation[]} */
export const openingTroubles = [];

/** @param {Observation} observation */
function keepIfTrouble(observation) {
  if (observation.saw === 'error' || observation.saw === 'failure') openingTroubles.push(observation);
  if (observation.saw !== 'request' || !observation.done) return;
  const { request } = observation;
  if (request.failure || Number(request.status) >= 400) openingTroubles.push({ saw: 'failure', request });
}

/** @param {Observation} observation */
export function report(observation) {
  if (observation.saw === 'action') mode.actedAt = performance.now();
  if (mode.watch?.opening && !mode.driven && openingTroubles.length < MAX_OPENING_TROUBLES) keepIfTrouble(observation);
  for (const listener of listeners) attempt(() => listener.tell(observation));
}

/** @returns {Watch | null} */
export function combinedWatch() {
  const watches = [...listeners].flatMap(({ watch }) => watch ?? []);
  if (watches.length === 0) return null;
  return {
    requests: watches.some((watch) => watch.requests),
    console: watches.some((watch) => watch.console),
    bodyBytes: Math.max(...watches.map((watch) => watch.bodyBytes)),
    texts: Math.max(...watches.map((watch) => watch.texts)),
    opening: watches.some((watch) => watch.opening),
  };
}
