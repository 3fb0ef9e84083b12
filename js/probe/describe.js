// Describes an element in several ways, so that a replay finds it in a later build.

/** @import { Target } from '../generated/model.js' */
import { controlType, traitsOf } from './inputs.js';
import { labelOf, nameOf, roleOf, rowTextsOf, wordsOf } from './names.js';
import { frameAround, rootOf } from './tree.js';

const TEST_IDS = ['data-testid', 'data-test-id', 'data-test', 'data-cy', 'data-qa'];
/** Frameworks number their ids, as in `:r1:`, `_r_1_` or `mat-input-3`. */
const GENERATED_ID = /[:«]|^_r_|\d{3}|[\da-f]{8}|^(mat|mui|cdk|radix|headlessui|react|ember|v)-.*\d/i;
const MAX_COMPARED = 20;

/** @param {Element} element @returns {Target} */
export function describeTarget(element) {
  const attribute = TEST_IDS.find((name) => element.hasAttribute(name));
  const name = nameOf(element);
  const text = controlType(element) || element.matches('html, body') ? undefined : wordsOf(element);
  const label = labelOf(element);
  const frames = [];
  for (let frame = frameAround(element); frame; frame = frameAround(frame)) frames.unshift(selectorsOf(frame));
  return {
    testId: attribute ? { attribute, value: element.getAttribute(attribute) ?? '' } : undefined,
    role: roleOf(element),
    name,
    label,
    text: text === name ? undefined : text,
    near: hasTwin(element, name) ? rowTextsOf(element)[0] : undefined,
    css: selectorsOf(element),
    frames,
    input: traitsOf(element),
  };
}

/** Whether another element has the same tag and words. @param {Element} element @param {string | undefined} name */
function hasTwin(element, name) {
  if (element.childElementCount > MAX_COMPARED) return false;
  const { textContent } = element;
  const type = controlType(element);
  let compared = 0;
  for (const other of rootOf(element).querySelectorAll(CSS.escape(element.localName))) {
    if (other === element || other.childElementCount !== element.childElementCount) continue;
    if (other.textContent !== textContent || controlType(other) !== type) continue;
    if (other.getAttribute('name') === element.getAttribute('name') && nameOf(other) === name) return true;
    if (++compared === MAX_COMPARED) break;
  }
  return false;
}

/** A selector for each shadow host on the way, then one for the element. @param {Element} element @returns {string[]} */
function selectorsOf(element) {
  const { host } = /** @type {Partial<ShadowRoot>} */ (rootOf(element));
  return [...(host?.nodeType ? selectorsOf(host) : []), selectorOf(element)];
}

/** @param {Element} element @returns {string} */
export function selectorOf(element) {
  const tag = CSS.escape(element.localName);
  const root = rootOf(element);
  const unique = ownSelectors(element).find((own) => root.querySelectorAll(own).length === 1);
  if (unique || element.matches('html, body')) return tag + (unique ?? '');
  const step = element.matches(':only-of-type') ? tag : `${tag}:nth-of-type(${placeAmongItsType(element)})`;
  if (element.parentElement) return `${selectorOf(element.parentElement)} > ${step}`;
  return `${step}:not(* > *)`;
}

/** @param {Element} element */
function placeAmongItsType(element) {
  let place = 1;
  for (let other = element.previousElementSibling; other; other = other.previousElementSibling) {
    if (other.localName === element.localName) place++;
  }
  return place;
}

/** @param {Element} element */
function ownSelectors(element) {
  const id = element.getAttribute('id');
  /** @param {string} name */
  const has = (name) => {
    const value = element.getAttribute(name);
    return value === null ? '' : `[${name}="${value.replace(/["\\\n\r\f]/g, CSS.escape)}"]`;
  };
  const choice = controlType(element) === 'radio' || controlType(element) === 'checkbox' ? has('value') : '';
  return [id && !GENERATED_ID.test(id) ? `#${CSS.escape(id)}` : '', has('name') && has('name') + choice].filter(
    Boolean,
  );
}
