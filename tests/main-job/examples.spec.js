import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { snippets } from '../support/docs.js';
import { expect, root, test } from '../support/fixtures.js';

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
