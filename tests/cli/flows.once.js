import { mkdirSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { exportTest } from '../report/exported-test.js';
import { accessibilityFaults } from '../support/accessibility.js';
import { expect, html } from '../support/fixtures.js';
import { file, machvive, plainPage, test } from './run.js';

/** The recorded server is gone, and no replay may go there. */
const RECORDED = 'http://localhost:1';
const STARTED = Date.parse('2026-03-01T12:00:00Z');

/** A recording of one flow. A step with a `tool` is a call, and any other an action. */
function flow(steps, { path = '/', ...start } = {}) {
  const url = RECORDED + path;
  const dated = steps.map((step, at) => ({
    id: `step-${at}`,
    url,
    startedAt: new Date(STARTED + 1 + 20 * at).toISOString(),
    effects: {},
    ...step,
  }));
  const actions = dated.filter((step) => !step.tool);
  return {
    version: 1,
    flows: [{ id: 'f', startedAt: new Date(STARTED).toISOString(), start: { url, ...start }, actions }],
    entries: dated.filter((step) => step.tool).map((call) => ({ flow: 'f', caller: 'agent', ...call })),
  };
}

const button = (name) => ({ role: 'button', name, css: ['#gone'] });
const outcomes = ({ stdout }) => JSON.parse(stdout).steps.map((step) => `${step.tool ?? step.action} ${step.outcome}`);

test('a flow starts on its path, with real input, and its dialogs are answered as recorded', async ({
  site,
  running,
}) => {
  plainPage(
    site,
    `const seen = [];
    for (const type of ['click', 'input', 'keyup']) addEventListener(type, (event) => seen.push(event.isTrusted));
    document.querySelector('button').onclick = () => seen.push(confirm('Sure?'), confirm('Really?'), prompt('Name?'));
    tool('seen', () => [document.querySelector('input').value, ...new Set(seen)]);`,
    { path: '/cart', body: '<label>Note <input value="old"></label><button>Pay</button>' },
  );
  const dialogs = [
    { kind: 'confirm', message: 'Sure?', accepted: true },
    { kind: 'confirm', message: 'Really?', accepted: true },
    { kind: 'prompt', message: 'Name?', accepted: true, answer: 'tea' },
  ];
  const steps = [
    { action: 'edit', target: { label: 'Note', css: ['input'] }, value: 'a gift' },
    { action: 'click', target: button('Pay'), effects: { dialogs } },
    { tool: 'seen', result: ['a gift', true, 'tea'] },
  ];
  const args = ['replay', file('flow.json', flow(steps, { path: '/cart' })), '--url', site.origin, ...running.args];
  expect(await machvive(args)).toMatchObject({ status: 2, stderr: expect.stringContaining('repeats 2 actions') });
  const replayed = await machvive([...args, '--yes']);
  expect(replayed.stdout).toMatch(/^✓ 1 Type .* same\n✓ 2 Click the button "Pay" same\n.*\n\n3 same\n$/);
  expect(replayed).toMatchObject({ status: 0, stderr: '' });
});

/** Serves `page` at every path but `/api/…`, which `api` answers. */
async function serve(page, api) {
  const server = createServer(async (request, response) => {
    const isApi = request.url.startsWith('/api/');
    response.setHeader('content-type', isApi ? 'application/json' : 'text/html');
    response.end(isApi ? JSON.stringify(await api(request)) : html(`<script>${page}</script>`));
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  return { origin: `http://localhost:${server.address().port}`, close: () => server.close().closeAllConnections() };
}

const asking = (method, path, result, received) => ({
  tool: 'ask',
  params: { method, path },
  result,
  effects: { requests: [{ method, url: RECORDED + path, status: 200, received }] },
});

test('flows that share a server’s data do not fail each other', async ({ running }) => {
  let [items, badges] = [0, 0];
  const server = await serve(
    `document.modelContext.registerTool({ name: 'ask', description: 'Asks',
      execute: async ({ method, path }) => (await fetch(path, { method })).json() });`,
    async ({ method, url }) => {
      if (method === 'POST') items++;
      await new Promise((later) => setTimeout(later, 300));
      if (method === 'DELETE') items--;
      // The first look at the badge sees what another flow has added.
      return url === '/api/badge' && badges++ === 0 ? 1 : items;
    },
  );
  const addAndDelete = flow([asking('POST', '/api/items', 1), asking('DELETE', '/api/items', 0)]);
  const flows = [
    addAndDelete,
    addAndDelete,
    flow([asking('GET', '/api/items', 0)]),
    flow([asking('GET', '/api/badge', 0)]),
  ];
  const files = flows.map((recording, at) => file(`${at}.json`, recording));
  const run = await machvive([
    'replay',
    ...files,
    '--url',
    server.origin,
    '--yes',
    '--json',
    '-j',
    '4',
    ...running.args,
  ]);
  server.close();
  const [ok, again] = [
    { ok: true, notes: [] },
    { ok: true, notes: [expect.stringContaining('run again')] },
  ];
  expect(JSON.parse(run.stdout).flows).toMatchObject([ok, ok, ok, again]);
});

test('a token that the recorded clock does not suit is tried at the real time', async ({ running }) => {
  const server = await serve(
    `document.modelContext.registerTool({ name: 'ask', description: 'Asks',
      execute: async ({ path }) => (await (await fetch(path)).json()).expires - Date.now() < 7200e3 });`,
    () => ({ expires: Date.now() + 3600e3 }),
  );
  const path = file('flow.json', flow([asking('GET', '/api/session', true, { text: '{"expires":1}' })]));
  const run = await machvive(['replay', path, '--url', server.origin, '--yes', '--json', ...running.args]);
  const exported = await (await exportTest(path))({ MACHVIVE_URL: server.origin });
  server.close();
  expect(JSON.parse(run.stdout)).toMatchObject({ ok: true, notes: [expect.stringContaining('at the real time')] });
  expect(exported.status).toBe(0);
});

test('a menu that opens under the pointer is opened', async ({ site, running }) => {
  const style = '<style>nav button { display: none } nav:hover button { display: block }</style>';
  const body = `${style}<p>Shop</p><nav>More <button onclick="this.after('Paid')">Pay</button></nav>`;
  const steps = [{ action: 'click', target: button('Pay'), effects: { text: ['Paid'] } }];
  const args = ['--url', plainPage(site, '', { body }), '--yes', '--json', ...running.args];
  expect(outcomes(await machvive(['replay', file('flow.json', flow(steps)), ...args]))).toEqual(['click same']);
});

test('the viewport, locale, time zone and clock are those of the recording', async ({ site }) => {
  const url = plainPage(
    site,
    `document.cookie = 'seen=1; expires=' + new Date(Date.now() + 864e5).toUTCString();
    tool('where', () => [innerWidth, navigator.language, (1234.5).toLocaleString(), new Date(0).getHours(), document.cookie]);
    tool('year', () => [new Date().getFullYear(), +new Intl.DateTimeFormat('en', { year: 'numeric' }).format()]);`,
  );
  const steps = [
    { tool: 'where', result: [400, 'de-DE', '1.234,5', 9, 'seen=1'] },
    { tool: 'year', result: [2026, 2026] },
  ];
  const start = { viewport: { width: 400, height: 700 }, locale: 'de-DE', timeZone: 'Asia/Tokyo' };
  const args = ['replay', file('flow.json', flow(steps, start)), '--url', url, '--yes', '--json'];
  expect(outcomes(await machvive(args))).toEqual(['where same', 'year same']);
  expect(outcomes(await machvive([...args, '--live-clock']))).toEqual(['where same', 'year different']);
});

test('each kind of evidence is printed, and a folder gives one JUnit file and one report', async ({ site, page }) => {
  const url = plainPage(
    site,
    `const count = (localStorage.count = Number(localStorage.count ?? 0) + 1);
    tool('count', () => count);
    tool('save', async function save() {
      await fetch('/api/gone', { method: 'POST' });
      setTimeout(function render() { throw new TypeError('cart is null'); });
      history.pushState(null, '', '/error');
      return 'done';
    });`,
    { body: '<h1>Shop</h1><input type="password" value="hunter2!" aria-label="Password">' },
  );
  const effects = {
    requests: [{ method: 'POST', url: `${RECORDED}/api/gone`, status: 200 }],
    landed: { url: `${RECORDED}/saved`, title: 'Test' },
    text: ['<b>Saved</b> for later', 'Your list', 'Go on shopping'],
  };
  const folder = dirname(file('flows/a.json', flow([{ tool: 'count', result: 1 }])));
  file('flows/b.json', flow([{ tool: 'count', result: 1 }]));
  file('flows/auth.json', { cookies: [] });
  file(
    'flows/more/c.json',
    flow([
      { tool: 'save', result: 'done', effects },
      { action: 'click', target: button('Pay') },
    ]),
  );
  const [junit, report] = [file('out/junit.xml', ''), file('out/report.html', '')];
  const more = ['--yes', '--wait', '0.5', '--jobs', '2', '--junit', junit, '--report', report];
  const { status, stdout, stderr } = await machvive(['replay', folder, '--url', url, ...more]);

  expect(stderr).toMatch(/auth.json is not a recording/);
  expect(stdout).toMatch(/✓ .*a.json 1 same.*\n✓ .*b.json 1 same.*\n✗ .*c.json 1 different, 1 missing/);
  for (const evidence of [
    /cart is null.*\n +at render/,
    /POST \/api\/gone.*404/,
    /\/error/,
    /3 recorded texts did not appear:\n +"<b>Saved<\/b> for later"\n/,
  ]) {
    expect(stdout).toMatch(evidence);
  }
  expect(stdout).toContain('The page does not have the button "Pay".');
  expect(stdout).toMatch(/\n1 of 3 flows failed: 2 same, 1 different, 1 missing\n$/);
  expect(status).toBe(1);

  const suites = await page.evaluate(
    (xml) =>
      [...new DOMParser().parseFromString(xml, 'text/xml').querySelectorAll('testsuite')].map(
        (suite) => suite.querySelectorAll('failure').length,
      ),
    readFileSync(junit, 'utf8'),
  );
  expect(suites).toEqual([0, 0, 2]);

  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme });
    await page.goto(pathToFileURL(report).href);
    expect(await accessibilityFaults(page, 'html')).toEqual([]);
  }
  await expect(page.locator('h1')).toHaveText('1 of 3 flows failed');
  await expect(page.locator('main')).toContainText(/otherwise unmasked.*<b>Saved<\/b> for later/s);
  expect(await page.locator('img').evaluateAll((all) => all.map((image) => image.naturalWidth > 0))).toEqual([
    true,
    true,
  ]);
});

