// Does a gesture with synthetic events, in the order in which a browser sends the real ones.

/** @import { Miss } from '../generated/flow.js' */
/** @import { Gesture, Point } from '../generated/model.js' */
import { isMiss, locate } from './find.js';
import { controlType, isRichText } from './inputs.js';
import { collapse } from './text.js';
import { isElement, parentOf, windowOf } from './tree.js';

const FROM_INPUT = { bubbles: true, cancelable: true, composed: true };
const FOCUSABLE = 'a[href], button, input, select, textarea, summary, [tabindex], [contenteditable]';
/** @type {Record<string, number>} */
const KEY_CODES = { Enter: 13, Escape: 27, Backspace: 8, ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40 };

/** @param {Gesture} gesture @returns {Miss | null} */
export function perform(gesture) {
  if (gesture.action === 'unrepeatable') return { why: 'unrepeatable' };
  if (!('target' in gesture)) return navigate(gesture);
  const element = locate(gesture.target);
  if (isMiss(element)) return element;
  element.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  switch (gesture.action) {
    case 'click':
      return click(element, gesture);
    case 'check':
      return isChecked(element) === gesture.checked ? null : click(element);
    case 'edit':
      return edit(element, gesture.value);
    case 'select':
      return choose(/** @type {HTMLSelectElement} */ (element), gesture);
    case 'key':
      return press(element, gesture.key);
    case 'submit':
      return submit(/** @type {HTMLFormElement} */ (element));
  }
}

/** @param {Element} element */
export const isChecked = (element) => /** @type {HTMLInputElement} */ (element).checked;

/** @param {Exclude<Gesture, { target: unknown }>} gesture @returns {Miss | null} */
function navigate(gesture) {
  if (gesture.action === 'address') {
    const url = URL.parse(gesture.to, location.href);
    if (url?.origin !== location.origin) return { why: 'unrepeatable' };
    location.assign(url);
  } else if (gesture.action === 'reload') {
    location.reload();
  } else {
    history[gesture.action]();
  }
  return null;
}

/** @param {HTMLElement} element @param {{ point?: Point, double?: boolean }} [how] */
function click(element, { point, double } = {}) {
  const view = windowOf(element);
  const { left, top, width, height } = element.getBoundingClientRect();
  const at = { ...FROM_INPUT, view, clientX: left + (point?.x ?? width / 2), clientY: top + (point?.y ?? height / 2) };
  /** @param {string} type */
  const send = (type, buttons = 0) => {
    const init = {
      ...at,
      buttons,
      detail: double ? 2 : 1,
      pointerId: 1,
      pointerType: 'mouse',
      isPrimary: true,
      width: 1,
      height: 1,
    };
    return element.dispatchEvent(new view[type.startsWith('mouse') ? 'MouseEvent' : 'PointerEvent'](type, init));
  };
  for (const type of ['pointerover', 'pointerenter', 'mouseover', 'mouseenter', 'pointermove', 'mousemove']) send(type);
  const sendsMouse = send('pointerdown', 1);
  if (!sendsMouse || send('mousedown', 1)) focusNearest(element);
  send('pointerup');
  if (sendsMouse) send('mouseup');
  send('click');
  if (double) send('dblclick');
  return null;
}

/** @param {Element} element */
export function focusNearest(element) {
  /** @type {Element | null} */
  let focusable = element;
  while (focusable && !focusable.matches(FOCUSABLE)) focusable = parentOf(focusable);
  const focused = element.ownerDocument.activeElement;
  if (focusable && isElement(focusable)) focusable.focus({ preventScroll: true });
  else if (focused && isElement(focused)) focused.blur();
}

/** Gives a field the focus, and selects all that it holds. @param {HTMLElement & { select?: () => void }} element */
export function selectContent(element) {
  element.focus();
  if (isRichText(element)) windowOf(element).getSelection()?.selectAllChildren(element);
  else element.select?.();
}

