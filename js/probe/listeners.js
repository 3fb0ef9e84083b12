// Who is told of observations, and what they ask to have read.

/** @import { Observation, Watch } from '../generated/flow.js' */
import { attempt } from './guest.js';

/** @typedef {{ tell: (observation: Observation) => void, watch: Watch | null }} Listener */

/** @type {Set<Listener>} */
export const listeners = new Set();

/** `watch` is the most that any listener asks for, or `null` between steps. `driven`: a replay is running. */
export const mode = { watch: /** @type {Watch | null} */ (null), driven: false };

/** @param {Observation} observation */
export function report(observation) {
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
  };
}
