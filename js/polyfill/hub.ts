// Importing this installs the polyfill, synchronously and once for the page.

import { initSync, start } from '#wasm/polyfill';
import bytes from '#wasm/polyfill.bytes';
import type { Hub } from '../contracts/hub.js';
import { inPage, once } from '../runtime/shared.js';
import { startNow } from '../runtime/wasm.js';
import { hub as ownHub } from './fallbacks.js';
import type { NavigatorModelContext } from './types.js';

interface Polyfill {
  hub: Hub;
  install(allowInsecureContext: boolean): boolean;
  /** Ours, even where the browser has a `navigator.modelContext`. */
  layer?: NavigatorModelContext;
}

const INERT: Polyfill = { hub: ownHub, install: () => false };

function startPolyfill(): Polyfill {
  if (!startNow(initSync, bytes)) return INERT;
  const polyfill: Polyfill = { hub: ownHub, ...start() };
  const optIn = document.querySelector('machvive-webmcp-polyfill[allow-insecure]');
  polyfill.install(Boolean(optIn ?? document.currentScript?.hasAttribute('allow-insecure')));
  return polyfill;
}

const polyfill = inPage ? once('polyfill', startPolyfill) : INERT;

/** @internal */
export const hub: Hub = polyfill.hub;

/** @internal */
export const install: (allowInsecureContext: boolean) => boolean = polyfill.install;

/** @internal */
export const installedLayer = (): NavigatorModelContext | undefined => (install(false) ? polyfill.layer : undefined);
