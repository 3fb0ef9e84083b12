import { readFileSync } from 'node:fs';
import { snippets } from '../support/docs.js';
import { expect, test } from '../support/fixtures.js';
import { logPage, stored } from './support.js';

const fixture = (name) => readFileSync(new URL(`../fixtures/${name}.json`, import.meta.url), 'utf8');
const { entries, descriptors } = JSON.parse(fixture('recording-1'));
const exported = (page) => page.evaluate(() => callLog.exportAsync().then(JSON.parse));

const restoreStorage = (page, dump) =>
  page.evaluate(async ({ records, local }) => {
    Object.assign(localStorage, local);
    const request = indexedDB.open('machvive-webmcp-log', 1);
    request.onupgradeneeded = () => {
      const store = request.result.createObjectStore('calls');
      for (const [key, text] of records)
        store.put(typeof key === 'number' ? new TextEncoder().encode(text) : text, key);
    };
    await new Promise((opened) => request.addEventListener('success', opened));
    request.result.close();
  }, dump);

test('a recording of version 1 imports whole', async ({ page, site }) => {
  await page.goto(logPage(site));
  await page.evaluate((text) => callLog.importAsync(text), fixture('recording-1'));
  expect(await exported(page)).toEqual(expect.objectContaining({ entries, descriptors }));
});

test('storage of version 1 opens whole, with its journal, limit and key', async ({ page, site }) => {
  await page.goto(site.add('/empty', ''));
  await restoreStorage(page, JSON.parse(fixture('storage-1')));
  await page.goto(logPage(site));
  expect(await exported(page)).toEqual(expect.objectContaining({ entries, descriptors }));
  await page.evaluate(() => call('echo', { password: 'correct horse' }));
  expect(await page.evaluate(() => [callLog.limit, last().params.password])).toEqual([500, entries[1].params.password]);
});

test('storage of a later version is left alone', async ({ page, site }) => {
  await page.goto(site.add('/empty', ''));
  await restoreStorage(page, { records: [['index', '2\tlater\n']], local: {} });
  await page.goto(logPage(site));
  expect(await page.evaluate(() => call('echo').then(() => callLog.flush()))).toBe(false);
  expect(await stored(page)).toHaveLength(1);
});

test("the manual's snippets run", async ({ page, site }) => {
  await page.goto(logPage(site));
  const body = (file) => snippets(file, 'js')[0].replace(/^import .*/, '');
  await page.evaluate(body('docs/privacy.md'));
  await page.evaluate(
    () => callLog.add({ tool: 'pay', error: 'No', params: { memberNumber: 'M-17' } }) && call('echo'),
  );
  const recording = await page.evaluate(
    `(async () => { ${body('docs/call-log.md')}; return JSON.parse(recording) })()`,
  );
  expect(recording).toMatchObject({
    note: 'Checkout fails',
    entries: [{ params: { memberNumber: expect.stringContaining('masked') } }],
  });
});
