import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from '../support/fixtures.js';
import { root } from '../support/paths.js';
import { dumpStorage, logPage, stored } from './support.js';

const PLACEHOLDER = /^\[masked:[0-9a-f]{12}\]$/;
/** The build from Google's repository: the one on npm is older than `_clear`. */
const DATA_LAYER_HELPER = fileURLToPath(new URL('../../../shared/cases/data-layer-helper.js', import.meta.url));

/** Everything that the log has given out or stored. */
async function everything(page) {
  const given = await page.evaluate(async () => {
    await callLog.flush();
    return [await callLog.exportAsync(), window.events, window.dataLayer];
  });
  return JSON.stringify([given, await dumpStorage(page)]);
}

test('no secret reaches storage, an export, an event or dataLayer', async ({ page, site }) => {
  await page.goto(
    `${logPage(site, '<machvive-webmcp-analytics floating datalayer></machvive-webmcp-analytics>')}?access_token=hush-in-url`,
  );
  const received = await page.evaluate(async () => {
    window.events = [];
    addEventListener(machvive.CALL_EVENT, ({ detail }) => events.push(JSON.stringify(detail.entry)));
    const inputSchema = {
      type: 'object',
      properties: { word: { type: 'string', writeOnly: true, default: 'hush-default' } },
    };
    await tool('fails', ({ word }) => Promise.reject(new Error(`${word} is wrong`)), { inputSchema });
    await run('fails', { word: 'hush-by-schema' }).catch(() => {});
    await call('echo', { value: new Map([['apiKey', 'hush-in-map']]) });
    await call('echo', { value: { content: [{ type: 'text', text: '{"sessionToken":"hush-in-text"}' }] } });
    callLog.add({ tool: 'by_hand', params: { password: 'hush-added' } });
    callLog.update(last().id, { params: { password: 'hush-edited' } });
    await callLog.importAsync([{ tool: 'old', params: { password: 'hush-imported' }, error: 'Not hush-imported' }]);
    return run('echo', { password: 'hush-by-name', value: 'Your password is hush-by-name' });
  });
  expect(received).toBe('Your password is hush-by-name');
  const text = await everything(page);
  expect(text).toContain('Your password is [masked:');
  expect(text).not.toContain('hush');
  const [key] = (await dumpStorage(page)).local['machvive-webmcp-masking'].split(' ');
  expect(await page.evaluate(() => callLog.toJSON())).not.toContain(key);
});

test('a replay takes a secret in a schema for no change, and does not report it', async ({ page, site }) => {
  await page.goto(logPage(site));
  const report = await page.evaluate(async () => {
    callLog.configureMasking({ names: ['member number'] });
    const offer = (properties) => {
      const tool = { name: 'offer', inputSchema: { properties }, annotations: { readOnlyHint: true } };
      navigator.modelContext.registerTool({ ...tool, execute: () => 'ok' });
    };
    offer({ apiKey: { default: 'hush-recorded' } });
    await call('offer');
    offer({ apiKey: { default: 'hush-live' }, memberNumber: { default: 'hush-added' } });
    return callLog.replayAll();
  });
  const added = { pointer: '/properties/memberNumber', now: { default: '[masked]' } };
  expect(report.steps).toMatchObject([{ outcome: 'same', schemaChanges: [added] }]);
  expect(JSON.stringify(report) + (await everything(page))).not.toContain('hush');
});

for (const when of ['in the same visit', 'in an earlier visit', 'just before leaving']) {
  test(`an earlier result is masked once a call passes it as a secret, ${when}`, async ({ page, site }) => {
    await page.goto(logPage(site));
    await page.evaluate(() => call('echo', { value: { handle: 'hush42hush42' } }).then(() => callLog.flush()));
    if (when !== 'in the same visit') await page.reload();
    const loaded = when === 'just before leaving' && page.waitForEvent('load');
    await page.evaluate(async (leaves) => {
      await call('echo', { token: 'hush42hush42' });
      if (leaves) location.reload();
    }, Boolean(loaded));
    await loaded;
    const [first, second] = await stored(page);
    expect(second.params.token).toMatch(PLACEHOLDER);
    expect(first.result.handle).toBe(second.params.token);
    await expect.poll(() => everything(page)).not.toContain('hush');
  });
}

