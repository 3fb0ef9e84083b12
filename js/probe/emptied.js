// Finds the fields that the page empties, as it does with a form that was sent. No event tells of that.

import { describeTarget } from './describe.js';
import { later, listen } from './guest.js';
import { controlType, isEmptyField, isRichText } from './inputs.js';
import { mode, report } from './listeners.js';
import { isOurs } from './tree.js';

const MAX_FOLLOWED_FIELDS = 50;

/** The latest fields that were filled, each with the id of its report while it is empty. */
const filledFields = /** @type {Map<Element, number | undefined>} */ (new Map());
let lastEmptyingId = 0;

/** It must come before the listeners for actions, which ask for a report. @param {Window} realm */
export function watchFields(realm) {
  listen(realm, 'input', (/** @type {Event} */ event) => {
    const path = event.composedPath();
    const field = /** @type {Element} */ (path[0]);
    const id = filledFields.get(field);
    // This input may start a step, and then does not undo the one before.
    if (id !== undefined) later(() => report({ saw: 'refilled', id }));
    filledFields.delete(field);
    if (!isEmptyField(field) && !path.some(isOurs)) followField(field);
  });
  // A script fills a form without events. This one comes before the form is emptied.
  listen(realm, 'reset', (/** @type {Event} */ { target }) => {
    for (const field of /** @type {HTMLFormElement} */ (target).elements) if (!isEmptyField(field)) followField(field);
  });
}

/** @param {Element} field */
function followField(field) {
  const type = controlType(field);
  if (['radio', 'hidden', 'file'].includes(type) || !(type || isRichText(field)) || filledFields.has(field)) return;
  filledFields.set(field, undefined);
  for (const oldest of filledFields.keys()) if (filledFields.size > MAX_FOLLOWED_FIELDS) filledFields.delete(oldest);
}

/** Reports the fields that have been emptied, or filled again, since the last report. */
export function reportFields() {
  for (const [field, id] of filledFields) {
    if (!field.isConnected) {
      filledFields.delete(field);
    } else if (isEmptyField(field) !== (id !== undefined)) {
      filledFields.set(field, id === undefined ? ++lastEmptyingId : undefined);
      if (!mode.watch?.texts) continue;
      if (id === undefined) report({ saw: 'emptied', id: lastEmptyingId, field: describeTarget(field) });
      else report({ saw: 'refilled', id });
    }
  }
}
