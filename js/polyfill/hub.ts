// Importing this installs the polyfill, synchronously and once for the page.

import { initSync } from '#wasm/polyfill';
import bytes from '#wasm/polyfill.bytes';
import type { Hub } from '../contracts/hub.js';
import { inPage, once } from '../runtime/shared.js';
import { startNow } from '../runtime/wasm.js';
import { startCore } from './guard.js';
import type { Core } from './records.js';
import { inertHub } from './stand-ins.js';

const INERT = { hub: inertHub, install: () => false };

function start(): Pick<Core, 'hub' | 'install'> {
  if (!startNow(initSync, bytes)) return INERT;
  const core = startCore();
  const optIn = document.querySelector('machvive-webmcp-polyfill[allow-insecure]');
  core.install(Boolean(optIn ?? document.currentScript?.hasAttribute('allow-insecure')));
  return core;
}

const core = inPage ? once('polyfill', start) : INERT;

/** @internal */
export const hub: Hub = core.hub;

/** @internal */
export const install: (allowInsecureContext: boolean) => boolean = core.install;
