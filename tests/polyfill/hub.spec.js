import { expect, POLYFILL, test } from './page.js';

test.beforeEach(({ open }) => open(POLYFILL));

test('an observer hears of each tool and call, and cannot disturb them', async ({ inPage, native }) => {
  const seen = await inPage(async (kit) => {
    const { hub } = kit;
    const tool = await kit.tool((params) => (params.fail ? Promise.reject('mine') : params));
    await kit.register().catch(() => {});
    hub.observe(new Proxy({}, { get: () => () => JSON.parse('a faulty observer') }));
    const stop = hub.observe({
      registered: ({ descriptor }) => kit.note(JSON.parse(descriptor)),
      refused: (name, reason) => kit.note(name, reason),
      started: (call, _, params, caller) => kit.note(call, caller, params),
      ended: (call, ending, value) => kit.note(call, ending, value),
    });
    const answer = await kit.call(tool, { n: 1 });
    const [listed] = await hub.listTools();
    const outcome = await hub.invoke(listed, { fail: true }, 'inspector');
    await hub.callTool('tool', {}, 'replay');
    stop();
    await kit.call(tool);
    return { status: hub.status, answer, outcome, heard: kit.log };
  });
  expect(seen).toEqual({
    status: native ? 'native' : 'polyfill',
    answer: { value: '{"n":1}' },
    outcome: { call: 2, durationMs: expect.any(Number), ending: 'threw', value: 'mine', text: '(undefined)' },
    heard: [
      { name: 'tool', description: 'A tool.' },
      ['tool', 'Duplicate tool name'],
      [1, 'script', { n: 1 }],
      [1, 'returned', { n: 1 }],
      [2, 'inspector', { fail: true }],
      [2, 'threw', 'mine'],
      [3, 'replay', {}],
      [3, 'returned', {}],
    ],
  });
});

test('every call that starts ends once, whatever the operations', async ({ inPage }) => {
  const { started, ended } = await inPage(async ({ hub }) => {
    const [started, ended] = [[], []];
    hub.observe({ started: (call) => started.push(call), ended: (call) => ended.push(call) });
    const { run } = await import('/tests/polyfill/scenarios/run.js');
    for (const group of ['form-calls', 'random-operations']) await run(group, 10);
    return { started, ended: ended.sort((a, b) => a - b) };
  });
  expect(started.length).toBeGreaterThan(50);
  expect(ended).toEqual(started);
});
