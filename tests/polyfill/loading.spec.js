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
