// Reads text in runs. A run is the text nodes that stand side by side, since frameworks split a sentence into several.

import { documentIn, isElement, isOurs, isVisible, parentOf } from './tree.js';

const NO_PROSE = new Set(['head', 'script', 'style', 'noscript', 'template', 'textarea', 'select', 'datalist']);

/** @param {string} text */
export const collapse = (text) => text.replace(/\s+/g, ' ').trim();

/** @param {Node | null} node @returns {node is CharacterData} */
const isInRun = (node) => node?.nodeType === Node.TEXT_NODE || node?.nodeType === Node.COMMENT_NODE;

/** @param {Element} element */
export const holdsProse = (element) => !NO_PROSE.has(element.localName) && !isOurs(element);

/** @param {Node} first The first node of a run. */
export function runText(first) {
  let text = '';
  for (let node = /** @type {Node | null} */ (first); isInRun(node); node = node.nextSibling) {
    if (node.nodeType === Node.TEXT_NODE) text += node.data;
  }
  return collapse(text);
}

/** @param {Node} first */
export function isRunVisible(first) {
  const parent = parentOf(first);
  return isVisible(parent) && !parent?.matches('details:not([open])');
}

/**
 * Visits the runs in a node, visible or not, until `visit` returns false. Says whether it got to the end.
 * @param {Node} node
 * @param {(first: Node, text: string) => boolean} visit
 * @param {(element: Element) => boolean} enters
 * @returns {boolean}
 */
export function eachRun(node, visit, enters = holdsProse) {
  if (isInRun(node)) {
    let first = node;
    while (isInRun(first.previousSibling)) first = first.previousSibling;
    const text = runText(first);
    return !text || visit(first, text);
  }
  if (isElement(node)) {
    if (!enters(node)) return true;
    const inner = node.shadowRoot ?? documentIn(node);
    if (inner && !eachRun(inner, visit, enters)) return false;
    if (node.localName === 'iframe') return true;
  }
  for (let child = node.firstChild; child; child = child.nextSibling) {
    const continuesRun = isInRun(child) && isInRun(child.previousSibling);
    if (!continuesRun && !eachRun(child, visit, enters)) return false;
  }
  return true;
}

export function visibleText() {
  /** @type {string[]} */
  const texts = [];
  eachRun(document, (first, text) => {
    if (isRunVisible(first)) texts.push(text);
    return true;
  });
  return texts;
}
