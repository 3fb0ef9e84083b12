import { expect, INSECURE_HOST, test } from '../support/fixtures.js';
import { dumpStorage, logPage, stored } from './support.js';

const values = (entries) => entries.map(({ params }) => params.value);
const upTo = (count) => Array.from({ length: count }, (_, value) => value);
const FIFTY = 'for (let value = 0; value < 50; value++) await call("echo", { value }); call("hang");';
const MB = 1024 * 1024;

const ways = {
  'a reload': 'location.reload()',
  'a tool that navigates': 'await tool("go", () => void location.assign("/next")); await call("go")',
  'window.close()': 'window.close()',
};
for (const [way, leave] of Object.entries(ways)) {
  test(`every call survives ${way}`, async ({ page, site }) => {
    logPage(site, '', '/next');
    const url = logPage(site);
    await page.goto(site.add('/opener', ''));
    const [tab] = await Promise.all([page.waitForEvent('popup'), page.evaluate((url) => void window.open(url), url)]);
    await tab.waitForLoadState();
    const gone = tab.waitForEvent(way === 'window.close()' ? 'close' : 'load');
    await tab.evaluate(`void setTimeout(async () => { ${FIFTY} ${leave} })`);
    await gone;
    await page.goto(url);
    await expect.poll(async () => (await stored(page))[50]).toMatchObject({ tool: 'hang', status: 'interrupted' });
    expect(values((await stored(page)).slice(0, 50))).toEqual(upTo(50));
    const journals = () => page.evaluate(() => Object.keys(localStorage).filter((key) => key.includes('journal')));
    await expect.poll(journals).toEqual([]);
  });
}

