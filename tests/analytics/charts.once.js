import { expect, test } from '../support/fixtures.js';
import { call, entries, entry, fill, openPanel } from './panel.js';

test('the summary gives each tool’s count, error rate, p50 and p95', async ({ page, site, errors }) => {
  const panel = await openPanel({ page, site });
  const searches = entries(100, (n) => (n % 8 ? {} : { status: 'error', error: 'No' }));
  await fill(page, [...searches, entry(200, { tool: 'hang', status: 'interrupted' })]);
  await panel.tab('Tools').click();
  const figures = (tool) => panel.locator(`tr[data-tool=${tool}] td:not(.spark)`);
  await expect(figures('search')).toHaveText(['100', '12%', '50 ms', '95 ms', '100 ms']);
  await expect(figures('hang')).toHaveText(['1', '–', '–', '–', '–']);
  await call(page, ['fail']);
  await expect(figures('fail').nth(1)).toHaveText('100%');
  await panel.button('hang').click();
  await expect(panel.rows).toHaveText([/hang/]);
  expect(errors).toEqual([]);
});

test('the audit names secrets, personal data, a bare [] and long output in results', async ({ page, site }) => {
  const panel = await openPanel({ page, site });
  await call(page, ['search', { query: 'tea' }]);
  await panel.tab('Tools').click();
  await expect(panel).toContainText('Nothing found');
  const values = [[], 'tea '.repeat(500), { email: 'kim@example.com' }, { apiKey: 'k-12345-tea' }];
  await call(page, ...values.map((value) => ['echo', { value }]));
  const places = panel.locator('.finding-place');
  await expect(places).toHaveCount(4);
  expect((await places.allTextContents()).join()).toMatch(/^(?=.*\/result\/email)(?=.*\/result\/apiKey)/);
  await panel.tab('Calls').click();
  await panel.rows.first().click();
  await expect(places).toHaveText([/\/result\/apiKey/]);
});

test('the timeline shows calls and registrations, zooms by a drag and opens a call', async ({ page, site, errors }) => {
  const panel = await openPanel({ page, site });
  await page.evaluate(() => navigator.modelContext.unregisterTool('slow'));
  await panel.tab('Timeline').click();
  await expect(panel.locator('.events li').first()).toContainText(/slow\s*unregistered/);
  await expect(panel.locator('[data-tool=search] .ink-registered')).toHaveAttribute('d', /^M/);

  await fill(
    page,
    entries(11, (n) => ({ visit: 'earlier', ...(n === 6 && { tool: 'pay', status: 'error', error: 'Declined' }) })),
  );
  await panel.menu('Visit').selectOption('earlier');
  await expect(panel.locator('.lane-name')).toHaveText(['pay1', 'search10']);
  const { x, y, width } = await panel.locator('[data-tool=search] .track').boundingBox();
  await page.mouse.move(x + width * 0.25, y + 10);
  await page.mouse.down();
  await page.mouse.move(x + width * 0.75, y + 10);
  await page.mouse.up();
  await expect(panel.locator('.lane-name')).toHaveText(['pay1', 'search4']);
  await expect(panel.menu('Time')).toHaveValue('custom');
  await panel.locator('[data-tool=pay] .track').click();
  await expect(panel.detail).toContainText('Declined');
  expect(errors).toEqual([]);
});

test('three slow calls among 6,000 are found by order, by filter and by a click on a chart', async ({ page, site }) => {
  const panel = await openPanel({ page, site });
  const slow = { 700: 2100, 3000: 4900, 5200: 3000 };
  await fill(
    page,
    entries(6000, (n) => ({ durationMs: slow[n] ?? n % 40 })),
  );
  const found = [/tea 3000.*4\.9 s/, /tea 5200.*3\.0 s/, /tea 700.*2\.1 s/];
  await panel.menu('Order').selectOption({ label: 'Slowest first' });
  for (const [row, text] of found.entries()) await expect(panel.rows.nth(row)).toHaveText(text);
  await panel.menu('Duration').selectOption({ label: '1 s or more' });
  await expect(panel.rows).toHaveText(found);
  await panel.button('Reset').click();

  await panel.tab('Tools').click();
  await expect(panel.locator('.tiles > div').last()).toHaveText('Max4.9 s');
  const durations = panel.getByRole('group', { name: 'Calls by duration' });
  await expect(durations.locator('.x-axis > span')).toHaveText(['1 ms', '10 ms', '100 ms', '1 s', '10 s']);
  await durations.getByRole('button', { name: '2 s to 5 s: 3 calls' }).click();
  await expect(panel.rows).toHaveText(found);
  await panel.getByLabel('At most').fill('3000');
  await expect(panel.rows).toHaveText(found.slice(1));
  await panel.button('Reset').click();

  await panel.tab('Tools').click();
  await panel.getByRole('group', { name: 'Calls over time' }).getByRole('button', { name: '300 calls' }).nth(4).click();
  await expect(panel.tally).toHaveText('300 of 6,000 calls');
});
