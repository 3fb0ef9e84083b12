import { once } from './shared.js';

/** A module's bytes, in hex. Inside a function, the engine would scan that text a second time. */
export type Embedded = string;

export const WASM_BLOCKED =
  "machvive-webmcp cannot start: this page's Content Security Policy blocks WebAssembly. Add 'wasm-unsafe-eval' to its script-src.";

const BROWSER_TOO_OLD =
  'machvive-webmcp cannot start: this browser is too old. It needs Chromium 140, Firefox 133, Safari 18.2 or later.';

/** Why our wasm cannot run on this page, once a module has tried. */
export const wasmState = (): { failure?: string } => once('wasm', () => ({}));

/** Starts a module before this call returns. False, after one console message for the page, where it cannot run. */
export function startNow(initSync: (options: { module: BufferSource }) => unknown, bytes: Embedded): boolean {
  const state = wasmState();
  if (state.failure) return false;
  try {
    initSync({ module: Uint8Array.fromHex(bytes) });
    return true;
  } catch (error) {
    state.failure = explain(error);
    console.error(state.failure);
    return false;
  }
}

function explain(error: unknown): string {
  if (!Uint8Array.fromHex) return BROWSER_TOO_OLD;
  if (/content security|CSP|unsafe-eval/i.test(String(error))) return WASM_BLOCKED;
  return `machvive-webmcp cannot start: ${error}`;
}

/** Compiles a lazy module off the main thread. */
export async function start(
  init: (options: { module_or_path: BufferSource }) => Promise<unknown>,
  bytes: Embedded,
): Promise<void> {
  await init({ module_or_path: Uint8Array.fromHex(bytes) });
}
