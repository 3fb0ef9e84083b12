import { join } from 'node:path';
import { start } from '../cli/run.js';
import { snippets } from '../support/docs.js';
import { cli, expect, root, test } from '../support/fixtures.js';
import { startSite } from '../support/site.js';

const WALKTHROUGH = 'docs/walkthrough.md';
const withoutTimes = (text) => text.replace(/\d+ ms/g, 'N ms').replace(/\(1280 × 720.*\)/, '');

test('the walk-through and the README show what their steps give', async ({ page }) => {
  const playground = await startSite(join(root, 'dist'));
  const report = test.info().outputPath('bug.json');
  const here = (text) => text.replaceAll('http://127.0.0.1:8080', playground.origin);
  async function expectOutput(command, status, ...shown) {
    const script = here(command).replace('machvive', `'${cli}'`).replace('bug.json', `'${report}'`);
    const run = await start('sh', ['-c', `cd '${root}' && ${script}`]).done;
    for (const text of shown) expect(withoutTimes(run.stdout + run.stderr)).toContain(withoutTimes(here(text)));
    expect(run.status).toBe(status);
  }

  await page.goto(playground.origin);
  await page.getByRole('switch', { name: 'Planted bug' }).check();
  await page.getByRole('button', { name: 'Add Snake plant to the cart' }).click();
  await page.locator('machvive-webmcp-inspect [part~=launcher]').click();
  await page.locator('[part~=tool][data-tool=checkout]').click();
  await page.locator('[part~=run]').click();
  await expect(page.locator('[part~=result]')).toContainText('/api/deliveries.json');
  await expect(page.locator('[part~=result]')).toContainText('We cannot tell');

  await page.getByRole('tab', { name: 'Analytics' }).click();
  await page.getByRole('button', { name: 'Report these' }).click();
  await page.getByLabel('Note', { exact: true }).fill('No delivery time at checkout');
  const download = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Download' }).click();
  await (await download).saveAs(report);

  const [, write, reproduce, pass, fail] = snippets(WALKTHROUGH, 'sh');
  const [reproduced, passed, failed] = snippets(WALKTHROUGH, 'text');
  const [, readmeCommand, readmeOutput] = snippets('README.md', 'console')[0].match(/^\$ (.*?\n)(.*)/s);
  expect(readmeCommand).toBe(fail);
  await expectOutput(write, 0, ...snippets(WALKTHROUGH, 'markdown'), ...snippets('README.md', 'markdown'));
  await expectOutput(reproduce, 0, reproduced);
  await expectOutput(pass, 0, passed);
  await expectOutput(fail, 1, failed, readmeOutput);
  await playground.close();
});
