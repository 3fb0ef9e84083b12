// What kind of control an element is. Rust decides from its traits whether it is secret.

/** @import { InputTraits } from '../generated/model.js' */
import { elementsInFrames, isElement } from './tree.js';

const TYPED_TYPES = ['text', 'search', 'url', 'tel', 'email', 'password', 'number', 'textarea'];
const BUTTON_TYPES = ['button', 'submit', 'reset', 'image'];
const FEWEST_CODE_BOXES = 4;
const MOST_CODE_BOXES = 9;

/** A "show password" button changes an input's type, and not what it holds. @type {WeakSet<Element>} */
const passwords = new WeakSet();
/** @type {Animation[]} */
let hidings = [];

/** @param {Element} element */
export const notePassword = (element) => passwords.add(element);

/** Such as `text`, `checkbox`, `textarea` or `select-one`. Empty for any other element. @param {Element} element */
export function controlType(element) {
  const type = element.matches('input, textarea, select') ? /** @type {HTMLInputElement} */ (element).type : '';
  if (type === 'password') notePassword(element);
  return BUTTON_TYPES.includes(type) ? '' : type;
}

/** @param {Element} element */
export const isRichText = (element) => /** @type {HTMLElement} */ (element).isContentEditable === true;

/** @param {Element} element */
export const takesTyping = (element) => TYPED_TYPES.includes(controlType(element)) || isRichText(element);

/** @param {Element} element @returns {element is HTMLInputElement} */
export const isCheckable = (element) => ['checkbox', 'radio'].includes(controlType(element));

/** @param {Element} element @returns {element is HTMLSelectElement} */
export const isSelect = (element) => element.localName === 'select';

/** A checkbox is empty without its tick. @param {Element} field */
export function isEmptyField(field) {
  if (isCheckable(field)) return !field.checked;
  return !(isRichText(field) ? field.textContent?.trim() : /** @type {HTMLInputElement} */ (field).value);
}

/** @param {Element & Partial<Pick<HTMLInputElement, 'labels'>>} element */
export const labelsOf = (element) => [...(element.labels ?? [])];

/** @param {Element} element @returns {InputTraits | undefined} */
export function traitsOf(element) {
  const type = controlType(element);
  if (!type) return undefined;
  return {
    name: element.getAttribute('name') ?? element.id,
    type: passwords.has(element) ? 'password' : type,
    autocomplete: isCodeBox(element) ? 'one-time-code' : (element.getAttribute('autocomplete') ?? ''),
  };
}

/** One of a row of boxes that take a code, a character each. At most the first of them says so. @param {Element} element */
function isCodeBox(element) {
  const { parentElement: parent } = element;
  const isBeside = (/** @type {Element} */ box) =>
    box.parentElement === parent || box.parentElement?.parentElement === parent?.parentElement;
  const row = [parent, parent?.parentElement]
    .map((around) => around?.getElementsByTagName('input'))
    .find((inputs) => inputs && inputs.length >= FEWEST_CODE_BOXES);
  const boxes = row && row.length <= MOST_CODE_BOXES ? [...row].filter((box) => takesTyping(box) && isBeside(box)) : [];
  const [first, ...others] = boxes;
  if (!first || boxes.length < FEWEST_CODE_BOXES || !boxes.some((box) => box === element)) return false;
  const isAnnounced = first.autocomplete === 'one-time-code';
  return others.every(
    ({ maxLength, name, value }) =>
      maxLength === 1 || (isAnnounced && value.length <= 1 && withoutDigits(name) === withoutDigits(first.name)),
  );
}

const withoutDigits = (/** @type {string} */ name) => name.replace(/\d+/g, '');

/** The editors that a person has typed in. Their text is a value, which may be secret. @type {WeakSet<Element>} */
const typedEditors = new WeakSet();
/** Asking whether a node is editable may cost the page a style pass. */
let hasTypedEditors = false;

/** @param {Element} element */
export function noteTyping(element) {
  if (!isRichText(element)) return;
  typedEditors.add(element);
  hasTypedEditors = true;
}

/** @param {Node} node */
export function isTypedText(node) {
  if (!hasTypedEditors) return false;
  let element = isElement(node) ? node : node.parentElement;
  while (element?.isContentEditable && !typedEditors.has(element)) element = element.parentElement;
  return element !== null && typedEditors.has(element);
}

const textFields = () => elementsInFrames(document).filter((element) => TYPED_TYPES.includes(controlType(element)));

export const inputs = () => textFields().flatMap((field) => traitsOf(field) ?? []);

/** An animation changes no attribute, and needs no leave from a Content Security Policy. @param {InputTraits[]} secret */
export function hideInputs(secret) {
  const keyOf = (/** @type {Partial<InputTraits>} */ { name = '', type = '', autocomplete = '' } = {}) =>
    JSON.stringify([name, type, autocomplete]);
  const keys = new Set(secret.map(keyOf));
  for (const hiding of hidings) hiding.cancel();
  hidings = textFields()
    .filter((field) => keys.has(keyOf(traitsOf(field))))
    .map((field) => field.animate({ opacity: [0, 0] }, { duration: 0, fill: 'forwards' }));
}
