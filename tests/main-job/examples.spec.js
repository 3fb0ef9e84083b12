import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { snippets } from '../support/docs.js';
import { expect, root, test } from '../support/fixtures.js';
import { startSite } from '../support/site.js';

const tool = (page, name) => page.locator(`[part~=tool][data-tool=${name}]`);

async function run(page, name, fields = {}) {
  await tool(page, name).click();
  for (const [pointer, text] of Object.entries(fields)) await page.locator(`[data-pointer="${pointer}"]`).fill(text);
  await page.locator('[part~=run]').click();
  return page.locator('machvive-webmcp-inspect [part~=result]');
}

test('the plain HTML example works straight from the disk', async ({ page, errors }) => {
  await page.goto(pathToFileURL(join(root, 'examples/plain-html/index.html')).href);
  await run(page, 'add_task', { '/task': 'Repot', '/minutes': '20' });
  await expect(page.locator('#tasks')).toContainText('Repot (20 min)');
  expect(errors).toEqual([]);
});

test("the README's snippet works", async ({ page, open, errors }) => {
  await open(snippets('README.md', 'html')[0]);
  await page.locator('machvive-webmcp-inspect [part~=launcher]').click();
  await expect(await run(page, 'greet', { '/name': 'world' })).toContainText('Hello, world');
  expect(errors).toEqual([]);
});

test("the playground's tools change the shop", async ({ page }) => {
  const playground = await startSite(join(root, 'dist'));
  await page.goto(playground.origin);
  await page.locator('machvive-webmcp-inspect [part~=launcher]').click();
  const cart = page.getByRole('region', { name: 'Cart' });

  await run(page, 'search_plants', { '/query': 'fern' });
  await expect(page.locator('.shelves > li')).toHaveCount(1);
  await expect(tool(page, 'checkout')).toHaveCount(0);
  await run(page, 'add_to_cart', { '/plant': 'fern', '/quantity': '2' });
  await expect(cart).toContainText('Total $36');
  await expect(await run(page, 'apply_coupon', { '/coupon': 'SPRING' })).toContainText('did not answer');
  await run(page, 'set_delivery', { '/method/address/street': '1 Garden Row', '/method/address/city': 'Leeds' });
  await expect(cart).toContainText('By courier to 1 Garden Row, Leeds');
  await expect(await run(page, 'check_stock', { '/plant': 'fig' })).toContainText('inStock');

  const prepared = await run(page, 'checkout');
  await expect(prepared).toContainText('ord_');
  await run(page, 'confirm_order', { '/token': (await prepared.innerText()).match(/ord_[0-9a-f]{13}/)[0] });
  await expect(cart).toContainText('Order placed for $36');
  await expect(tool(page, 'checkout')).toHaveCount(0);
  await playground.close();
});
