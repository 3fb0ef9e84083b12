// The pages that scenarios run in. Native Chromium is the oracle for all the others.

import { chromium } from '@playwright/test';
import { launchOptions } from '../support/browser.js';
import { test as base, expect, html, SCRIPT } from '../support/fixtures.js';
import { startSite } from '../support/site.js';

export const POLYFILL = '<script src="/pkg/machvive-polyfill.js"></script>';

const SEEDS = Number(process.env.POLYFILL_SEEDS ?? 20);

/** Serves a page with `script` in it, and gives its URL. A frame of that page loads the same URL. */
export const addSide = (site, name, script) => site.add(`/sides/${name}`, html(script));

/** The observations of a group's scenarios, by name. `page` is Playwright's or Puppeteer's. */
export async function observe(page, group) {
  const run = async ([group, seeds]) => (await import('/tests/polyfill/scenarios/run.js')).run(group, seeds);
  return JSON.parse(await page.evaluate(run, [group, SEEDS]));
}

export function expectSame(side, observed, oracle) {
  for (const [scenario, expected] of Object.entries(oracle))
    expect.soft(observed[scenario], `${side}: ${scenario}`).toEqual(expected);
}

export const test = base.extend({
  /** Chromium without WebMCP, beside the `browser` that has it. */
  bareBrowser: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const browser = await chromium.launch(launchOptions(false));
      await use(browser);
      await browser.close();
    },
    { scope: 'worker' },
  ],

  sides: [
    async ({ browser, bareBrowser }, use) => {
      const site = await startSite();
      const pages = await Promise.all([browser, browser, bareBrowser].map((browser) => browser.newPage()));
      const [native, observed, polyfill] = pages;
      await Promise.all(['', SCRIPT, POLYFILL].map((script, side) => pages[side].goto(addSide(site, side, script))));
      const known = {};
      const oracle = (group) => {
        known[group] ??= observe(native, group);
        return known[group];
      };
      await use({ site, oracle, observed, polyfill });
      await Promise.all(pages.map((page) => page.close()));
      await site.close();
    },
    { scope: 'worker' },
  ],
});
