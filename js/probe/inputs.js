// What kind of control an element is. Rust decides from its traits whether it is secret.

/** @import { InputTraits } from '../generated/model.js' */
import { elementsInFrames } from './tree.js';

const TYPED_TYPES = ['text', 'search', 'url', 'tel', 'email', 'password', 'number', 'textarea'];
const BUTTON_TYPES = ['button', 'submit', 'reset', 'image'];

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
    autocomplete: element.getAttribute('autocomplete') ?? '',
  };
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
