// Describes the page's values. It runs no getter and no `toJSON`, which could change the page.

/** @import { Thrown } from '../generated/model.js' */
import { attempt } from './guest.js';

const MAX_DEPTH = 4;
const MAX_MEMBERS = 32;
const MAX_VALUES = 300;
const MAX_ERRORS = 16;
const ERROR_MEMBERS = ['name', 'message', 'stack', 'cause', 'errors'];

/** An error of any frame. @param {unknown} value @returns {value is Error & { errors?: unknown }} */
const isError = (value) => /Error|DOMException/.test(Object.prototype.toString.call(value));

/**
 * The start of a value, as JSON can hold it.
 * @param {unknown} value
 * @returns {unknown}
 */
function preview(value, depth = 0, budget = { left: MAX_VALUES }) {
  if (typeof value === 'function') return '[function]';
  if (typeof value === 'string' || typeof value === 'boolean' || value === null || Number.isFinite(value)) return value;
  if (typeof value !== 'object') return String(value);
  if (isError(value)) return `${value.name}: ${value.message}`;
  const tag = Object.prototype.toString.call(value);
  if (tag === '[object Date]') return Date.prototype.toJSON.call(value);
  if (!Array.isArray(value) && tag !== '[object Object]') return tag;
  if (depth >= MAX_DEPTH || budget.left <= 0) return '[…]';
  const members = dataMembers(value);
  budget.left -= members.length;
  const previews = members.map(([key, member]) => [key, preview(member, depth + 1, budget)]);
  return Array.isArray(value) ? previews.map(([, member]) => member) : Object.fromEntries(previews);
}

/** @param {object} object @returns {[string, unknown][]} */
function dataMembers(object) {
  const keys = Object.keys(Array.isArray(object) ? object.slice(0, MAX_MEMBERS) : object).slice(0, MAX_MEMBERS);
  return keys.map((key) => {
    const property = Object.getOwnPropertyDescriptor(object, key);
    return [key, property?.get ? '[getter]' : property?.value];
  });
}

/** @param {unknown} value */
function valueText(value) {
  const shown = attempt(() => preview(value)) ?? (value === null ? null : '[unreadable]');
  return typeof shown === 'string' ? shown : JSON.stringify(shown);
}

/** The line that a console shows for these arguments. @param {unknown[]} args */
export function consoleText([first, ...rest]) {
  /** @param {string} specifier */
  const fill = (specifier) => {
    if (rest.length === 0) return specifier;
    const value = rest.shift();
    return specifier === '%c' ? '' : valueText(value);
  };
  const start = typeof first === 'string' ? first.replace(/%[sdifoOc]/g, fill) : valueText(first);
  return [start, ...rest.map(valueText)].join(' ');
}

/**
 * @param {unknown} value
 * @param {Set<unknown>} seen
 * @returns {Thrown}
 */
export function describeThrown(value, seen = new Set()) {
  seen.add(value);
  if (!isError(value)) return { message: valueText(value) };
  const inner = (/** @type {unknown} */ error) =>
    error === undefined || seen.has(error) || seen.size >= MAX_ERRORS ? [] : [describeThrown(error, seen)];
  const fields = dataMembers(value).filter(([key]) => !ERROR_MEMBERS.includes(key));
  return {
    name: String(value.name),
    message: String(value.message),
    stack: typeof value.stack === 'string' ? value.stack : undefined,
    cause: inner(value.cause)[0],
    members: Array.isArray(value.errors) ? value.errors.flatMap(inner) : [],
    fields: Object.fromEntries(fields.map(([key, field]) => [key, preview(field)])),
  };
}
