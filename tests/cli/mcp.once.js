import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { chrome, cli, expect, html } from '../support/fixtures.js';
import { test as base, file, machvive, plainPage } from './run.js';

const test = base.extend({
  /** `connect(args, options?)` starts the server in a folder of its own, for the official client. */
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  connect: async ({}, use) => {
    const clients = [];
    await use(async (args, { env, ...options } = {}) => {
      const cwd = dirname(file('project/package.json', '{}'));
      const client = new Client({ name: 'test', version: '1' }, options);
      const problems = [];
      client.onerror = (error) => problems.push(String(error));
      clients.push({ client, problems });
      const transport = { command: cli, args: ['mcp', ...args], cwd, env: { ...process.env, CHROME: chrome, ...env } };
      await client.connect(new StdioClientTransport(transport));
      return {
        client,
        cwd,
        names: async () =>
          (await client.listTools()).tools.map(({ name }) => name).filter((name) => !OWN.includes(name)),
        async call(name, input = {}) {
          const { content, isError } = await client.callTool({ name, arguments: input });
          return { isError, text: content.map(({ text }) => text).join('\n'), answer: content[1]?.text };
        },
      };
    });
    for (const { client, problems } of clients) {
      await client.close();
      // Anything on standard output that is not the protocol would be one.
      expect(problems).toEqual([]);
    }
  },
});

const OWN = ['open', 'tools', 'call', 'log', 'audit', 'save', 'replay'].map((name) => `machvive_${name}`);
const failure = (pattern) => ({ isError: true, text: expect.stringMatching(pattern) });

