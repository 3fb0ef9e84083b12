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

test.beforeEach(({ page }) => page.addInitScript(installFuse));

test('after a trap, tools still register, list and run', async ({ open, inPage, errors }) => {
  await open(POLYFILL);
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

/** Each copy of the module keeps its memory until the page goes. */
const TRAPS_PER_PAGE = 40;

/** Calls a tool once for each amount of fuel, until a call needs no more. A trap is final, so each has a new copy. */
async function callsThatTrap({ way, first, count }) {
  const { Kit, task } = await import('/tests/polyfill/scenarios/kit.js');
  const startCopy = new Function(await (await fetch('/pkg/machvive-polyfill.js')).text());
  const [{ fromHex }, modules] = [Uint8Array, []];
  // The glue takes a compiled module in place of bytes.
  Uint8Array.fromHex = (hex) => (modules[0] ??= new WebAssembly.Module(fromHex(hex)));
  const isNative = 'modelContext' in document;
  const answers = [];
  for (let fuel = first; fuel < first + count; fuel++) {
    window[Symbol.for('machvive.webmcp')]?.delete('polyfill');
    if (!isNative) delete Document.prototype.modelContext;
    delete navigator.modelContext;
    window.fuel = Number.POSITIVE_INFINITY;
    startCopy();
    const kit = new Kit();
    let runs = 0;
    const tool = await kit.tool(({ n }) => `${n} in run ${++runs}`);
    await new Promise((refreshed) => setTimeout(refreshed));
    await kit.context.getTools();
    Object.assign(window, { fuel, lasting: fuel % 2 });
    const { value } = await kit.outcome(async () =>
      way === 'executeTool'
        ? kit.context.executeTool(tool, { n: 7 })
        : (await navigator.modelContext.callTool('tool', { n: 7 })).content[0].text,
    );
    await task();
    if (window.fuel >= 0) break;
    answers.push(`${value} of ${runs}`);
    await kit.tidy();
  }
  return answers;
}

for (const way of ['executeTool', 'callTool'])
  test(`wherever in ${way} the trap comes, the tool runs once and its caller is answered`, async ({ open, page }) => {
    const answers = [];
    for (let first = 0; answers.length === first; first += TRAPS_PER_PAGE) {
      await open('');
      answers.push(...(await page.evaluate(callsThatTrap, { way, first, count: TRAPS_PER_PAGE })));
    }
    expect(answers).toEqual(answers.map(() => '7 in run 1 of 1'));
    expect(answers.length).toBeGreaterThan(20);
  });
