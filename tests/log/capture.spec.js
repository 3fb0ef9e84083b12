import { expect, html, SCRIPT, test } from '../support/fixtures.js';
import { logPage } from './support.js';

test.beforeEach(({ page, site }) => page.goto(logPage(site)));

test('a call is logged as it starts, with its params as they were, and completed as it ends', async ({
  page,
  site,
}) => {
  const [pending, done, events, descriptor] = await page.evaluate(async () => {
    const events = [];
    callLog.addEventListener('change', ({ detail }) => events.push(detail));
    addEventListener(machvive.CALL_EVENT, ({ detail }) => events.push(detail));
    let pending;
    await tool('change', (params) => {
      params.items.push('added');
      pending = last();
      return { count: 2 };
    });
    await run('change', { items: ['given'] });
    const told = events.map(({ reason, entry }) => `${reason} ${entry.status}`);
    return [pending, last(), told, JSON.parse(callLog.descriptor(last().descriptor))];
  });
  expect(pending).toMatchObject({ id: done.id, status: 'pending', params: { items: ['given'] } });
  expect(done).toMatchObject({
    tool: 'change',
    status: 'ok',
    caller: 'script',
    url: `${site.origin}/`,
    result: { count: 2 },
  });
  expect(done.params).toEqual({ items: ['given'] });
  expect(new Date(done.startedAt).toISOString()).toBe(done.startedAt);
  expect(events).toEqual(['start pending', 'start pending', 'add ok', 'add ok']);
  expect(descriptor).toMatchObject({ name: 'change', description: 'A test tool.' });
});

test('a stack holds the frames of the tool, and none of ours', async ({ page }) => {
  const stacks = await page.evaluate(async () => {
    await tool('throws', function restock() {
      throw new Error('No shelf');
    });
    await run('throws').catch(() => {});
    await call('throws');
    return callLog.entries.map(({ stack }) => stack);
  });
  expect(stacks).toEqual(Array(2).fill(expect.stringMatching(/^Error: No shelf\n +at restock [^\n]+$/)));
});

test('a throw, isError, an unserialisable result and a cancellation each end a call their way', async ({ page }) => {
  const entries = await page.evaluate(async () => {
    await tool('throws', () => Promise.reject(new RangeError('Out of stock')));
    await tool('throws_text', () => Promise.reject('plain text'));
    await tool('says_error', () => ({ isError: true, content: [{ type: 'text', text: 'No such order' }] }));
    await tool('big', () => ({ n: 1n }));
    for (const name of ['throws', 'throws_text', 'says_error', 'big']) await run(name).catch(() => {});
    const abort = new AbortController();
    callLog.addEventListener('change', () => setTimeout(() => abort.abort('Enough')), { once: true });
    await run('hang', {}, { signal: abort.signal }).catch(() => {});
    return callLog.entries;
  });
  expect(entries).toMatchObject([
    { status: 'error', error: 'Out of stock', errorName: 'RangeError', stack: expect.stringContaining('Out of stock') },
    { status: 'error', error: 'plain text' },
    { status: 'error', error: 'No such order', result: { isError: true } },
    { status: 'error', errorName: 'TypeError' },
    { status: 'cancelled', error: 'Enough' },
  ]);
});

test('what JSON cannot hold is logged readably', async ({ page }) => {
  const [params, odd, nothing] = await page.evaluate(async () => {
    const params = {
      big: 10n,
      error: Object.assign(new TypeError('Bad'), { stack: 'here' }),
      map: new Map([['a', new Set([1])]]),
      node: Object.assign(document.createElement('button'), { id: 'buy' }),
      nothing: undefined,
      half: 'a\ud83d',
      when: new Date(0),
      get broken() {
        throw new Error('No');
      },
    };
    params.self = params;
    await tool('odd', () => ({ empty: {}, list: [new Map([[1, 2]])] }));
    await tool('nothing', () => {});
    await call('echo', params);
    await run('odd');
    await run('nothing');
    return callLog.entries;
  });
  expect(params.params).toEqual({
    big: '10n',
    error: { name: 'TypeError', message: 'Bad', stack: 'here' },
    map: { '[Map]': [['a', { '[Set]': [1] }]] },
    node: '<button#buy>',
    nothing: '[undefined]',
    half: 'a\ufffd',
    when: '1970-01-01T00:00:00.000Z',
    broken: '[threw: No]',
    self: '[circular]',
  });
  expect(odd.result).toEqual({ empty: {}, list: [{ '[Map]': [[1, 2]] }] });
  expect(odd.plainResult).toEqual({ empty: {}, list: [{}] });
  expect(nothing.result).toBe('[undefined]');
});

