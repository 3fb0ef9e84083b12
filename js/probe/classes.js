// Learns from the page's style sheets which classes can show or hide an element.

import { attempt } from './guest.js';
import { rootOf } from './tree.js';

/** Each rule is read once, and only when a step changes a class or hides an element. */
let rulesLeft = 10_000;
/** How many rules of each sheet have been read. @type {WeakMap<CSSStyleSheet, number>} */
const rulesRead = new WeakMap();
/** @type {Set<string>} */
const displayClasses = new Set();
/** The selectors of the rules that set `display: none`. @type {string[]} */
const hidingSelectors = [];

/** Whether an element has gained or lost such a class. @param {Element} element @param {string} before */
export function hasDisplayClassChanged(element, before) {
  readSheetsOf(element);
  const [old, now] = [before.split(/\s+/), [...element.classList]];
  return [...old, ...now].some((name) => displayClasses.has(name) && old.includes(name) !== now.includes(name));
}

/** @param {Element} element */
export function isHiddenByRule(element) {
  readSheetsOf(element);
  return hidingSelectors.some((selector) => attempt(() => element.matches(selector)));
}

/** @param {Element} element */
function readSheetsOf(element) {
  const { styleSheets, adoptedStyleSheets } = rootOf(element);
  // The sheet of another origin cannot be read.
  for (const sheet of [...(styleSheets ?? []), ...(adoptedStyleSheets ?? [])]) attempt(() => readSheet(sheet));
}

/** @param {CSSStyleSheet} sheet */
function readSheet(sheet) {
  const from = rulesRead.get(sheet) ?? 0;
  if (from === Infinity) return;
  rulesRead.set(sheet, Infinity);
  readRules(sheet.cssRules, from);
  rulesRead.set(sheet, sheet.cssRules.length);
}

/** @param {CSSRuleList} rules */
function readRules(rules, from = 0) {
  for (let at = from; at < rules.length && rulesLeft > 0; at++, rulesLeft--) {
    const { style, selectorText, cssRules } = /** @type {Partial<CSSStyleRule>} */ (rules[at]);
    if (style?.display || style?.visibility) {
      for (const [name] of selectorText?.matchAll(/(?<=\.)[\w-]+/g) ?? []) displayClasses.add(name);
    }
    if (style?.display === 'none' && selectorText && !rules[at]?.parentRule) hidingSelectors.push(selectorText);
    if (cssRules) readRules(cssRules);
  }
}
