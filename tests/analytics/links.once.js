import { expect, test } from '../support/fixtures.js';
import { call, entries, fill, openPanel } from './panel.js';

test('showCall opens the panel on a call, whatever hid it', async ({ page, site, errors }) => {
  const panel = await openPanel({ page, site }, 'floating open');
  await fill(page, entries(300));
  await panel.getByRole('searchbox').fill('tea 299');
  await expect(panel.rows).toHaveCount(1);
  await panel.tab('Tools').click();
  await panel.evaluate((element) => element.hide());
  await panel.evaluate((element) => element.showCall('call-40'));
  await expect(panel.detail).toContainText('tea 40');
  await expect(panel.rows.filter({ hasText: '"tea 40"' })).toBeInViewport();
  await expect(panel.evaluate((element) => element.showCall('nothing'))).rejects.toThrow(
    'no call with the id "nothing"',
  );
  expect(errors).toEqual([]);
});

test('a logged call opens in the form of the page’s inspector', async ({ page, site, errors }) => {
  const panel = await openPanel({ page, site });
  await call(page, ['search', { query: 'sencha' }], ['fail']);
  await panel.rows.first().click();
  await expect(panel.detail).toBeVisible();
  await expect(panel.button('Open in the inspector')).toHaveCount(0);
  await page.evaluate(() => document.body.append(document.createElement('machvive-webmcp-inspect')));
  await panel.rows.last().click();
  await panel.button('Open in the inspector').click();
  await expect(page.locator('machvive-webmcp-inspect').getByRole('textbox', { name: 'query' })).toHaveValue('sencha');

  await page.evaluate(() => navigator.modelContext.unregisterTool('fail'));
  await panel.rows.first().click();
  await panel.button('Open in the inspector').click();
  await expect(panel.getByRole('alert')).toContainText('fail');
  expect(errors).toEqual([]);
});
