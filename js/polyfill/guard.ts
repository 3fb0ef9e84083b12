// Every way into the polyfill's wasm. After a trap it is never entered again, and `fallbacks.ts` runs the page's tools.
// `crates/page/polyfill/src/guard.rs` is the binding.

import { fallbacks, finishers, takeOver } from './fallbacks.js';
import { callDirectly, callHandler, type Handler } from './tools.js';

export { hub, messageOf, modelContexts } from './fallbacks.js';
export { declareInterfaces } from './interfaces.js';
export { tools } from './tools.js';

type Callback = (...args: unknown[]) => unknown;

/** One call of a `method`. */
interface Invocation {
  name: string;
  /** Does without wasm what was asked. */
  fallBack(): unknown;
  /** Gives the outcome of a step that must not be taken twice, once it has been taken. */
  taken?(): unknown;
}

let trapped = false;
let current: Invocation | undefined;
const unsettled = new Set<Reply>();

/** The module returns this in order to throw, so whatever it really throws is a trap. */
const raised: { error?: unknown } = {};
export const raise = (error: unknown) => Object.assign(raised, { error });

function enter(callback: Callback, first: unknown, second: unknown, invocation: Invocation) {
  if (trapped) return invocation.fallBack();
  const outer = current;
  let result: unknown;
  try {
    current = invocation;
    result = callback(first, second);
  } catch (trap) {
    giveUp(trap);
    return (invocation.taken ?? invocation.fallBack)();
  } finally {
    current = outer;
  }
  if (result === raised) throw raised.error;
  return result;
}

function giveUp(trap: unknown) {
  if (trapped) return;
  trapped = true;
  console.error('machvive-webmcp: internal error. Tools still run, but are not logged.', trap);
  takeOver();
  // Later, because a tool that has just been called may be beneath us on the stack.
  queueMicrotask(() => {
    for (const reply of unsettled) reply.rescue();
  });
}

/** A function for the page. After a trap it is `original`, which it patches, or else the fallback of its name. */
export function method(name: string, length: number, callback: Callback, original?: Callback) {
  // Declared as a method, it has its name and is no constructor.
  const { [name]: guarded } = {
    [name](this: unknown, ...args: unknown[]) {
      const fallBack = () => (original ?? (fallbacks[name] as Callback | undefined))?.apply(this, args);
      return enter(callback, this, args, { name, fallBack });
    },
  };
  return length ? Object.defineProperty(guarded, 'length', { value: length }) : guarded;
}

/** A function for events, tasks and timers. After a trap it does nothing. */
export const listener = (callback: Callback) => (first: unknown, second: unknown) =>
  enter(callback, first, second, { name: '', fallBack() {} });

/** `promise.then`, with one `callback(value, isRejected)` for both ways. After a trap the outcome passes through. */
export const afterSettled = (promise: unknown, callback: Callback) =>
  Promise.resolve(promise).then(
    (value) => enter(callback, value, false, { name: '', fallBack: () => value }),
    (error) => enter(callback, error, true, { name: '', fallBack: () => Promise.reject(error) }),
  );

/** Calls the function that the running method patches. A trap afterwards does not call it again. */
export function forward(original: Callback, receiver: unknown, args: unknown[]) {
  const invocation = current as Invocation;
  try {
    const result = original.apply(receiver, args);
    invocation.taken = () => result;
    return result;
  } catch (error) {
    invocation.taken = () => {
      throw error;
    };
    throw error;
  }
}

/** The `execute` that another registry gets. `start(args)` returns what is to be told the end, as in `afterSettled`. */
export function wrapHandler(handler: Handler, start: Callback) {
  return function (this: unknown, ...args: unknown[]) {
    const end = listener(start)(args, undefined) as Callback | undefined;
    const result = callHandler(handler, this, args);
    return end ? afterSettled(result, end) : result;
  };
}

/** `original`, with the value of each member that is read passed through `read(key, value)`. */
export function readThrough(original: Record<PropertyKey, unknown>, read: Callback) {
  const get = (key: PropertyKey) => {
    const value = original[key];
    return enter(read, key, value, { name: '', fallBack: () => value });
  };
  // A proxy of the object itself could not replace a frozen member.
  const view: ProxyHandler<object> = {
    get: (_, key) => get(key),
    has: (_, key) => key in original,
    ownKeys: () => Reflect.ownKeys(original),
    getPrototypeOf: () => Reflect.getPrototypeOf(original),
    getOwnPropertyDescriptor(_, key) {
      const member = Reflect.getOwnPropertyDescriptor(original, key);
      return member && { configurable: true, enumerable: member.enumerable, get: () => get(key) };
    },
  };
  return new Proxy({}, view);
}

/** The promise of the running method, which a later task settles. After a trap the guard does. */
export class Reply {
  readonly #invocation = current;
  readonly #resolvers = Promise.withResolvers();
  readonly promise = this.#resolvers.promise;
  #running?: Promise<unknown>;

  constructor() {
    unsettled.add(this);
    if (current) current.taken = () => this.promise;
  }

  /** Calls the tool whose result this reply waits for, so that a rescue does not call it again. */
  run(handler: Handler, args: unknown[]) {
    this.#running = callHandler(handler, undefined, args);
    return this.#running;
  }

  runDirectly(handler: Handler, params: unknown) {
    this.#running = callDirectly(handler, params);
    return this.#running;
  }

  resolve(value: unknown) {
    unsettled.delete(this);
    this.#resolvers.resolve(value);
  }

  reject(reason: unknown) {
    unsettled.delete(this);
    this.#resolvers.reject(reason);
  }

  rescue() {
    const finish = finishers[this.#invocation?.name ?? ''];
    if (finish) this.resolve(this.#running ? finish(this.#running) : this.#invocation?.fallBack());
    else this.reject(new DOMException('machvive-webmcp had an internal error.', 'UnknownError'));
  }
}

/** Calls a tool for which no `Reply` of this document waits. */
export const run = (handler: Handler, args: unknown[]) => callHandler(handler, undefined, args);
