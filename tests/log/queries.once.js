import { expect, test } from '../support/fixtures.js';
import { logPage, stored } from './support.js';

const at = (second) => new Date(Date.UTC(2026, 0, 1, 0, 0, second)).toISOString();
const click = (id, second, url) => ({ id, startedAt: at(second), url, action: 'click', target: { css: [`#${id}`] } });
const failed = { method: 'POST', url: 'http://shop.test/api/pay', status: 502, received: { text: 'Gateway asleep' } };
const REPORT = {
  note: 'Paying fails',
  environment: { userAgent: 'Firefox 140' },
  flows: [
    {
      id: 'f',
      name: 'Paying',
      startedAt: at(0),
      start: { url: 'http://shop.test/', locale: 'pt-PT' },
      actions: [click('open', 1, 'http://shop.test/'), click('cart', 3, 'http://shop.test/cart'), click('bye', 7, '')],
    },
  ],
  entries: [
    { id: 'a', flow: 'f', tool: 'look', startedAt: at(2), durationMs: 9.14, params: { q: 'Thé' }, result: [] },
    { id: 'b', flow: 'f', tool: 'pay', startedAt: at(4), durationMs: 19.14, effects: { requests: [failed] } },
    { id: 'c', flow: 'f', tool: 'ship', startedAt: at(5), durationMs: 900, error: 'No van' },
  ],
};

test.beforeEach(async ({ page, site }) => {
  await page.goto(logPage(site));
  await page.evaluate((report) => callLog.importAsync(report), REPORT);
});

const found = (page, filter) =>
  page.evaluate(
    (filter) =>
      JSON.parse(callLog.query(filter).rowsJson(0, 9))
        .map(({ id }) => id)
        .join(''),
    filter,
  );
const exported = (page, options) => page.evaluate((options) => callLog.exportAsync(options).then(JSON.parse), options);

test('a search finds what a person sees, and not how it is stored', async ({ page }) => {
  const cases = {
    params: '',
    requests: '',
    error: 'c',
    9.1: 'a',
    THÉ: 'a',
    'api/pay': 'b',
    asleep: 'b',
    502: 'b',
    van: 'c',
  };
  for (const [text, ids] of Object.entries(cases)) expect(await found(page, { text }), text).toBe(ids);
});

test('calls are sorted and filtered by duration and trouble', async ({ page }) => {
  expect(await found(page, { order: 'slowest', maxDurationMs: 100 })).toBe('ba');
  expect(await found(page, { order: 'oldest', minDurationMs: 10 })).toBe('bc');
  expect(await found(page, { trouble: 'requestFailed' })).toBe('b');
  await expect(found(page, { order: 'sideways' })).rejects.toThrow('sideways');
});

test("a file's flows, note and browser are stored, and go into a later report", async ({ page }) => {
  await page.evaluate(() => callLog.renameFlow('f', 'Paying by card'));
  await page.reload();
  const again = await exported(page);
  expect(again.flows).toEqual([{ ...REPORT.flows[0], name: 'Paying by card' }]);
  expect(again.imports).toMatchObject([{ note: REPORT.note, environment: REPORT.environment, calls: ['a', 'b', 'c'] }]);
  expect(await page.evaluate(() => [callLog.size, callLog.flows])).toMatchObject([
    3,
    [{ id: 'f', calls: 3, actions: 3 }],
  ]);
});

test('chosen calls take the actions that lead to them, and a removed flow leaves nothing', async ({ page }) => {
  const { flows } = await exported(page, { ids: ['b'] });
  expect(flows).toMatchObject([{ cut: true, start: { url: 'http://shop.test/cart' }, actions: [{ id: 'cart' }] }]);
  await page.evaluate(() => callLog.remove(['a', 'b', 'c']));
  expect(await page.evaluate(() => callLog.getFlow('f'))).toBeUndefined();
  await page.evaluate(() => callLog.undo());
  expect((await exported(page)).flows).toEqual(REPORT.flows);
});

test('an older report stays in a full log, in place of its oldest calls', async ({ page }) => {
  await page.evaluate(async (report) => {
    callLog.clear();
    callLog.limit = 5;
    for (let value = 0; value < 5; value++) await call('echo', { value });
    await new Promise((later) => setTimeout(later, 5));
    await callLog.importAsync(report, { confirm: () => true });
    await call('echo', { value: 5 });
  }, REPORT);
  await page.reload();
  expect((await stored(page)).map(({ id, params }) => params?.value ?? id)).toEqual(['a', 'b', 'c', 4, 5]);
});

test('other params mark a call as edited, until the mark is taken away', async ({ page }) => {
  const marks = await page.evaluate(() =>
    [{ note: 'Hm' }, { params: { q: 'Thé' } }, { params: { q: 'tea' } }, { edited: false, note: undefined }].map(
      (patch) => callLog.update('a', patch).edited ?? false,
    ),
  );
  expect(marks).toEqual([false, false, true, false]);
  expect(await page.evaluate(() => 'note' in callLog.get('a'))).toBe(false);
});

test('a call at the start of 1970 keeps its time, and one with no time gets one', async ({ page }) => {
  const years = await page.evaluate(() => {
    callLog.clear();
    callLog.import([{ tool: 'undated' }, { tool: 'first', startedAt: 0 }]);
    callLog.add({ tool: 'added', startedAt: new Date(0) });
    return callLog.entries.map(({ startedAt }) => startedAt.startsWith('1970'));
  });
  expect(years).toEqual([true, true, false]);
});