test('a closed tab leaves a journal of at most 512 KB, with large values cut', async ({ page, site, context }) => {
  await page.goto(site.add('/other', ''));
  const tab = await context.newPage();
  await tab.addInitScript(() => {
    IDBFactory.prototype.open = () => ({ readyState: 'pending' });
  });
  await tab.goto(logPage(site));
  await tab.evaluate(`(async () => { await call('echo', { value: 'x'.repeat(900_000) }); ${FIFTY} })()`);
  await tab.close();
  const journalLength = () =>
    page.evaluate(() => Object.entries(localStorage).find(([key]) => key.includes('journal'))?.[1].length);
  await expect.poll(journalLength).toBeLessThan(512_000);
  await page.goto(logPage(site));
  const [large, ...rest] = await stored(page);
  expect(large.params).toMatch(/^\[cut from/);
  expect(values(rest.slice(0, 50))).toEqual(upTo(50));
});

test('a call is pending while its tab lives, and interrupted once that has crashed', async ({
  page,
  site,
  context,
}) => {
  const tab = await context.newPage();
  await tab.goto(logPage(site));
  await tab.evaluate(() => void call('hang') || callLog.flush());
  await page.goto(logPage(site));
  expect(await stored(page)).toMatchObject([{ status: 'pending' }]);
  const crashed = tab.waitForEvent('crash');
  (await context.newCDPSession(tab)).send('Page.crash').catch(() => {});
  await crashed;
  await expect.poll(() => page.reload().then(() => stored(page))).toMatchObject([{ status: 'interrupted' }]);
});

test('it works outside a secure context', async ({ page, site }) => {
  const body = `<script src="/pkg/machvive.js" allow-insecure></script><script>const { callLog } = machvive;
    navigator.modelContext.registerTool({ name: 'hang', execute: () => new Promise(() => {}) })</script>`;
  await page.goto(site.add('/', body).replace('localhost', INSECURE_HOST));
  await page.evaluate(() => void navigator.modelContext.callTool('hang') || callLog.flush());
  await page.reload();
  await expect.poll(() => stored(page)).toMatchObject([{ status: 'interrupted' }]);
});

test('tabs share one log live, with one limit and no duplicates', async ({ page, site, context }) => {
  const tabs = [page, await context.newPage()];
  for (const tab of tabs) await tab.goto(logPage(site)).then(() => stored(tab));
  await page.evaluate(() => {
    callLog.limit = 150;
  });
  const burst = async (from) => {
    for (let value = from; value < from + 100; value++) {
      await call('echo', { value });
      if (value % 10 === 0) await callLog.flush();
    }
    await callLog.flush();
  };
  await Promise.all(tabs.map((tab, at) => tab.evaluate(burst, at * 100)));
  const state = (tab) =>
    tab.evaluate(() => [callLog.size, callLog.evicted, new Set(callLog.entries.map(({ id }) => id)).size]);
  for (const tab of tabs) await expect.poll(() => state(tab)).toEqual([150, 50, 150]);
  await expect.poll(() => stored(tabs[1])).toEqual(await stored(page));

  await page.evaluate(() => callLog.update(last().id, { note: 'Look here' }));
  await expect.poll(() => tabs[1].evaluate(() => last().note)).toBe('Look here');
  await tabs[1].evaluate(() => callLog.clear());
  await expect.poll(() => state(page)).toEqual([0, 0, 0]);
  await tabs[1].evaluate(() => callLog.undo());
  await expect.poll(() => state(page)).toEqual([150, 0, 150]);
});

test('with all storage blocked, capture goes on, and saving resumes', async ({ page, site, errors }) => {
  await page.addInitScript(() => {
    const refuse = () => {
      throw new DOMException('Denied', 'SecurityError');
    };
    if (location.search) return;
    const { open } = IDBFactory.prototype;
    IDBFactory.prototype.open = refuse;
    Object.defineProperty(window, 'localStorage', { get: refuse });
    window.allow = () => void Object.assign(IDBFactory.prototype, { open });
  });
  const url = logPage(site);
  await page.goto(url);
  const saved = () => page.evaluate(async () => [await callLog.flush(), callLog.storage, callLog.persistent]);
  await page.evaluate(() => call('echo', { value: 1 }));
  expect(await saved()).toEqual([false, 'blocked', false]);
  expect(values(await stored(page))).toEqual([1]);
  await page.evaluate(() => allow());
  await expect.poll(() => page.evaluate(() => callLog.storage)).toBe('saving');
  await page.goto(`${url}?open`);
  expect(values(await stored(page))).toEqual([1]);
  expect(errors).toEqual([]);
});

test('when the quota is used up, capture goes on, and saving resumes', async ({ page, site, context, errors }) => {
  await page.goto(logPage(site));
  const devtools = await context.newCDPSession(page);
  const setQuota = (quotaSize) => devtools.send('Storage.overrideQuotaForOrigin', { origin: site.origin, quotaSize });
  await setQuota(100_000);
  await page.addScriptTag({ content: 'navigator.storage.estimate = async () => ({ quota: 1e10 })' });
  await page.evaluate(() => call('echo', { value: Array.from({ length: 40_000 }, Math.random) }));
  expect(await page.evaluate(async () => [await callLog.flush(), callLog.storage])).toEqual([false, 'full']);
  await setQuota(1000 * MB);
  await expect.poll(() => page.evaluate(() => callLog.flush())).toBe(true);
  await page.reload();
  expect((await stored(page))[0].params.value).toHaveLength(40_000);
  expect(errors).toEqual([]);
});

test('the log keeps to a tenth of the quota by cutting its oldest values', async ({ page, site }) => {
  await page.goto(logPage(site, `<script>navigator.storage.estimate = async () => ({ quota: ${10 * MB} })</script>`));
  await page.evaluate(async () => {
    for (let turn = 0; turn < 20; turn++) await call('echo', { text: 'x'.repeat(200_000) }).then(() => callLog.flush());
  });
  expect(JSON.stringify(await dumpStorage(page)).length).toBeLessThan(MB);
  await page.reload();
  const entries = await stored(page);
  expect([entries.length, typeof entries[0].params, entries[19].params.text.length]).toEqual([20, 'string', 200_000]);
});

for (const how of ['clearing site data', 'deleting the database']) {
  test(`after ${how}, the calls in memory are saved again`, async ({ page, site, context, errors }) => {
    await page.goto(logPage(site));
    await page.evaluate(() => call('echo', { value: 1 }).then(() => callLog.flush()));
    const devtools = await context.newCDPSession(page);
    if (how === 'clearing site data')
      await devtools.send('Storage.clearDataForOrigin', { origin: site.origin, storageTypes: 'all' });
    else await page.evaluate(() => void indexedDB.deleteDatabase(machvive.DB_NAME));
    await expect.poll(() => page.evaluate(() => callLog.storage)).toBe('cleared');
    await page.evaluate(() => call('echo', { value: 2 }).then(() => callLog.flush()));
    expect(await page.evaluate(() => [callLog.storage, callLog.storageWasCleared])).toEqual(['saving', true]);
    await page.reload();
    const entries = await stored(page);
    expect(values(entries)).toEqual([1, 2]);
    expect(await page.evaluate((key) => callLog.descriptor(key), entries[0].descriptor)).toContain('echo');
    expect(errors).toEqual([]);
  });
}

test('a page with no calls stores nothing', async ({ page, site }) => {
  await page.goto(logPage(site));
  await page.reload();
  await page.evaluate(() => callLog.flush());
  expect(await page.evaluate(async () => [await indexedDB.databases(), localStorage.length])).toEqual([[], 0]);
});

test('storage counts as blocked until it has worked', async ({ page, site }) => {
  await page.clock.install();
  await page.goto(logPage(site, '<script>IDBFactory.prototype.open = () => JSON.parse("denied")</script>'));
  await page.evaluate(() => callLog.newest().then((view) => view.free()));
  await page.clock.runFor(60_000);
  expect(await page.evaluate(() => callLog.storage)).toBe('blocked');
});

test('a page that leaves at once keeps its calls, although an earlier journal is full', async ({ page, site }) => {
  const leaving = (next) => `<script>
    IDBFactory.prototype.open = () => ({ readyState: 'pending' });
    navigator.modelContext.registerTool({ name: 'fill', execute: () => 'done' });
    for (let turn = 0; turn < 460; turn++) call('fill', { text: 'x'.repeat(1000) });
    location.replace('${next}');
  </script>`;
  const last = logPage(site, '', '/last');
  logPage(site, leaving('/last'), '/second');
  await page.goto(logPage(site, leaving('/second')), { waitUntil: 'commit' });
  await page.waitForURL(last);
  await expect.poll(async () => (await stored(page)).length).toBe(920);
});
