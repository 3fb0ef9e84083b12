import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { snippets } from '../support/docs.js';
import { expect, root, test } from '../support/fixtures.js';
import { run } from '../support/inspector.js';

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
