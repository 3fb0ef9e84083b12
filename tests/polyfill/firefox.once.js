import puppeteer from 'puppeteer-core';
import { firefox } from '../support/fixtures.js';
import { GROUPS } from './scenarios/groups.js';
import { addSide, expectSame, observe, POLYFILL, test } from './sides.js';

/** Engines word their own errors differently. */
const withoutMessages = (observations) =>
  JSON.parse(JSON.stringify(observations), (_, value) =>
    typeof value === 'string' ? value.replace(/^(\w*Error): .*/s, '$1') : value,
  );

test('in Firefox, a page observes what it does on native Chromium', async ({ sides }) => {
  test.skip(!firefox, 'Firefox is not installed');
  const browser = await puppeteer.launch({ browser: 'firefox', executablePath: firefox });
  try {
    const page = await browser.newPage();
    await page.goto(addSide(sides.site, 'firefox', POLYFILL));
    for (const group of GROUPS) {
      const [observed, oracle] = (await Promise.all([observe(page, group), sides.oracle(group)])).map(withoutMessages);
      expectSame(`Firefox, ${group}`, observed, oracle);
    }
  } finally {
    await browser.close();
  }
});
