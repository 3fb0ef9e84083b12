// Takes the manual's screenshots, of the playground and the CLI as they were last built.
// With a folder, it writes every view there instead: light and dark, wide and narrow.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from '@playwright/test';
import { Repository, TRIPS } from '../../tests/generate/support.js';
import { launchOptions } from '../../tests/support/browser.js';
import { root } from '../../tests/support/paths.js';
import { startSite } from '../../tests/support/site.js';

const [folder] = process.argv.slice(2);
const site = await startSite(join(root, 'dist'));
const browser = await chromium.launch(launchOptions(true));

async function takeViews(colorScheme, width) {
  const page = await browser.newPage({ colorScheme, viewport: { width, height: 800 } });
  const [inspector, analytics] = ['inspect', 'analytics'].map((name) => page.locator(`machvive-webmcp-${name}`));
  const panel = analytics.locator('[part~=panel]');
  /** The manual shows the views that have a `subject`. */
  const take = async (view, subject) => {
    await page.waitForTimeout(700);
    if (folder) await page.screenshot({ path: join(folder, `${view}-${colorScheme}-${width}.png`) });
    else await subject?.screenshot({ path: join(root, `docs/images/${view}.png`) });
  };
  const showOnly = async (element) => {
    await page.locator('[floating]').evaluateAll((panels) => panels.map((other) => other.hide()));
    await element?.evaluate((shown) => shown.show() ?? shown.ready);
  };
  const openTab = (name) => analytics.getByRole('tab', { name }).click();
  const call = async (name, params) => {
    await page.evaluate((args) => navigator.modelContext.callTool(...args), [name, params]);
    await page.waitForTimeout(700);
  };

  await page.goto(site.origin);
  await take('closed');
  await page.getByRole('switch').check();
  await page.getByRole('button', { name: 'Add Snake plant to the cart' }).click();
  await showOnly(inspector);
  await inspector.evaluate((element) => element.select('checkout'));
  await inspector.locator('[part~=run]').click();
  await page.evaluate(() => scrollTo(0, 0));
  await take('inspector', page);

  await showOnly(analytics);
  await openTab('Flows');
  await analytics.locator('[part~=step][data-kind=call]').click();
  await take('analytics-flow', panel);

  await call('set_delivery', { method: { kind: 'courier', address: { street: '1 Garden Row', city: 'Leeds' } } });
  await call('search_plants', { query: 'fig' });
  await call('add_to_cart', { plant: 'fig', quantity: 1 });
  await call('apply_coupon', { coupon: 'WINTER' });
  await openTab('Calls');
  await analytics.locator('[part~=call]').first().click();
  await take('analytics', panel);
  await analytics.getByRole('button', { name: 'Report', exact: true }).click();
  await analytics.getByLabel('Note', { exact: true }).fill('No delivery time at checkout');
  await take('analytics-report', panel);
  await page.keyboard.press('Escape');
  for (const tab of ['Timeline', 'Tools']) {
    await openTab(tab);
    await take(tab.toLowerCase());
  }

  await showOnly();
  await page.getByRole('button', { name: 'Replay', exact: true }).click();
  await page.locator('.tour .steps').waitFor();
  await take('verdict');
  await showOnly(analytics);
  await openTab('Replay');
  await page.evaluate(() => scrollTo(0, 0));
  await take('playground', page);
  await take('analytics-replay', panel);
  await page.close();
}

async function takeDashboard() {
  const project = new Repository();
  project.write({ 'openapi.yaml': TRIPS, 'package.json': {} });
  const trip = { id: 't_204', destination: 'Lisbon', nights: 4 };
  site.add('/v1/trips/t_204', JSON.stringify(trip), { 'content-type': 'application/json' });
  const { child, url } = await project.dev('--base-url', `${site.origin}/v1`);
  const page = await browser.newPage({ viewport: { width: 1360, height: 800 } });
  try {
    await page.goto(url);
    await page.getByText('get-trip', { exact: true }).first().click();
    await page.locator('[data-pointer="/id"]').fill(trip.id);
    await page.locator('[part~=run]').click();
    await page.getByText(trip.destination).waitFor();
    await page.screenshot({ path: join(root, 'docs/images/dashboard.png'), animations: 'disabled' });
  } finally {
    child.kill();
    rmSync(project.folder, { recursive: true });
  }
}

if (!folder) await takeDashboard();
for (const colorScheme of folder ? ['light', 'dark'] : ['light']) {
  for (const width of folder ? [1360, 360] : [1360]) await takeViews(colorScheme, width);
}
await browser.close();
await site.close();
