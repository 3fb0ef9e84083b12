import { readFileSync } from 'node:fs';
import { cli, expect, pkg } from '../support/fixtures.js';
import { machvive, start, test } from './run.js';

test('open adds the panels to a page whose policy forbids them, and saves the flow', async ({ site, running }) => {
  site.add(
    '/app.js',
    `document.modelContext.registerTool({ name: 'count', description: 'Counts', execute: () => document.title });
    document.querySelector('button').onclick = () => { document.title = 'Clicked'; };`,
  );
  const url = site.add('/', '<!doctype html><title>Shop</title><button>Add</button><script src="/app.js"></script>', {
    'content-security-policy':
      "default-src 'none'; script-src 'self'; require-trusted-types-for 'script'; trusted-types 'none'",
  });
  const out = test.info().outputPath('flow.json');
  const opened = running.context.waitForEvent('page');
  const { done } = start(cli, ['open', '--url', url, '--out', out, ...running.args], { MACHVIVE_PKG: pkg });
  const page = await opened;

  await page.getByRole('button', { name: 'Add' }).click();
  await page.locator('machvive-webmcp-inspect [part~=launcher]').click();
  await page.locator('[part~=tool][data-tool=count]').click();
  await page.locator('[part~=run]').click();
  await expect(page.locator('machvive-webmcp-inspect [part~=result]')).toContainText('Clicked');
  await page.close();

  expect(await done).toMatchObject({ status: 0, stdout: `Saved 2 steps to ${out}.\n` });
  expect(JSON.parse(readFileSync(out, 'utf8')).entries).toMatchObject([{ tool: 'count', result: 'Clicked' }]);
  expect((await machvive(['replay', out, '--url', url, '--yes', ...running.args])).stdout).toContain('2 same');
});
