// What wasm-bindgen's glue gets for the timer functions: the bundler puts these in the place of the globals.
//
// A page's tests may install a fake clock at any moment, and one clock cannot cancel another's timer. That timer would
// then call a Rust closure that is gone. So a timer's handle is the function that cancels it.

type Cancel = () => void;

export function setTimeout(task: () => void, delay: number): Cancel {
  return globalThis.clearTimeout.bind(globalThis, globalThis.setTimeout(task, delay));
}

export function setInterval(task: () => void, delay: number): Cancel {
  return globalThis.clearInterval.bind(globalThis, globalThis.setInterval(task, delay));
}

export const clearTimeout = (cancel: Cancel): void => cancel();
export const clearInterval = clearTimeout;
