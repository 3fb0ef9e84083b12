// Another polyfill was there first. Its `executeTool` takes JSON text.

import { SCRIPT } from '../support/fixtures.js';
import { expect, POLYFILL, test, text } from './page.js';

test.use({ native: false });

const FOREIGN = `<script src="/node_modules/@mcp-b/webmcp-polyfill/dist/index.iife.js"></script><script>
  window.theirs = document.modelContext;
  window.runs = [];
  window.define = (name) => ({
    name,
    description: 'Doubles.',
    inputSchema: { type: 'object', properties: { n: { type: 'integer' } } },
    execute({ n }) {
      runs.push(name);
      if (n < 0) throw new RangeError('mine');
      return { doubled: n * 2 };
    },
  });
  theirs.registerTool(define('early'));
</script>`;

test('its registry stays, and no tool runs twice', async ({ open, inPage }) => {
  await open(FOREIGN + POLYFILL);
  const seen = await inPage(async (kit) => {
    await kit.context.registerTool(define('late'));
    navigator.modelContext.registerTool(define('layered'));
    const results = [];
    for (const tool of await kit.hub.listTools()) {
      const theirWay = await kit.call(await kit.find(tool.name), '{"n":1}');
      const { text } = await kit.hub.invoke(tool, { n: 2 }, 'inspector');
      const { ending } = await kit.hub.invoke(tool, { n: -1 }, 'inspector');
      results.push([theirWay.value, text, ending, await navigator.modelContext.callTool(tool.name, { n: 3 })]);
    }
    return { kept: document.modelContext === theirs, status: kit.hub.status, results, runs };
  });
  expect(seen).toEqual({
    kept: true,
    status: 'foreign',
    results: Array(3).fill(['{"doubled":2}', '{"doubled":4}', 'threw', text('{"doubled":6}')]),
    runs: ['early', 'late', 'layered'].flatMap((name) => Array(4).fill(name)),
  });
});

test('its form tools are listed and called', async ({ open, inPage }) => {
  await open(FOREIGN + POLYFILL);
  const result = await inPage(async (kit) => {
    const { form } = await kit.form('<input name=q>');
    kit.respond(form, () => form.q.value);
    return navigator.modelContext.callTool('tool', { q: 'filled' });
  });
  expect(result).toEqual(text('filled'));
});

test('the inspector runs its tools, and the log has the calls of those registered after us', async ({
  open,
  page,
  errors,
}) => {
  await open(`${FOREIGN}${SCRIPT}<script>theirs.registerTool(define('late'))</script>
    <machvive-webmcp-inspect></machvive-webmcp-inspect><machvive-webmcp-analytics></machvive-webmcp-analytics>`);
  for (const [n, name] of ['early', 'late'].entries()) {
    await page.locator('machvive-webmcp-inspect').evaluate((panel, name) => panel.select(name), name);
    await page.locator('[data-pointer="/n"]').fill(`${n + 21}`);
    await page.locator('[part=run]').click();
    await expect(page.locator('[part=result]')).toContainText(`${(n + 21) * 2}`);
  }
  await expect(page.locator('[part=call]').filter({ hasText: 'late' })).toHaveCount(1);
  const logged = { tool: 'late', params: { n: 22 }, result: { doubled: 44 }, status: 'ok' };
  expect(await page.evaluate(() => machvive.callLog.entries.at(-1))).toMatchObject(logged);
  expect(await page.evaluate(() => runs)).toEqual(['early', 'late']);
  expect(errors).toEqual([]);
});
