// Flows that a person and an agent recorded on one port, replayed in the page on another.

import { CARD, call, scenarios } from '../apps/scenarios.js';
import { test } from '../apps/serve.js';
import { expect, SCRIPT } from '../support/fixtures.js';
import { faults, record, replay } from './flows.js';

test('a purchase is repeated with its clicks, dialog and secret, and a failing request is named', async ({
  browser,
  apps,
}) => {
  const recording = await record(browser, scenarios.shop);
  const options = { secrets: { CARD } };
  const report = await replay(browser, `${apps.origin}/shop/`, recording, options);
  expect(faults(report)).toEqual([]);
  expect(report.steps.map((step) => step.tool ?? step.action).join(' ')).toBe(
    'click add_to_cart click click edit check get_cart checkout',
  );
  expect(JSON.stringify(report)).not.toContain(CARD);

  apps.fail('/api/orders');
  const broken = await replay(browser, `${apps.origin}/shop/`, recording, options);
  expect(faults(broken)).toContain('POST /api/orders now fails with status 500.');
  expect(broken.steps.at(-1).effects.requests[0].received.text).toContain('database is down');
});

test('a flow opens its own start, and goes through a form, Back and a reload', async ({ browser, apps }) => {
  const recording = await record(browser, scenarios.tracking);
  const report = await replay(browser, `${apps.origin}/bistro/`, recording);
  expect(faults(report)).toEqual([]);
  expect(report.steps.map((step) => step.tool ?? step.action).join(' ')).toBe('track_parcel back edit key reload');

  apps.edit('/tracking/result.html', '<script>', '<script>setTimeout(() => label.print());');
  expect(faults(await replay(browser, `${apps.origin}/tracking/`, recording))[0]).toMatch(/new uncaught error/);
});

test('a form call is completed as the person did, and a button that is gone is named', async ({ browser, apps }) => {
  const recording = await record(browser, scenarios.bistro);
  expect(await replay(browser, `${apps.origin}/bistro/`, recording)).toMatchObject({ ok: true, summary: { same: 2 } });

  apps.edit('/bistro/index.html', /<button[^>]*>Close<\/button>/, '');
  const broken = await replay(browser, `${apps.origin}/bistro/`, recording, { waitMs: 1000 });
  expect(faults(broken)).toContain('The page does not have the button "Close".');
});

test('a page that renders late is waited for, and an empty list is a difference', async ({ browser, apps }) => {
  const recording = await record(browser, scenarios.flights);
  apps.edit('/flights/flights.js', 'render, 150', 'render, 600');
  expect(faults(await replay(browser, `${apps.origin}/flights/`, recording))).toEqual([]);

  apps.edit('/flights/flights.js', 'count, ...rows', 'count');
  const broken = await replay(browser, `${apps.origin}/flights/`, recording, { waitMs: 1500 });
  expect(faults(broken)).toContain('The text "Aurora to Oslo for $90" did not appear.');
});

test('overlapping calls lose an update again, and a call that a click makes is made once', async ({ page, open }) => {
  await open(`${SCRIPT}<button>Add</button><script>
    let count = 0;
    const add = async () => {
      const read = count;
      await new Promise((later) => setTimeout(later, 600));
      return (count = read + 1);
    };
    document.modelContext.registerTool({ name: 'add', description: 'Adds', execute: add });
    document.modelContext.registerTool({ name: 'tell', description: 'Tells', execute: () => count });
    const run = async () => document.modelContext.executeTool((await document.modelContext.getTools())[0], {});
    document.querySelector('button').onclick = () => (window.clicked = run());
  </script>`);
  await page.evaluate(() => Promise.all([run(), run()]));
  await page.getByRole('button').click();
  await page.evaluate(() => window.clicked);
  expect(await call(page, 'tell')).toBe('2');
  await page.evaluate(() => machvive.callLog.flush());

  for (const _ of ['once', 'again, without the first replay']) {
    await page.evaluate('count = 0');
    const report = await page.evaluate(() => machvive.callLog.replayAll({ reload: false }));
    expect(faults(report)).toEqual([]);
    expect(report.steps.map((step) => step.tool ?? step.action)).toEqual(['add', 'add', 'click', 'add', 'tell']);
  }
});

test('a replay of nothing does not pass', async ({ page, open }) => {
  await open(SCRIPT);
  const report = await page.evaluate(() => machvive.callLog.replayAll());
  expect(report).toMatchObject({ ok: false, notes: ['There was nothing to replay.'], steps: [] });
});

test('a flow that was just recorded starts on a fresh page, and mere calls stay on this one', async ({
  page,
  open,
}) => {
  await open(`${SCRIPT}<button>Add</button><script>
    let count = 0;
    document.querySelector('button').onclick = () => count++;
    document.modelContext.registerTool({ name: 'add', description: 'Adds', execute: () => ++count });
  </script>`);
  await page.getByRole('button').click();
  expect(await call(page, 'add')).toBe('2');
  await Promise.all([page.waitForEvent('load'), page.evaluate(() => void machvive.callLog.replayAll())]);
  const report = await page.evaluate(() => machvive.callLog.replayAll({ resume: true }));
  expect(report).toMatchObject({ ok: true, summary: { same: 2 }, notes: [] });

  await page.evaluate(() => [machvive.callLog.clear(), machvive.callLog.startFlow()]);
  await call(page, 'add');
  const inPlace = await page.evaluate(() => machvive.callLog.replayAll());
  expect(inPlace).toMatchObject({ ok: false, notes: [expect.stringContaining('not loaded afresh')] });
});
