import { snippets } from '../support/docs.js';
import { expect, test } from '../support/fixtures.js';
import { call, TAG } from './panel.js';

test('the manual’s snippets run', async ({ page, open, errors }) => {
  const [markup] = snippets('docs/analytics.md', 'html');
  const [script] = snippets('docs/analytics.md', 'js');
  await open(markup);
  await page.evaluate(() => navigator.modelContext.registerTool({ name: 'ping', execute: () => 'pong' }));
  await call(page, ['ping'], ['ping']);
  const printed = page.waitForEvent('console', (message) => message.type() === 'log');
  await page.addScriptTag({ content: script, type: 'module' });
  expect((await printed).text()).toBe('2 calls');
  await expect(page.locator(`${TAG} [part=call]`).first()).toBeVisible();
  expect(errors).toEqual([]);
});