test('a secret has one placeholder in a profile, and another elsewhere', async ({ page, site, browser }) => {
  const placeholder = async (page) => {
    await page.goto(logPage(site));
    return page.evaluate(() => call('echo', { password: 'hunter2!' }).then(() => last().params.password));
  };
  const here = await placeholder(page);
  expect(await placeholder(page)).toBe(here);
  const elsewhere = await browser.newPage();
  expect(await placeholder(elsewhere)).not.toBe(here);
  await elsewhere.close();
});

test('names can be added and exempted before the first call', async ({ page, site }) => {
  await page.goto(logPage(site));
  const params = await page.evaluate(async () => {
    callLog.configureMasking({ names: ['member number'], exempt: ['gameToken'] });
    await call('echo', { memberNumber: 'M-1', gameToken: 'piece-2' });
    return last().params;
  });
  expect(params).toEqual({ memberNumber: expect.stringMatching(PLACEHOLDER), gameToken: 'piece-2' });
  await expect(page.evaluate(() => callLog.configureMasking({ names: 'pin' }))).rejects.toThrow('list of field names');
});

test('dataLayer is untouched until asked, and then gets no personal data', async ({ page, site }) => {
  await page.goto(logPage(site));
  const params = { note: 'Write to ada@mail.com', phone: '+1 202 555 0100', size: 'M' };
  const [before, pushed, logged] = await page.evaluate(async (params) => {
    await tool('sign_up', ({ phone }) => Promise.reject(new Error(`${phone} is taken`)));
    await call('sign_up', params);
    const before = window.dataLayer;
    callLog.pushToDataLayer(last().id);
    await call('sign_up', params);
    return [before, dataLayer, last().params];
  }, params);
  expect([before, logged]).toEqual([undefined, params]);
  expect(pushed).toEqual([
    {
      event: 'webmcp_tool_call',
      webmcp_tool: 'sign_up',
      webmcp_status: 'error',
      webmcp_duration_ms: expect.any(Number),
      webmcp_params: {
        note: expect.stringMatching(/^Write to person-\w{8}@example\.com$/),
        phone: expect.stringMatching(/^\+1 202 555 [2-9]\d{3}$/),
        size: 'M',
      },
      webmcp_error: `${pushed[0].webmcp_params.phone} is taken`,
      _clear: true,
    },
  ]);
});

test("Tag Manager's variables hold the latest call alone", async ({ page, site }) => {
  test.skip(!existsSync(DATA_LAYER_HELPER), 'needs ../shared/cases/data-layer-helper.js');
  await page.goto(logPage(site));
  await page.evaluate(() => (window.dataLayer = []));
  await page.addScriptTag({ path: DATA_LAYER_HELPER });
  const variables = await page.evaluate(async () => {
    const helper = new DataLayerHelper(dataLayer);
    callLog.autoPushToDataLayer();
    await tool('fails', () => Promise.reject(new Error('No')));
    await call('fails', { items: ['a', 'b', 'c'], gift: true });
    const first = helper.get('webmcp_error');
    await call('echo', { items: ['z'] });
    return [first, helper.get('webmcp_params'), helper.get('webmcp_error')];
  });
  expect(variables).toEqual(['No', { items: ['z'] }, undefined]);
});

