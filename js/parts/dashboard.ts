// The page of `machvive dev`, which loads the validator part before this script and serves the request module.

import styles from '#css/dashboard.css';
import init, { mount } from '#wasm/dashboard';
import bytes from '#wasm/dashboard.bytes';
import { once } from '../runtime/shared.js';
import { type LoadPart, provided } from '../runtime/provide.js';
import { start } from '../runtime/wasm.js';

const REQUEST_MODULE = new URL('/request.js', location.href).href;

const loadPart = ((name: string) => once(`dashboard ${name}`, () => provided().get(name)?.(loadPart))) as LoadPart;

const sheet = new CSSStyleSheet();
sheet.replaceSync(styles);
document.adoptedStyleSheets = [sheet];
document.body.className = 'mv-root dashboard';

Promise.all([import(REQUEST_MODULE), start(init, bytes)]).then(([request]) =>
  mount(document.body, request, () => loadPart('validator')),
);
