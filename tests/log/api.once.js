import { isDeepStrictEqual } from 'node:util';
import { expect, test } from '../support/fixtures.js';
import { logPage, stored } from './support.js';

test.beforeEach(({ page, site }) => page.goto(logPage(site)));

test('until ready, entries cover this visit, and no export is partial', async ({ page }) => {
  await page.evaluate(() => call('echo').then(() => callLog.flush()));
  await page.reload();
  await page.evaluate(() => call('echo').then(() => callLog.flush()));
  expect(await page.evaluate(() => callLog.size)).toBe(1);
  await expect(page.evaluate(() => callLog.toJSON())).rejects.toThrow('callLog.ready');
  await expect(page.evaluate(() => callLog.import([]))).rejects.toThrow('callLog.ready');
  const text = await page.evaluate(() => callLog.exportAsync());
  const recording = JSON.parse(text);
  expect(text).toBe(JSON.stringify(recording, null, 2));
  expect(recording).toMatchObject({ version: 1, environment: { registry: 'native' }, entries: [{}, {}] });
  expect(Object.keys(recording.descriptors)).toEqual([recording.entries[0].descriptor]);
});

test('add, update, remove, clear and undo each fire once, and are stored', async ({ page }) => {
  const [reasons, answers] = await page.evaluate(async () => {
    await callLog.ready;
    const reasons = [];
    callLog.addEventListener('change', ({ detail }) =>
      reasons.push(`${detail.reason} ${detail.entry?.tool} ${detail.entries.length}`),
    );
    const [a, b] = ['a', 'b'].map((tool) => callLog.add({ tool, params: { n: 1 } }));
    const answers = [
      callLog.update(a.id, { params: { n: 2 } }).params,
      callLog.update('none', {}),
      callLog.remove(b.id),
      callLog.remove(b.id),
    ];
    callLog.clear();
    return [reasons, [...answers, callLog.undo()]];
  });
  expect(reasons).toEqual([
    'add a 1',
    'add b 2',
    'update a 2',
    'remove b 1',
    'clear undefined 0',
    'restore undefined 1',
  ]);
  expect(answers).toEqual([{ n: 2 }, null, true, false, 1]);
  await page.reload();
  expect(await stored(page)).toMatchObject([{ tool: 'a', params: { n: 2 } }]);
  await expect(page.evaluate(() => callLog.add({ params: {} }))).rejects.toThrow('has no "tool" name');
});

test('the limit is checked and remembered, and a further log never trims the shared one', async ({ page }) => {
  expect(await page.evaluate(() => callLog.limit)).toBe(10_000);
  for (const limit of [0, 1.5, 250_001, '5']) {
    await expect(page.evaluate((limit) => void Object.assign(callLog, { limit }), limit)).rejects.toThrow(
      '1 to 250,000',
    );
  }
  const sizes = await page.evaluate(async () => {
    callLog.limit = 8;
    const [small, apart] = [new CallLog({ limit: 2 }), new CallLog({ persist: false })];
    machvive.installAnalytics(apart);
    machvive.installAnalytics(small);
    for (let value = 0; value < 10; value++) await call('echo', { value });
    await Promise.all([small.ready, callLog.flush(), small.flush()]);
    return [callLog.size, small.size, apart.size, apart.persistent];
  });
  expect(sizes).toEqual([8, 2, 8, false]);
  await page.reload();
  expect((await stored(page)).map(({ params }) => params.value)).toEqual([2, 3, 4, 5, 6, 7, 8, 9]);
  expect(await page.evaluate(() => callLog.limit)).toBe(8);
});

test('an import is all or nothing, and adds nothing when repeated', async ({ page }) => {
  const counts = await page.evaluate(async () => {
    await callLog.ready;
    const file = [
      { tool: 'a', params: {} },
      { tool: 'a', params: {} },
      { id: 'x', tool: 'b', startedAt: '2026-01-01T00:00:00+01:00' },
    ];
    const counts = [callLog.import(file)];
    await new Promise((later) => setTimeout(later, 5));
    counts.push(
      callLog.import({ entries: file }),
      callLog.import(JSON.stringify(file)),
      callLog.import(callLog.toJSON()),
    );
    return counts;
  });
  expect(counts).toEqual([3, 0, 0, 0]);
  await expect(page.evaluate(() => callLog.import([{ tool: 'c' }, 5]))).rejects.toThrow('entry 2 is not an object');
  const huge = () =>
    callLog.importAsync(new Blob(Array(513).fill(new Blob([new Uint8Array(1 << 20)]).slice())).slice());
  await expect(page.evaluate(huge)).rejects.toThrow('512 MB');
  expect(await page.evaluate(() => callLog.size)).toBe(3);
});

test('a file in UTF-16 imports, and one in another encoding is refused', async ({ page }) => {
  const text = '[{"id": "a", "tool": "look", "params": {"q": "thé"}}]';
  const importBytes = (bytes) =>
    page.evaluate((bytes) => callLog.importAsync(new Blob([new Uint8Array(bytes)])), [...bytes]);
  await expect(importBytes(Buffer.from(text, 'latin1'))).rejects.toThrow('not UTF-8');
  expect(await importBytes(Buffer.from(`\ufeff${text}`, 'utf16le'))).toBe(1);
  expect(await stored(page)).toMatchObject([{ params: { q: 'thé' } }]);
});

test('every export imports whole elsewhere, with progress', async ({ page, site, browser }) => {
  const text = await page.evaluate(async () => {
    let deep = 1;
    for (let level = 0; level < 120; level++) deep = [deep];
    await call('echo', { value: deep });
    await call('echo', { value: '\u2028\t"\\\ud83d😀', ['__proto__']: 1 });
    for (let value = 0; value < 9000; value++) await call('echo', { value });
    return callLog.exportAsync();
  });
  const elsewhere = await browser.newPage();
  await elsewhere.goto(logPage(site));
  const [progress, again] = await elsewhere.evaluate(async (text) => {
    const progress = [];
    await callLog.importAsync(text, { onProgress: (fraction) => progress.push(fraction) });
    return [progress, callLog.toJSON()];
  }, text);
  await elsewhere.close();
  expect(progress.at(-1)).toBe(1);
  const [first, second] = [JSON.parse(text), JSON.parse(again)];
  for (const part of ['descriptors', 'flows', 'entries']) {
    expect(isDeepStrictEqual(second[part], first[part]), part).toBe(true);
  }
});
