import { html, SCRIPT } from '../support/fixtures.js';
import { expect, register, TAG, test, tools } from './panel.js';

const text = { type: 'string' };
const ANALYTICS = '<machvive-webmcp-analytics></machvive-webmcp-analytics>';

test('a large integer in a result is shown as it was written', async ({ panel }) => {
  await panel.open(
    tools({
      plain: () => '{"id":1234567890123456789}',
      wrapped: () => ({ content: [{ type: 'text', text: '{"id":1234567890123456789}' }] }),
    }),
  );
  for (const name of ['plain', 'wrapped']) {
    await panel.select(name);
    await panel.run.click();
    await expect(panel.result).toContainText('1234567890123456789');
  }
});

test("an error's cause and fields, and SVG and audio blocks, are shown", async ({ panel }) => {
  await panel.open(
    tools({
      throws: () => {
        throw Object.assign(new Error('Cannot pay', { cause: new TypeError('No card') }), { code: 'E_402' });
      },
      media: () => {
        const svg = '<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"><rect width="8" height="8"/></svg>';
        const wav = 'UklGRiYAAABXQVZFZm10IBAAAAABAAEAQB8AAEAfAAABAAgAZGF0YQIAAACAgA==';
        return {
          content: [
            { type: 'image', mimeType: 'image/svg+xml', data: btoa(svg) },
            { type: 'audio', mimeType: 'audio/wav', data: wav },
          ],
        };
      },
    }),
  );
  await panel.run.click();
  await expect(panel.result.locator('.block-kind')).toHaveText([/SVG/, /Audio/]);
  await panel.select('throws');
  await panel.run.click();
  for (const words of ['Cannot pay', 'TypeError: No card', 'E_402']) await expect(panel.result).toContainText(words);
});

