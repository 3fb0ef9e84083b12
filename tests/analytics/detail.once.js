import { expect, test } from '../support/fixtures.js';
import { call, openPanel, received } from './panel.js';

test('a call shows its params, result, caller and error', async ({ page, site, errors }) => {
  const panel = await openPanel({ page, site });
  await call(page, ['search', { query: 'sencha' }], ['fail']);
  await panel.rows.nth(1).click();
  await expect(panel.detail).toContainText(/Page script.*query"sencha".*Result.*sku"tea-1"/);
  await panel.rows.nth(0).click();
  await expect(panel.detail.locator('.failure-box')).toContainText(/RangeError.*Out of stock.*tools\.js/s);
  await panel.button('Delete').click();
  await expect(panel.rows).toHaveText([/search/]);
  await expect(panel.detail).toBeHidden();
  expect(errors).toEqual([]);
});

test('params that break the schema are flagged, but not for their mask', async ({ page, site }) => {
  const panel = await openPanel({ page, site });
  await call(page, ['add_to_cart', { quantity: 12 }], ['sign_in', { user: 7, password: 'hunter2-tea' }]);
  await panel.rows.nth(1).click();
  await expect(panel.locator('.violations li')).toHaveText([/^\/quantity .*9/]);
  await panel.rows.nth(0).click();
  await expect(panel.locator('.violations li')).toHaveText([/^\/user /]);
  await expect(panel).not.toContainText('hunter2-tea');
});

test('a note is saved, found by search, and undisturbed by new calls', async ({ page, site }) => {
  const panel = await openPanel({ page, site });
  await call(page, ['search', { query: 'sencha' }]);
  await panel.rows.click();
  const note = panel.getByLabel('Note on this call');
  await note.pressSequentially('Wrong ');
  await call(page, ['fail']);
  await expect(panel.rows).toHaveCount(2);
  await page.keyboard.type('price');
  await expect(note).toHaveValue('Wrong price');
  await expect.poll(() => page.evaluate(() => window.machvive.callLog.entries[0].note)).toBe('Wrong price');
  await panel.getByRole('searchbox').fill('wrong price');
  await expect(panel.rows).toHaveText([/search/]);
});

test('edited params are checked, confirmed once, replayed and saved', async ({ page, site }) => {
  const panel = await openPanel({ page, site });
  await call(page, ['add_to_cart', { quantity: 1 }]);
  await panel.rows.click();
  await panel.button('Edit').click();
  const text = panel.getByLabel('Params as JSON');
  await text.fill('{"quantity": ');
  await panel.button('Replay edited').click();
  await expect(text).toHaveAttribute('aria-invalid', 'true');
  await expect(panel.getByRole('alert')).toContainText('This is not JSON');

  await text.fill('{"quantity": 3}');
  await panel.button('Replay edited').click();
  await expect(panel.dialog).toContainText('add_to_cart');
  expect(await received(page)).toHaveLength(1);
  await panel.button('Run the replay').click();
  await expect(panel.locator('.edited-result')).toContainText('quantity3');
  await expect(panel.rows.first()).toContainText('replay');

  await text.fill('{"quantity": 4}');
  await text.press('Control+Enter');
  await expect(panel.locator('.edited-result')).toContainText('quantity4');
  expect((await received(page)).map(([, params]) => params.quantity)).toEqual([1, 3, 4]);
  await panel.button('Save to the log').click();
  await expect(panel.rows.last()).toContainText('{"quantity":4}');
});

test('the result of edited params is masked before it is shown', async ({ page, site }) => {
  const panel = await openPanel({ page, site });
  await call(page, ['echo', { value: 1 }]);
  await panel.rows.click();
  await panel.button('Edit').click();
  await panel.getByLabel('Params as JSON').fill('{"value": {"apiKey": "k-12345-tea"}}');
  await panel.button('Replay edited').click();
  await expect(panel.locator('.edited-result')).toContainText('[masked:');
  await expect(panel.locator('.edited-result')).not.toContainText('k-12345-tea');
});

test('an open call follows its ending, and outlasts its removal with the draft', async ({ page, site }) => {
  const panel = await openPanel({ page, site });
  await page.evaluate(() => void navigator.modelContext.callTool('slow'));
  await panel.rows.click();
  await expect(panel.detail).toContainText('still running');
  await panel.button('Edit').click();
  await panel.getByLabel('Params as JSON').fill('{"draft"');
  await page.evaluate(() => window.finish('At last'));
  await expect(panel.detail).toContainText('At last');
  await page.evaluate(() => window.machvive.callLog.clear());
  await expect(panel.getByText('no longer in the log')).toBeVisible();
  await expect(panel.getByLabel('Params as JSON')).toHaveValue('{"draft"');
  await expect(panel.getByLabel('Params as JSON')).toBeFocused();
});
