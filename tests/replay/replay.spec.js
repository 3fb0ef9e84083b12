import { snippets } from '../support/docs.js';
import { expect, html, SCRIPT, test } from '../support/fixtures.js';
import { BROKEN_TOTAL, recordPurchase, STEPS, shopUrl } from './shop.js';

const KEY = 'machvive-webmcp-replay';
const MASKED = '[masked:0123456789ab]';

/** A page on which `script` can use `tool(name, execute, more)`, and `calls` lists what was called. */
const withTools = (script) => `${SCRIPT}<script>
  const calls = [];
  const tool = (name, execute, more) => document.modelContext.registerTool({
    name, description: name, ...more, execute: (...args) => (calls.push(name), execute(...args)),
  });
  ${script}</script>`;

const importCalls = (page, source) =>
  page.evaluate((source) => {
    const second = (index) => new Date(index * 1000).toISOString();
    const timed = Array.isArray(source) ? source.map((call, index) => ({ startedAt: second(index), ...call })) : source;
    return machvive.callLog.importAsync(timed);
  }, source);

const replayAll = (page, options) => page.evaluate((options) => machvive.callLog.replayAll(options), options);

/** Starts a replay that navigates to `url`, and gives its report from there. */
async function replayAcross(page, url, options, resumeOptions) {
  await page.evaluate((options) => void machvive.callLog.replayAll(options), options);
  await page.waitForURL(url);
  return replayAll(page, { resume: true, ...resumeOptions });
}

const outcomes = (report) => report.steps.map(({ tool, outcome }) => `${tool} ${outcome}`);

test('a purchase replays across its navigation, and a broken total is named', async ({
  browser,
  page,
  site,
  errors,
}) => {
  const recording = await recordPurchase(browser, site);
  expect(recording).not.toContain('tok_');
  await page.goto(shopUrl(site));
  await importCalls(page, recording);
  expect(await page.evaluate(() => sessionStorage.cart)).toBeUndefined();

  const report = await replayAcross(page, '**/checkout.html');
  expect(outcomes(report)).toEqual(STEPS.map((tool) => `${tool} same`));
  expect(report.steps[3].volatile.map(({ why }) => why)).toEqual(['masked', 'timestamp']);
  await expect(page.locator('h1').first()).toHaveText('Thank you');
  const replayed = await page.evaluate(() => machvive.callLog.entries.filter(({ caller }) => caller === 'replay'));
  expect(replayed.map(({ tool }) => tool)).toEqual(STEPS);
  expect(JSON.stringify([report, replayed])).not.toContain('tok_');
  expect(await page.evaluate((key) => sessionStorage.getItem(key), KEY)).toBeNull();

  await page.evaluate(() => sessionStorage.clear());
  await page.goto(shopUrl(site, '?broken'));
  const broken = await replayAcross(page, '**/checkout.html');
  expect(broken.steps.map(({ differences }) => differences)).toEqual([[], [], [], [BROKEN_TOTAL], []]);
  expect(broken).toMatchObject({ ok: false, summary: { same: 4, different: 1 } });
  expect(errors).toEqual([]);
});

test('every kind of result and error that the log holds replays as the same', async ({ page, open }) => {
  await open(`<machvive-webmcp-analytics datalayer></machvive-webmcp-analytics>
    ${withTools(`
      const circular = {}; circular.self = circular;
      const values = [undefined, null, '', '123', 'text', '{"a": 1}', 4.5, true, [1], { map: new Map([[1, 2]]), gone: undefined },
        { when: new Date(), nan: NaN }, { content: [{ type: 'text', text: 'No' }], isError: true }, 'x'.repeat(2e6), circular];
      const thrown = [new TypeError('Bad'), 'text', { message: 'Object' }, { code: 7 }, new DOMException('Gone', 'AbortError')];
      const execute = ({ index }) => { if (index < values.length) return values[index]; throw thrown[index - values.length]; };
      tool('standard', execute);
      navigator.modelContext.registerTool({ name: 'layered', execute });`)}`);
  const count = await page.evaluate(async () => {
    for (let index = 0; index < values.length + thrown.length; index++) {
      for (const tool of await document.modelContext.getTools()) {
        await document.modelContext.executeTool(tool, { index }).catch(() => {});
      }
      await navigator.modelContext.callTool('layered', { index, unset: undefined });
    }
    return machvive.callLog.size;
  });
  const report = await replayAll(page);
  expect(report.steps.filter(({ outcome }) => outcome !== 'same')).toEqual([]);
  expect(report.steps).toHaveLength(count);
  expect(report.steps.at(-1).reproduced).toBe(true);
  expect(await page.evaluate(() => dataLayer.length)).toBe(count);
});

