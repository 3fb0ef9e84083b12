import { expect, html, SCRIPT } from '../support/fixtures.js';
import { GENERATIONS, POLYFILLED, test } from '../support/generations.js';
import { addSide, expectSame, observe, POLYFILL } from './sides.js';

const OUTPUT_SCHEMA = { type: 'object', required: ['greeting'] };
const APP = `<script>
  window.runs = [];
  document.modelContext.registerTool({
    name: 'greet',
    description: 'Greets someone.',
    inputSchema: { type: 'object', properties: { name: { type: 'string' } }, required: ['name'] },
    outputSchema: ${JSON.stringify(OUTPUT_SCHEMA)},
    annotations: { readOnlyHint: true },
    execute: ({ name }) => runs.push(name) && { greeting: 'Hello, ' + name },
  });
</script><machvive-webmcp-inspect></machvive-webmcp-inspect>`;

for (const [name, generation] of Object.entries(GENERATIONS)) {
  test(`on ${name}, the page's own calls give the same with our script`, async ({ newPageOn, site }) => {
    const observeWith = async (script, side) => {
      const page = await newPageOn(generation);
      await page.goto(addSide(site, side, generation.prelude + script));
      return observe(page, 'generations');
    };
    const without = await observeWith('', 'without');
    expectSame('the full script', await observeWith(SCRIPT, 'with'), without);
  });
}

for (const [name, generation] of Object.entries({ ...GENERATIONS, ...POLYFILLED })) {
  test(`on ${name}, the inspector, the log and a replay work`, async ({ newPageOn, site }) => {
    const page = await newPageOn(generation);
    await page.goto(site.add('/', html(generation.prelude + SCRIPT + APP)));
    await page.locator('[data-pointer="/name"]').fill('Ada');
    await page.locator('[part=run]').click();
    await expect(page.locator('[part=result]')).toContainText('Hello, Ada');
    const seen = await page.evaluate(async () => {
      const { callLog } = machvive;
      await callLog.ready;
      const context = document.modelContext;
      const [tool] = await context.getTools();
      await context.executeTool(tool, context.executeTool.length > 1 ? '{"name":"Bo"}' : { name: 'Bo' });
      const calls = callLog.entries.map(({ caller, params, result }) => [caller, params.name, result.greeting]);
      const [descriptor] = Object.values(JSON.parse(callLog.toJSON()).descriptors);
      const { steps } = await callLog.replayAll();
      return { calls, descriptor, steps, runs };
    });
    expect(seen.calls).toEqual([
      ['inspector', 'Ada', 'Hello, Ada'],
      ['script', 'Bo', 'Hello, Bo'],
    ]);
    expect(seen.descriptor).toMatchObject({ outputSchema: OUTPUT_SCHEMA, annotations: { readOnlyHint: true } });
    expect(seen.steps.filter((step) => step.tool).map((step) => step.outcome)).toEqual(['same', 'same']);
    expect(seen.runs).toEqual(['Ada', 'Bo', 'Ada', 'Bo']);
  });

  test(`on ${name}, navigator.modelContext reaches every kind of tool`, async ({ newPageOn, site }) => {
    const page = await newPageOn(generation);
    const form = `<form toolname="form" tooldescription="D" toolautosubmit
      onsubmit="event.preventDefault(); event.respondWith(this.q.value)"><input name="q"></form>`;
    await page.goto(site.add('/', html(generation.prelude + POLYFILL + form)));
    await expect.poll(() => page.evaluate(() => navigator.modelContext.tools.length)).toBe(1);
    const seen = await page.evaluate(async () => {
      const layer = navigator.modelContext;
      layer.provideContext({ tools: [{ name: 'provided', execute: ({ q }) => q }] });
      layer.registerTool({ name: 'script', description: 'D', execute: ({ q }) => q });
      const results = [];
      for (const q of ['form', 'provided', 'script']) results.push((await layer.callTool(q, { q })).content[0].text);
      layer.unregisterTool('script');
      return [results, (await document.modelContext.getTools()).map((tool) => tool.name)];
    });
    expect(seen).toEqual([
      ['form', 'provided', 'script'],
      ['form', 'provided'],
    ]);
  });
}

test("Chromium 150's own navigator.modelContext stays", async ({ newPageOn, site }) => {
  const page = await newPageOn(GENERATIONS['Chromium 150']);
  await page.goto(site.add('/', html(POLYFILL)));
  expect(await page.evaluate(() => navigator.modelContext === document.modelContext)).toBe(true);
});

for (const [name, generation] of [Object.entries(GENERATIONS).at(-1), ...Object.entries(POLYFILLED)]) {
  test(`on ${name}, a page has waitForToolsUntil, outputSchema and source`, async ({ newPageOn, site }) => {
    const page = await newPageOn(generation);
    await page.goto(site.add('/', html(generation.prelude + POLYFILL + APP)));
    const seen = await page.evaluate(async () => {
      const { hub } = window[Symbol.for('machvive.webmcp')].get('polyfill');
      const [context, loading] = [document.modelContext, Promise.withResolvers()];
      const returned = context.waitForToolsUntil(loading.promise);
      const expected = [hub.expectsTools];
      loading.reject(new Error('No more tools'));
      await context.getTools();
      const [tool] = await context.getTools();
      return [returned, [...expected, hub.expectsTools], tool.outputSchema, tool.source === window];
    });
    expect(seen).toEqual([undefined, [true, false], OUTPUT_SCHEMA, true]);
  });
}