test('a result that reports a failure, or breaks the output schema, is marked', async ({ panel, page }) => {
  await panel.open(`<script>
    const outputSchema = { type: 'object', properties: { total: { type: 'number' } }, required: ['total'] };
    const add = (name, result) => document.modelContext.registerTool({ name, description: 'A tool.', outputSchema, execute: () => result });
    add('broken', { total: '7' });
    add('fitting', { content: [{ type: 'text', text: 'Seven' }], structuredContent: { total: 7 } });
    add('failing', { success: false, total: 0 });
  </script>`);
  await panel.run.click();
  await expect(panel.result).toContainText(/breaks the tool's outputSchema\. Must be a number.*\/total/);
  await panel.tab('Schema');
  await expect(page.getByRole('region', { name: 'Output schema' })).toContainText('total');
  for (const [name, shown] of Object.entries({ fitting: 'Succeeded', failing: 'Reports a failure' })) {
    await panel.select(name);
    await panel.run.click();
    await expect(panel.result).toContainText(shown);
    await expect(panel.result).toHaveAttribute('data-status', 'ok');
    await expect(panel.result).not.toContainText('outputSchema');
  }
});

test('the request behind a failure shows beneath the result, with the console and the page', async ({ panel }) => {
  const order = async () => {
    const response = await fetch('/api/orders', { method: 'POST', body: '{}' });
    console.warn('The stock is stale');
    document.body.append(Object.assign(document.createElement('p'), { textContent: 'Something went wrong' }));
    return response.json();
  };
  await panel.open(tools({ order }));
  await panel.run.click();
  await expect(panel.result).toHaveAttribute('data-status', 'error');
  for (const shown of [/POST.*\/api\/orders/, /404/, /The stock is stale/, /Something went wrong/]) {
    await expect(panel.result.locator('.evidence')).toContainText(shown);
  }
});

for (const [where, scripts] of Object.entries({
  'with a log': SCRIPT,
  'without a log': '<script type="module" src="/pkg/webmcp-inspect.js"></script>',
})) {
  test(`the last result outlasts a reload ${where}, masked`, async ({ panel, page, open }) => {
    const tool = tools({ enter: () => ({ greeting: 'Welcome', accessToken: 'hush4hush4hush4hush4' }) });
    await open(`${scripts}${tool.replace('<script>', '<script type="module">')}<${TAG}></${TAG}>`);
    await panel.run.click();
    await expect(panel.result).toContainText('hush4');
    await page.reload();
    await expect(panel.result).toContainText(/Succeeded.*Welcome.*masked/s);
    expect(await page.evaluate(() => JSON.stringify(sessionStorage))).not.toContain('hush4');
  });
}

test('the result of a tool that navigates shows on the next page, which lacks the tool', async ({
  panel,
  page,
  site,
}) => {
  const receipt = '<script type="application/ld+json">{"orderNumber": "A-17"}</script>';
  site.add('/next', html(`${SCRIPT}${receipt}<${TAG}></${TAG}>`));
  test.slow();
  const form = '<form toolname="send" tooldescription="Sends." toolautosubmit action="/next"></form>';
  const leave = () => {
    location.href = '/next';
    return 'On the way';
  };
  for (const [name, shown] of Object.entries({ leave: 'On the way', send: 'A-17' })) {
    await panel.open(form + tools({ leave }));
    await panel.select(name);
    await panel.run.click();
    await page.waitForURL('**/next*');
    await expect(page.getByRole('heading', { name })).toBeVisible();
    await expect(panel.result).toContainText(shown);
  }
});

test('a result opens its call in the log', async ({ panel, page }) => {
  await panel.open(ANALYTICS + tools({ only: () => 'The answer' }));
  await panel.run.click();
  await panel.button('Show in log').click();
  await expect(page.locator('machvive-webmcp-analytics').locator('pre', { hasText: 'The answer' })).toBeVisible();
});

test("select puts a logged call's params in the form, without what the log masked", async ({ panel, page }) => {
  await panel.open('', undefined, 'floating');
  const list = (type) => ({ type: 'array', items: { type } });
  const properties = { user: text, password: text, seats: { anyOf: [list('string'), list('integer')] } };
  await register(page, [{ name: 'a' }, { name: 'book', inputSchema: { properties } }]);
  await panel.element.evaluate(async (element) => {
    const { params } = machvive.callLog.add({
      tool: 'book',
      params: { user: 'ada', password: 'hush-one', seats: [4] },
    });
    await element.select('book', { params });
  });
  await expect(panel.field('/password')).toHaveValue('');
  await expect(page.getByRole('status').filter({ hasText: 'left out' })).toContainText('password');
  expect(await panel.send()).toEqual({ user: 'ada', seats: [4] });
});

test('what is copied has neither secrets nor personal data', async ({ panel, page, context }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await panel.open(`<script>document.modelContext.registerTool({
    name: 'join', description: 'Joins.', inputSchema: { properties: { email: { type: 'string' }, word: { type: 'string', writeOnly: true } } },
    execute: ({ email, word }) => 'Welcome ' + email + ', your word is ' + word,
  })</script>`);
  await panel.field('/email').fill('ada.byron@lovelace-mail.com');
  await panel.field('/word').fill('hush-one');
  await panel.run.click();
  for (const [name, kept] of Object.entries({ Copy: /^Welcome \S+@/, 'Copy as code': /"word": "<secret>"/ })) {
    await panel.button(name).click();
    const copied = () => page.evaluate(() => navigator.clipboard.readText());
    await expect.poll(copied).toMatch(kept);
    expect(await copied()).not.toMatch(/hush|lovelace/);
  }
});

test('the result takes the room that the form does not need', async ({ panel, page }) => {
  await panel.open(tools({ rows: () => Array.from({ length: 200 }, (_, index) => `Row ${index}`).join('\n') }));
  await panel.run.click();
  await expect(panel.result).toContainText('Row 0');
  const [whole, result] = await Promise.all(
    [page.locator('.workbench'), panel.result].map((part) => part.boundingBox()),
  );
  const form = page.locator('[part=form] > .scroll');
  expect(await form.evaluate((form) => form.scrollHeight - form.clientHeight)).toBe(0);
  expect(result.y + result.height).toBeCloseTo(whole.y + whole.height, 0);
  expect(result.height).toBeGreaterThan(whole.height / 2);
});
