// Takes the manual's screenshots of the playground, as `cargo xtask test` last built it.
// With a folder, it writes every view there instead: light and dark, wide and narrow.
import { join } from 'node:path';
import { chromium } from '@playwright/test';
import { CHECKOUT, CHECKOUT_CALLS } from '../../tests/analytics/checkout.js';
import { launchOptions } from '../../tests/support/browser.js';
import { root } from '../../tests/support/paths.js';
import { startSite } from '../../tests/support/site.js';

const IN_MANUAL = {
  inspector: 'playground',
  calls: 'analytics',
  replay: 'analytics-replay',
  flow: 'analytics-flow',
  report: 'analytics-report',
};
const [folder] = process.argv.slice(2);
const site = await startSite(join(root, 'dist'));
const browser = await chromium.launch(launchOptions(true));

async function shop(page) {
  const call = async (name, params) => {
    await page.evaluate((args) => navigator.modelContext.callTool(...args), [name, params]);
    await page.waitForTimeout(150);
  };
  await call('search_plants', { query: 'fig' });
  await call('add_to_cart', { plant: 'fig', quantity: 1 });
  await call('apply_coupon', { coupon: 'SPRING' });
  await call('search_plants', {});
  await call('checkout', {});
}

async function takeViews(colorScheme, width) {
  const page = await browser.newPage({ colorScheme, viewport: { width, height: 800 } });
  const [inspector, analytics] = ['inspect', 'analytics'].map((name) => page.locator(`machvive-webmcp-${name}`));
  const take = async (view, subject = page) => {
    await page.waitForTimeout(500);
    if (folder) await page.screenshot({ path: join(folder, `${view}-${colorScheme}-${width}.png`) });
    else if (view in IN_MANUAL) await subject.screenshot({ path: join(root, `docs/images/${IN_MANUAL[view]}.png`) });
  };
  const only = async (panel) => {
    await page.locator('[floating]').evaluateAll((panels) => panels.map((other) => other.hide()));
    await panel.evaluate((element) => element.show() ?? element.ready);
  };
  const panel = analytics.locator('[part~=panel]');
  await page.goto(site.origin);
  await take('closed');
  await only(analytics);
  await take('empty');

  await only(inspector);
  await inspector.evaluate((element) => element.select('add_to_cart'));
  await inspector.locator('[data-pointer="/plant"]').fill('fern');
  await inspector.locator('[part~=run]').click();
  await take('inspector');

  await shop(page);
  await only(analytics);
  await analytics.locator('[part~=call]').first().click();
  await take('calls', panel);
  for (const tab of ['Timeline', 'Tools', 'Replay']) {
    await analytics.getByRole('tab', { name: tab }).click();
    await take(`tab-${tab.toLowerCase()}`);
  }
  await analytics.getByRole('button', { name: 'This visit' }).click();
  for (const name of ['Play', 'Run the replay']) await analytics.getByRole('button', { name, exact: true }).click();
  await analytics.locator('[data-state=done]').waitFor();
  await take('replay', panel);

  await analytics.evaluate(({ log }, recording) => log.import(recording), { ...CHECKOUT, entries: CHECKOUT_CALLS });
  await analytics.getByRole('tab', { name: 'Flows' }).click();
  await analytics.getByRole('combobox', { name: 'Flow' }).selectOption('checkout');
  await analytics.locator('[part~=step]', { hasText: '/api/orders' }).click();
  await take('flow', panel);
  await analytics.getByRole('button', { name: 'Report', exact: true }).click();
  await analytics.getByLabel('Note', { exact: true }).fill('Checkout fails after I add a coupon.');
  await take('report', panel);
  await page.close();
}

for (const colorScheme of folder ? ['light', 'dark'] : ['light']) {
  for (const width of folder ? [1360, 360] : [1360]) await takeViews(colorScheme, width);
}
await browser.close();
await site.close();