test('the manual’s call gives a secret, which reaches the tool and nothing else', async ({ page, open }) => {
  await open(
    withTools(`tool('login', ({ password }) => ({ ok: password === 'correct horse', echo: 'Got ' + password }));`),
  );
  await importCalls(page, [
    { tool: 'login', params: { password: MASKED }, result: { ok: true, echo: `Got ${MASKED}` } },
  ]);
  expect((await replayAll(page)).steps).toMatchObject([
    { outcome: 'skipped', notes: ['The secret PASSWORD was not given.'] },
  ]);
  expect(await page.evaluate(() => calls)).toEqual([]);

  const code = snippets('docs/replay.md', 'js')[0].replace(/^import .*/, 'const { callLog } = machvive;');
  const report = await page.evaluate(`(async () => { ${code}; return report; })()`);
  expect(report.ok).toBe(true);
  expect(JSON.stringify(report) + (await page.evaluate(() => machvive.callLog.exportAsync()))).not.toContain('horse');
});

test('a late navigation and a form are followed, and a given secret is not stored on the way', async ({
  page,
  open,
  site,
}) => {
  const spy = `<script>window.stored = sessionStorage.getItem('${KEY}')</script>`;
  const form = '<form toolname="send" tooldescription="Sends" toolautosubmit action="/third"><input name="q"></form>';
  const where = `tool('where', () => location.pathname + location.search);`;
  site.add('/second', html(form + withTools(where)));
  site.add('/third', html(spy + withTools(`${where} tool('login', ({ password }) => password.length);`)));
  await open(withTools(`${where} tool('leave', () => void setTimeout(() => location.assign('/second'), 30));`));
  await importCalls(page, [
    { tool: 'leave', result: '[undefined]', visit: 'a' },
    { tool: 'where', result: '/second', visit: 'b' },
    { tool: 'send', params: { q: 'tea' }, visit: 'b' },
    { tool: 'where', result: '/third?q=tea', visit: 'c' },
    { tool: 'login', params: { password: MASKED }, result: 8, visit: 'c' },
  ]);
  const secrets = { PASSWORD: 'hunter2!' };
  const report = await replayAcross(page, '**/third?q=tea', { secrets }, { secrets });
  expect(report.summary).toMatchObject({ same: 5 });
  expect(await page.evaluate(() => stored)).toMatch(/^(?!.*hunter2).*findings/);
});

test('a replay too large for sessionStorage goes on from the log', async ({ page, open, site }) => {
  const big = `tool('big', () => 'x '.repeat(450_000));`;
  site.add('/second', html(withTools(big)));
  await open(withTools(`${big} tool('leave', () => { location.assign('/second'); return new Promise(() => {}); });`));
  const call = { tool: 'big', result: 'x '.repeat(450_000) };
  await importCalls(page, [call, { tool: 'leave', status: 'interrupted' }, call, call, call, call, call]);
  await page.evaluate(() => machvive.callLog.flush());
  expect((await replayAcross(page, '**/second')).summary).toMatchObject({ same: 7 });
});

test('a renamed tool is found, a missing one reported, and a hung one cancelled', async ({ page, open }) => {
  await open(
    withTools(`
      machvive.registerTools([{ stableKey: 'shop.find', name: 'find_v2', description: 'Finds', execute: () => 'tea' }]);
      tool('hang', (_, { signal }) => new Promise(() => signal.addEventListener('abort', () => calls.push('aborted'))));`),
  );
  const result = { content: [{ type: 'text', text: 'tea' }] };
  await importCalls(page, [{ tool: 'find', stableKey: 'shop.find', result }, { tool: 'gone' }]);
  expect(outcomes(await replayAll(page, { waitMs: 50 }))).toEqual(['find same', 'gone missing']);

  await page.evaluate(() => machvive.callLog.clear());
  await importCalls(page, [{ tool: 'hang', result }, { tool: 'find_v2' }]);
  expect(outcomes(await replayAll(page, { timeoutMs: 100 }))).toEqual(['hang different', 'find_v2 skipped']);
  await expect.poll(() => page.evaluate(() => calls)).toEqual(['hang', 'aborted']);
  await expect(replayAll(page, { ignore: ['total'] })).rejects.toThrow('cannot ignore "total"');
});
