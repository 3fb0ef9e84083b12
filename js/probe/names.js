// An element's role and name, as a person would say them. It covers the common part of the ARIA rules.

import { controlType, isCheckable, isRichText, labelsOf } from './inputs.js';
import { collapse, eachRun, holdsProse } from './text.js';
import { isElement, parentOf, rootOf } from './tree.js';

/** Longer words are a paragraph, and no name. */
const MAX_NAME_LENGTH = 120;
const MAX_ROW_DEPTH = 6;
const MAX_ROW_RUNS = 20;
const MAX_CAPTION_DEPTH = 3;
const MAX_CAPTION_LENGTH = 40;
const FIELDS = 'input, select, textarea';

export const CONTROLS = `button, a[href], input, select, textarea, summary, label, [role=button], [role=link], [role=tab],
  [role^=menuitem], [role=option], [role=checkbox], [role=radio], [role=switch], [role=treeitem], [role=combobox]`;
const NAMED_BY_CONTENT = /^(button|link|tab|menuitem.*|option|checkbox|radio|switch|treeitem|heading|cell)$/;
const INLINE = /^(a|abbr|b|code|em|i|kbd|mark|s|small|span|strong|sub|sup|time|u)$/;

/** @type {Record<string, string>} */
const TAG_ROLES = { button: 'button', dialog: 'dialog', form: 'form', img: 'img', li: 'listitem', td: 'cell' };
/** @type {Record<string, string>} */
const TYPE_ROLES = {
  checkbox: 'checkbox',
  radio: 'radio',
  range: 'slider',
  number: 'spinbutton',
  search: 'searchbox',
  'select-one': 'combobox',
  'select-multiple': 'listbox',
};

/** @param {Element} element @returns {string | undefined} */
export function roleOf(element) {
  const given = element.getAttribute('role')?.trim().split(' ')[0];
  if (given) return given;
  const type = controlType(element);
  if (/^(text|email|tel|url|search)$/.test(type) && element.hasAttribute('list')) return 'combobox';
  if (/^(text|email|tel|url|password|textarea)$/.test(type)) return 'textbox';
  if (type) return TYPE_ROLES[type];
  if (element.localName === 'input') return 'button';
  if (element.matches('a[href]')) return 'link';
  return /^h[1-6]$/.test(element.localName) ? 'heading' : TAG_ROLES[element.localName];
}

/** The words inside an element, unless they are too many for a name. @param {Element} element */
export function wordsOf(element) {
  // What a person typed is a value, and changes.
  if (isRichText(element)) return undefined;
  let words = '';
  let nodesLeft = 4 * MAX_NAME_LENGTH;
  /** @param {Node} node @returns {boolean} */
  const read = (node) => {
    if (node.nodeType === Node.TEXT_NODE) words += node.nodeValue;
    if (!isElement(node) || !holdsProse(node)) return true;
    if (node !== element && node.matches('[aria-hidden=true], [hidden]')) return true;
    const gap = INLINE.test(node.localName) ? '' : ' ';
    const own = node === element ? null : (node.getAttribute('aria-label') ?? node.getAttribute('alt'));
    words += gap + (own ?? '');
    const isWhole = own !== null || childrenShown(node).every((child) => nodesLeft-- > 0 && read(child));
    words += gap;
    return isWhole;
  };
  return read(element) ? asName(words) : undefined;
}

/** @param {Element} element @returns {Node[]} */
function childrenShown(element) {
  const slotted = element.localName === 'slot' ? /** @type {HTMLSlotElement} */ (element).assignedNodes() : [];
  return slotted.length > 0 ? slotted : [...(element.shadowRoot ?? element).childNodes];
}

/** @param {string | null | undefined} text */
function asName(text) {
  const name = collapse(text ?? '');
  return name && name.length <= MAX_NAME_LENGTH ? name : undefined;
}

/** @param {Element} element */
const ownLabelOf = (element) => asName(labelsOf(element).map(wordsOf).join(' '));

/** @param {Element} element */
export const labelOf = (element) => ownLabelOf(element) ?? captionOf(element);

/** The words that a person takes for a field's label, though the markup does not tie them to it. @param {Element} field */
function captionOf(field) {
  if (!controlType(field) || isCheckable(field) || field.matches('[aria-label], [aria-labelledby]')) return undefined;
  /** @type {Element | null} */
  let box = field;
  for (let depth = 0; box && depth < MAX_CAPTION_DEPTH; depth++, box = box.parentElement) {
    if (box.querySelectorAll(FIELDS).length > 1) break;
    const before = box.previousElementSibling;
    if (before?.matches(`${FIELDS}, :has(${FIELDS}), button, a, label[for], h1, h2`)) break;
    // An icon font's ligature, such as `search`, is no caption.
    const words = before && !before.matches('i, [class*=icon], [class*=symbols]') ? wordsOf(before) : undefined;
    if (words && words.length <= MAX_CAPTION_LENGTH && /\p{L}/u.test(words)) return words;
  }
  return undefined;
}

/** @param {Element} element */
export function nameOf(element) {
  const attribute = (/** @type {string} */ name) => asName(element.getAttribute(name));
  const namers = attribute('aria-labelledby')?.split(' ') ?? [];
  return (
    asName(
      namers
        .flatMap((id) => rootOf(element).getElementById(id) ?? [])
        .map(wordsOf)
        .join(' '),
    ) ??
    attribute('aria-label') ??
    ownLabelOf(element) ??
    attribute('alt') ??
    (element.localName === 'input' && !controlType(element) ? attribute('value') : undefined) ??
    (NAMED_BY_CONTENT.test(roleOf(element) ?? '') ? wordsOf(element) : undefined) ??
    attribute('title') ??
    attribute('placeholder')
  );
}

/**
 * What tells the row or card that holds an element: its heading, then the words nearest to the element.
 * @param {Element} element
 */
export function rowTextsOf(element) {
  const enters = (/** @type {Element} */ inner) => inner !== element && holdsProse(inner) && !inner.matches('button');
  /** @type {string | undefined} */
  let nearest;
  let row = parentOf(element);
  for (let depth = 0; row && depth < MAX_ROW_DEPTH; depth++, row = parentOf(row)) {
    // From here on, a heading is the list's.
    if (nearest && holdsLookalike(row, element)) break;
    /** @type {{ text: string, isHeading: boolean }[]} */
    const runs = [];
    /** @param {Node} first @param {string} text */
    const visit = (first, text) =>
      runs.push({ text, isHeading: Boolean(parentOf(first)?.closest('h1, h2, h3, h4, h5, h6')) }) < MAX_ROW_RUNS;
    eachRun(row, visit, enters);
    const worded = runs.filter(({ text }) => /\p{L}{2}/u.test(text));
    const heading = worded.find((run) => run.isHeading);
    if (heading) return [heading.text, nearest].flatMap((text) => asName(text) ?? []);
    nearest ??= worded[0]?.text;
  }
  return [nearest].flatMap((text) => asName(text) ?? []);
}

/** @param {Element} row @param {Element} element */
function holdsLookalike(row, element) {
  const { localName, textContent } = element;
  for (const other of row.getElementsByTagName(localName)) {
    if (other !== element && other.textContent === textContent) return true;
  }
  return false;
}
