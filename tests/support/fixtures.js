import { test as base } from '@playwright/test';
import { launchOptions } from './browser.js';
import { html, startSite } from './site.js';

export { expect } from '@playwright/test';
export { INSECURE_HOST } from './browser.js';
export * from './paths.js';
export { html, SCRIPT, STRICT_CSP } from './site.js';

export const test = base.extend({
  /** Whether Chromium runs with its own WebMCP. */
  native: [true, { option: true, scope: 'worker' }],

  launchOptions: [({ native }, use) => use(launchOptions(native)), { scope: 'worker' }],

  /** A server of this test's own, so also an origin with empty storage. */
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  site: async ({}, use) => {
    const site = await startSite();
    await use(site);
    await site.close();
  },

  /** `open(body, headers?)` serves a page with that body at / and goes there. */
  open: ({ page, site }, use) => use((body, headers) => page.goto(site.add('/', html(body), headers))),

  /** Console errors and uncaught exceptions of `page`, as text. */
  errors: ({ page }, use) => {
    const errors = [];
    // Chromium reports a tool's own throw so.
    const isOurs = (text) => !text.startsWith('WebMCP tool execution failed: Uncaught');
    page.on(
      'console',
      (message) => message.type() === 'error' && isOurs(message.text()) && errors.push(message.text()),
    );
    page.on('pageerror', (error) => errors.push(String(error.stack ?? error)));
    return use(errors);
  },
});
