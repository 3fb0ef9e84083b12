import { once } from './shared.js';

/** A module's bytes, in hex. Inside a function, the engine would scan that text a second time. */
export type Embedded = string;

export const WASM_BLOCKED =
  "machvive-webmcp cannot start: this page's Content Security Policy blocks WebAssembly. Add 'wasm-unsafe-eval' to its script-src.";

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
    const blocked = /content security|CSP|unsafe-eval/i.test(String(error));
    state.failure = blocked ? WASM_BLOCKED : `machvive-webmcp cannot start: ${error}`;
    console.error(state.failure);
    return false;
  }
}

/** Compiles a lazy module off the main thread. */
export async function start(
  init: (options: { module_or_path: BufferSource }) => Promise<unknown>,
  bytes: Embedded,
): Promise<void> {
  await init({ module_or_path: Uint8Array.fromHex(bytes) });
}