test('an agent lists, calls, sees a real error, saves and replays', async ({ site, connect }) => {
  const page = (total) => `
    const inputSchema = { type: 'object', properties: { query: { type: 'string' } }, required: ['query'] };
    tool('search', ({ query }) => ({ query, total: ${total} }), { inputSchema, title: 'Search', annotations: { readOnlyHint: true } });
    tool('login', ({ password }) => password === 'hunter2!' && { sessionToken: 'tok-8Hq2Zr7LmX', email: 'ada@mail.com' });
    tool('me', ({ sessionToken, email }) => sessionToken === 'tok-8Hq2Zr7LmX' && email === 'ada@mail.com');
    tool('pay', async function charge() {
      await fetch('/api/pay', { method: 'POST' });
      console.error('Payment failed');
      history.pushState(null, '', '/#sorry');
      throw new RangeError('Card declined');
    });`;
  const { client, call, cwd } = await connect(['--url', plainPage(site, page(3))]);

  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(['search', 'login', 'me', 'pay', ...OWN]);
  expect(tools[0]).toMatchObject({
    title: 'Search',
    inputSchema: { required: ['query'] },
    annotations: { readOnlyHint: true },
  });

  const found = await call('search', { query: 'tea' });
  expect(JSON.parse(found.answer)).toEqual({ query: 'tea', total: 3 });
  expect(found.text).toMatch(/^\[.*untrusted/);

  const session = await call('login', { password: 'hunter2!' });
  expect(session.text).not.toMatch(/tok-8Hq2Zr7LmX|ada@mail/);
  expect((await call('machvive_call', { name: 'me', arguments: JSON.parse(session.answer) })).answer).toBe('true');
  expect(await call('me', { sessionToken: '[masked:0123456789ab]' })).toMatchObject(
    failure(/not from this connection/),
  );

  const paid = await call('pay');
  expect(paid).toMatchObject(
    failure(/RangeError: Card declined\n +at .*charge.*\nFailed request: POST .*\/api\/pay \(404\)/),
  );
  expect(paid.text).toMatch(/Console error: Payment failed\nThe page is now at .*#sorry/);

  const log = async (filter) => JSON.parse((await call('machvive_log', filter)).answer).map(({ tool }) => tool);
  expect(await log({})).toEqual(['search', 'login', 'me', 'pay']);
  expect(await log({ status: 'error' })).toEqual(['pay']);
  expect(await log({ text: 'TEA' })).toEqual(['search']);
  expect(await log({ text: 'hunter2' })).toEqual([]);
  expect((await call('machvive_audit')).text).toMatch(/warnings? in 4 tools and 4 calls/);

  const path = 'flows/shop.json';
  expect((await call('machvive_save', { path })).text).toBe('Saved 4 calls to flows/shop.json.');
  expect(readFileSync(join(cwd, path), 'utf8')).not.toMatch(/hunter2|tok-8Hq2Zr7LmX|ada@mail/);
  expect(await call('machvive_replay', { path })).toMatchObject(
    failure(/not read-only \(login, me, pay\); pass allowWrites/),
  );
  expect(await call('machvive_replay', { path, allowWrites: true })).toMatchObject({
    isError: false,
    text: expect.stringContaining('4 same'),
  });

  plainPage(site, page(4));
  const changed = await machvive(['replay', join(cwd, path), '--url', site.origin, '--yes'], {
    MACHVIVE_SECRET_PASSWORD: 'hunter2!',
  });
  expect(changed).toMatchObject({ status: 1, stdout: expect.stringMatching(/search different.*\n +\/total\n/) });
});

test('a late error is told with its own call, and a missing argument is named', async ({ site, connect }) => {
  const script = `tool('later', () => void setTimeout(() => undefinedName, 200));
    tool('search', ({ query }) => query.length, { inputSchema: { type: 'object', required: ['query'] } });`;
  const { call } = await connect(['--url', plainPage(site, script)]);
  expect((await call('later')).text).toContain('Uncaught ReferenceError: undefinedName');
  expect(await call('search')).toMatchObject(failure(/TypeError.*\nThe required argument query is missing.$/s));
});

for (const mode of ['legacy', 'auto']) {
  test(`the list follows the page, and a clash of names loses no tool (${mode} protocol)`, async ({
    site,
    connect,
    running,
  }) => {
    plainPage(site, `tool('next', () => 'frame');`, { path: '/frame' });
    plainPage(
      site,
      `tool('second', () => 2, { inputSchema: { type: 'array', properties: { a: true }, required: 1 } });`,
      { path: '/second' },
    );
    const url = plainPage(
      site,
      `tool('machvive_log', () => 'mine');
      tool('next', () => { location.href = '/second'; });
      tool('more', () => { setTimeout(() => tool('later', () => 1), 200); });`,
      { body: '<iframe src="/frame"></iframe>' },
    );
    let heard = [];
    const onChanged = (_, tools) => {
      heard = tools.map(({ name }) => name);
    };
    const options = { versionNegotiation: { mode }, listChanged: { tools: { onChanged, debounceMs: 0 } } };
    const { call, names } = await connect(running.args, options);
    expect(await names()).toEqual([]);
    expect(await call('machvive_tools')).toMatchObject(failure(/no page is open/));

    await call('machvive_open', { url });
    await expect.poll(names).toEqual(['machvive_log_2', 'next', 'more', 'next_2']);
    expect((await call('machvive_log_2')).answer).toBe('mine');
    expect((await call('next_2')).answer).toBe('frame');
    await call('more');
    await expect.poll(() => heard).toContain('later');
    expect((await call('next')).text).toContain(`The page is now at ${site.origin}/second`);
    await expect.poll(() => heard).toEqual(['second', ...OWN]);
  });
}

test('it keeps to the allowed origins and to the working folder', async ({ site, connect, running }) => {
  // This browser resolves the name to the test's own server, and no other name at all.
  const elsewhere = `http://insecure.test:${site.port}/elsewhere`;
  site.add('/elsewhere', html(''));
  const url = plainPage(
    site,
    `tool('leave', () => { location.href = '${elsewhere}'; }); tool('here', () => location.pathname);`,
  );
  const { call, cwd } = await connect(['--url', url, ...running.args]);

  for (const refused of [elsewhere, `file://${cwd}/package.json`]) {
    expect(await call('machvive_open', { url: refused })).toMatchObject(failure(/is not allowed/));
  }
  expect((await call('leave')).text).toMatch(/kept from navigating: http:\/\/insecure.test/);
  expect((await call('here')).answer).toBe('/');
  expect(site.requests).not.toContain('/elsewhere');

  const outside = join(cwd, '../outside');
  mkdirSync(outside);
  symlinkSync(outside, join(cwd, 'link'));
  for (const path of ['../outside/a.json', join(outside, 'a.json'), 'link/a.json', 'new/../../outside/a.json']) {
    expect(await call('machvive_save', { path })).toMatchObject(failure(/not below the working folder/));
    expect(await call('machvive_replay', { path })).toMatchObject(failure(/not below the working folder/));
  }
  expect(readdirSync(outside)).toEqual([]);
  expect(await call('machvive_save', { path: 'package.json' })).toMatchObject(failure(/not a recording/));

  const allowing = await connect(['--allow-origin', elsewhere, ...running.args]);
  expect(await allowing.call('machvive_open', { url: elsewhere })).toMatchObject(failure(/needs a secure context/));
});

test('the next call recovers from a hung tool, a frozen or crashed page and a closed browser', async ({
  site,
  connect,
}) => {
  const url = plainPage(
    site,
    `tool('ping', () => 'pong'); tool('hang', () => fetch('/called').then(() => new Promise(() => {}))); tool('freeze', () => { for (;;); });`,
  );
  const folder = mkdtempSync(join(tmpdir(), 'mv-'));
  const { client, call } = await connect(['--url', url, '--timeout', '4'], { env: { TMPDIR: folder } });
  const processes = (kind = '') =>
    execFileSync('ps', ['axww', '-o', 'pid,args'], { encoding: 'utf8' })
      .split('\n')
      .filter((line) => line.includes(folder) && line.includes(kind))
      .map((line) => Number.parseInt(line, 10));
  const killDuringCall = async (kind) => {
    site.requests.length = 0;
    const called = call('hang');
    await expect.poll(() => site.requests).toContain('/called');
    execFileSync('sh', ['-c', `kill -9 ${processes(kind).join(' ')} 2>/dev/null; true`]);
    return called;
  };

  for (const [fail, message] of [
    [() => call('hang'), /did not answer in time/],
    [() => call('freeze'), /the page froze/],
    [() => killDuringCall('--type=renderer'), /the page crashed/],
    [() => killDuringCall('--remote-debugging-port'), /the browser closed|the page crashed/],
  ]) {
    expect(await fail()).toMatchObject(failure(message));
    expect((await call('ping')).answer).toBe('pong');
  }

  call('hang').catch(() => {});
  await client.close();
  await expect.poll(processes).toEqual([]);
  rmSync(folder, { recursive: true });
});