test('a value past the limits is masked, cut and marked, and its caller gets it whole', async ({ page }) => {
  const [length, large, deep, graph] = await page.evaluate(async () => {
    const text = await run('echo', { value: { password: 'hunter2-large', text: 'é'.repeat(1_000_000) } });
    let deep = 'bottom';
    for (let level = 0; level < 20_000; level++) deep = { deep };
    await call('echo', deep);
    let graph = [1n];
    for (let level = 0; level < 60; level++) graph = [graph, graph];
    await call('echo', { graph });
    return [text.length, ...callLog.entries.map(({ params }) => JSON.stringify(params))];
  });
  expect(length).toBe(1_000_038);
  expect(large).toMatch(/^"\[cut from \d+ bytes\] .*\[masked:/);
  expect(large).not.toContain('hunter2');
  expect(deep).toBe(`${'{"deep":'.repeat(100)}"[cut below 100 levels]"${'}'.repeat(100)}`);
  expect(graph).toMatch(/^"\[cut from/);
});

test('a getter in a result runs once, and a listener that throws changes nothing', async ({ page }) => {
  const found = await page.evaluate(async () => {
    let reads = 0;
    callLog.addEventListener('change', () => callLog.remove(null).missing.member);
    await tool('counts', () => ({
      get inner() {
        return { reads: ++reads, empty: {} };
      },
    }));
    return [await run('counts'), reads, last().result];
  });
  expect(found).toEqual(['{"inner":{"reads":1,"empty":{}}}', 1, { inner: { reads: 1, empty: {} } }]);
});

test('a form tool is logged, without its password', async ({ page, site }) => {
  const form = `<form toolname="enter" tooldescription="Enters." toolautosubmit
    onsubmit="event.preventDefault(); event.respondWith(Promise.resolve('In'))"><input name="who"><input name="word" type="password"></form>`;
  await page.goto(logPage(site, form));
  await expect.poll(() => page.evaluate(() => navigator.modelContext.tools.length)).toBe(3);
  await page.evaluate(() => run('enter', { who: 'ada', word: 'hush' }));
  expect(await page.evaluate(() => callLog.entries)).toMatchObject([
    { tool: 'enter', status: 'ok', result: 'In', params: { who: 'ada', word: expect.stringMatching(/^\[masked:/) } },
  ]);
});

test('a tool registered after any entry of ours, and before the log, is captured', async ({ page, open }) => {
  await open(`<script src="/pkg/machvive-polyfill.js"></script>
    <script>navigator.modelContext.registerTool({ name: 'early', execute: () => 'hi' })</script>`);
  const entries = await page.evaluate(async () => {
    const { callLog } = await import('/pkg/webmcp-analytics.js');
    await navigator.modelContext.callTool('early');
    return callLog.entries;
  });
  expect(entries).toMatchObject([{ tool: 'early', result: 'hi' }]);
});

test('calls of an outside agent are logged as DevTools sees them', async ({ page, site, native }) => {
  test.skip(!native, 'only the browser has an outside agent');
  const early = `<script>document.modelContext.registerTool({ name: 'first', description: 'Came first.', execute: () => 'hi' })</script>`;
  const tools = `<script>navigator.modelContext.registerTool({ name: 'add', execute: ({ a, b }) => ({ sum: a + b }) })</script>`;
  await page.goto(site.add('/agent', html(early + SCRIPT + tools)));
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('WebMCP.enable');
  const frameId = (await devtools.send('Page.getFrameTree')).frameTree.frame.id;
  const invoke = async (toolName, input) => {
    const response = new Promise((resolve) => devtools.once('WebMCP.toolResponded', resolve));
    await devtools.send('WebMCP.invokeTool', { frameId, toolName, input });
    return (await response).output;
  };
  const result = await invoke('add', { a: 1, b: 2 });
  await invoke('first', {});
  expect(result).toEqual({ sum: 3 });
  await expect
    .poll(() => page.evaluate(() => machvive.callLog.entries))
    .toMatchObject([
      { tool: 'add', caller: 'agent', params: { a: 1, b: 2 }, result },
      { tool: 'first', status: 'seen' },
    ]);
});

test("an error's cause, members and own fields are logged, masked", async ({ page }) => {
  const entry = await page.evaluate(async () => {
    await tool('saves', () => {
      const cause = Object.assign(new TypeError('No disk'), { code: 'ENOSPC' });
      const error = new AggregateError([new RangeError('Too big'), 'Too late'], 'Saving failed', { cause });
      cause.cause = error;
      throw Object.assign(error, { status: 507, apiKey: 'k3j9x-hunter2-77' });
    });
    await run('saves').catch(() => {});
    return last();
  });
  expect(entry).toMatchObject({
    error: 'Saving failed',
    errorCause: { name: 'TypeError', message: 'No disk', fields: { code: 'ENOSPC' } },
    errorMembers: [{ name: 'RangeError', message: 'Too big' }, { message: 'Too late' }],
    errorFields: { status: 507, apiKey: expect.stringContaining('masked') },
  });
});

test('NaN and undefined inside a result are spelled out, beside what the agent got', async ({ page }) => {
  const [text, entry] = await page.evaluate(async () => {
    await tool('sums', () => ({ rows: [{ total: 0 / 0, tax: undefined, none: null }, undefined], at: new Date(0) }));
    return [await run('sums'), last()];
  });
  const at = '1970-01-01T00:00:00.000Z';
  expect(entry.result).toEqual({ rows: [{ total: 'NaN', tax: '[undefined]', none: null }, '[undefined]'], at });
  expect(entry.plainResult).toEqual(JSON.parse(text));
});

test('an undefined member is found far into a long list, and after it', async ({ page }) => {
  const { rows, paging } = await page.evaluate(async () => {
    const rows = Array.from({ length: 500 }, (_, id) => ({ id, tax: [300, 301].includes(id) ? undefined : 1 }));
    await tool('rows', () => ({ rows, paging: { next: undefined } }));
    await run('rows');
    return last().result;
  });
  expect(rows.filter(({ tax }) => tax !== 1)).toEqual([300, 301].map((id) => ({ id, tax: '[undefined]' })));
  expect(paging).toEqual({ next: '[undefined]' });
});

test('a result that reports a failure stays ok, and is marked', async ({ page }) => {
  const marks = await page.evaluate(async () => {
    const block = (text) => ({ content: [{ type: 'text', text }] });
    const results = [
      { status: 'error' },
      { success: false },
      block('{"ok":false}'),
      { status: 'shipped', error: null },
    ];
    for (const value of results) await run('echo', { value });
    return callLog.entries.map(({ status, reportsFailure = false }) => `${status} ${reportsFailure}`);
  });
  expect(marks).toEqual(['ok true', 'ok true', 'ok true', 'ok false']);
});
