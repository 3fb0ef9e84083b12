import { snippets } from '../support/docs.js';
import { html, SCRIPT } from '../support/fixtures.js';
import { expect, register, test } from './panel.js';

test('an empty list explains itself, and its snippet registers a tool', async ({ panel, page }) => {
  await panel.open();
  await expect(page.getByText('No tools yet')).toBeVisible();
  await page.evaluate(await page.locator('pre').textContent());
  await panel.field('/name').fill('Ada');
  await panel.run.click();
  await expect(panel.result).toContainText('Hello, Ada!');
  await expect(panel.select('absent')).rejects.toThrow('Unknown tool: absent');
});

test('tools have badges, and are found by search and keys', async ({ panel, page, site }) => {
  const framed = `document.modelContext.registerTool({ name: 'look', description: 'In a frame.', execute: () => 'framed' })`;
  site.add('/frame', html(`${SCRIPT}<script>${framed}</script>`));
  await panel.open(
    '<form toolname="book" tooldescription="Books a table."><button>Book</button></form><iframe src="/frame"></iframe>',
  );
  await register(page, [{ name: 'look', annotations: { readOnlyHint: true }, inputSchema: { required: ['zone'] } }]);
  await expect(panel.tools).toHaveCount(3);
  for (const badge of ['form', 'read-only', 'frame'])
    await expect(panel.tools.getByText(badge, { exact: true })).toHaveCount(1);

  await page.getByRole('searchbox').fill('FRAME look');
  await expect(panel.tools).toHaveCount(1);
  await page.keyboard.press('Enter');
  await panel.run.click();
  await expect(panel.result).toContainText('framed');

  await panel.select('look');
  await panel.tab('Schema');
  await expect(page.getByRole('tabpanel', { name: 'Schema' })).toContainText('zone');
  await panel.tools.last().press('Home');
  await expect(page.getByRole('heading', { name: 'book' })).toBeVisible();
});

test('a failed registration shows with its reason until the name is registered', async ({ panel, page }) => {
  await panel.open(`<script>
    var first = new AbortController();
    var add = (name, signal) => document.modelContext.registerTool({ name, description: 'A tool.', execute() {} }, { signal }).catch(() => {});
    add('twice', first.signal), add('twice');
  </script>`);
  await expect(page.getByRole('alert')).toContainText(/"twice" was not registered.*duplicate.*StrictMode/i);
  await page.evaluate(`first.abort(), add('twice'), add('bad name')`);
  await expect(page.getByRole('alert')).toHaveText(/"bad name" was not registered.*name/);
  await panel.button('Dismiss the failure of bad name').click();
  await expect(page.getByRole('alert')).toHaveCount(0);
});

test('a thousand registrations redraw the list once a frame at most', async ({ panel, page }) => {
  await panel.withProperties({});
  const { frames, redraws } = await panel.element.evaluate(async (element) => {
    const counts = { frames: 0, redraws: 0 };
    const list = element.shadowRoot.querySelector('[role=listbox]');
    new MutationObserver(() => counts.redraws++).observe(list, { childList: true });
    const count = () => counts.frames++ + requestAnimationFrame(count);
    count();
    const add = (index) =>
      document.modelContext.registerTool({ name: `t${index}`, description: 'A tool.', execute() {} });
    for (let index = 0; index < 1000; index += 50)
      await Promise.all(Array.from({ length: 50 }, (_, more) => add(index + more)));
    while (list.childElementCount < 1001) await new Promise(requestAnimationFrame);
    return counts;
  });
  expect(redraws).toBeLessThanOrEqual(frames);
  await expect(page.getByRole('searchbox')).toHaveAttribute('placeholder', 'Search 1,001 tools');
});

test("the manual's examples run", async ({ page, open, panel }) => {
  await open(snippets('docs/inspector.md', 'html')[0].replace(/<script src=.*?<\/script>/, SCRIPT));
  const [select, browserTest] = snippets('docs/inspector.md', 'js');
  await page.evaluate(`(async () => {${select}})()`);
  const AsyncFunction = (async () => {}).constructor;
  await new AsyncFunction('page', 'expect', browserTest)(page, expect);
  await expect(panel.result).toHaveAttribute('data-status', 'ok');
});
