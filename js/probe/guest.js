// Ways to be in a page without changing what it does.

/**
 * Runs our own work, whose failure the page must never see.
 * @template T
 * @param {() => T} work
 * @returns {T | undefined}
 */
export function attempt(work) {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/**
 * Puts `around` in the way of a method. A proxy keeps the method's name and length, and still prints as native code.
 * @param {any} owner
 * @param {string} name
 * @param {(call: () => any, args: any[], self: any) => any} around
 * @returns {() => void} The undo. It leaves alone a method that the page has replaced since.
 */
export function wrapMethod(owner, name, around) {
  const original = owner[name];
  const wrapper = attempt(() => {
    owner[name] = new Proxy(original, {
      apply: (method, self, args) => around(() => Reflect.apply(method, self, args), args, self),
    });
    return owner[name];
  });
  return () => {
    if (owner[name] === wrapper) owner[name] = original;
  };
}

/**
 * Listens before the page's own listeners do, unless `capture` is false.
 * @param {EventTarget} target
 * @param {string} type
 * @param {(event: any) => void} listener
 */
export function listen(target, type, listener, capture = true) {
  target.addEventListener(type, (event) => attempt(() => listener(event)), { capture, passive: true });
}

// Taken at load, since a page under test may replace its timers.
export const later = globalThis.setTimeout.bind(globalThis);
export const cancelLater = globalThis.clearTimeout.bind(globalThis);
