// The recorder's wasm starts at its first use, so a page that is only loaded does not pay for it.

import { initSync, observer as rustObserver } from '#wasm/recorder';
import bytes from '#wasm/recorder.bytes';
import type { RegistrationEvent } from '../contracts/call-log.js';
import type { Observer } from '../contracts/hub.js';
import { hub } from '../polyfill/hub.js';
import { inPage } from '../runtime/shared.js';
import { startNow, wasmState } from '../runtime/wasm.js';
import { watchFlow } from './flows.js';
import { isWorkLeft } from './web-storage.js';

const MAX_EARLY_REGISTRATIONS = 1000;

let running: boolean | undefined;
let afterStart: (() => void) | undefined;

/** Starts the recorder's wasm, unless it has started, and says whether it runs. */
export function startRecorder(): boolean {
  if (running === undefined) {
    running = inPage && startNow(initSync, bytes);
    if (running) afterStart?.();
  }
  return running;
}

/** Has a call, a person's action or work that an earlier page left start the recorder. `onStart` opens the page's log. */
export function startOnFirstUse(onStart: () => void): void {
  if (!inPage || wasmState().failure) return;
  const registrations: RegistrationEvent[] = [];
  const note = (kind: RegistrationEvent['kind'], tool: string) => {
    if (registrations.push({ tool, kind, at: Date.now() }) === MAX_EARLY_REGISTRATIONS) startRecorder();
  };
  const observer: Observer = {
    registered: ({ name }) => note('registered', name),
    unregistered: ({ name }) => note('unregistered', name),
    started: (...call) => startRecorder() && observer.started?.(...call),
    seen: (name) => startRecorder() && observer.seen?.(name),
  };
  const recordFlow = watchFlow(startRecorder);
  afterStart = () => {
    Object.assign(observer, rustObserver(registrations));
    onStart();
    recordFlow();
  };
  hub.observe(observer);
  if (isWorkLeft()) startRecorder();
}
