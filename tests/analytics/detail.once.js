import { expect, test } from '../support/fixtures.js';
import { call, drawnPanel, entry, fill, openPanel, received } from './panel.js';

test('a call shows its params, result, caller and error', async ({ page, site, errors }) => {
  const panel = await openPanel({ page, site });
  await call(page, ['search', { query: 'sencha' }], ['fail']);
  await panel.rows.nth(1).click();
  await expect(panel.detail).toContainText(/Page script.*query"sencha".*Result.*sku"tea-1"/);
  await panel.rows.nth(0).click();
  await expect(panel.detail.locator('.thrown')).toContainText(/RangeError.*Out of stock/);
  await panel.detail.getByRole('button', { name: 'Stack' }).click();
  await expect(panel.detail.locator('.thrown')).toContainText('tools.js');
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

test('a double click on Replay edited runs a writing tool once', async ({ page, site }) => {
  const panel = await openPanel({ page, site });
  await call(page, ['add_to_cart', { quantity: 1 }]);
  await panel.rows.click();
  await panel.button('Edit').click();
  const text = panel.getByLabel('Params as JSON');
  await text.fill('{"quantity": 2}');
  await panel.button('Replay edited').dblclick();
  await panel.button('Run the replay').dblclick();
  await expect(panel.locator('.edited-result')).toContainText('quantity2');
  await text.fill('{"quantity": 3}');
  await panel.button('Replay edited').dblclick({ delay: 60 });
  await expect(panel.locator('.edited-result')).toContainText('quantity3');
  expect((await received(page)).map(([, params]) => params.quantity)).toEqual([1, 2, 3]);
});

test('params that are saved to the log are marked as edited, and Undo puts them back', async ({ page, site }) => {
  const panel = await openPanel({ page, site });
  await call(page, ['add_to_cart', { quantity: 1 }]);
  await panel.rows.click();
  await panel.button('Edit').click();
  await panel.getByLabel('Params as JSON').fill('{"quantity": 4}');
  await panel.button('Save to the log').click();
  await expect(panel.rows).toHaveText([/edited.*"quantity":4/]);
  await expect(panel.detail).toContainText('the outcome of the original params');
  await panel.button('Undo').click();
  await expect(panel.rows).toHaveText([/"quantity":1/]);
  await expect(panel.locator('.split')).not.toContainText('edited');
});

test('a note outlasts a reload that comes at once', async ({ page, site }) => {
  const panel = await openPanel({ page, site });
  await call(page, ['search', { query: 'sencha' }]);
  await panel.rows.click();
  const note = panel.getByLabel('Note on this call');
  await note.evaluate((field) => field.addEventListener('keyup', ({ key }) => key === '!' && location.reload()));
  await Promise.all([page.waitForEvent('load'), note.pressSequentially('Too dear!')]);
  await (await drawnPanel(page)).rows.click();
  await expect(note).toHaveValue('Too dear!');
});

test('a result that reports a failure is marked, and can be filtered', async ({ page, site }) => {
  const panel = await openPanel({ page, site });
  await call(page, ['echo', { value: { success: false } }], ['echo', { value: { success: true } }]);
  await panel.menu('Status').selectOption({ label: 'Reports a failure' });
  await expect(panel.rows).toHaveText([/Reports a failure.*"success":false/]);
  await expect(panel.rows).toHaveAttribute('data-status', 'ok');
  await panel.rows.click();
  await expect(panel.detail).toContainText('an agent is told that the call worked');
});

test('a result that breaks its tool’s outputSchema is flagged, but not for its mask', async ({ page, site }) => {
  const panel = await openPanel({ page, site });
  const properties = { total: { type: 'number' }, token: { type: 'string', maxLength: 12 } };
  const descriptors = { key: { name: 'search', outputSchema: { type: 'object', properties } } };
  const results = [
    { total: '9', token: 'k-12345-tea' },
    { content: [], structuredContent: { total: null } },
    { total: 9 },
  ];
  await fill(
    page,
    results.map((result, n) => entry(n, { result, descriptor: 'key' })),
    { descriptors },
  );
  const broken = panel.locator('.finding-place:visible').filter({ hasText: 'result-breaks-schema' });
  await panel.rows.nth(2).click();
  await expect(broken).toHaveText([/\/result\/total$/]);
  await panel.rows.nth(1).click();
  await expect(broken).toHaveText([/\/result\/structuredContent\/total$/]);
  await panel.tab('Tools').click();
  await expect(broken).toHaveCount(2);
});

test('Copy gives exact numbers, and no personal data', async ({ page, site, context }) => {
  const panel = await openPanel({ page, site });
  const file = '[{"tool": "find", "params": {"id": 1234567890123456789, "email": "ada.king@gmail.com"}}]';
  await page.evaluate((file) => window.machvive.callLog.import(file), file);
  await panel.rows.click();
  await expect(panel.detail).toContainText(/1234567890123456789.*ada\.king@gmail\.com/);
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await panel.button('Copy').click();
  await expect(panel.button('Copied')).toBeVisible();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  expect(copied).toMatch(/"id": 1234567890123456789,\n {2}"email": ".+@.+"/);
  expect(copied).not.toContain('ada.king');
});
