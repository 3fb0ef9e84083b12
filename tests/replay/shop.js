import { expect } from '../support/fixtures.js';

export const shopUrl = (site, query = '') => `${site.origin}/tests/replay/shop/index.html${query}`;

export const STEPS = ['search', 'add_to_cart', 'go_to_checkout', 'prepare_order', 'confirm_order'];

/** The one difference that `shopUrl(site, '?broken')` causes, in step 4. */
export const BROKEN_TOTAL = { pointer: '/content/0/text/total', recorded: 24, now: 12 };

/** Calls a tool through the standard face once it is there, and gives the text that an agent receives. */
export async function callTool(page, name, params = {}) {
  const names = () => page.evaluate(async () => (await document.modelContext.getTools()).map((tool) => tool.name));
  await expect.poll(names, { intervals: [20] }).toContain(name);
  return page.evaluate(
    async ([name, params]) => {
      const tool = (await document.modelContext.getTools()).find((tool) => tool.name === name);
      return document.modelContext.executeTool(tool, params).catch((error) => error.name);
    },
    [name, params],
  );
}

export const exportLog = (page) => page.evaluate(() => window.machvive.callLog.exportAsync());

/** Buys tea in a profile of its own, across a navigation, and gives the recording's text. */
export async function recordPurchase(browser, site) {
  const context = await browser.newContext();
  const page = await context.newPage();
  await page.goto(shopUrl(site));
  const { teas } = JSON.parse(await callTool(page, 'search', { query: 'green' }));
  const { cartId } = JSON.parse(await callTool(page, 'add_to_cart', { sku: teas[0].sku, quantity: 2 }));
  // The page may be gone before the answer is back.
  await callTool(page, 'go_to_checkout', { cartId }).catch(() => {});
  await page.waitForURL('**/checkout.html');
  const prepared = JSON.parse(await callTool(page, 'prepare_order', { cartId }));
  const { confirmationToken } = JSON.parse(prepared.content[0].text);
  await callTool(page, 'confirm_order', { confirmationToken });
  const recording = await exportLog(page);
  await context.close();
  return recording;
}
