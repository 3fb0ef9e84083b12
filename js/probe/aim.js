// Prepares a gesture for the real input events that the CLI sends.

/** @import { Aim } from '../generated/flow.js' */
/** @import { Gesture, Point } from '../generated/model.js' */
import { selectorOf } from './describe.js';
import { facesOf, holds, isMiss, locate, visibleAround } from './find.js';
import { takesTyping } from './inputs.js';
import { CONTROLS } from './names.js';
import { focusNearest, isChecked, perform, selectContent } from './perform.js';
import { frameAround, isOurs, rootOf } from './tree.js';

/** Where to try a box, along each side. The middle comes first. */
const FRACTIONS = [0.5, 0.25, 0.75, 0.02, 0.98];

/** @param {Gesture} gesture @returns {Aim} */
export function aim(gesture) {
  const element = 'target' in gesture ? locate(gesture.target) : undefined;
  if (element && isMiss(element)) {
    const around = element.why === 'hidden' && 'target' in gesture && visibleAround(gesture.target);
    const point = around && !around.matches('html, body') ? aimClick(around) : undefined;
    return point?.input === 'click' ? { ...point, input: 'hover' } : { input: 'missed', miss: element };
  }
  const aimed = element && aimAt(element, gesture);
  if (aimed) return aimed;
  const miss = perform(gesture);
  return miss ? { input: 'missed', miss } : { input: 'done' };
}

/** @param {HTMLElement} element @param {Gesture} gesture @returns {Aim | undefined} */
function aimAt(element, gesture) {
  if (gesture.action === 'check' && isChecked(element) !== gesture.checked) return aimClick(element);
  if (gesture.action === 'click') {
    const aimed = gesture.point ? aimPoint(element, gesture.point) : aimClick(element);
    return aimed?.input === 'click' && gesture.double ? { ...aimed, count: 2 } : aimed;
  }
  if (gesture.action === 'edit' && takesTyping(element) && !element.hasAttribute('readonly')) {
    selectContent(element);
    return { input: 'type', text: gesture.value };
  }
  if (gesture.action !== 'key') return undefined;
  focusNearest(element);
  return { input: 'press', key: gesture.key };
}

/** @param {Element} element @param {Point} at */
function aimPoint(element, at) {
  element.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  const { left, top } = element.getBoundingClientRect();
  const [x, y] = [left + at.x, top + at.y];
  return holds(element, rootOf(element).elementFromPoint(x, y)) ? inTopPage(element, x, y) : undefined;
}

/** Nothing where a real click is not to be had through no fault of the page. @param {Element} element @returns {Aim | undefined} */
function aimClick(element) {
  /** @type {Element | undefined} */
  let cover;
  for (const block of /** @type {const} */ (['nearest', 'center'])) {
    for (const face of facesOf(element)) {
      face.scrollIntoView({ block, inline: 'nearest', behavior: 'instant' });
      const points = pointsOn(face);
      // A click on a plain element, such as a backdrop, was a click on none of its children.
      const own = face.matches(CONTROLS) ? undefined : points.find(({ hit }) => hit === face);
      const point = own ?? points.find(({ hit }) => holds(face, hit));
      if (point) return inTopPage(face, point.x, point.y);
      cover ??= points.find(({ hit }) => hit && !holds(hit, face))?.hit ?? undefined;
    }
  }
  return cover && !isOurs(cover) ? { input: 'missed', miss: { why: 'covered', by: selectorOf(cover) } } : undefined;
}

/** @param {Element} element */
function pointsOn(element) {
  const boxes = [...element.getClientRects()].filter(({ width, height }) => width > 1 && height > 1).slice(0, 2);
  return boxes.flatMap(({ left, top, width, height }) =>
    FRACTIONS.flatMap((across) =>
      FRACTIONS.map((down) => {
        const [x, y] = [left + width * across, top + height * down];
        return { x, y, hit: rootOf(element).elementFromPoint(x, y) };
      }),
    ),
  );
}

/** @param {Element} element @param {number} x @param {number} y @returns {Aim | undefined} */
function inTopPage(element, x, y) {
  const frame = frameAround(element);
  if (!frame) return { input: 'click', x, y, count: 1 };
  const { left, top } = frame.getBoundingClientRect();
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  const outerX = x + left + frame.clientLeft + Number.parseFloat(paddingLeft);
  const outerY = y + top + frame.clientTop + Number.parseFloat(paddingTop);
  return rootOf(frame).elementFromPoint(outerX, outerY) === frame ? inTopPage(frame, outerX, outerY) : undefined;
}