/** @param {Element} element @param {string} type @param {string} key */
function sendKey(element, type, key) {
  const keyCode = KEY_CODES[key] ?? key.toUpperCase().charCodeAt(0);
  const init = {
    ...FROM_INPUT,
    key,
    code: key in KEY_CODES ? key : key === ' ' ? 'Space' : '',
    keyCode,
    which: keyCode,
  };
  return element.dispatchEvent(new (windowOf(element).KeyboardEvent)(type, init));
}

/** @param {HTMLElement} element @param {string} value @returns {Miss | null} */
function edit(element, value) {
  if (element.matches(':is(input, textarea)[readonly]')) return { why: 'disabled' };
  const view = windowOf(element);
  const lastKey = [...value].at(-1)?.replace('\n', ' ') ?? 'Backspace';
  selectContent(element);
  sendKey(element, 'keydown', lastKey);
  if (isRichText(element)) {
    element.ownerDocument.execCommand(value ? 'insertText' : 'delete', false, value);
  } else {
    // React puts its own `value` on the element, and passes over an event for a value that was set through that.
    Reflect.set(Object.getPrototypeOf(element), 'value', value, element);
    const inputType = value ? 'insertText' : 'deleteContentBackward';
    element.dispatchEvent(new view.InputEvent('input', { bubbles: true, composed: true, inputType, data: value }));
    element.dispatchEvent(new view.Event('change', { bubbles: true }));
  }
  sendKey(element, 'keyup', lastKey);
  return null;
}

/** @param {HTMLSelectElement} select @param {{ values: string[], labels: string[] }} choice @returns {Miss | null} */
function choose(select, { values, labels }) {
  const options = [...(select.options ?? [])];
  const chosen = labels.map((label, at) => {
    const labelled = options.filter((option) => collapse(option.label) === label);
    const hasValue = (/** @type {HTMLOptionElement} */ option) => option.value === values[at];
    return labelled.find(hasValue) ?? labelled[0] ?? options.find(hasValue);
  });
  const missing = labels[chosen.indexOf(undefined)];
  if (missing !== undefined) return { why: 'noOption', label: missing };
  select.focus();
  for (const option of options) option.selected = chosen.includes(option);
  const view = windowOf(select);
  select.dispatchEvent(new view.Event('input', { bubbles: true, composed: true }));
  select.dispatchEvent(new view.Event('change', { bubbles: true }));
  return null;
}

/** A synthetic key has no default action, so that is done here. @param {HTMLElement} element @param {string} key */
function press(element, key) {
  focusNearest(element);
  if (sendKey(element, 'keydown', key)) {
    if (key === 'Escape') closeTopLayer(element.ownerDocument);
    else if (key === 'Enter' && sendKey(element, 'keypress', key)) submitFrom(element);
  }
  sendKey(element, 'keyup', key);
  return null;
}

/** @param {Document} page */
function closeTopLayer(page) {
  const top = [...page.querySelectorAll('dialog:modal, :popover-open')].at(-1);
  if (top?.localName !== 'dialog') return /** @type {HTMLElement | undefined} */ (top)?.hidePopover();
  if (top.dispatchEvent(new Event('cancel', { cancelable: true }))) /** @type {HTMLDialogElement} */ (top).close();
}

/** @param {Element} field */
function submitFrom(field) {
  const { form } = /** @type {HTMLInputElement} */ (field);
  if (!form || field.localName !== 'input') return;
  const controls = /** @type {HTMLInputElement[]} */ ([...Reflect.get(HTMLFormElement.prototype, 'elements', form)]);
  const button = controls.find((control) => control.type === 'submit');
  const fields = controls.filter(
    (control) => control.localName === 'input' && !/^(|hidden|checkbox|radio)$/.test(controlType(control)),
  );
  if (button) button.click();
  else if (fields.length === 1) submit(form);
}

/** A control's name can hide a form's own method. @param {HTMLFormElement} form */
function submit(form) {
  HTMLFormElement.prototype.requestSubmit.call(form);
  return null;
}
