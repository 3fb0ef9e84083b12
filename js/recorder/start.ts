import { initSync, observe } from '#wasm/recorder';
import bytes from '#wasm/recorder.bytes';
import { hub } from '../polyfill/hub.js';
import { inPage } from '../runtime/shared.js';
import { startNow } from '../runtime/wasm.js';
import { startFlowRecorder } from './flows.js';

let running: boolean | undefined;

/** Starts the recorder's wasm as an observer of the polyfill, and says whether it runs. */
export function startRecorder(): boolean {
  if (running !== undefined) return running;
  running = inPage && startNow(initSync, bytes);
  if (running) {
    observe(hub);
    startFlowRecorder();
  }
  return running;
}
