import { expect, test } from '../support/fixtures.js';
import { call, drawnPanel, entries, entry, fill, logSize, openPanel } from './panel.js';

test('calls appear as they start and end, newest first, and again after a reload', async ({ page, site, errors }) => {
  const panel = await openPanel({ page, site });
  await expect(panel).toContainText('No calls yet');
  await call(page, ['search', { query: 'sencha' }], ['fail']);
  await page.evaluate(() => void navigator.modelContext.callTool('slow'));
  await expect(panel.rows).toHaveText([/slow.*pending/, /fail.*error/, /search.*sencha/]);
  await page.evaluate(() => window.finish('done'));
  await expect(panel.rows.first()).toHaveAttribute('data-status', 'ok');
  await page.reload();
  await expect((await drawnPanel(page)).rows).toHaveText([/slow/, /fail/, /search/]);
  expect(errors).toEqual([]);
});

test('each filter and the search narrow the list', async ({ page, site }) => {
  const panel = await openPanel({ page, site });
  await fill(
    page,
    entries(6, (n) => ({ visit: 'earlier', caller: 'agent', ...(n === 2 && { result: 'A rare Oolong' }) })),
  );
  await call(page, ['search', { query: 'now' }], ['fail']);
  const filters = [
    ['Tool', 'fail', 1],
    ['Status', 'OK', 7],
    ['Caller', 'Outside agent', 6],
    ['Visit', 'This visit', 2],
    ['Time', 'Last hour', 2],
  ];
  for (const [name, label, count] of filters) {
    await panel.menu(name).selectOption({ label });
    await expect(panel.tally).toHaveText(`${count} of 8 calls`);
    await panel.button('Reset').click();
    await expect(panel.rows).toHaveCount(8);
  }
  await panel.getByRole('searchbox').fill('rare oolong');
  await expect(panel.rows).toHaveText([/tea 2/]);
  await panel.menu('Status').selectOption('error');
  await expect(panel).toContainText('No calls match');
  await panel.button('Reset filters').click();
  await expect(panel.getByRole('searchbox')).toHaveValue('');
  await expect(panel.rows).toHaveCount(8);
});

test.describe('in another time zone', () => {
  test.use({ timezoneId: 'Asia/Tokyo' });

  test('a typed range of time is local, and includes both ends', async ({ page, site }) => {
    const panel = await openPanel({ page, site });
    await fill(page, entries(6));
    await panel.menu('Time').selectOption('custom');
    await panel.getByLabel('From', { exact: true }).fill('2026-01-01T09:00:02');
    await panel.getByLabel('To', { exact: true }).fill('2026-01-01T09:00:04');
    await expect(panel.rows).toHaveText([/tea 4.*1 Jan 09:00:04/, /tea 3/, /tea 2/]);
  });
});

test('pause holds the view while calls are still recorded', async ({ page, site }) => {
  const panel = await openPanel({ page, site });
  await fill(page, entries(2));
  await expect(panel.rows).toHaveCount(2);
  await panel.button('Pause').click();
  const pausedAt = await page.evaluate(() => Date.now());
  await page.waitForFunction((at) => Date.now() > at + 5, pausedAt);
  await call(page, ['fail']);
  await expect(panel.menu('Tool')).toContainText('fail');
  await expect(panel.tally).toHaveText('Paused · 2 calls');
  await panel.button('Resume').click();
  await expect(panel.rows).toHaveCount(3);
});

test('a long log draws one screenful, and new calls leave the scrolled rows in place', async ({ page, site }) => {
  const panel = await openPanel({ page, site });
  await fill(page, entries(5000));
  await expect(panel.tally).toHaveText('5,000 calls');
  await panel.list.evaluate((list) => list.scrollTo(0, 44 * 2500));
  const row = panel.rows.filter({ hasText: '"tea 2498"' });
  await expect(row).toBeInViewport();
  expect(await panel.rows.count()).toBeLessThan(30);
  const place = await row.boundingBox();
  await call(page, ['fail'], ['fail'], ['fail']);
  await expect(panel.button('3 new calls')).toBeVisible();
  expect(await row.boundingBox()).toEqual(place);
  await panel.button('3 new calls').click();
  await expect(panel.rows.first()).toContainText('fail');
  await page.keyboard.press('End');
  await expect(panel.rows.filter({ hasText: '"tea 1"' })).toBeInViewport();
});

