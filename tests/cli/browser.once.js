import { truncateSync } from 'node:fs';
import { expect, html } from '../support/fixtures.js';
import { startSite } from '../support/site.js';
import { file, machvive, plainPage, test } from './run.js';

const names = ({ stdout }) => JSON.parse(stdout).map(({ name }) => name);

test('call gives the exact answer, whatever DevTools makes of it', async ({ site, running }) => {
  const url = plainPage(
    site,
    `const frame = () => new Promise((onload) =>
      document.body.append(Object.assign(document.createElement('iframe'), { src: '/frame', onload })));
    const later = () => frame().then(() => new Promise((resolve) => setTimeout(resolve, 50)));
    tool('version', () => '1.10');
    tool('large', () => '{"id":12345678901234567890123,"price":1.50}');
    tool('framed', () => later().then(() => ['real']));
    tool('framed_throw', () => later().then(() => { throw new Error('No card'); }));
    tool('leave', () => { location.href = '/frame'; return '2.50'; });
    document.forms[0].onsubmit = (event) => { event.preventDefault(); event.respondWith(later().then(() => '3.10')); };`,
    { body: '<form toolname="form" tooldescription="Sends"><button>Go</button></form>' },
  );
  site.add('/frame', html('A frame'));
  const cases = [
    ['version', 0, '1.10\n'],
    ['large', 0, '{\n  "id": 12345678901234567890123,\n  "price": 1.50\n}\n'],
    ['framed', 0, '[\n  "real"\n]\n'],
    ['framed_throw', 1, 'framed_throw threw: No card\n'],
    ['leave', 0, '2.50\n'],
    ['form', 0, '3.10\n'],
  ];
  for (const [name, status, stdout] of cases) {
    expect(await machvive(['call', '--url', url, name, ...running.args])).toEqual({ status, stdout, stderr: '' });
  }
});

test('call fails on isError in any alphabet, and masks a one-time code', async ({ site }) => {
  const url = plainPage(
    site,
    `tool('order', () => ({ isError: true, content: [{ type: 'text', text: 'café' }] }));
    document.forms[0].onsubmit = (event) => {
      event.preventDefault();
      event.respondWith('You typed ' + event.target.digits.value);
    };`,
    {
      body: `<form toolname="verify" tooldescription="Checks" toolautosubmit>
        <input name="digits" autocomplete="one-time-code"></form>`,
    },
  );
  expect(await machvive(['call', '--url', url, 'order'])).toMatchObject({ status: 1, stdout: 'café\n' });
  const { stdout } = await machvive(['call', '--url', url, 'verify', '{"digits": "481516"}']);
  expect(stdout).toMatch(/^You typed \[masked:\w+\]\n$/);
});

test('tools in frames of other origins are listed and called', async ({ site }) => {
  const neighbour = await startSite();
  plainPage(site, `tool('pay', () => location.hostname, { title: 'Pay now' });`, { path: '/widget' });
  const near = plainPage(neighbour, `tool('chat', () => location.port);`);
  const far = `${site.otherOrigin}/widget`;
  const body = [far, near].map((src) => `<iframe allow="tools" src="${src}"></iframe>`).join('');
  const url = plainPage(site, `tool('search', () => 1);`, { body });

  expect(JSON.parse((await machvive(['tools', '--url', url, '--json'])).stdout)).toMatchObject([
    { name: 'chat', frameUrl: near },
    { name: 'pay', title: 'Pay now', frameUrl: far },
    { name: 'search' },
  ]);
  expect((await machvive(['call', '--url', url, 'pay'])).stdout).toBe('127.0.0.1\n');
  expect((await machvive(['call', '--url', url, 'chat'])).stdout).toBe(`${neighbour.port}\n`);
  await neighbour.close();
});

test('tools and audit wait for a late tool', async ({ site }) => {
  const page = (delay) => `tool('early', () => 1); setTimeout(() => tool('late', () => 1), ${delay});`;
  expect(names(await machvive(['tools', '--url', plainPage(site, page(1000)), '--json']))).toEqual(['early', 'late']);
  const audit = await machvive(['audit', '--url', plainPage(site, page(2000)), '--wait', '4', '--json']);
  expect(JSON.parse(audit.stdout).tools).toBe(2);
});

test('a page whose Permissions-Policy forbids tools is an error that says so', async ({ site }) => {
  const url = site.add('/', html('Shop'), { 'permissions-policy': 'tools=()' });
  expect(await machvive(['tools', '--url', url])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Permissions-Policy header switches WebMCP off'),
  });
});

test('a storage state from Playwright keeps partitioned cookies and IndexedDB', async ({ site, page, context }) => {
  await page.goto(site.add('/sign-in', html('')));
  await page.evaluate(async () => {
    await cookieStore.set({ name: 'chip', value: '1', partitioned: true });
    const opening = indexedDB.open('auth', 3);
    opening.onupgradeneeded = () => {
      const users = opening.result.createObjectStore('users', { keyPath: 'id' });
      users.createIndex('byRole', 'role');
      const tags = ['a'];
      users.add({ id: 7, role: 'owner', since: new Date(5), bytes: Uint8Array.of(1, 2), tags, again: tags });
      opening.result.createObjectStore('plain').add({ n: null }, 'only');
    };
    await new Promise((resolve) => opening.addEventListener('success', resolve));
    opening.result.close();
  });
  const state = file('auth.json', await context.storageState({ indexedDB: true }));
  const url = plainPage(
    site,
    `const done = (request) => new Promise((resolve) => { request.onsuccess = () => resolve(request.result); });
    tool('who', async () => {
      const db = await done(indexedDB.open('auth'));
      const user = await done(db.transaction('users').objectStore('users').index('byRole').get('owner'));
      const plain = await done(db.transaction('plain').objectStore('plain').get('only'));
      const { partitioned } = await cookieStore.get('chip');
      return [db.version, user.since.getTime(), [...user.bytes], user.tags === user.again, plain, partitioned];
    });`,
  );
  site.requests.length = 0;
  const { stdout, stderr } = await machvive(['call', '--url', url, 'who', '--json', '--storage-state', state]);
  expect(JSON.parse(stdout || JSON.stringify(stderr))).toEqual([3, 5, [1, 2], true, { n: null }, true]);
  expect(site.requests.filter((path) => path !== '/favicon.ico')).toEqual(['/']);

  truncateSync(state, 65 << 20);
  const large = await machvive(['tools', '--url', url, '--storage-state', state]);
  expect(large).toMatchObject({ status: 2, stderr: expect.stringContaining('over the limit of 64 MB') });
});

test('--connect uses a running browser with its cookies, and leaves it as it was', async ({ site, running }) => {
  const url = plainPage(site, `tool('count', () => (localStorage.n = Number(localStorage.n ?? 0) + 1));`);
  const before = await running.tabs();
  for (const stdout of ['1\n', '2\n']) {
    expect(await machvive(['call', '--url', url, 'count', ...running.args])).toMatchObject({ status: 0, stdout });
  }
  await expect.poll(running.tabs).toEqual(before);
});
