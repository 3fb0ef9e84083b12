import { importPart } from '../import-part.js';
import { type LoadPart, type Parts, provided } from './provide.js';
import { once } from './shared.js';
import { wasmState } from './wasm.js';

let fetchPart = async (name: string): Promise<unknown> => importPart[name]?.();

/** For the classic script, whose parts are beside it and not in a bundle. */
export function fetchPartsWith(fetcher: typeof fetchPart): void {
  fetchPart = fetcher;
}

async function startPart(name: string): Promise<unknown> {
  const { failure } = wasmState();
  if (failure) throw new Error(failure);
  try {
    if (!provided().has(name)) await fetchPart(name);
    const begin = provided().get(name);
    if (!begin) throw new Error('the file is not a part of this package');
    return await begin(loadPart);
  } catch (cause) {
    throw new Error(`machvive-webmcp could not load its file parts/${name}.js: ${cause}`, { cause });
  }
}

/** Fetches and starts a lazy part, once for the page. A failure is tried again on the next call. */
export const loadPart: LoadPart = (name) => {
  const slot = once<{ part?: Promise<unknown> }>(`part ${name}`, () => ({}));
  slot.part ??= startPart(name).catch((error) => {
    slot.part = undefined;
    throw error;
  });
  return slot.part as Promise<Parts[typeof name]>;
};