test('delete and clear can be undone', async ({ page, site }) => {
  const panel = await openPanel({ page, site });
  await fill(page, entries(5));
  await panel.rows.nth(1).locator('.tick').click();
  await panel.rows.nth(3).click({ modifiers: ['Shift'] });
  await expect(panel.tally).toHaveText('3 selected');
  await panel.button('Delete selected').click();
  await expect(panel.rows).toHaveText([/tea 5/, /tea 1/]);
  await panel.button('Undo').click();
  await expect(panel.rows).toHaveText([/tea 5/, /tea 4/, /tea 3/, /tea 2/, /tea 1/]);

  await panel.button('Clear').click();
  await expect(panel.toast).toContainText('Cleared 5 calls.');
  expect(await logSize(page)).toBe(0);
  await call(page, ['fail']);
  await panel.button('Undo').click();
  await expect(panel.rows).toHaveCount(6);
});

test('the keyboard moves, ticks, opens, deletes and undoes', async ({ page, site }) => {
  const panel = await openPanel({ page, site }, 'floating open');
  await fill(page, entries(4));
  await panel.list.press('ArrowDown');
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await expect(panel.detail).toBeFocused();
  await expect(panel.detail).toContainText('tea 3');
  await page.keyboard.press('Escape');
  await expect(panel.list).toBeFocused();
  await expect(panel.detail).toBeHidden();

  await page.keyboard.press('Delete');
  await expect(panel.rows).toHaveText([/tea 4/, /tea 2/, /tea 1/]);
  await expect(panel.locator('[aria-current=true]')).toContainText('tea 2');
  await page.keyboard.press('Control+z');
  await expect(panel.rows).toHaveCount(4);

  await page.keyboard.press('Space');
  await page.keyboard.press('Shift+ArrowDown');
  await expect(panel.getByRole('option', { selected: true }).and(panel.rows)).toHaveText([/tea 2/, /tea 1/]);
  await page.keyboard.press('Control+a');
  await expect(panel.tally).toHaveText('4 selected');
  await page.keyboard.press('Escape');
  await expect(panel.tally).toHaveText('4 calls');
  await expect(panel).toHaveAttribute('open');
});

test('search finds what a person sees, and not the names of the stored JSON', async ({ page, site }) => {
  const panel = await openPanel({ page, site });
  await fill(page, [
    entry(1, { result: 'Check the params' }),
    entry(2, { status: 'error', error: 'No stock' }),
    entry(3, { durationMs: 9.14 }),
    entry(4, { durationMs: 19.14 }),
  ]);
  for (const [text, row] of Object.entries({ params: /tea 1/, error: /tea 2/, 9.1: /tea 3/ })) {
    await panel.getByRole('searchbox').fill(text);
    await expect(panel.rows).toHaveText([row]);
  }
});

test('the buttons act only on the ticked calls that the filter shows', async ({ page, site }) => {
  const panel = await openPanel({ page, site });
  await fill(page, entries(5));
  await panel.list.press('Control+a');
  await panel.getByRole('searchbox').fill('tea 3');
  await expect(panel.tally).toHaveText('1 selected');
  await panel.button('Delete selected').click();
  await expect(panel.toast).toContainText('Deleted 1 call.');
  await panel.button('Reset filters').click();
  await expect(panel.rows).toHaveText([/tea 5/, /tea 4/, /tea 2/, /tea 1/]);
});

test('Replay these leaves out earlier replays', async ({ page, site }) => {
  const panel = await openPanel({ page, site });
  await call(page, ['search', { query: 'tea' }], ['fail']);
  await page.evaluate(() => window.machvive.callLog.replayAll());
  await expect(panel.rows).toHaveCount(4);
  await panel.button('Replay these').click();
  await expect(panel.headline).toHaveText('2 steps ready. Nothing has run yet.');
});
