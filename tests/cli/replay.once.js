import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { BROKEN_TOTAL, recordPurchase, STEPS, shopUrl } from '../replay/shop.js';
import { exportTest } from '../report/exported-test.js';
import { accessibilityFaults } from '../support/accessibility.js';
import { snippets } from '../support/docs.js';
import { cli, expect, html, SCRIPT, test } from '../support/fixtures.js';
import { startSite } from '../support/site.js';
import { file, machvive, plainPage, start } from './run.js';

const outcomes = (stdout) => JSON.parse(stdout).steps.map(({ tool, outcome }) => `${tool} ${outcome}`);

test.describe('a purchase, recorded on a server that is gone', () => {
  let recording;
  test.beforeAll(async ({ browser }) => {
    const site = await startSite();
    recording = await recordPurchase(browser, site);
    await site.close();
  });

  test('replays as all same from its HTML report, by the manual’s commands', async ({ site }) => {
    const folder = dirname(file('bug.json', recording));
    const commands = snippets('docs/replay.md', 'sh')[0].replaceAll('http://localhost:5173', shopUrl(site));
    const script = `set -e; cd '${folder}'; machvive() { '${cli}' "$@"; }\n${commands}`;
    const { status, stdout, stderr } = await start('sh', ['-c', script]).done;
    expect(stdout + stderr).toMatch(/\n5 same\n$/);
    expect(stdout).toContain('/confirmationToken has the new value from step 4.');
    expect(status).toBe(0);
  });

  test('names the step and the pointer of a broken total', async ({ site }) => {
    const junit = file('junit.xml', '');
    const args = ['replay', file('bug.json', recording), '--url', shopUrl(site, '?broken'), '--yes', '--junit', junit];
    const { status, stdout } = await machvive(args);
    expect(stdout).toMatch(
      /✗ 4 prepare_order different .*\n(?: .*\n)+ +\/content\/0\/text\/total\n +- recorded 24\n +\+ now +12\n/,
    );
    expect(stdout).not.toContain('tok_');
    expect(status).toBe(1);
    expect(readFileSync(junit, 'utf8')).toMatch(
      /tests="5" skipped="0" failures="1".*name="4. prepare_order".*different \/content/s,
    );

    const ignoring = await machvive([...args, '--ignore', '/total', '--json']);
    expect(outcomes(ignoring.stdout)).toEqual(STEPS.map((tool) => `${tool} same`));
    expect(JSON.parse(ignoring.stdout).steps[3].volatile).toContainEqual({ ...BROKEN_TOTAL, why: 'ignored' });
    expect(ignoring.status).toBe(0);
  });

  test('is a Playwright test that passes, and fails on the broken total', async ({ site }) => {
    const playwright = await exportTest(file('bug.json', recording));
    const sound = await playwright({ MACHVIVE_URL: shopUrl(site) });
    expect(sound).toMatchObject({ status: 0, stdout: expect.stringContaining('1 passed') });
    const broken = await playwright({ MACHVIVE_URL: shopUrl(site, '?broken') });
    expect(broken.stdout).toMatch(/step 4: prepare_order.*"total": 24.*"total": 12/s);
    expect(broken.status).toBe(1);
  });

  test('is a page that reads offline, with script off', async ({ browser, page }) => {
    const note = 'Total is <b>wrong</b>\nSince Monday.';
    const { stdout } = await machvive(['export', file('bug.json', recording), '--format', 'html', '--note', note]);
    const url = pathToFileURL(file('bug.html', stdout)).href;
    const context = await browser.newContext({ javaScriptEnabled: false, offline: true });
    const reader = await context.newPage();
    await reader.goto(url);
    await expect(reader.locator('h1')).toHaveText('Total is <b>wrong</b>');
    await expect(reader.locator('details[open] b')).toHaveText(STEPS);
    await expect(reader.locator('details[open]').nth(3)).toContainText('"total": 24');
    await context.close();

    for (const colorScheme of ['light', 'dark']) {
      await page.emulateMedia({ colorScheme });
      await page.goto(url);
      expect(await accessibilityFaults(page, 'html')).toEqual([]);
    }
  });
});

test('nothing runs before writes are confirmed and secrets are given', async ({ site }) => {
  const url = plainPage(
    site,
    `tool('look', () => fetch('/look').then(() => 1), { annotations: { readOnlyHint: true } });
    tool('login', ({ password }) => (password === 'hunter2!' ? 'Hello ' + password : 'No'));`,
  );
  const path = file('bug.json', [
    { tool: 'look', result: 1 },
    { tool: 'login', params: { password: '[masked:0123456789ab]' }, result: 'Hello' },
  ]);
  const env = { MACHVIVE_SECRET_PASSWORD: 'hunter2!' };
  expect(await machvive(['replay', path, '--url', url, '--yes'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('MACHVIVE_SECRET_PASSWORD for /password of login'),
  });
  expect(await machvive(['replay', path, '--url', url], env)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('not read-only (login); pass --yes'),
  });
  expect(site.requests).not.toContain('/look');

  const { stdout } = await machvive(['replay', path, '--url', url, '--yes'], env);
  expect(stdout).toMatch(/\+ now +"Hello \[masked:\w+\]"/);
});

