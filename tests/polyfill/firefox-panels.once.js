// The panels' main paths in Firefox. Playwright drives only its own build of Firefox, so Puppeteer does.

import puppeteer from 'puppeteer-core';
import { expect, firefox, html, SCRIPT, test } from '../support/fixtures.js';

const [INSPECTOR, ANALYTICS] = ['machvive-webmcp-inspect', 'machvive-webmcp-analytics'];
const APP = `${SCRIPT}<script>
  window.runs = [];
  document.modelContext.registerTool({
    name: 'greet',
    description: 'Greets someone.',
    inputSchema: { type: 'object', properties: { name: { type: 'string' } }, required: ['name'] },
    annotations: { readOnlyHint: true },
    execute({ name }) {
      runs.push(name);
      if (name.endsWith('!')) throw new RangeError('Too loud');
      return 'Hello, ' + name;
    },
  });
</script><${INSPECTOR}></${INSPECTOR}><${ANALYTICS}></${ANALYTICS}>`;

test('in Firefox, a tool is run, logged, exported, replayed and kept over a reload', async ({ site }) => {
  test.skip(!firefox, 'Firefox is not installed');
  const browser = await puppeteer.launch({ browser: 'firefox', executablePath: firefox });
  try {
    const [page, errors] = [await browser.newPage(), []];
    page.on('pageerror', (error) => errors.push(String(error)));
    const find = (panel, selector) => page.waitForSelector(`${panel} >>> ${selector}`, { visible: true });
    const texts = (panel, selector) =>
      expect.poll(() => page.$$eval(`${panel} >>> ${selector}`, (found) => found.map((it) => it.textContent)));
    const having = (...parts) => parts.map((part) => expect.stringContaining(part));

    await page.goto(site.add('/', html(APP)));
    for (const [typed, shown] of [
      ['Ada', 'Hello, Ada'],
      ['!', 'Too loud'],
    ]) {
      await (await find(INSPECTOR, '[data-pointer="/name"]')).type(typed);
      await (await find(INSPECTOR, '[part~=run]')).click();
      await texts(INSPECTOR, '[part~=result]').toEqual(having(shown));
    }
    await texts(ANALYTICS, '[part~=call]').toEqual(having('greet', 'greet'));

    const seen = await page.evaluate(async () => {
      const recording = await machvive.callLog.exportAsync();
      const { ok } = await machvive.callLog.replayAll();
      return { isExported: recording.includes('Too loud'), ok, runs };
    });
    expect(seen).toEqual({ isExported: true, ok: true, runs: ['Ada', 'Ada!', 'Ada', 'Ada!'] });

    await page.reload();
    await texts(ANALYTICS, '[part~=call]').toEqual(having('greet', 'greet', 'greet', 'greet'));
    await page.$eval(ANALYTICS, (panel) => panel.showCall(panel.log.entries[1].id));
    await expect.poll(() => page.$eval(ANALYTICS, (panel) => panel.shadowRoot.textContent)).toContain('RangeError');
    expect(errors).toEqual([]);
  } finally {
    await browser.close();
  }
});
