// Finds the text that appears. It reads the nodes that changed, and never the whole page.

/** @import { TextChange } from '../generated/flow.js' */
import { report } from './listeners.js';
import { forgetRemovals, readRemovals } from './removed.js';
import { eachRun, holdsProse, isRunVisible, runText } from './text.js';
import { isElement } from './tree.js';

const MAX_PLACES = 200;
const MAX_NODES_IN_PLACE = 200;
/** For each text that may be reported: how many runs are looked at, and how many are followed afterwards. */
const RUNS_PER_TEXT = 3;
const SITE_FURNITURE = 'nav, footer, [role=navigation]';

/** The nodes that each element has got since the last report. @type {Map<Node, Node[]>} */
const added = new Map();
/** The latest runs, which may yet go or be revealed. @type {Map<Node, { id?: number, place: number, element: number, text: string }>} */
const followed = new Map();
/** @type {WeakMap<Node, number>} */
const placeIds = new WeakMap();
let lastId = 0;
let hasSkipped = false;

/** @param {Node} place @param {Iterable<Node>} nodes */
export function noteAdded(place, nodes) {
  const known = added.get(place) ?? [];
  if (added.size < MAX_PLACES) added.set(place, known);
  else hasSkipped ||= !added.has(place);
  for (const node of nodes) {
    if (known.length < MAX_NODES_IN_PLACE) known.push(node);
    else hasSkipped = true;
    if (hasSkipped && known.length === MAX_NODES_IN_PLACE) break;
  }
}

export function forgetRuns() {
  followed.clear();
  forgetRemovals();
}

/** Reports what has changed since the last report. @param {number} limit How many texts to read. */
export function reportText(limit) {
  /** @type {TextChange} */
  const change = { places: [], shown: [], gone: [], cut: limit > 0 && hasSkipped };
  const places = [...added].filter(([place]) => !isElement(place) || holdsProse(place));
  added.clear();
  hasSkipped = false;
  change.places = places.map(([place]) => placeId(place));
  if (limit > 0) {
    // Small changes come first, so that a long list does not push out the message beside it.
    places.sort(([, one], [, other]) => sizeOf(one) - sizeOf(other));
    reviewFollowed(change);
    readPlaces(places, limit, change);
    readRemovals(change, places, placeId);
  }
  const count = change.places.length + change.shown.length + change.gone.length;
  if (count > 0 || change.removed) report({ saw: 'text', change });
}

/** @param {Node} place */
function placeId(place) {
  const id = placeIds.get(place) ?? ++lastId;
  placeIds.set(place, id);
  return id;
}

/** @param {Node[]} nodes */
const sizeOf = (nodes) => nodes.reduce((size, node) => size + 1 + (isElement(node) ? node.childElementCount : 0), 0);

/** @param {TextChange} change */
function reviewFollowed(change) {
  for (const [first, run] of followed) {
    const isSame = first.isConnected && runText(first) === run.text;
    const isShown = isSame && isRunVisible(first);
    if (!isSame) followed.delete(first);
    if (isShown && run.id === undefined) {
      run.id = ++lastId;
      change.shown.push({ ...run, id: run.id });
    } else if (!isShown && run.id !== undefined) {
      change.gone.push(run.id);
      run.id = undefined;
    }
  }
}

/** @param {[Node, Node[]][]} places @param {number} limit @param {TextChange} change */
function readPlaces(places, limit, change) {
  let runsLeft = limit * RUNS_PER_TEXT;
  for (const [place, nodes] of places) {
    /** @param {Node} first @param {string} text */
    const visit = (first, text) => {
      if (followed.has(first)) return true;
      if (runsLeft-- <= 0 || change.shown.length >= limit) return false;
      const run = { place: placeId(place), element: placeId(first.parentNode ?? place), text };
      const id = isRunVisible(first) ? ++lastId : undefined;
      followed.set(first, { id, ...run });
      if (id !== undefined) change.shown.push({ id, ...run });
      return true;
    };
    const enters = place.nodeType === Node.DOCUMENT_NODE ? isPageContent : holdsProse;
    if (!nodes.every((node) => !node.isConnected || eachRun(node, visit, enters))) change.cut = true;
  }
  for (const first of followed.keys()) {
    if (followed.size <= limit * RUNS_PER_TEXT) break;
    followed.delete(first);
  }
}

/** Of a page that has just loaded, the menus say nothing about the step. @param {Element} element */
const isPageContent = (element) => holdsProse(element) && !element.matches(SITE_FURNITURE);