test('errors, renames, schemas, forms, missing and hung tools are each told apart', async ({ site }) => {
  const key = `[Symbol.for('machvive.stableKey')]`;
  const next = `tool('where', () => location.search); tool('hang', () => new Promise(() => {}));`;
  plainPage(site, next, { path: '/next' });
  const url = plainPage(
    site,
    `tool('where', () => 'first page');
    tool('pay', () => { throw new Error('Declined'); });
    tool('find_v2', Object.assign(() => 1, { ${key}: 'shop.find' }), { inputSchema: { type: 'object', required: ['q'] } });`,
    { body: '<form toolname="send" tooldescription="Sends" action="/next"><input name="q"><button>Go</button></form>' },
  );
  const path = file('bug.json', {
    descriptors: { d: { name: 'find', stableKey: 'shop.find', inputSchema: { type: 'object' } } },
    entries: [
      { tool: 'pay', status: 'error', error: 'Declined' },
      { tool: 'find', descriptor: 'd', result: 1 },
      { tool: 'gone', result: 1 },
      { tool: 'send', params: { q: 'tea' } },
      { tool: 'where', result: '?q=tea' },
      { tool: 'hang', status: 'cancelled', durationMs: 5 },
      { tool: 'where', params: { text: '[cut from 2000000 bytes] a…' } },
    ],
  });
  const { status, stdout } = await machvive(['replay', path, '--url', url, '--yes', '--wait', '1', '--json']);
  const told = ['pay same', 'find same', 'gone missing', 'send same', 'where same', 'hang same', 'where skipped'];
  expect(outcomes(stdout)).toEqual(told);
  const [pay, find] = JSON.parse(stdout).steps;
  expect(pay.reproduced).toBe(true);
  expect(find).toMatchObject({
    notes: [expect.stringContaining('find_v2')],
    schemaChanges: [{ pointer: '/required' }],
  });
  expect(status).toBe(1);
});

test('the Playwright test carries ids inside text, reads secrets and expects errors', async ({ site }) => {
  const url = plainPage(
    site,
    `const id = 'ORD-' + Date.now(), key = 'k/' + crypto.randomUUID() + '=';
    tool('book', ({ password }) => password === 'hunter2!' && \`Order \${id} made at \${new Date().toISOString()}. Use \${key}.\`);
    tool('pay', ({ path, header, body }) => [path === '/o/' + id, header === 'Bearer ' + key, JSON.parse(body).id]);
    tool('fail', (params) => { throw new Error('No ' + Object.keys(params)); });
    tool('quiet', () => '');`,
  );
  const [password, key] = ['[masked:0123456789ab]', '[masked:ba9876543210]'];
  const path = file('bug.json', [
    { url, tool: 'book', params: { password }, result: `Order ORD-10423 made at 2027-01-02T03:04:05Z. Use ${key}.` },
    {
      tool: 'pay',
      params: { path: '/o/ORD-10423', header: `Bearer ${key}`, body: '{"id":"ORD-10423"}' },
      result: [true, true, 'ORD-10423'],
    },
    { tool: 'fail', params: { ['__proto__']: 1, "');\n`\\": 2 }, status: 'error', error: "No __proto__,');\n`\\" },
    { tool: 'quiet', result: '' },
  ]);
  const playwright = await exportTest(path);
  const run = await playwright({ MACHVIVE_SECRET_PASSWORD: 'hunter2!' });
  expect(run).toMatchObject({ status: 0, stdout: expect.stringContaining('1 passed') });
});

test('on a page with our script, it finds a renamed SDK tool and stays out of dataLayer', async ({ site }) => {
  const page = `${SCRIPT}<machvive-webmcp-analytics datalayer></machvive-webmcp-analytics><script>
    const execute = () => machvive.callLog.entries.map((entry) => entry.caller).concat(window.dataLayer ?? []).join();
    machvive.registerTools([{ stableKey: 'log.peek', name: 'peek_v2', description: 'Peeks', execute }]);
    navigator.modelContext.registerTool({ name: 'plain', execute: () => ({ n: 1 }) });</script>`;
  const path = file('bug.json', [
    { tool: 'plain', result: { n: 1 } },
    { tool: 'peek', stableKey: 'log.peek', result: { content: [{ type: 'text', text: 'replay,replay' }] } },
  ]);
  const { status, stdout } = await machvive(['replay', path, '--url', site.add('/', html(page)), '--yes']);
  expect(stdout).toContain('2 same');
  expect(status).toBe(0);
});

test('a tool may copy to the clipboard, as it could after the click that was recorded', async ({ site }) => {
  const url = plainPage(site, `tool('share', () => navigator.clipboard.writeText('a link').then(() => 'Copied'));`);
  const path = file('bug.json', [{ tool: 'share', result: 'Copied' }]);
  const { stdout } = await machvive(['replay', path, '--url', url, '--yes', '--json']);
  expect(outcomes(stdout)).toEqual(['share same']);
});
