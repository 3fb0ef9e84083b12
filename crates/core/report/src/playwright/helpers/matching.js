// Comparing what the page gives with what was recorded.

import { literally, scrub, withoutSecrets } from './secrets.js';
import { REPLAY } from './test.js';

export const ANYTHING = Symbol('anything');
export const MASKED = Symbol('masked');
/** When the current step was recorded, and how far the page's clock is from the real one. */
export const clocks = { recordedOn: 0, shift: 0 };

export function isObject(value) {
  return typeof value === 'object' && value !== null && !(value instanceof RegExp);
}

/** Matches a text made of these literal parts and patterns. */
export function like(...parts) {
  const source = (part, at) => {
    if (part?.recordedDate) return `(?<date${at}>${REPLAY.dateOrTime})`;
    return part instanceof RegExp ? `(?:${part.source})` : literally(String(part));
  };
  const pattern = new RegExp(`^${parts.map(source).join('')}$`, 's');
  const hasDates = (groups) =>
    parts.every((part, at) => !part?.recordedDate || followsClock(part.recordedDate, groups[`date${at}`]));
  const test = (text) => Boolean(pattern.exec(text)) && hasDates(pattern.exec(text).groups);
  const words = parts
    .map((part) => part?.recordedDate ?? part?.words ?? (part instanceof RegExp ? '…' : part))
    .join('');
  return Object.defineProperties(pattern, { test: { value: test }, toString: { value: () => words } });
}

/** A stand-in does not show in which case the page had written the value. */
export function inAnyCase(words) {
  return Object.assign(
    new RegExp(literally(words).replace(/\p{L}/gu, (it) => `[${it.toLowerCase()}${it.toUpperCase()}]`)),
    { words },
  );
}

/** A date or a time that is as recorded, or has moved as far as the clock has, as one from the server does. */
export function movingDate(recordedDate) {
  return { recordedDate };
}

function followsClock(recorded, live) {
  const [DAY_MS, DAY_MINUTES] = [86_400_000, 1440];
  const minutesOf = (text) => {
    const [, hour, minute, half] = /(\d\d?):(\d\d)(?:[\d:.]*\s?([ap])\.?m)?/i.exec(text) ?? [];
    return (half ? (hour % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour)) * 60 + Number(minute);
  };
  const dayOf = (text, isDayFirst) => {
    const date = text.replace(/(T|,? (at )?|^)\d\d?:\d\d.*/, '');
    const [first, second, third] = date.match(/\d+/g)?.map(Number) ?? [];
    const month = 'JanFebMarAprMayJunJulAugSepOctNovDec'.match(/.../g).findIndex((name) => date.includes(name));
    if (month >= 0) return Date.UTC(second ?? 2000, month, first) / DAY_MS;
    if (first >= 1000) return Date.UTC(first, second - 1, third) / DAY_MS;
    return (isDayFirst ? Date.UTC(third, second - 1, first) : Date.UTC(third, first - 1, second)) / DAY_MS;
  };
  const follows = (now) => {
    const minutes = minutesOf(live) - minutesOf(recorded);
    const lag = (minutes - Math.trunc((now - clocks.recordedOn) / 60_000) + 1) % DAY_MINUTES;
    if (minutes) return (lag + DAY_MINUTES) % DAY_MINUTES <= 2;
    const days = Math.floor(now / DAY_MS) - Math.floor(clocks.recordedOn / DAY_MS);
    return days !== 0 && [false, true].some((order) => dayOf(live, order) - dayOf(recorded, order) === days);
  };
  return (
    live === recorded ||
    (live.includes(':') === recorded.includes(':') && [0, clocks.shift].some((shift) => follows(Date.now() + shift)))
  );
}

export function inAnyOrder(items) {
  return Object.defineProperty(items, 'inAnyOrder', { value: true });
}

export function fits(actual, expected) {
  if (expected === ANYTHING) return true;
  if (expected === MASKED) return actual != null && actual !== '';
  if (expected instanceof RegExp) return actual != null && !isObject(actual) && expected.test(actual);
  if (!isObject(expected) || !isObject(actual)) return actual === expected;
  if (Array.isArray(actual) !== Array.isArray(expected)) return false;
  const sorted = inOrderOf(expected, actual);
  return Object.keys({ ...sorted, ...expected }).every((key) => fits(sorted[key], expected[key]));
}

function inOrderOf(expected, actual) {
  if (!expected.inAnyOrder || !Array.isArray(actual)) return actual;
  const rest = [...actual];
  const take = (wanted) =>
    rest.splice(
      Math.max(
        0,
        rest.findIndex((item) => fits(item, wanted)),
      ),
      1,
    );
  return [...expected.flatMap(take), ...rest];
}

/**
 * `actual` as a failure may print it. What fits is `expected` itself. A value that differs is shown only where the
 * recording has an unmasked one, since anything else may be a secret.
 */
export function disclose(actual, expected) {
  if (fits(actual, expected)) return expected;
  if (isObject(actual)) {
    const wanted = isObject(expected) ? expected : {};
    const shown = Object.entries(inOrderOf(wanted, actual)).map(([key, member]) => [
      key,
      disclose(member, wanted[key]),
    ]);
    const absent = Object.entries(wanted).filter(([key, member]) => member === ANYTHING && !(key in actual));
    return Array.isArray(actual) ? shown.map(([, item]) => item) : Object.fromEntries([...shown, ...absent]);
  }
  if (actual == null || typeof actual === 'boolean') return actual;
  if (expected === undefined || expected === MASKED || isObject(expected)) return `[a ${typeof actual}]`;
  return typeof actual === 'string' ? scrub(actual) : actual;
}

/** A value with each pattern as its words, so that a failure prints what was recorded. */
export function inWords(value) {
  if (value instanceof RegExp) return withoutSecrets(String(value));
  if (Array.isArray(value)) return value.map(inWords);
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, inWords(member)]));
}
