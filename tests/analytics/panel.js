import { readFile } from 'node:fs/promises';
import { html, SCRIPT, STRICT_CSP } from '../support/fixtures.js';

export const TAG = 'machvive-webmcp-analytics';

const TOOLS = `
  window.received = [];
  window.stock = 5;
  const register = (name, properties, readOnlyHint, execute) => navigator.modelContext.registerTool({
    name,
    description: 'A tool of the test shop.',
    inputSchema: { type: 'object', properties },
    annotations: { readOnlyHint },
    execute(params) {
      received.push([name, structuredClone(params)]);
      return execute(params);
    },
  });
  register('search', { query: { type: 'string' } }, true, ({ query }) => ({ query, items: [{ sku: 'tea-1', stock }] }));
  register('add_to_cart', { quantity: { type: 'integer', maximum: 9 } }, false, ({ quantity }) => ({ quantity }));
  register('sign_in', { user: { type: 'string' }, password: { type: 'string', maxLength: 16 } }, false, () => 'Welcome');
  register('fail', {}, true, () => { throw new RangeError('Out of stock'); });
  register('slow', {}, true, () => new Promise((resolve) => { window.finish = resolve; }));
  register('echo', {}, true, ({ value }) => value);
`;

/** Opens a shop under a strict policy with Trusted Types, and gives its panel once drawn. */
export async function openPanel({ page, site }, attributes = '') {
  site.add('/tools.js', TOOLS);
  const body = html(`${SCRIPT}<script src="/tools.js"></script><${TAG} ${attributes}></${TAG}>`);
  await page.goto(site.add('/', body, { 'content-security-policy': STRICT_CSP }));
  return drawnPanel(page);
}

export async function drawnPanel(page) {
  const panel = page.locator(TAG);
  await panel.evaluate((element) => element.ready);
  return Object.assign(panel, {
    rows: panel.locator('[part~=call]'),
    steps: panel.locator('[part~=step]'),
    story: panel.getByRole('listbox', { name: 'Steps of the flow' }),
    list: panel.getByRole('listbox', { name: 'Calls' }),
    detail: panel.getByRole('group', { name: 'Call detail' }),
    dialog: panel.getByRole('dialog').and(panel.locator('.sheet')),
    toast: panel.locator('.toast'),
    tally: panel.locator('.tally'),
    headline: panel.locator('.headline'),
    button: (name) => panel.getByRole('button', { name, exact: true }),
    tab: (name) => panel.getByRole('tab', { name, exact: true }),
    menu: (name) => panel.getByRole('combobox', { name }),
  });
}

/** Makes each `[name, params]` call in turn, as a script of the page. */
export const call = (page, ...calls) =>
  page.evaluate(async (calls) => {
    for (const [name, params] of calls) await navigator.modelContext.callTool(name, params);
  }, calls);

export const received = (page) => page.evaluate(() => window.received);

export const logSize = (page) => page.evaluate(() => window.machvive.callLog.size);

/** An entry as the original package exports it. Entry `n` started `n` seconds into 2026. */
export const entry = (n, more = {}) => ({
  id: `call-${n}`,
  tool: 'search',
  params: { query: `tea ${n}` },
  result: { content: [{ type: 'text', text: 'Found' }] },
  status: 'ok',
  startedAt: new Date(Date.UTC(2026, 0, 1, 0, 0, n)).toISOString(),
  durationMs: n,
  ...more,
});

export const entries = (count, more = () => ({})) => Array.from({ length: count }, (_, n) => entry(n + 1, more(n + 1)));

export const recording = (entries, more = {}) =>
  JSON.stringify({ version: 1, exportedAt: '2026-01-02T00:00:00.000Z', ...more, entries });

export const fill = (page, entries, more) =>
  page.evaluate((text) => window.machvive.callLog.import(text), recording(entries, more));

export const chooseFile = (panel, text, name = 'calls.json') =>
  panel.locator('input[type=file]').setInputFiles({ name, mimeType: 'application/json', buffer: Buffer.from(text) });

/** Presses a button, and gives the file that it saves. */
export async function downloadBy(button) {
  const [download] = await Promise.all([button.page().waitForEvent('download'), button.click()]);
  return { name: download.suggestedFilename(), text: await readFile(await download.path(), 'utf8') };
}