test('a screenshot shows nothing of a secret input', async ({ site, running }) => {
  const shot = async (name, value) => {
    site.add('/card', html(`<input autocomplete="cc-number" value="${value}">`));
    const body = `<input name="${name}" value="${value}"><iframe src="${site.otherOrigin}/card"></iframe>`;
    const script = `const loaded = new Promise((resolve) => { onload = resolve; }); tool('count', () => loaded.then(() => 2));`;
    const url = plainPage(site, script, { body });
    const [path, report] = [file('flow.json', flow([{ tool: 'count', result: 1 }])), file('report.html', '')];
    await machvive(['replay', path, '--url', url, '--yes', '--report', report, ...running.args]);
    return readFileSync(report, 'utf8').match(/base64,[^"]+/)[0];
  };
  const hidden = await shot('apiKey', '1111');
  expect(await shot('apiKey', '8888')).toBe(hidden);
  expect(await shot('query', '8888')).not.toBe(hidden);
});

test('--mock answers the recorded requests, in their order, and says which', async ({ site, running }) => {
  site.add('/api/other', 'live');
  const url = plainPage(
    site,
    `const get = (url, options) => fetch(url, options).then((response) => response.text(), () => 'offline');
    tool('cart', () => get('/api/cart?_=' + Date.now()));
    tool('pay', async () => [
      await get('${site.otherOrigin}/api/pay', { method: 'PUT', headers: { 'x-shop': '1' }, credentials: 'include' }),
      await get('/api/down'),
      await get('/api/other'),
    ]);`,
  );
  const answer = (path, text, more) => ({
    method: 'GET',
    url: RECORDED + path,
    status: 200,
    received: { text },
    ...more,
  });
  const cart = (text) => ({
    tool: 'cart',
    result: text,
    effects: { requests: [answer('/api/cart?_=1772366400000', text)] },
  });
  const requests = [
    answer('/api/pay', 'declined', { method: 'PUT', status: 402 }),
    { method: 'GET', url: `${RECORDED}/api/down`, failure: 'Failed to fetch' },
  ];
  const steps = [
    cart('café'),
    { tool: 'pay', result: ['declined', 'offline', 'live'], effects: { requests } },
    cart('empty'),
  ];
  const path = file('flow.json', flow(steps));
  const { status, stdout } = await machvive(['replay', path, '--url', url, '--yes', '--mock', ...running.args]);
  expect(stdout).toMatch(
    /Answered 4 requests from the recording:\n.*cart.* 200\n +PUT \/api\/pay 402\n.*down failed\n/,
  );
  expect(stdout).toMatch(/Passed 1 request to the server.*\n +GET \/api\/other\n3 same/);
  expect(site.requests.filter((path) => path.startsWith('/api'))).toEqual(['/api/other']);
  expect(status).toBe(0);
});

test('--update accepts what changed, ignores what varies, and leaves a broken flow alone', async ({
  site,
  running,
}) => {
  const url = plainPage(site, `tool('quote', () => ({ total: 12, luck: Math.random(), email: 'ada@mail.com' }));`);
  const good = file('good.json', flow([{ tool: 'quote', result: { total: 24, luck: 0.5 } }]));
  const broken = file('broken.json', flow([{ tool: 'gone', result: 1 }]));
  const before = readFileSync(broken, 'utf8');
  const args = ['--url', url, '--yes', '--wait', '0.5', ...running.args];

  const { status, stdout } = await machvive(['replay', good, broken, '--update', ...args]);
  expect(stdout).toMatch(/good.json is updated.\n.*broken.json is left as it was/);
  expect(status).toBe(1);
  expect(readFileSync(broken, 'utf8')).toBe(before);
  const updated = JSON.parse(readFileSync(good, 'utf8'));
  expect(updated).toMatchObject({ ignore: ['quote:/luck'], entries: [{ result: { total: 12 } }] });
  expect(updated.entries[0].result.email).not.toContain('ada@');

  expect((await machvive(['replay', good, ...args])).status).toBe(0);
  const { ino } = statSync(good);
  expect((await machvive(['replay', good, '--update', ...args])).stdout).toContain('is up to date');
  expect(statSync(good).ino).toBe(ino);
});

test('a flow that cannot run does not stop the others, and a frozen page gets its verdict', async ({ site }) => {
  const url = plainPage(site, `tool('count', () => 1); tool('freeze', () => { for (;;); });`);
  site.add('/forbidden', html(''), { 'permissions-policy': 'tools=()' });
  const files = [
    file('a.json', flow([{ tool: 'count', result: 1 }], { path: '/forbidden' })),
    file('b.json', flow([{ tool: 'freeze', result: 1, effects: { text: ['Done'] } }])),
    file('c.json', flow([{ tool: 'count', result: 1 }])),
  ];
  const more = ['--yes', '--json', '--timeout', '4', '--wait', '0.5', '--jobs', '1'];
  const replayed = await machvive(['replay', ...files, '--url', url, ...more]);
  expect(outcomes(replayed)).toEqual(['count skipped', 'freeze different', 'count same']);
  expect(JSON.parse(replayed.stdout).flows[0].error).toContain('Permissions-Policy');
  expect(replayed.status).toBe(2);

  const empty = test.info().outputPath('empty');
  mkdirSync(empty);
  expect((await machvive(['replay', empty, '--url', url])).stderr).toContain('has no recordings');
});

test('personal data and a secret in a note are replaced in what is printed, unless it is kept', async ({
  site,
  running,
}) => {
  const customer = { firstName: 'Adelheid', email: 'ada@mail.com' };
  const url = plainPage(site, `tool('who', () => (${JSON.stringify({ customer })}));`);
  const other = file('other.json', [{ tool: 'who', result: { customer: { firstName: 1, email: 2 } } }]);
  const own = file('own.json', [{ tool: 'who', params: { password: 'hunter2!' }, result: { customer } }]);
  for (const args of [
    ['call', '--url', url, 'who', ...running.args],
    ['replay', other, '--url', url, '--yes', ...running.args],
    ['export', own, '--format', 'markdown', '--note', 'It refuses hunter2!'],
  ]) {
    expect((await machvive(args)).stdout).not.toMatch(/Adelheid|ada@mail|hunter2/);
    const { stdout } = await machvive([...args, '--keep-personal']);
    expect(stdout).toMatch(/Adelheid.*ada@mail/s);
    expect(stdout).not.toContain('hunter2');
  }
});

test('a difference shows no token and no name that an earlier step received or was given', async ({ running }) => {
  const token = 'Qm7xT2vLp9Rz4Kd8Wn3B';
  const server = await serve(
    `let me;
    const tool = (name, execute) => document.modelContext.registerTool({ name, description: name, execute });
    tool('enter', async ({ guest }) => {
      me = { guest, ...(await (await fetch('/api/enter')).json()) };
      return 'ok';
    });
    tool('describe', () => [me.accessToken, me.guest, me.owner.lastName].join(' / '));`,
    () => ({ accessToken: token, owner: { lastName: 'Okonkwo' } }),
  );
  const steps = [
    { tool: 'enter', params: { guest: 'Tavinym Kelanym' }, result: 'ok' },
    { tool: 'describe', result: 'Nobody' },
  ];
  const args = ['replay', file('flow.json', flow(steps, { hasStorage: true })), '--url', server.origin, '--yes'];
  const { stdout } = await machvive([...args, ...running.args], { MACHVIVE_SECRET_GUEST: 'Marit Sandvik' });
  expect(stdout).toMatch(/\[masked:\w+\] \/ \w+nym \w+nym \/ \w+nym/);
  expect(stdout).toContain('--storage-state');
  expect((await machvive([...args, ...running.args])).stdout).toContain('Tavinym Kelanym for GUEST.');
  server.close();
});

test('typing reaches a field that is drawn late, and a stand-in may come back in capitals', async ({
  site,
  running,
}) => {
  plainPage(
    site,
    `let state = '';
    const [field, shown] = document.querySelectorAll('input, p');
    field.oninput = () => {
      const { value } = field;
      field.value = state;
      setTimeout(() => (shown.textContent = 'To ' + (field.value = state = value).toUpperCase()), 100);
    };`,
    { body: '<label>Email <input></label><p></p>' },
  );
  const value = 'person-3fa91c07@example.com';
  const effects = { text: [`To ${value}`] };
  const path = file(
    'flow.json',
    flow([{ action: 'edit', target: { label: 'Email', css: ['input'] }, value, effects }]),
  );
  const replayed = await machvive(['replay', path, '--url', site.origin, '--yes', '--json', ...running.args]);
  expect(outcomes(replayed)).toEqual(['edit same']);
  expect((await (await exportTest(path))({ MACHVIVE_URL: site.origin })).status).toBe(0);
});
