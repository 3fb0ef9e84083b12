// The generations of WebMCP that our script must work on, and the polyfill.

import { chromium } from '@playwright/test';
import { launchOptions } from './browser.js';
import { test as base } from './fixtures.js';
import { chrome150 } from './paths.js';

/** `prelude` is the markup that goes before any script of a page. */
export const GENERATIONS = {
  'Chromium 150': { launch: { ...launchOptions(true), executablePath: chrome150 }, prelude: '' },
  'Chromium 156': { launch: launchOptions(true), prelude: '' },
  'the stand-in for Chrome 160': {
    launch: launchOptions(true),
    prelude: '<script src="/tests/support/chrome-160.js"></script>',
  },
};
export const POLYFILLED = { 'the polyfill': { launch: launchOptions(false), prelude: '' } };

export const test = base.extend({
  /** `newPageOn(generation)` gives a page that closes with the test. It skips the test where the browser is absent. */
  newPageOn: async ({ browsers }, use) => {
    const pages = [];
    await use(async ({ launch }) => {
      base.skip(!launch.executablePath, 'This Chromium is not installed');
      const key = JSON.stringify(launch);
      if (!browsers.has(key)) browsers.set(key, await chromium.launch(launch));
      pages.push(await browsers.get(key).newPage());
      return pages.at(-1);
    });
    await Promise.all(pages.map((page) => page.close()));
  },

  browsers: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const browsers = new Map();
      await use(browsers);
      await Promise.all([...browsers.values()].map((browser) => browser.close()));
    },
    { scope: 'worker' },
  ],
});
