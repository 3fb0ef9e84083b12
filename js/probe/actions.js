// Sees what a person does. The browser also trusts events that a script or an agent causes, so each needs more proof.

/** @import { Gesture, Point, Target } from '../generated/model.js' */
import { describeTarget } from './describe.js';
import { attempt, later, listen } from './guest.js';
import { controlType, isCheckable, isRichText, isSelect, noteTyping, takesTyping } from './inputs.js';
import { mode, report } from './listeners.js';
import { flush } from './mutations.js';
import { CONTROLS } from './names.js';
import { collapse } from './text.js';
import { documentIn, isElement, isOurs, rootOf, windowOf } from './tree.js';

const DRAG_PIXELS = 12;
const ICON_PIXELS = 64;
/** How long a browser counts a person as active after their input. */
const ACTIVATION_MS = 5000;
const CLICKED_BY_ENTER = 'button, a[href], summary, input[type=button], input[type=submit], input[type=reset]';

/** The element that a pointer or a key last touched. @type {Element | undefined} */
let touched;
/** @type {{ element: Element, x: number, y: number, isOnScrollbar: boolean, selects?: boolean } | undefined} */
let pressed;
/** The field being typed in, so that it is described once. @type {{ element: Element, target: Target } | undefined} */
let typing;
/** The action whose consequences the browser is still dispatching, as a form's submission after Enter. */
let underWay = '';
/** A script's `click()` or `requestSubmit()` is still running. */
let isScriptRunning = false;

/** @param {Window} realm */
export function watchActions(realm) {
  // A microtask runs between two listeners only if no script dispatched the event.
  const noteScript = () => {
    isScriptRunning = true;
    queueMicrotask(() => (isScriptRunning = false));
  };
  listen(realm, 'click', (event) => event.isTrusted || noteScript());
  listen(realm, 'submit', noteScript);
  listen(realm, 'blur', () => later(() => attempt(() => noteForeignFrame(realm.document))), false);
  /** @type {Record<string, (event: any, element: Element) => void>} */
  const handlers = {
    pointerdown: onPointerDown,
    pointerup: onPointerUp,
    pointercancel: () => (pressed = undefined),
    selectstart: () => pressed && Object.assign(pressed, { selects: true }),
    dragstart: (_, element) => reportUnrepeatable(element, 'a drag'),
    drop: (event, element) => event.dataTransfer?.files.length && reportUnrepeatable(element, 'a file drop'),
    keydown: onKeyDown,
    keyup: () => (underWay = ''),
    beforeinput(event, element) {
      touched = element;
      noteTyping(event.composedPath()[0]);
    },
    input: onInput,
    click: onClick,
    submit: onSubmit,
  };
  for (const [type, handle] of Object.entries(handlers)) {
    listen(realm, type, (/** @type {Event} */ event) => {
      if (!event.isTrusted || mode.driven || isScriptRunning) return;
      const path = event.composedPath().filter(isElement);
      const element = path.find((inner) => inner.matches(CONTROLS)) ?? path.find(isIcon) ?? path[0];
      if (element && !path.some(isOurs)) handle(event, element);
    });
  }
}

/** Of a click in a frame of another origin, the page sees only that the focus goes there. @param {Document} page */
function noteForeignFrame(page) {
  let focused = page.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  if (!focused?.matches('iframe') || documentIn(focused) || mode.driven || !navigator.userActivation?.isActive) return;
  // A frame may also take the focus by itself, just after an action in the page.
  if (focused.matches(':hover') || performance.now() - mode.actedAt > ACTIVATION_MS)
    reportUnrepeatable(focused, 'a click');
}

/** The shapes of an icon are one thing to a person, and those of a chart are not. @param {Element} element */
const isIcon = (element) => element.localName === 'svg' && element.getBoundingClientRect().width <= ICON_PIXELS;

/** Where on it a person clicks decides the value. @param {Element} element */
const isSliderTrack = (element) =>
  !element.matches(CONTROLS) && [element, element.parentElement].some((it) => it?.matches(':has(> [role=slider])'));

/** @param {Element} element @param {Gesture} gesture */
function reportAction(element, gesture) {
  if (gesture.action !== 'edit') typing = undefined;
  flush();
  const form = /** @type {HTMLInputElement} */ (element).form ?? element.closest('form');
  report({ saw: 'action', gesture, form: form?.getAttribute('toolname') ?? undefined });
  underWay = gesture.action;
  // A key's consequences may come in a later task, so they last until it is released.
  if (gesture.action !== 'key') later(() => (underWay = ''));
}

/** @param {Element} element @param {string} what */
function reportUnrepeatable(element, what) {
  reportAction(element, { action: 'unrepeatable', target: describeTarget(element), what });
}