for (const where of ['after a reload', 'in a tab that was already open']) {
  test(`a secret is masked inside an error ${where}, and no secret is stored for that`, async ({ page, site }) => {
    const other = where === 'after a reload' ? page : await page.context().newPage();
    await other.goto(logPage(site));
    await other.evaluate(() => call('echo').then(() => callLog.flush()));
    await page.goto(logPage(site));
    const signIn = { password: 'hush&Tr0ub4dor', value: { token: 'hush7Kq2Zr9Lm' } };
    await page.evaluate((params) => call('echo', params).then(() => callLog.flush()), signIn);
    const item = () => localStorage['machvive-webmcp-masking'];
    const written = await page.evaluate(item);
    if (other === page) await page.reload();
    await expect.poll(() => other.evaluate(item)).toBe(written);
    const error = await other.evaluate(async () => {
      await tool('fails', () => Promise.reject(new Error('Lost hush7Kq2Zr9Lm: sign in with (hush&Tr0ub4dor).')));
      await call('fails');
      return last().error;
    });
    expect(error).toMatch(/^Lost \[masked:\w+\]: sign in with \(\[masked:\w+\]\)\.$/);
    expect(await everything(other)).not.toContain('hush');
  });
}

test('an export replaces personal data unless it is kept, and the log keeps it', async ({ page, site }) => {
  await page.goto(logPage(site));
  const [replaced, kept, logged] = await page.evaluate(async () => {
    await call('echo', { value: 'A table for Ada Lovelace' });
    await call('echo', { firstName: 'Ada', lastName: 'Lovelace' });
    await callLog.ready;
    return [await callLog.exportAsync(), await callLog.exportAsync({ personal: 'keep' }), last().params];
  });
  const [first, { params }] = JSON.parse(replaced).entries;
  expect(replaced).not.toMatch(/Ada|Lovelace/);
  expect(first.result).toBe(`A table for ${params.firstName} ${params.lastName}`);
  expect([JSON.parse(kept).entries[1].params, logged]).toEqual(
    Array(2).fill({ firstName: 'Ada', lastName: 'Lovelace' }),
  );
});

test('a placeholder or a cut value is never sent to a tool', async ({ page, site }) => {
  await page.goto(logPage(site));
  const [masked, cut, retyped, calls] = await page.evaluate(async () => {
    await call('echo', { password: 'hunter2!' });
    await call('echo', { text: 'x'.repeat(2_000_000) });
    const [first, second] = callLog.entries.map(({ id }) => id);
    const results = [
      await callLog.replay(first),
      await callLog.replay(second),
      await callLog.replay(first, { value: 'again' }),
    ];
    return [...results, callLog.entries.map(({ caller }) => caller)];
  });
  expect(masked).toMatchObject({ isError: true, content: [{ text: expect.stringContaining('masked secret') }] });
  expect(cut).toMatchObject({ isError: true, content: [{ text: expect.stringContaining('too large') }] });
  expect(retyped).toEqual({ content: [{ type: 'text', text: 'again' }] });
  expect(calls).toEqual(['script', 'script', 'replay']);
});

test("the masker's cases hold for calls that really run", async ({ page, site }) => {
  const read = (name) => JSON.parse(readFileSync(join(root, `crates/core/mask/tests/cases/${name}.json`), 'utf8'));
  const cases = ['basic', 'further'].flatMap(read).filter(({ secret }) => secret);
  await page.goto(logPage(site));
  const leaks = await page.evaluate(async (cases) => {
    const leaks = [];
    for (const { name, tool = 'tool', where, value, secret } of cases) {
      const execute = () =>
        where === 'error' ? Promise.reject(new Error(value)) : where === 'result' ? value : 'done';
      navigator.modelContext.registerTool({ name: tool, execute });
      await call(tool, where === 'params' ? value : {});
      if (JSON.stringify(last()[where] ?? '').includes(JSON.stringify(secret).slice(1, -1))) leaks.push(name);
    }
    return leaks;
  }, cases);
  expect(cases.filter(({ tool }) => tool).length).toBeGreaterThan(0);
  expect(leaks).toEqual([]);
});
