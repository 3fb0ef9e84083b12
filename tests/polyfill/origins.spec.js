// Frames of another origin. These run on the browser's WebMCP too, which makes it the oracle.

import { html, SCRIPT } from '../support/fixtures.js';
import { expect, POLYFILL, test } from './page.js';

const LISTENS = `<script>
  window.heard = [];
  addEventListener('message', (event) => heard.push(event.data));
  window.names = async (...fromOrigins) => (await document.modelContext.getTools({ fromOrigins })).map((it) => it.name);
</script>`;

/** A page of the other origin, with tools for `origin`, for a third origin, and for nobody. */
const widget = (origin) => `${POLYFILL}${LISTENS}<script>
  window.runs = [];
  window.lifetime = new AbortController();
  const register = (name, exposedTo, execute = (input) => input) =>
    document.modelContext.registerTool(
      { name, description: 'D', execute: (...args) => runs.push(name) && execute(...args) },
      { exposedTo, signal: name === 'echo' ? lifetime.signal : undefined },
    );
  window.ready = Promise.allSettled([
    register('echo', ['${origin}']),
    register('waits', ['${origin}'], (_, { signal }) => new Promise(() => (window.signal = signal))),
    register('for_others', ['https://a.example']),
    register('private', []),
  ]);
</script>`;

async function openWithFrames({ page, site, open }, attributes, script = POLYFILL) {
  site.add('/widget', html(widget(site.origin)));
  const frames = attributes.map(
    (given, index) => `<iframe src="${site.otherOrigin}/widget?${index}" ${given}></iframe>`,
  );
  await open(`${script}${LISTENS}<script>window.other = '${site.otherOrigin}'</script>${frames.join('')}`);
  const children = attributes.map((_, index) => page.frame({ url: `${site.otherOrigin}/widget?${index}` }));
  await Promise.all(children.map((frame) => frame.evaluate(() => ready)));
  return children;
}

test('a tool is listed and runs only where both origins name each other', async ({ page, site, open, inPage }) => {
  const [frame, unallowed] = await openWithFrames({ page, site, open }, ['allow="tools"', '']);
  const seen = await inPage(async (kit) => {
    const [echo] = await kit.context.getTools({ fromOrigins: [other] });
    const changes = [
      { name: 'private' },
      { name: 'for_others' },
      { origin: 'https://a.example' },
      { window: frames[1] },
    ];
    const refused = await kit.each(changes, (change) => kit.context.executeTool({ ...echo, ...change }));
    return {
      lists: [await names(), await names('https://a.example'), await names(other)],
      holder: [echo.origin === other, echo.window === frames[0]],
      answer: await kit.call(echo, { n: 1 }),
      refused: refused.map(({ rejected }) => rejected.name),
    };
  });
  expect(seen).toEqual({
    lists: [[], [], ['echo', 'waits']],
    holder: [true, true],
    answer: { value: '{"n":1}' },
    refused: Array(4).fill('UnknownError'),
  });
  expect(await Promise.all([frame, unallowed].map((child) => child.evaluate(() => runs)))).toEqual([['echo'], []]);
  for (const each of page.frames()) expect(await each.evaluate(() => heard)).toEqual([]);
});

test("a frame gets its parent's exposed tools, and each side hears of changes", async ({ page, site, open }) => {
  const [frame] = await openWithFrames({ page, site, open }, ['allow="tools"']);
  await page.evaluate(async () => {
    const define = (name) => ({ name, description: 'D', execute: () => name });
    await document.modelContext.registerTool(define('shared'), { exposedTo: [other] });
    await document.modelContext.registerTool(define('unshared'));
    await names(other);
    document.modelContext.ontoolchange = async () => Object.assign(window, { listed: await names(other) });
  });
  const callShared = async (origin) => {
    const tools = (await document.modelContext.getTools({ fromOrigins: [origin] })).filter(
      (it) => it.origin === origin,
    );
    return Promise.all(tools.map((tool) => document.modelContext.executeTool(tool)));
  };
  await expect.poll(() => frame.evaluate(callShared, site.origin)).toEqual(['shared']);
  await frame.evaluate(() => lifetime.abort());
  await expect.poll(() => page.evaluate(() => window.listed)).toEqual(['shared', 'unshared', 'waits']);
});

test('an abort reaches the tool, and a frame that goes fails its calls', async ({ page, site, open }) => {
  const [frame] = await openWithFrames({ page, site, open }, ['allow="tools"']);
  const start = async () => {
    const tool = (await document.modelContext.getTools({ fromOrigins: [other] })).at(-1);
    window.caller = new AbortController();
    window.call = document.modelContext.executeTool(tool, {}, caller).catch((error) => error.name ?? error);
  };
  await page.evaluate(start);
  await frame.waitForFunction(() => window.signal);
  expect(await page.evaluate(() => caller.abort('why') ?? call)).toBe('why');
  await frame.waitForFunction(() => signal.aborted);

  await page.evaluate(start);
  await frame.waitForFunction(() => !signal.aborted);
  expect(await page.evaluate(() => document.querySelector('iframe').remove() ?? call)).toBe('UnknownError');
  expect(await page.evaluate(() => names(other))).toEqual([]);
});

test('the inspector runs exposed tools, and the hub says which frames are out of reach', async ({
  page,
  site,
  open,
  inPage,
}) => {
  const script = `${SCRIPT}<machvive-webmcp-inspect></machvive-webmcp-inspect>`;
  const [frame] = await openWithFrames({ page, site, open }, ['allow="tools"', ''], script);
  await page.locator('[part=run]').click();
  await expect.poll(() => frame.evaluate(() => runs)).toEqual(['echo']);
  expect(await inPage(({ hub }) => hub.unreachableFrames())).toEqual([
    { origin: site.otherOrigin, reason: 'notAllowed' },
  ]);
  await frame.goto(site.add('/empty', html('')).replace(site.origin, site.otherOrigin));
  const reasons = () => inPage(async ({ hub }) => (await hub.unreachableFrames()).map(({ reason }) => reason));
  await expect.poll(reasons).toEqual(['nothingExposed', 'notAllowed']);
});

test('the inspector finds the frames inside a shadow root', async ({ site, open, inPage }) => {
  const address = site.add('/widget', html(widget(site.origin))).replace(site.origin, site.otherOrigin);
  await open(`${POLYFILL}<div><template shadowrootmode="open">
    <iframe src="${address}" allow="tools"></iframe><iframe src="${address}"></iframe>
  </template></div>`);
  const listed = () => inPage(async ({ hub }) => (await hub.listTools()).map(({ name }) => name));
  await expect.poll(listed).toEqual(['echo', 'waits']);
  expect(await inPage(({ hub }) => hub.unreachableFrames())).toEqual([
    { origin: site.otherOrigin, reason: 'notAllowed' },
  ]);
});