/** @param {PointerEvent} event @param {Element} element */
function onPointerDown({ button, clientX, clientY }, element) {
  touched = element;
  underWay = '';
  const { clientWidth, scrollHeight, clientHeight } = element;
  const isOnScrollbar = scrollHeight > clientHeight && clientX >= element.getBoundingClientRect().left + clientWidth;
  pressed = button === 0 ? { element, x: clientX, y: clientY, isOnScrollbar } : undefined;
}

/** @param {PointerEvent} event @param {Element} element */
function onPointerUp({ clientX, clientY }, element) {
  const start = pressed;
  pressed = undefined;
  if (!start) return;
  const least = start.element.closest('[role=slider]') ? 1 : DRAG_PIXELS;
  if (Math.hypot(clientX - start.x, clientY - start.y) < least) return;
  // A range input gives its own event, and a hand may slip within a button.
  if (controlType(start.element) || (start.element === element && element.matches(CONTROLS))) return;
  const selectsText = start.selects && windowOf(element).getSelection()?.type === 'Range';
  if (selectsText || start.isOnScrollbar) underWay = 'selection';
  else reportUnrepeatable(start.element, 'a drag');
}

/** @param {MouseEvent} event @param {Element} element */
function onClick(event, element) {
  // The browser passes a label's click on to its control.
  const { control } = /** @type {Partial<HTMLLabelElement>} */ (element);
  if (control) touched = control;
  if (control || ['key', 'unrepeatable', 'selection'].includes(underWay)) return;
  // The browser itself clicks the button of a form that an agent submits.
  const isByAgent = event.detail === 0 && element !== touched && element.closest('form[toolautosubmit]');
  if (isByAgent && !isCheckable(element)) return;
  /** @param {Point} [point] */
  const reportClick = (point) =>
    reportAction(element, { action: 'click', target: describeTarget(element), point, double: event.detail === 2 });
  if (isCheckable(element)) {
    reportAction(element, { action: 'check', target: describeTarget(element), checked: element.checked });
  } else if (element.localName === 'canvas' || isSliderTrack(element)) {
    const { left, top } = element.getBoundingClientRect();
    // A browser rounds a click's place down, so rounding up gives the same place again.
    reportClick({ x: Math.ceil(event.clientX - left), y: Math.ceil(event.clientY - top) });
  } else if (!controlType(element) || takesTyping(element)) {
    reportClick();
  }
}

/** @param {KeyboardEvent} event @param {Element} control */
function onKeyDown(event, control) {
  const element = /** @type {Element} */ (event.composedPath()[0]);
  const { key } = event;
  touched = control;
  underWay = '';
  const steers = key.startsWith('Arrow') || (key === ' ' && element.matches('body, canvas'));
  if (event.isComposing || (!steers && ((key !== 'Enter' && key !== 'Escape') || event.repeat))) return;
  if (key === 'Enter' && element.matches(CLICKED_BY_ENTER)) return;
  const reportKey = () => reportAction(element, { action: 'key', target: describeTarget(element), key });
  const isForCanvas = steers && element.matches('body:has(canvas), canvas');
  const isForText = controlType(element) === 'textarea' || isRichText(element);
  if (key === 'Escape' || isForCanvas || (key === 'Enter' && !isForText)) return reportKey();
  if (event.shiftKey) return;
  // Here Enter is a new line and an arrow scrolls, unless the page takes the key. What it does next belongs to that step.
  Object.defineProperty(event, 'preventDefault', {
    configurable: true,
    writable: true,
    value() {
      if (!event.defaultPrevented) attempt(reportKey);
      Event.prototype.preventDefault.call(event);
    },
  });
}

/** @param {Event} event */
function onInput(event) {
  const element = /** @type {HTMLInputElement} */ (event.composedPath()[0]);
  const type = controlType(element);
  if (type === 'file') return reportUnrepeatable(element, 'a choice of files');
  const isTouched = touched === element || (touched?.contains(element) && element === rootOf(element).activeElement);
  if (['checkbox', 'radio'].includes(type) || !(isTouched || element.matches(':autofill'))) return;
  if (takesTyping(element)) touched = undefined;
  if (isSelect(element)) return reportSelection(element);

  if (typing?.element !== element) typing = { element, target: describeTarget(element) };
  // biome-ignore lint/performance/useDomNodeTextContent: only `innerText` has the line breaks that were typed
  const value = isRichText(element) ? element.innerText : element.value;
  reportAction(element, { action: 'edit', target: typing.target, value });
}

/** @param {HTMLSelectElement} select */
function reportSelection(select) {
  const options = [...select.selectedOptions];
  const [values, labels] = [options.map(({ value }) => value), options.map(({ label }) => collapse(label))];
  reportAction(select, { action: 'select', target: describeTarget(select), values, labels });
}

/** @param {SubmitEvent & { agentInvoked?: boolean }} event */
function onSubmit(event) {
  if (underWay || event.agentInvoked || !navigator.userActivation?.isActive) return;
  const form = /** @type {Element} */ (event.target);
  reportAction(form, { action: 'submit', target: describeTarget(form) });
}
