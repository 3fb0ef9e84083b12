// What the page must know of web storage before the recorder's wasm runs.

import { FLOW_KEY, JOURNAL_KEY } from '../generated/model.js';
import { attempt } from '../probe/guest.js';

/** Browsers allow about five million characters, and a journal takes up to half a million. */
const CROWDED_LENGTH = 4_400_000;

/** Whether an earlier page left a flow or unsaved calls for this one. */
export function isWorkLeft(): boolean {
  const keys = [() => sessionStorage, () => localStorage].flatMap((area) => attempt(() => Object.keys(area())) ?? []);
  return keys.some((key) => key.startsWith(FLOW_KEY) || key.startsWith(JOURNAL_KEY));
}

/** Whether `localStorage` may have no room for a journal. */
export function isLocalStorageCrowded(): boolean {
  const texts = attempt(() => Object.entries(localStorage).flat()) ?? [];
  return texts.reduce((length, text) => length + text.length, 0) > CROWDED_LENGTH;
}
