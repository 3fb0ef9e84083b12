import { accessibilityFaults } from '../support/accessibility.js';
import { expect, test } from '../support/fixtures.js';
import { run, tool } from '../support/inspector.js';

// The site is served as plain files, and from another folder and port than those of its recording.
test.beforeEach(({ page, site }) => page.goto(`${site.origin}/dist/`));

test("the playground's tools change the shop", async ({ page }) => {
  await page.locator('machvive-webmcp-inspect [part~=launcher]').click();
  const cart = page.getByRole('region', { name: 'Cart' });

  await run(page, 'search_plants', { '/query': 'fern' });
  await expect(page.locator('.shelves > li')).toHaveCount(1);
  await expect(tool(page, 'checkout')).toHaveCount(0);
  await run(page, 'add_to_cart', { '/plant': 'fern', '/quantity': '2' });
  await expect(cart).toContainText('Total $36');
  await expect(await run(page, 'apply_coupon', { '/coupon': 'WINTER' })).toContainText('api/coupons/WINTER.json');
  await run(page, 'apply_coupon', { '/coupon': 'SPRING' });
  await expect(cart).toContainText('Total $33');
  await run(page, 'set_delivery', { '/method/address/street': '1 Garden Row', '/method/address/city': 'Leeds' });
  await expect(cart).toContainText('By courier to 1 Garden Row, Leeds');
  await expect(await run(page, 'check_stock', { '/plant': 'fig' })).toContainText('inStock');

  const prepared = await run(page, 'checkout');
  await expect(cart).toContainText('Greenline delivers in 3 working days.');
  await expect(prepared).toContainText('ord_');
  await run(page, 'confirm_order', { '/orderId': (await prepared.innerText()).match(/ord_[0-9a-f]{13}/)[0] });
  await expect(cart).toContainText('Order placed for $33');
  await expect(tool(page, 'checkout')).toHaveCount(0);
});

test("a Rust tool's error has one frame, which is the tool's own, and no warning", async ({ page }) => {
  await page.waitForFunction(() => navigator.modelContext.tools.length > 0);
  const entries = await page.evaluate(async () => {
    await navigator.modelContext.callTool('add_to_cart', { plant: 'fern', quantity: 1 });
    await navigator.modelContext.callTool('add_to_cart', { plant: 'fern', quantity: 99 });
    await navigator.modelContext.callTool('add_to_cart', { plant: 7, quantity: 1 });
    await navigator.modelContext.callTool('apply_coupon', { coupon: 'WINTER' });
    return machvive.callLog.entries;
  });
  const frame = (name) => `\n    at ${name} (examples/playground/src/tools.rs)`;
  expect(entries.map(({ stack }) => stack?.replace(/:\d+:\d+\)$/, ')'))).toEqual([
    undefined,
    `Error: The quantity must be 1 to 20, not 99.${frame('add_to_cart')}`,
    `TypeError: Invalid input: plant: invalid type: integer \`7\`, expected a string${frame('add_to_cart')}`,
    `Error: "WINTER" was not applied: the server answered with status 404.${frame('apply_coupon')}`,
  ]);
  expect(entries.flatMap(({ effects }) => effects?.console ?? []).filter(({ level }) => level === 'warn')).toEqual([]);
});

test('the recording passes, fails with the planted bug, and passes again without it', async ({ page }) => {
  const tour = page.getByRole('region', { name: 'Catch a bug' });
  const replay = () => tour.getByRole('button', { name: 'Replay', exact: true }).click();
  const notes = () => page.evaluate(async () => (await machvive.callLog.replayAll({ resume: true })).notes);
  await page.getByRole('button', { name: 'Add Aloe vera to the cart' }).click();
  await replay();
  await expect(tour).toContainText('Passed: 5 of 5 steps match.');

  await tour.getByRole('switch').check();
  await replay();
  await expect(tour).toContainText('Failed: 4 of 5 steps match.');
  await expect(tour.locator('.failed p')).toHaveText([
    'GET /dist/api/deliveries.json now fails with status 404.',
    'The text "Greenline delivers in 3 working days." did not appear.',
  ]);
  expect(await notes()).toEqual([]);
  expect(await accessibilityFaults(page, 'main')).toEqual([]);

  await tour.getByRole('switch').uncheck();
  await replay();
  await expect(tour).toContainText('Passed: 5 of 5 steps match.');
  await page.reload();
  await expect(tour.getByRole('button', { name: 'Replay', exact: true })).toBeEnabled();
});
