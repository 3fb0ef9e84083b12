import { snippets } from '../support/docs.js';
import { expect, SCRIPT, test } from '../support/fixtures.js';

const SDK = `<script type="module">
  import * as sdk from '/pkg/sdk.js';
  Object.assign(window, sdk);
  window.tool = (name, execute = () => name, stableKey = 'test.' + name) =>
    defineTool({ stableKey, name, description: 'A test.', execute });
  window.names = async () => (await document.modelContext.getTools()).map((tool) => tool.name);
  window.states = async (registration) => (await registration.ready).map(({ state }) => state);
  window.run = async (name, input = {}) => {
    const tool = (await document.modelContext.getTools()).find((tool) => tool.name === name);
    return document.modelContext.executeTool(tool, input).then(JSON.parse, (error) => error.name);
  };
</script>`;
const text = (text) => ({ content: [{ type: 'text', text }] });

test('it installs no polyfill', async ({ page, open, native, errors }) => {
  await open(SDK);
  expect(await page.evaluate(() => states(registerTools([tool('a')])))).toEqual([
    native ? 'registered' : 'unsupported',
  ]);
  expect(await page.evaluate(() => ['modelContext' in document, 'modelContext' in navigator])).toEqual([native, false]);
  expect(errors).toEqual([]);
});

test.describe('with a registry', () => {
  test.beforeEach(({ open }) => open(SCRIPT + SDK));

  test('a result that has an outputSchema is not wrapped, and the log has the schema', async ({ page }) => {
    const outputSchema = { type: 'object', required: ['total'] };
    const seen = await page.evaluate(async (outputSchema) => {
      await registerTools([{ ...tool('typed', () => ({ total: 3 })), outputSchema }]).ready;
      await machvive.callLog.ready;
      return [await run('typed'), Object.values(JSON.parse(machvive.callLog.toJSON()).descriptors)];
    }, outputSchema);
    expect(seen).toEqual([{ total: 3 }, [expect.objectContaining({ outputSchema })]]);
  });

  test('results become content blocks, and throws propagate', async ({ page }) => {
    const results = await page.evaluate(async () => {
      const values = ['plain', { n: 1 }, 0, undefined, { content: [], isError: true }];
      const fail = () => Promise.reject(new Error('No'));
      await registerTools([tool('give', ({ index }) => values[index]), tool('fail', fail)]).ready;
      return Promise.all([...values.map((_, index) => run('give', { index })), run('fail')]);
    });
    const blocks = ['plain', '{"n":1}', '0', 'null'].map(text);
    expect(results).toEqual([...blocks, { content: [], isError: true }, 'UnknownError']);
  });

  test('each tool reports its own state, and either signal unregisters', async ({ page, errors }) => {
    const seen = await page.evaluate(async () => {
      await document.modelContext.registerTool({ name: 'taken', description: 'First.', execute() {} });
      const outer = new AbortController();
      const first = registerTools([tool('a'), tool('taken')], { signal: outer.signal });
      const second = registerTools([tool('b')]);
      const ready = (await first.ready).map(({ state, error }) => [state, error?.name]);
      const during = await names();
      outer.abort();
      second.unregister();
      const late = await states(registerTools([tool('c')], { signal: outer.signal }));
      return { ready, during, after: await names(), late, aborted: [first.signal.aborted, second.signal.aborted] };
    });
    expect(seen).toEqual({
      ready: [
        ['registered', undefined],
        ['failed', 'InvalidStateError'],
      ],
      during: ['a', 'b', 'taken'],
      after: ['taken'],
      late: ['aborted'],
      aborted: [true, true],
    });
    expect(errors).toEqual([]);
  });

  test('StrictMode and a hot reload leave the newest code registered', async ({ page, errors }) => {
    const seen = await page.evaluate(async () => {
      const discarded = registerTools([tool('a', () => 'first')]);
      discarded.unregister();
      const kept = registerTools([tool('a', () => 'second')]);
      const strict = [await states(discarded), await states(kept), await run('a')];
      const reloadedSdk = await import('/pkg/sdk.js?reloaded');
      const reloaded = await states(reloadedSdk.registerTools([tool('a', () => 'third')]));
      kept.unregister();
      const stranger = await states(registerTools([tool('a', () => 'stranger', 'other.tool')]));
      return { strict, reloaded, stranger, result: await run('a') };
    });
    expect(seen).toEqual({
      strict: [['aborted'], ['registered'], text('second')],
      reloaded: ['registered'],
      stranger: ['failed'],
      result: text('third'),
    });
    expect(errors).toEqual([]);
  });

  test('the log has the stableKey, the browser has not, and a replay follows a rename', async ({ page }) => {
    const seen = await page.evaluate(async () => {
      const before = registerTools([tool('old_name', () => 'Same', 'cart.add')]);
      await before.ready;
      await run('old_name');
      const listed = JSON.stringify({ ...(await document.modelContext.getTools())[0], window: null });
      before.unregister();
      await registerTools([tool('new_name', () => 'Same', 'cart.add')]).ready;
      await machvive.callLog.ready;
      const exported = machvive.callLog.toJSON();
      const { steps } = await machvive.callLog.replayAll();
      return { listed, exported, outcomes: steps.map(({ outcome }) => outcome) };
    });
    expect(seen.listed).not.toContain('cart.add');
    expect(seen.exported).toContain('"stableKey": "cart.add"');
    expect(seen.outcomes).toEqual(['same']);
  });
});

test("the manual's example registers a working tool", async ({ page, open }) => {
  const imports = JSON.stringify({ imports: { 'machvive-webmcp/sdk': '/pkg/sdk.js' } });
  const [example] = snippets('docs/sdk.md', 'js');
  await open(`<script type="importmap">${imports}</script>${SCRIPT}${SDK}<script type="module">${example}</script>`);
  await expect.poll(() => page.evaluate(() => names())).toEqual(['add_to_cart']);
  expect(await page.evaluate(() => run('add_to_cart', { sku: 'fern' }))).toEqual(text('{"items":1}'));
});
