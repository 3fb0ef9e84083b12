// Finds the element that a target describes. It would rather find none than the wrong one.

/** @import { Miss } from '../generated/flow.js' */
/** @import { Target } from '../generated/model.js' */
import { attempt } from './guest.js';
import { isCheckable, isEmptyField, labelsOf } from './inputs.js';
import { labelOf, nameOf, roleOf, rowTextsOf, wordsOf } from './names.js';
import { documentIn, elementsIn, isVisible, parentOf } from './tree.js';

/** @typedef {(element: Element) => boolean} Test */

/** What is left of a text without its counts, ids, addresses and placeholders. @param {string | undefined} text */
const shapeOf = (text = '') => text.replace(/\S*[\d@]\S*/g, '#');

/** What a person sees of an element. A styled checkbox hides behind its label. @param {Element} element */
export const facesOf = (element) => [element, ...(isCheckable(element) ? labelsOf(element) : [])].filter(isVisible);

/** @param {Target} target */
function pageOf(target) {
  /** @type {Document | null} */
  let page = document;
  for (const selectors of target.frames ?? []) {
    const [frame] = /** @type {Element[]} */ (page ? selectAll(page, selectors) : []);
    page = frame ? documentIn(frame) : null;
  }
  return page;
}

/** The nearest visible element around a hidden target. A person may have pointed at it. @param {Target} target */
export function visibleAround(target) {
  const page = pageOf(target);
  let element = (page && matchesOf(target, page)[0]) ?? null;
  while (element && !isVisible(element)) element = parentOf(element);
  return element;
}

/** @param {Target} target @returns {HTMLElement | Miss} */
export function locate(target) {
  const page = pageOf(target);
  if (!page) return { why: 'noFrame' };

  const matches = matchesOf(target, page);
  const [element, ...others] = matches.filter((match) => facesOf(match).length > 0);
  if (!element) return { why: matches.length > 0 ? 'hidden' : 'gone' };
  if (others.length > 0) return { why: 'ambiguous', count: others.length + 1 };
  return element.matches(':disabled') ? { why: 'disabled' } : /** @type {HTMLElement} */ (element);
}

/** Whether the page has the field, shown or not, and it holds something. @param {Target} target */
export function isFilled(target) {
  const page = pageOf(target);
  const matches = page ? matchesOf(target, page) : [];
  return matches.length > 0 && !matches.some(isEmptyField);
}

/** @param {Element | Miss} found @returns {found is Miss} */
export const isMiss = (found) => !('nodeType' in found);

/** The first way that finds anything gives the candidates. The others choose among them. @param {Target} target @param {Document} page */
function matchesOf(target, page) {
  const { testId, role, name, label, text, near, css } = target;
  const atPath = selectAll(page, css);
  /** @type {(Test | undefined | '')[]} */
  const described = [
    testId && ((element) => element.getAttribute(testId.attribute) === testId.value),
    name && ((element) => roleOf(element) === role && nameOf(element) === name),
    label && ((element) => labelOf(element) === label),
    text && ((element) => roleOf(element) === role && hasWords(element, text)),
  ];
  const ways = described.filter((way) => typeof way === 'function');
  /** @type {Test} */
  const isInRow = (element) => !near || rowTextsOf(element).some((text) => shapeOf(text) === shapeOf(near));
  /** @type {Test[]} */
  const preferences = [
    (element) => facesOf(element).length > 0,
    ...ways,
    (element) => !near || rowTextsOf(element).includes(near),
    (element) => atPath.includes(element),
  ];

  const elements = elementsIn(page);
  /** @type {Element[]} */
  let unsure = [];
  for (const way of ways) {
    const candidates = preferences.reduce(narrow, elements.filter(way).filter(isInRow));
    if (candidates.length === 1 && candidates.every((element) => facesOf(element).length > 0)) return candidates;
    if (unsure.length === 0) unsure = candidates;
  }
  const fitting = atPath.filter((element) => isInRow(element) && fitsPath(element, target));
  return fitting.length > 0 ? fitting : unsure;
}

/** @param {Element[]} candidates @param {Test} test */
function narrow(candidates, test) {
  const passing = candidates.length > 1 ? candidates.filter(test) : [];
  return passing.length > 0 ? passing : candidates;
}

/** The innermost element with these words, since a click on it reaches the others. @param {Element} element @param {string} words */
function hasWords(element, words) {
  const has = (/** @type {Element} */ other) => wordsOf(other) === words;
  return has(element) && (roleOf(element) !== undefined || ![...element.children].some(has));
}

/**
 * When an element goes, its neighbour may take its place. So other words are accepted only under its own id or name.
 * @param {Element} element
 * @param {Target} target
 */
function fitsPath(element, { role, name, text, css }) {
  if (roleOf(element) !== role) return false;
  if (!/ > |:not\(/.test(css.at(-1) ?? '')) return true;
  if (name) return shapeOf(nameOf(element)) === shapeOf(name);
  return !text || shapeOf(wordsOf(element)) === shapeOf(text);
}

/** @param {Document} page @param {string[]} selectors */
function selectAll(page, selectors) {
  /** @type {ParentNode[]} */
  let roots = [page];
  /** @type {Element[]} */
  let found = [];
  for (const selector of selectors) {
    found = roots.flatMap((root) => attempt(() => [...root.querySelectorAll(selector)]) ?? []);
    roots = found.flatMap((host) => host.shadowRoot ?? []);
  }
  return found;
}

/** Whether `inner` is shown as a part of `outer`. @param {Element} outer @param {Element | null} inner @returns {boolean} */
export const holds = (outer, inner) =>
  inner !== null && (inner === outer || holds(outer, inner.assignedSlot ?? parentOf(inner)));
