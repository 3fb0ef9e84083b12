import * as polyfill from './webmcp-polyfill.js';

const page = window as { machvive?: object };
page.machvive = { ...page.machvive, ...polyfill };
