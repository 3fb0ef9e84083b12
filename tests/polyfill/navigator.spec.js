import { expect, failure, POLYFILL, test, text } from './page.js';

test.beforeEach(({ open }) => open(POLYFILL));

test('a tool is listed at once, replaced by its name, and unregistered', async ({ inPage }) => {
  const seen = await inPage(async (kit) => {
    const layer = navigator.modelContext;
    const returned = layer.registerTool({ name: 'tool', inputSchema: { type: 'object' }, execute: () => 'first' });
    const tools = layer.tools;
    layer.registerTool({ name: 'tool', execute: () => 'second' });
    const replaced = await kit.call(await kit.find());
    await kit.register({ name: 'standard' });
    const lifetime = new AbortController();
    layer.registerTool({ name: 'standard', execute() {} }, { signal: lifetime.signal });
    layer.registerTool({ name: 'never', execute() {} }, { signal: AbortSignal.abort() });
    const both = await kit.names();
    lifetime.abort();
    const removed = [layer.unregisterTool('tool'), layer.unregisterTool('tool')];
    const bad = [undefined, { execute() {} }, { name: 'not valid', execute() {} }, { name: 'idle' }];
    const refused = (await kit.each(bad, (tool) => layer.registerTool(tool))).map(({ threw }) => threw.name);
    return { returned, tools, replaced, both, removed, refused, left: [layer.tools, await kit.names()] };
  });
  expect(seen).toEqual({
    returned: '(undefined)',
    tools: [{ name: 'tool', description: 'tool', inputSchema: { type: 'object' } }],
    replaced: { value: 'second' },
    both: ['standard', 'tool'],
    removed: [true, false],
    refused: Array(4).fill('TypeError'),
    left: [[], []],
  });
});

test('provideContext checks every tool, then replaces its own with one event', async ({ inPage }) => {
  const seen = await inPage(async (kit) => {
    const layer = navigator.modelContext;
    const provide = (...names) => layer.provideContext({ tools: names.map((name) => ({ name, execute() {} })) });
    await kit.register({ name: 'standard' });
    provide('old');
    await kit.settle();
    kit.on(window, 'machvive-webmcp-change', ({ detail }) => kit.note(detail.tools.map((tool) => tool.name)));
    const refused = (await kit.outcome(() => provide('a', 'not valid'))).threw.name;
    const kept = await kit.names();
    provide('a', 'b');
    const provided = await kit.names();
    layer.clearContext();
    return { refused, kept, provided, cleared: await kit.names(), events: kit.log };
  });
  expect(seen).toEqual({
    refused: 'TypeError',
    kept: ['old', 'standard'],
    provided: ['a', 'b', 'standard'],
    cleared: ['standard'],
    events: [['standard', 'a', 'b'], ['standard']],
  });
});

test("a tool can assign to its options' signal, whoever calls it", async ({ inPage }) => {
  const results = await inPage(async () => {
    const execute = (_, options) => {
      const { signal } = new AbortController();
      return Object.assign(options, { signal }).signal === signal;
    };
    navigator.modelContext.registerTool({ name: 'old', description: 'Old', execute });
    await document.modelContext.registerTool({ name: 'new', description: 'New', execute });
    const tools = await document.modelContext.getTools();
    return Promise.all([
      ...tools.map(({ name }) => navigator.modelContext.callTool(name)),
      ...tools.map((tool) => document.modelContext.executeTool(tool, {})),
    ]);
  });
  expect(results).toEqual([
    text('true'),
    text('true'),
    expect.stringContaining('true'),
    expect.stringContaining('true'),
  ]);
});

test('callTool gives content for any result, and never rejects', async ({ inPage }) => {
  const results = await inPage(async () => {
    const handlers = [
      () => ({ content: [], more: 1 }),
      async () => 'text',
      () => null,
      () => {},
      (params) => params,
      () => 3,
      () => Promise.reject(new RangeError('mine')),
      (_, agent) => agent.requestUserInteraction(() => agent.signal.aborted),
      () => ({ big: 1n }),
    ];
    const results = [];
    for (const execute of handlers) {
      navigator.modelContext.registerTool({ name: 'tool', execute });
      results.push(await navigator.modelContext.callTool('tool'));
    }
    return [...results, await navigator.modelContext.callTool('absent')];
  });
  expect(results).toEqual([
    { content: [], more: 1 },
    text('text'),
    { content: [] },
    { content: [] },
    text('{}'),
    text('3'),
    failure('mine'),
    text('false'),
    failure(expect.stringContaining('BigInt')),
    failure('Unknown tool: absent'),
  ]);
});

test('forms and the tools of frames join the list, and can be called but not replaced', async ({ inPage, page }) => {
  await inPage(async (kit) => {
    const { form } = await kit.form('<input name=q>');
    kit.respond(form, () => form.q.value);
    await kit.register({ name: 'framed' }, {}, (await kit.frame()).context);
  });
  const names = () => page.evaluate(() => navigator.modelContext.tools.map((tool) => tool.name).sort());
  await expect.poll(names).toEqual(['framed', 'tool']);
  const seen = await inPage(async (kit) => {
    const layer = navigator.modelContext;
    const { threw } = await kit.outcome(() => layer.registerTool(kit.definition()));
    const results = [await layer.callTool('tool', { q: 'filled' }), await layer.callTool('framed')];
    document.querySelector('iframe').remove();
    return [threw.name, layer.unregisterTool('tool'), ...results];
  });
  expect(seen).toEqual(['InvalidStateError', false, text('filled'), text('done')]);
  await expect.poll(names).toEqual(['tool']);
});
