import { expect, POLYFILL, test, text } from './page.js';

/** Makes the module trap at the import that takes `fuel` below zero, and at all later ones if `lasting`. */
function installFuse() {
  window.fuel = Number.POSITIVE_INFINITY;
  const trap = new WebAssembly.Instance(
    // (func (export "f") unreachable)
    new WebAssembly.Module(Uint8Array.fromHex('0061736d0100000001040160000003020100070501016600000a05010300000b')),
  ).exports.f;
  const burns = () => --window.fuel === -1 || (window.fuel < 0 && window.lasting);
  const fused = (original) =>
    typeof original === 'function' ? (...args) => (burns() ? trap() : original(...args)) : original;
  const mapValues = (object, map) =>
    Object.fromEntries(Object.entries(object).map(([key, value]) => [key, map(value)]));
  WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
    construct: (Instance, [module, imports]) =>
      new Instance(
        module,
        mapValues(imports, (group) => mapValues(group, fused)),
      ),
  });
}

test.beforeEach(async ({ page, open }) => {
  await page.addInitScript(installFuse);
  await open(POLYFILL);
});

test('after a trap, tools still register, list and run', async ({ inPage, errors }) => {
  const seen = await inPage(async (kit) => {
    const layer = navigator.modelContext;
    await kit.register({ name: 'before', execute: ({ n }) => ({ n }) });
    Object.assign(window, { fuel: 0, lasting: true });
    await kit.register({ name: 'after', execute: ({ n }) => ({ n }) });
    layer.registerTool({ name: 'layered', execute: ({ n }) => ({ n }) });
    const results = [];
    for (const name of ['before', 'after', 'layered'])
      results.push([await kit.call(await kit.find(name), { n: 1 }), await layer.callTool(name, { n: 2 })]);
    layer.unregisterTool('layered');
    return { results, names: (await kit.names()).sort() };
  });
  expect(seen).toEqual({ results: Array(3).fill([{ value: '{"n":1}' }, text('{"n":2}')]), names: ['after', 'before'] });
  expect(errors).toEqual([expect.stringContaining('internal error')]);
});

test('wherever in a call the trap comes, the tool runs once and its caller is answered', async ({ inPage }) => {
  const { traps, faults } = await inPage(async (kit) => {
    const { task } = await import('/tests/polyfill/scenarios/kit.js');
    let runs;
    const tool = await kit.tool(({ n }) => `${n} in run ${++runs}`);
    await kit.settle();
    const ways = {
      executeTool: () => kit.context.executeTool(tool, { n: 7 }),
      callTool: async () => (await navigator.modelContext.callTool('tool', { n: 7 })).content[0].text,
    };
    const faults = [];
    let traps = 0;
    for (const lasting of [false, true]) {
      for (const [way, call] of Object.entries(ways)) {
        for (let fuel = 0, trapped = true; trapped; fuel++, traps++) {
          runs = 0;
          Object.assign(window, { fuel, lasting });
          const { value } = await kit.outcome(call);
          await task();
          if (value !== '7 in run 1' || runs !== 1) faults.push(`${way} ${lasting} ${fuel}: ${value}, ${runs} runs`);
          trapped = window.fuel < 0;
        }
      }
    }
    return { traps, faults };
  });
  expect(faults).toEqual([]);
  expect(traps).toBeGreaterThan(100);
});
