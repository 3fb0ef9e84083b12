import { readdirSync, readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { CARD, scenarios } from '../apps/scenarios.js';
import { startApps, test } from '../apps/serve.js';
import { file, machvive, plainPage } from '../cli/run.js';
import { accessibilityFaults } from '../support/accessibility.js';
import { expect } from '../support/fixtures.js';
import { exportTest } from './exported-test.js';

/** Records each scenario as a named flow, on a server that is gone afterwards. */
async function record(context, names, prepare = () => {}) {
  const apps = await startApps();
  prepare(apps);
  let page;
  for (const name of names) {
    page = await context.newPage();
    await scenarios[name](page, apps.origin);
    await page.waitForTimeout(700);
    await page.evaluate(async (name) => {
      const { callLog } = machvive;
      await callLog.ready;
      callLog.renameFlow(callLog.currentFlow, name);
      await callLog.flush();
    }, name);
  }
  const path = file('bug.json', await page.evaluate(() => machvive.callLog.exportAsync()));
  await apps.close();
  return path;
}

test('the exported test gives the verdict of the CLI on every flow', async ({ context, apps }) => {
  test.slow();
  const path = await record(context, Object.keys(scenarios));
  const env = { MACHVIVE_URL: apps.origin, MACHVIVE_SECRET_CARD: CARD };
  const playwright = await exportTest(path);
  const replay = () => machvive(['replay', path, '--url', apps.origin, '--yes', '--json'], env);
  const failedFlows = ({ stdout }) =>
    new Set(JSON.parse(stdout).steps.flatMap((it) => (it.outcome === 'same' ? [] : it.flow)));

  expect(await playwright(env)).toMatchObject({ status: 0, stdout: expect.stringContaining('4 passed') });
  expect(await replay()).toMatchObject({ status: 0 });

  apps.fail('/api/orders');
  apps.edit('/tracking/result.html', 'deliveryStatus: status', "deliveryStatus: 'Lost'");
  apps.edit('/bistro/index.html', 'if (event.agentInvoked)', 'setTimeout(() => undefinedName); $&');
  apps.edit('/flights/flights.js', 'count, ...rows', 'count');
  const { stdout } = await playwright(env);
  expect(stdout).toContain('4 failed');
  for (const evidence of [
    'checkout',
    '"Lost"',
    'undefinedName is not defined',
    'Aurora to Oslo for $90" did not appear',
  ])
    expect(stdout).toContain(evidence);
  expect(stdout).not.toContain(CARD);
  expect(failedFlows(await replay()).size).toBe(4);
});

test('the exported test fails a changed date, submits a waiting form, and prints no secret', async ({ site }) => {
  const url = plainPage(
    site,
    `document.forms[0].onsubmit = (event) => { event.preventDefault(); event.respondWith('Sent'); };
    tool('due', ({ password }) => ({ due: '2031-05-02', said: 'Wrong ' + password, moved: { token: 'plain-words' } }));`,
    { body: '<form toolname="send" tooldescription="Sends."><input name="to"><button>Send</button></form>' },
  );
  const result = { due: '2031-05-01', said: 'Right', token: '[masked:ba9876543210]' };
  const playwright = await exportTest(
    file('bug.json', [
      { url, tool: 'send', params: { to: 'shop' }, result: 'Sent' },
      { url, tool: 'due', params: { password: '[masked:0123456789ab]' }, result },
    ]),
  );
  const { status, stdout } = await playwright({ MACHVIVE_SECRET_PASSWORD: 'hunter2!' });
  expect(stdout).toMatch(/step 2: due.*- +"due": "2031-05-01".*\+ +"due": "2031-05-02"/s);
  expect(stdout).not.toMatch(/hunter2|plain-words/);
  const results = test.info().outputPath('project/test-results');
  const pages = readdirSync(results, { recursive: true }).filter((name) => name.endsWith('.md'));
  const saved = pages.map((name) => readFileSync(`${results}/${name}`, 'utf8'));
  expect(saved.join()).not.toContain('Page snapshot');
  expect(status).toBe(1);
});

test('the exported test and the CLI both allow a ticker, and a date that has moved with the clock', async ({
  site,
}) => {
  const day = (ago) => new Date(Date.now() - ago * 864e5).toISOString().slice(0, 10);
  const url = plainPage(
    site,
    `let price = 500;
    setInterval(() => (ticker.textContent = 'Gold: ' + price++), 300);
    tool('today', async () => ({ today: await (await fetch('/today')).text() }));`,
    { body: '<p id="ticker"></p>' },
  );
  const startedAt = new Date(Date.now() - 3 * 864e5).toISOString();
  const path = file('bug.json', {
    flows: [{ id: 'f', startedAt, start: { url } }],
    entries: [{ flow: 'f', url, startedAt, tool: 'today', result: { today: day(3) }, effects: { text: ['Gold: 17'] } }],
  });
  const playwright = await exportTest(path);
  for (const [today, status] of [
    [day(0), 0],
    [day(5), 1],
  ]) {
    site.add('/today', today);
    const runs = await Promise.all([playwright({}), machvive(['replay', path, '--url', url, '--yes'])]);
    expect(runs).toMatchObject([{ status }, { status }]);
  }
});

test('a reader of the HTML report can name the request behind an error', async ({ context, page }) => {
  const path = await record(context, ['shop'], (apps) => apps.fail('/api/orders'));
  const { stdout } = await machvive(['export', path, '--format', 'html', '--note', 'Checkout fails']);
  await page.goto(pathToFileURL(file('bug.html', stdout)).href);
  await expect(page.locator('ol > li').first()).toHaveText(/^Click the button "Add/);
  await expect(page.locator('.fault')).toContainText(
    /POST \/api\/orders failed with status 500.*database is down.*checkout failed: TypeError/s,
  );
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width: 360, height: 700 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);
    expect(await accessibilityFaults(page, 'html')).toEqual([]);
  }
});
