// No order of presses, keys, registrations and reloads may cause an error on the page.
import { expect, TRIPS, test } from '../generate/support.js';
import { showcase } from '../inspector/showcase.js';
import { SCRIPT } from '../support/fixtures.js';
import { monkey } from './monkey.js';
import { analytics, inspector } from './support.js';

const seed = Number(process.env.MONKEY_SEED ?? 1);
const steps = Number(process.env.MONKEY_STEPS ?? 150);
test.beforeEach(() => test.setTimeout(60_000 + steps * 1000));

/** Runs in the page. `register(name)` registers a tool afresh, and `call(name)` runs it as the page's own script. */
function offerTools(described) {
  const schema = { type: 'object', properties: { who: { type: 'string' }, password: { type: 'string' } } };
  const answers = {
    greet: ({ who }) => ({ content: [{ type: 'text', text: JSON.stringify({ who, at: Math.random() }) }] }),
    fail: () => Promise.reject(new TypeError('No stock', { cause: new AggregateError([new Error('One'), 'Two']) })),
    refuse: () => ({ isError: true, content: [{ type: 'text', text: 'Sold out' }] }),
    slow: () => new Promise((answer) => setTimeout(answer, 400, 'Done')),
    order: async () => {
      console.warn('Ordering');
      document.querySelector('output').textContent = `Status ${(await fetch('/order.json')).status}`;
      return { success: false };
    },
  };
  const tools = [
    ...described.map((tool) => ({ ...tool, execute: (input) => input })),
    ...Object.entries(answers).map(([name, execute]) => ({
      name,
      description: 'A tool.',
      inputSchema: schema,
      execute,
    })),
  ];
  const lifetimes = new Map();
  window.names = tools.map(({ name }) => name);
  window.unregister = (name) => lifetimes.get(name)?.abort();
  window.register = (name, changes) => {
    unregister(name);
    lifetimes.set(name, new AbortController());
    const tool = { ...tools.find((tool) => tool.name === name), ...changes };
    Promise.resolve(document.modelContext.registerTool(tool, { signal: lifetimes.get(name).signal })).catch(() => {});
  };
  window.call = (name) => void navigator.modelContext.callTool(name, { who: 'Ada' }).catch(() => {});
  for (const name of names) register(name);
}

async function openPanels({ page, open, site }, elements) {
  site.add('/order.json', '{"id":1234567890123456789}');
  await open(`${SCRIPT}<output></output><script>(${offerTools})(${JSON.stringify(showcase)})</script>${elements}`);
  const names = await page.evaluate(() => names);
  const show = () =>
    page.evaluate(async () => {
      const panels = [...document.querySelectorAll('machvive-webmcp-inspect, machvive-webmcp-analytics')];
      for (const panel of panels) panel.show();
      await Promise.all(panels.map((panel) => panel.ready));
    });
  const callAll = () => page.evaluate(() => window.names?.forEach(call));
  await callAll();
  await show();
  return {
    'call every tool': callAll,
    'call a tool': (pick) => page.evaluate((name) => window.call?.(name), pick(names)),
    'register a tool again': (pick) => page.evaluate((name) => window.register?.(name), pick(names)),
    'change a schema': (pick) =>
      page.evaluate(
        ([name, inputSchema]) => window.register?.(name, { inputSchema }),
        [pick(names), pick(showcase).inputSchema],
      ),
    'remove a tool': (pick) => page.evaluate((name) => window.unregister?.(name), pick(names)),
    'open the panels': show,
    'resize the window': (pick) => page.setViewportSize({ width: pick([360, 900, 1400, 1400]), height: 800 }),
    reload: () => page.reload().then(show),
  };
}

const SCENES = {
  'the inspector': [inspector('style="height: 95vh"'), /Run/],
  'the log': [analytics('style="height: 95vh"'), /Replay/],
  'both panels in the dock': [inspector('floating') + analytics('floating'), /Dock to the/],
};
for (const [name, [elements, expected]] of Object.entries(SCENES)) {
  test(`a monkey causes no error in ${name}`, async ({ page, open, site, errors }) => {
    const disturbances = await openPanels({ page, open, site }, elements);
    const pressed = await monkey({ page, errors, seed, steps, disturbances });
    expect(pressed).toContainEqual(expect.stringMatching(expected));
    expect(pressed.length).toBeGreaterThan(20);
  });
}

test('a monkey causes no error in the dashboard', async ({ page, repo, api, errors }) => {
  repo.write({ 'openapi.yaml': TRIPS });
  await page.goto((await repo.dev('--base-url', `${api.origin}/v1`)).url);
  const drawn = () => page.locator('.tool-row').first().waitFor({ state: 'attached' });
  await drawn();
  const disturbances = {
    'come back to the window': () => page.evaluate(() => dispatchEvent(new Event('focus'))),
    'resize the window': (pick) => page.setViewportSize({ width: pick([360, 1400, 1400]), height: 800 }),
    reload: () => page.reload().then(drawn),
  };
  const pressed = await monkey({ page, errors, seed, steps, disturbances });
  expect(pressed).toContainEqual(expect.stringMatching(/Run/));
  expect(pressed.length).toBeGreaterThan(20);
});
