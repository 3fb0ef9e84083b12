// Finds the text that goes away. It reads only the nodes that were removed or hidden, and those that came with them.

/** @import { TextChange } from '../generated/flow.js' */
import { eachRun, holdsProse } from './text.js';
import { isElement } from './tree.js';

/** How many removals are reported at once, and how many are followed in case they come back. */
const MAX_REMOVALS = 20;
const MAX_FOLLOWED_REMOVALS = 100;
const MAX_LOSING_PLACES = 200;
const MAX_COMPARED_NODES = 600;
/** The first runs of a row or a dialog are enough to know it by. */
const LINES_PER_REMOVAL = 4;
/** These go when their time is up or the pointer moves, whatever a step does. */
const PASSING = '[role=tooltip], [class*=tooltip i], [class*=toast i], [class*=snack i], [data-sonner-toast]';

/** What each element has lost since the last report, and how many more nodes that is than it has got. */
const lost = /** @type {Map<Node, { lists: Iterable<Node>[], count: number, surplus: number }>} */ (new Map());
/** The text of each removal that has not come back, by its id. @type {Map<number, string>} */
const absent = new Map();
let lastRemovalId = 0;

const withoutSpace = (/** @type {string} */ text) => text.replace(/\s+/g, '');

/** @param {Node} node */
const contentOf = (node) =>
  withoutSpace(((isElement(node) && !node.firstChild && node.shadowRoot) || node).textContent ?? '');

/** @param {Node} place @param {NodeList | Node[]} nodes @param {number} gained How many nodes it got in their place. */
export function noteRemoved(place, nodes, gained) {
  let loss = lost.get(place);
  if (!loss) {
    if (nodes.length === 0 || lost.size >= MAX_LOSING_PLACES) return;
    loss = { lists: [], count: 0, surplus: 0 };
    lost.set(place, loss);
  }
  if (nodes.length > 0 && loss.count < MAX_COMPARED_NODES) loss.lists.push(nodes);
  loss.count += nodes.length;
  loss.surplus += nodes.length - gained;
}

export function forgetRemovals() {
  lost.clear();
  absent.clear();
}

/**
 * Adds to a change what has gone and was not drawn again, and what has come back.
 * @param {TextChange} change
 * @param {[Node, Node[]][]} gains The nodes that each element has got.
 * @param {(place: Node) => number} idOf
 */
export function readRemovals(change, gains, idOf) {
  const losses = [...lost].flatMap(([place, { lists, count, surplus }]) => {
    // A long list that gives way to one as long is a new list, and its new text tells of that.
    if ((count > MAX_REMOVALS && surplus <= 0) || (isElement(place) && !holdsProse(place))) return [];
    const nodes = lists.flatMap((list) => [...list]);
    const isCleared = count === 1 && !place.firstChild;
    const isGone = (/** @type {Node} */ node) =>
      node === place || (!node.isConnected && (isCleared || isElement(node)));
    return nodes.filter(isGone).map((node) => ({ place, node }));
  });
  lost.clear();
  if (losses.length === 0 && absent.size === 0) return;

  const isDrawn = searchOf(gains);
  for (const [id, text] of absent) {
    if (isDrawn(text) && absent.delete(id)) change.back = [...(change.back ?? []), id];
  }
  const neverShown = new Set(gains.flatMap(([, nodes]) => nodes.filter((node) => !node.isConnected)));
  const removed = [];
  for (const { place, node } of losses) {
    if (removed.length >= MAX_REMOVALS) break;
    const content = neverShown.has(node) ? '' : contentOf(node);
    if (!content || isDrawn(content) || [node, place].some((it) => isElement(it) && it.matches(PASSING))) continue;
    const lines = firstLines(node, content);
    const start = withoutSpace(lines.join(''));
    if (/[\p{L}\p{Extended_Pictographic}]/u.test(start) && !isDrawn(start)) {
      absent.set(++lastRemovalId, start);
      removed.push({ id: lastRemovalId, place: idOf(place), text: lines.join('\n') });
    } else if (isElement(node) && losses.length < MAX_COMPARED_NODES) {
      // It was drawn again with a change further on, so the loop comes to its parts.
      losses.push(...[...node.children].slice(0, MAX_COMPARED_NODES).map((child) => ({ place, node: child })));
    }
  }
  if (removed.length > 0) change.removed = removed;
  for (const id of absent.keys()) if (absent.size > MAX_FOLLOWED_REMOVALS) absent.delete(id);
}

/** Gives a test for whether the new nodes hold a text. @param {[Node, Node[]][]} gains */
function searchOf(gains) {
  const nodes = gains.flatMap(([place, own]) => (own.length > MAX_REMOVALS ? [place] : own));
  /** "Deleted Assam" is not the row "Assam", so a text with no parts counts only as a whole. */
  const plain = new Set();
  let composed = '';
  for (const node of nodes.filter(({ isConnected }) => isConnected)) {
    const hasParts = /** @type {Element} */ (node).firstElementChild || /** @type {Element} */ (node).shadowRoot;
    if (hasParts) composed += contentOf(node);
    else plain.add(contentOf(node));
  }
  return (/** @type {string} */ text) => plain.has(text) || composed.includes(text);
}

/** The first runs that follow each other with nothing unseen between them. @param {Node} node @param {string} content */
function firstLines(node, content) {
  /** @type {string[]} */
  const lines = [];
  /** @param {Node} _ @param {string} text */
  const visit = (_, text) =>
    content.includes(withoutSpace(lines.join('') + text)) ? lines.push(text) < LINES_PER_REMOVAL : lines.length === 0;
  /** @param {Element} element */
  const enters = (element) =>
    holdsProse(element) && ((element === node && node.isConnected) || !element.matches('[hidden], svg'));
  eachRun(node, visit, enters);
  return lines;
}
