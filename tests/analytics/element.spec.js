import { pageListeners } from '../support/listeners.js';
import { expect, SCRIPT, test } from '../support/fixtures.js';
import { call, drawnPanel, openPanel, TAG } from './panel.js';

const TOOL = `<script>navigator.modelContext.registerTool({ name: 'ping', execute: () => 'pong' })</script>`;
const pushed = (page) => page.evaluate(() => window.dataLayer?.map((event) => event.webmcp_params.n));

test('datalayer pushes each call once while any element has it, with no panel loaded', async ({ page, site, open }) => {
  await open(`${SCRIPT}${TOOL}<${TAG} floating></${TAG}><${TAG} floating></${TAG}>`);
  await call(page, ['ping', { n: 1 }]);
  expect(await pushed(page)).toBeUndefined();
  await page.locator(TAG).evaluateAll((elements) => {
    for (const element of elements) element.setAttribute('datalayer', '');
  });
  await call(page, ['ping', { n: 2 }]);
  await page
    .locator(TAG)
    .first()
    .evaluate((element) => element.remove());
  await call(page, ['ping', { n: 3 }]);
  await page.locator(TAG).evaluate((element) => element.removeAttribute('datalayer'));
  await call(page, ['ping', { n: 4 }]);
  expect(await pushed(page)).toEqual([2, 3]);
  expect(site.requests).not.toContain('/pkg/parts/analytics.js');
});

test('the entry exports the log, and the element has the same one', async ({ page, open }) => {
  await open(`<${TAG} floating></${TAG}>`);
  const found = await page.evaluate(async (tag) => {
    const entry = await import('/pkg/webmcp-analytics.js');
    const element = document.querySelector(tag);
    return [Object.keys(entry), element.log === entry.callLog, element instanceof entry.MachviveWebmcpAnalytics];
  }, TAG);
  const names = [
    'CALL_EVENT',
    'CallLog',
    'DB_NAME',
    'MachviveWebmcpAnalytics',
    'STORE_NAME',
    'callLog',
    'installAnalytics',
  ];
  expect(found).toEqual([names, true, true]);
});

test('removal leaves no listener, even in mid-work, and the element can come back', async ({ page, site, errors }) => {
  let panel = await openPanel({ page, site });
  const element = await panel.elementHandle();
  const remove = () => element.evaluate((element) => element.remove());
  const listeners = async () => {
    await page.evaluate(() => window.machvive.callLog.flush());
    return pageListeners(page);
  };
  await call(page, ['search', { query: 'tea' }]);
  await remove();
  const before = await listeners();
  const states = [
    () =>
      panel.rows
        .first()
        .click()
        .then(() => panel.getByLabel('Note on this call').fill('Typed last')),
    () => panel.getByRole('searchbox').fill('tea'),
    () => panel.tab('Tools').click(),
    () => panel.button('Report these').click(),
  ];
  for (const reach of states) {
    await element.evaluate((element) => document.body.append(element));
    panel = await drawnPanel(page);
    await reach();
    await remove();
    await call(page, ['fail']);
  }
  await expect.poll(() => page.evaluate(() => window.machvive.callLog.entries[0].note)).toBe('Typed last');
  await expect.poll(listeners).toEqual(before);
  expect(errors).toEqual([]);
});
