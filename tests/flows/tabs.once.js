import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { call } from '../apps/scenarios.js';
import { expect, html, root, SCRIPT, test } from '../support/fixtures.js';
import { outlineOf, recordingOf } from './support.js';

const PAGE = `${SCRIPT}<button>Go</button><input aria-label="Word" type="password"><p></p>
<script>
  const { callLog } = machvive;
  document.modelContext.registerTool({ name: 'work', description: 'Works.', async execute() {
    console.warn('careful');
    await (await fetch('/data.json', { method: 'POST', body: 'entered ' + document.querySelector('input').value })).text();
    document.querySelector('p').textContent = 'Worked';
    return 'done';
  } });
</script>`;

test.beforeEach(({ site }) => site.add('/data.json', '{"ok":true}'));

const webStorage = (page) => page.evaluate(() => JSON.stringify([{ ...localStorage }, { ...sessionStorage }]));
const outlines = async (page) => {
  const recording = await recordingOf(page);
  return recording.flows.map((flow) => outlineOf(recording, flow));
};

test('a tab in which nothing is done stores nothing', async ({ page, open, site }) => {
  await open(PAGE);
  await page.reload();
  await page.goto(site.add('/plain', html('')));
  expect(await webStorage(page)).toBe('[{},{}]');
});

test('actions wait, masked, in their own tab until a tool is called there', async ({ page, open, site, context }) => {
  await open(PAGE);
  await page.getByLabel('Word').pressSequentially('tr0mbone-solo');
  await page.goto(site.add('/plain', html('')));
  expect(await webStorage(page)).toContain('[masked:');
  expect(await webStorage(page)).not.toContain('tr0mb');

  const other = await context.newPage();
  await other.goto(site.origin);
  expect(await recordingOf(other)).not.toHaveProperty('flows');
  await call(other, 'work');
  expect(await outlines(other)).toEqual([['work']]);

  await page.goBack();
  await call(page, 'work');
  await expect
    .poll(() => outlines(page))
    .toEqual([[expect.stringMatching(/^edit Word \[masked:/), 'back', 'work'], ['work']]);
});

test('a typed secret is masked in the request that sends it, however short', async ({ page, open }) => {
  await open(PAGE);
  for (const secret of ['tr0mbone-solo', '7391']) {
    await page.getByLabel('Word').fill(secret);
    await call(page, 'work');
    const { flows, entries } = await recordingOf(page);
    expect(entries.at(-1).effects.requests[0].sent.text).toBe(`entered ${flows[0].actions.at(-1).value}`);
    expect(flows[0].actions.at(-1).value).toMatch(/^\[masked:/);
  }
});

test('a copy of a tab has a flow of its own', async ({ page, open, context }) => {
  await open(PAGE);
  await call(page, 'work');
  await page.reload();
  // A window that a page opens starts with a copy of its sessionStorage, as a duplicated tab does.
  const [copy] = await Promise.all([context.waitForEvent('page'), page.evaluate(() => void window.open('/'))]);
  await copy.waitForLoadState();
  await call(copy, 'work');
  await page.getByText('Go').click();
  await expect.poll(() => outlines(page)).toEqual([['work', 'reload', 'click Go'], ['work']]);
});

test('startFlow ends a flow and names the next, and clear() starts afresh', async ({ page, open }) => {
  await open(PAGE);
  await call(page, 'work');
  const id = await page.evaluate(() => callLog.startFlow('Second try'));
  await page.getByText('Go').click();
  await call(page, 'work');
  expect(await outlines(page)).toEqual([['work'], ['click Go', 'work']]);
  expect((await recordingOf(page)).flows[1]).toMatchObject({ id, name: 'Second try' });

  await page.evaluate(() => callLog.clear());
  await page.getByText('Go').click();
  expect(await recordingOf(page)).not.toHaveProperty('flows');
  await call(page, 'work');
  expect(await outlines(page)).toEqual([['click Go', 'work']]);
});

test('configureRecording switches each kind off', async ({ page, open }) => {
  await open(PAGE);
  const effectsWith = async (options) => {
    await page.evaluate((options) => callLog.configureRecording(options), options);
    await page.getByText('Go').click();
    await call(page, 'work');
    return (await recordingOf(page)).entries.at(-1).effects;
  };
  const { requests } = await effectsWith({ actions: false, bodies: false });
  expect(requests).toMatchObject([{ status: 200, sent: { contentType: 'text/plain' } }]);
  expect(JSON.stringify(requests)).not.toContain('"text"');
  expect(await effectsWith({ requests: false, console: false, text: false })).toEqual({});
  expect(await outlines(page)).toEqual([['work', 'work']]);
  await expect(page.evaluate(() => callLog.configureRecording({ text: 'no' }))).rejects.toThrow(/TypeError.*boolean/);
});

test('dataLayer gets the call and nothing around it', async ({ page, open }) => {
  await open(`${PAGE}<script>window.dataLayer = []; callLog.autoPushToDataLayer()</script>`);
  await page.getByText('Go').click();
  await call(page, 'work');
  await expect.poll(() => page.evaluate(() => dataLayer.length)).toBe(1);
  expect(await page.evaluate(() => JSON.stringify(dataLayer))).not.toMatch(/effects|careful|data\.json|Worked|click/);
});

test("a frame's call is a step of its tab's flow", async ({ page, open, site }) => {
  site.add('/frame', html(PAGE.replace("'work'", "'framed'")));
  await open(`${PAGE}<iframe src="/frame"></iframe>`);
  const frame = page.frames()[1];
  await frame.getByText('Go').click();
  await frame.evaluate(() => navigator.modelContext.callTool('framed'));
  await call(page, 'work');
  await expect.poll(() => outlines(page)).toEqual([['click Go', 'framed', 'work']]);
  await expect.poll(async () => (await recordingOf(page)).entries[0].effects.text).toEqual(['Worked']);
});

test('a recording with flows opens whole', async ({ page, open }) => {
  const file = readFileSync(join(root, 'tests/fixtures/recording-1-flows.json'), 'utf8');
  await open(PAGE);
  await page.evaluate((file) => callLog.importAsync(file), file);
  const { flows, entries } = JSON.parse(file);
  expect(await recordingOf(page)).toMatchObject({ flows, entries });
});
