// A replay of the tab's own flow begins with the web storage that the flow began with, and loses none of the user's.

import { call } from '../apps/scenarios.js';
import { expect, SCRIPT, test } from '../support/fixtures.js';

const TOKEN = 'Vb3nM8qLx2Tz7Kd5Hw9';

/** It keeps its cart in memory, and saves it again as it leaves. */
const SHOP = `${SCRIPT}<button>Add</button><script>
  const cart = JSON.parse(localStorage.cart ?? '[]');
  const save = () => {
    localStorage.setItem('cart', JSON.stringify(cart));
    dispatchEvent(new StorageEvent('storage', { key: 'cart', storageArea: localStorage }));
  };
  addEventListener('pagehide', () => cart.length && save());
  document.querySelector('button').onclick = () => {
    if (!window.isBroken) cart.push('tea');
    sessionStorage.clicks = Number(sessionStorage.getItem('clicks')) + 1;
    save();
  };
  const keys = () => Object.keys(sessionStorage).filter((key) => !key.startsWith('machvive'));
  const execute = () => [cart, keys(), sessionStorage.clicks, 'token' in localStorage, localStorage.theme];
  document.modelContext.registerTool({ name: 'look', description: 'Looks', execute });
</script>`;

async function recordPurchase(page, open, items) {
  await open(SHOP);
  await page.evaluate((items) => void Object.assign(localStorage, items), items);
  await page.reload();
  await call(page, 'look');
  await page.getByRole('button').click();
  await call(page, 'look');
}

/** Gives the report, once the page has been loaded that many times. */
async function replay(page, loads) {
  let loaded = 0;
  page.on('load', () => loaded++);
  await page.evaluate(() => void machvive.callLog.replayAll({ waitMs: 500 }));
  await expect.poll(() => loaded).toBe(loads);
  return page.evaluate(() => machvive.callLog.replayAll({ resume: true }));
}

test('a cart that the flow filled is as it was, and a sign-in stays without being copied', async ({ page, open }) => {
  await recordPurchase(page, open, { cart: '["cup"]', theme: 'dark', token: TOKEN });
  const copy = await page.evaluate(() => machvive.callLog.unseal(sessionStorage['machvive-webmcp:flow-storage']));
  expect(copy).toContain('cup');
  expect(copy).not.toContain(TOKEN);
  for (const _ of ['once', 'again']) expect(await replay(page, 1)).toMatchObject({ ok: true, summary: { same: 3 } });

  await page.getByRole('button').click();
  await page.reload();
  expect(JSON.parse(await call(page, 'look'))).toEqual([['cup', 'tea', 'tea'], ['clicks'], '2', true, 'dark']);
});

test("a fault is not hidden by the recording's cart, and the user gets that cart back", async ({ page, open }) => {
  await recordPurchase(page, open, {});
  const steps = () =>
    page.evaluate(async () => JSON.parse(await machvive.callLog.exportAsync()).flows[0].actions.length);
  await page.addInitScript('window.isBroken = true');
  expect(await replay(page, 2)).toMatchObject({ ok: false, summary: { same: 2, different: 1 }, notes: [] });
  expect(await page.evaluate('[cart, localStorage.cart]')).toEqual([['tea'], '["tea"]']);
  expect(await page.evaluate(() => Object.keys(sessionStorage).join())).not.toContain('replay-storage');
  expect(await steps()).toBe(1);
});

test('a cart whose lines have random keys is put back too', async ({ page, open }) => {
  await recordPurchase(page, open, { cart: '[{"key":"c4ca4238a0b923820dcc509a6f75849b"}]' });
  expect(await replay(page, 1)).toMatchObject({ ok: true, summary: { same: 3 } });
  expect(await page.evaluate('JSON.parse(localStorage.cart).length')).toBe(2);
  expect(await page.evaluate(() => machvive.callLog.getFlow(machvive.callLog.currentFlow).start.hasStorage)).toBe(true);
});

test('a flow that begins with a click has the storage from before that click', async ({ page, open }) => {
  await open(SHOP);
  await page.getByRole('button').click();
  await call(page, 'look');
  expect(await replay(page, 1)).toMatchObject({ ok: true, summary: { same: 2 } });
  expect(await page.evaluate('localStorage.cart')).toBe('["tea"]');
});
