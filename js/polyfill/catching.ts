// The operations of the polyfill's wasm that may throw. No exception may unwind through wasm, so each tells it instead.
// wasm-bindgen's own `catch` makes a closure for every call, and needs an array for a list of arguments.

import { caught } from '#wasm/polyfill';

type Members = Record<PropertyKey, (...args: unknown[]) => unknown>;

function get(target: Members, key: PropertyKey): unknown {
  try {
    return target[key];
  } catch (error) {
    return caught(error);
  }
}

/** A frozen object of the page's stays as it is. */
function set(target: Record<PropertyKey, unknown>, key: PropertyKey, value: unknown): void {
  try {
    target[key] = value;
  } catch {}
}

function call(callee: (...args: unknown[]) => unknown, receiver: unknown, ...args: unknown[]): unknown {
  try {
    return callee.call(receiver, ...args);
  } catch (error) {
    return caught(error);
  }
}

function callMethod(target: Members, key: PropertyKey, ...args: unknown[]): unknown {
  try {
    return (target[key] as Members[string]).call(target, ...args);
  } catch (error) {
    return caught(error);
  }
}

function construct(Class: new (...args: unknown[]) => unknown, ...args: unknown[]): unknown {
  try {
    return new Class(...args);
  } catch (error) {
    return caught(error);
  }
}

// As one object, since wasm-bindgen repeats a key for each function that it imports directly.
export const catching = { get, set, call, callMethod, construct };
