import { CARD, call, scenarios } from '../apps/scenarios.js';
import { test } from '../apps/serve.js';
import { expect } from '../support/fixtures.js';
import { brief } from './probe.js';
import { outlineOf, recordingOf, stepsOf } from './support.js';

test('a shop: clicks and calls across two pages are one flow, with their effects', async ({ page, apps, errors }) => {
  await scenarios.shop(page, apps.origin);
  await expect.poll(async () => stepsOf(await recordingOf(page)).at(-1).effects.requests[0].received).toBeDefined();
  const recording = await recordingOf(page);
  expect(recording.flows).toMatchObject([
    {
      start: {
        url: `${apps.origin}/shop/`,
        viewport: page.viewportSize(),
        locale: 'en-US',
        timeZone: expect.any(String),
      },
    },
  ]);
  expect(outlineOf(recording)).toEqual([
    'click Add to cart',
    'add_to_cart',
    'click Cart (2)',
    'click Remove',
    expect.stringMatching(/^edit Card number \[masked:\w+\]$/),
    'check Gift wrap true',
    'get_cart',
    'checkout',
  ]);
  const [add, addByTool, openCart, remove, , , read, checkout] = stepsOf(recording);
  expect(add).toMatchObject({ target: { near: 'Assam' }, effects: { text: ['1', 'Added Assam'] } });
  expect(addByTool.effects.text).toContain('Added Sencha');
  expect(openCart.effects.landed).toEqual({ url: `${apps.origin}/shop/cart.html`, status: 200, title: 'Your cart' });
  expect(remove.effects.dialogs).toEqual([{ kind: 'confirm', message: 'Remove Assam?', accepted: true }]);
  expect(read.effects).toEqual({});
  expect(checkout.effects).toMatchObject({
    requests: [{ method: 'POST', status: 200, received: { text: '{"order":{"status":"confirmed"}}' } }],
    text: ['Your order is confirmed'],
  });
  expect(JSON.stringify(recording)).not.toContain(CARD.slice(0, 8));
  expect(errors).toEqual([]);
});

test("a tool's TypeError comes with the POST that failed behind it", async ({ page, apps }) => {
  apps.fail('/api/orders');
  await page.goto(`${apps.origin}/shop/cart.html`);
  await call(page, 'checkout');
  const failed = {
    method: 'POST',
    url: `${apps.origin}/api/orders`,
    status: 500,
    received: { text: '{"error":"database is down"}' },
  };
  await expect
    .poll(async () => (await recordingOf(page)).entries)
    .toMatchObject([{ errorName: 'TypeError', effects: { requests: [failed] } }]);
});

test('a ticker is in no step', async ({ page, apps }) => {
  await page.goto(`${apps.origin}/shop/`);
  await call(page, 'add_to_cart', { name: 'Sencha' });
  for (let tick = 0; tick < 6; tick++) {
    await expect(page.locator('#ticker')).not.toHaveText(await page.locator('#ticker').textContent());
  }
  await expect
    .poll(async () => (await recordingOf(page)).entries[0].effects.text.sort())
    .toEqual(['1', 'Added Sencha']);
});

test("a form that navigates is answered by the next page's JSON-LD", async ({ page, apps }) => {
  await scenarios.tracking(page, apps.origin);
  const recording = await recordingOf(page);
  expect(outlineOf(recording)).toEqual([
    'track_parcel',
    'back',
    'edit Parcel number P-8',
    'key Parcel number Enter',
    'reload',
  ]);
  const [track, , , enter] = stepsOf(recording);
  expect(track).toMatchObject({
    status: 'ok',
    result: [{ '@type': 'ParcelDelivery', deliveryStatus: 'In transit' }],
    effects: { landed: { title: 'Your parcel' }, text: ['In transit', 'Track another'] },
  });
  expect(enter.effects.landed.url).toContain('parcel=P-8');
});

test("a person's edit and submit belong to the form call that waits for them", async ({ page, apps }) => {
  await scenarios.bistro(page, apps.origin);
  const recording = await recordingOf(page);
  expect(outlineOf(recording)).toEqual(['book_table', 'click Close']);
  const [booking] = recording.entries;
  const parts = recording.flows[0].actions.filter(({ call }) => call === booking.id);
  expect(parts.map(brief)).toEqual(['edit Occasion anniversary', 'click Book']);
  expect(booking.effects.text.sort()).toEqual(['Close', 'Table booked', 'Terrace table for your anniversary']);
});

test('a page that renders late: its text, its addresses and Back', async ({ page, apps }) => {
  await scenarios.flights(page, apps.origin);
  const recording = await recordingOf(page);
  expect(outlineOf(recording)).toEqual(['search_flights', 'edit Airline bor', 'list_flights', 'back']);
  const [search, edit, , back] = stepsOf(recording).map(({ effects }) => effects);
  expect(search).toMatchObject({ requests: [{ status: 200 }], landed: { url: `${apps.origin}/flights/?to=Oslo` } });
  expect(search.text).toContain('Cirrus to Oslo for $110');
  expect(edit.text).toEqual(['1 flights', 'Boreal to Oslo for $100']);
  expect(back).toMatchObject({ landed: { url: `${apps.origin}/flights/` }, text: ['0 flights'] });
});
