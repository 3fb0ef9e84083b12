import { html, INSECURE_HOST, SCRIPT, STRICT_CSP } from '../support/fixtures.js';
import { expect, POLYFILL, test, text } from './page.js';

test('loading twice, by any entry, leaves one registry and one wrapper', async ({ open, inPage, errors }) => {
  await open(`${POLYFILL}<script>
    navigator.modelContext.registerTool({ name: 'tool', execute: () => 'done' });
    window.faces = () => [document.modelContext, navigator.modelContext, document.modelContext.registerTool];
    window.first = faces();
  </script>${POLYFILL}${SCRIPT}`);
  const seen = await inPage(async (kit) => {
    const module = await import('/pkg/webmcp-polyfill.js');
    kit.hub.observe({ started: () => kit.note('started') });
    return [
      module.installWebmcpPolyfill(),
      module.MachviveWebmcpPolyfill === machvive.MachviveWebmcpPolyfill,
      faces().every((face, index) => face === first[index]),
      await kit.call(await kit.find()),
      kit.log,
    ];
  });
  expect(seen).toEqual([true, true, true, { value: 'done' }, ['started']]);
  expect(errors).toEqual([]);
});

test('the element and the forms of the markup work under a strict policy', async ({ open, page, errors }) => {
  const form = '<form toolname="form" tooldescription="D"><select name="s"><option>a<option>b</select></form>';
  await open(`${POLYFILL}<machvive-webmcp-polyfill></machvive-webmcp-polyfill>${form}`, {
    'content-security-policy': STRICT_CSP,
  });
  const choices = async () => (await document.modelContext.getTools())[0]?.inputSchema.properties.s.enum;
  await expect.poll(() => page.evaluate(choices)).toEqual(['a', 'b']);
  const seen = await page.locator('machvive-webmcp-polyfill').evaluate(async (element) => {
    element.registerTool({ name: 'tool', execute: () => 'done' });
    return [element.getTools()[0].name, await navigator.modelContext.callTool('tool'), element.unregisterTool('tool')];
  });
  expect(seen).toEqual(['tool', text('done'), true]);
  expect(errors).toEqual([]);
});

test('outside a secure context it declines, unless it is allowed', async ({ page, site, errors }) => {
  const warnings = [];
  page.on('console', (message) => message.type() === 'warning' && warnings.push(message.text()));
  const faces = () => page.evaluate(() => [document, navigator].map((holder) => 'modelContext' in holder));
  const visit = (body) => page.goto(site.add('/', html(body)).replace('localhost', INSECURE_HOST));

  await visit(POLYFILL + POLYFILL);
  expect(await page.evaluate(() => machvive.installWebmcpPolyfill())).toBe(false);
  expect(await faces()).toEqual([false, false]);
  expect(warnings).toEqual([expect.stringContaining('allow-insecure')]);
  expect(await page.evaluate(() => machvive.installWebmcpPolyfill({ allowInsecureContext: true }))).toBe(true);
  expect(await faces()).toEqual([true, true]);

  const element = '<machvive-webmcp-polyfill allow-insecure></machvive-webmcp-polyfill>';
  for (const body of [element + POLYFILL, POLYFILL + element, POLYFILL.replace('>', ' allow-insecure>')]) {
    await visit(body);
    expect(await faces()).toEqual([true, true]);
  }
  expect(errors).toEqual([]);
});

test('a policy that blocks WebAssembly gets one message, and WebMCP is untouched', async ({
  open,
  page,
  site,
  errors,
  native,
}) => {
  const panels = ['machvive-webmcp-inspect', 'machvive-webmcp-analytics'];
  site.add('/before.js', 'window.before = document.modelContext?.registerTool');
  await open(
    `<script src="/before.js"></script>${POLYFILL}${SCRIPT}${panels.map((tag) => `<${tag}></${tag}>`).join('')}`,
    {
      'content-security-policy': "default-src 'self'",
    },
  );
  await expect(page.getByRole('alert')).toHaveCount(panels.length);
  expect(errors).toEqual([expect.stringContaining("'wasm-unsafe-eval'")]);
  await expect(page.getByRole('alert')).toHaveText(panels.map(() => errors[0]));
  const state = () => [document.modelContext?.registerTool === before, !!before, machvive.installWebmcpPolyfill()];
  expect(await page.evaluate(state)).toEqual([true, native, false]);
});

test('a browser that is too old is told which version it needs', async ({ open, page, errors }) => {
  await open(`<script>delete Uint8Array.fromHex</script>${SCRIPT}<machvive-webmcp-inspect></machvive-webmcp-inspect>`);
  await expect(page.getByRole('alert')).toContainText('Chromium 140, Firefox 133, Safari 18.2');
  expect(errors).toEqual([expect.stringContaining('too old')]);
});

test('the panels work in a sandbox, which has no origin and no storage', async ({ open, page, errors }) => {
  await open(
    `${SCRIPT}<script>document.modelContext.registerTool({ name: 'tool', description: 'D', execute: () => 'It ran' })</script>
    <machvive-webmcp-inspect></machvive-webmcp-inspect><machvive-webmcp-analytics></machvive-webmcp-analytics>`,
    { 'content-security-policy': 'sandbox allow-scripts' },
  );
  await page.locator('[part=run]').click();
  await expect(page.locator('machvive-webmcp-inspect [part=result]')).toContainText('It ran');
  await expect(page.locator('[part=call]')).toHaveCount(1);
  expect(errors).toEqual([]);
});

test('the polyfill alone patches only what WebMCP needs', async ({ open, page, native }) => {
  await open(`<script>
    const holders = { window, console, history, navigator };
    for (const name of Object.getOwnPropertyNames(window))
      if (/^[A-Z]/.test(name) && window[name]?.prototype) holders[name] = window[name].prototype;
    const members = () => Object.entries(holders).flatMap(([name, holder]) =>
      Object.entries(Object.getOwnPropertyDescriptors(holder)).map(([key, it]) => [name + '.' + key, it.get ?? it.value]));
    const before = new Map(members());
    window.patched = () => members().filter(([key, it]) => before.has(key) && !Object.is(before.get(key), it));
  </script>${POLYFILL}`);
  const observed = ['ModelContext.executeTool', 'ModelContext.registerTool', 'SubmitEvent.respondWith'];
  const keys = await page.evaluate(() => patched().map(([key]) => key));
  expect(keys.sort()).toEqual(['Element.attachShadow', ...(native ? observed : [])]);
});
