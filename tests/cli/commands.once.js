import { execFileSync } from 'node:child_process';
import { chmodSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { snippets } from '../support/docs.js';
import { chrome, cli, expect, test } from '../support/fixtures.js';
import { startSite } from '../support/site.js';
import { file, machvive, plainPage, start } from './run.js';

test('tools lists script, late and form tools of a page that lacks our script', async ({ site }) => {
  const body =
    '<form toolname="login" tooldescription="Signs in"><input name="word" type="password"><button>Go</button></form>';
  const url = plainPage(
    site,
    `const inputSchema = { type: 'object', properties: { query: { type: 'string' }, limit: {} }, required: ['query'] };
    tool('search', () => 1, { inputSchema, annotations: { readOnlyHint: true }, description: 'Finds \\x1b[2J tea' });
    addEventListener('load', () => tool('late', () => 1));`,
    { body },
  );
  const { stdout, status } = await machvive(['tools', '--url', url]);
  expect(stdout).toBe(
    'late()\n  About late\n\nlogin(word?: string)  form\n  Signs in\n\n' +
      'search(query: string, limit?)  read-only\n  Finds \\u{1b}[2J tea\n',
  );
  expect(status).toBe(0);
});

test('the manual’s call prints a masked result, on a signed-in page', async ({ site }) => {
  const url = plainPage(
    site,
    `tool('search', ({ query }) => ({ query, token: 'abcdef123', seen: [document.cookie, localStorage.theme] }));`,
  );
  const state = file('auth.json', {
    cookies: [{ name: 'who', value: 'ada', domain: 'localhost', path: '/', expires: -1, sameSite: 'Lax' }],
    origins: [{ origin: site.origin, localStorage: [{ name: 'theme', value: 'dark' }] }],
  });
  const line = snippets('docs/cli.md', 'sh')
    .join('')
    .split('\n')
    .find((line) => line.startsWith('machvive call'));
  const command = line.replace('machvive', cli).replace('http://localhost:5173', url);
  const { stdout, status } = await start('sh', ['-c', `${command} --json --storage-state '${state}'`]).done;
  expect(JSON.parse(stdout)).toEqual({
    query: 'tea',
    token: expect.stringMatching(/^\[masked:/),
    seen: ['who=ada', 'dark'],
  });
  expect(status).toBe(0);
});

test('call shows the real error of a tool that throws, and cancels its dialog', async ({ site }) => {
  const url = plainPage(site, `tool('pay', () => { if (!confirm('Sure?')) throw new RangeError('Not confirmed'); });`);
  expect(await machvive(['call', '--url', url, 'pay'])).toEqual({
    status: 1,
    stdout: 'pay threw: Not confirmed\n',
    stderr: 'warning: answered Cancel to "Sure?"; --accept-dialogs answers OK\n',
  });
});

test('each reason for not running gets one message, and exit status 2', async ({ site }) => {
  const url = plainPage(site, `tool('hang', () => new Promise(() => {}));`);
  const down = await startSite();
  await down.close();
  const old = file('old-chrome', `#!/bin/sh\nexec '${chrome}' "$@" --disable-blink-features=WebMCP\n`);
  const notBrowser = file('not-chrome', '#!/bin/sh\necho "no such option" >&2\n');
  for (const script of [old, notBrowser]) chmodSync(script, 0o755);
  const replay = (name, content, ...more) => ['replay', file(name, content), '--url', url, ...more];

  const cases = [
    [['tools', '--url', url, '--chrome', join(tmpdir(), 'no-such-chrome')], /there is no browser at/],
    [['tools', '--url', url, '--chrome', notBrowser], /did not start as a Chromium browser: it exited: no such option/],
    [['tools', '--url', url, '--chrome', old], /has no WebMCP/],
    [['tools', '--url', down.origin], /cannot open .*ERR_CONNECTION_REFUSED/],
    [['tools', '--url', url, '--storage-state', file('state.json', '{}')], /not a Playwright storage state/],
    [['call', '--url', url, 'hang', '--timeout', '0.3'], /hang did not answer in 300ms/],
    [['call', '--url', url, 'other', '--wait', '0.1'], /no tool named other; it has hang/],
    [['call', '--url', url, 'hang', '{query: 1}'], /not valid JSON/],
    [replay('package.json', { name: 'x' }), /package.json: The file is not a recording/],
    [replay('empty.json', []), /has no calls/],
    [['export', 'no-such-file.json', '--format', 'csv'], /cannot read no-such-file.json/],
  ];
  for (const [args, message] of cases) {
    const { status, stdout, stderr } = await machvive(args);
    expect(stderr).toMatch(message);
    expect({ status, stdout, lines: stderr.trim().split('\n').length }).toEqual({ status: 2, stdout: '', lines: 1 });
  }
});

for (const signal of ['SIGINT', 'SIGKILL']) {
  test(`no browser outlives ${signal}`, async ({ site }) => {
    const url = plainPage(site, `tool('hang', () => fetch('/called').then(() => new Promise(() => {})));`);
    const folder = mkdtempSync(join(tmpdir(), 'mv-'));
    const browsers = () =>
      execFileSync('ps', ['axww'], { encoding: 'utf8' })
        .split('\n')
        .filter((line) => line.includes(folder));
    const { child, done } = start(cli, ['call', '--url', url, 'hang'], { TMPDIR: folder });
    await expect.poll(() => site.requests).toContain('/called');
    expect(browsers()).not.toEqual([]);

    child.kill(signal);
    const { status } = await done;
    await expect.poll(browsers).toEqual([]);
    if (signal === 'SIGINT') expect({ status, left: readdirSync(folder) }).toEqual({ status: 130, left: [] });
    rmSync(folder, { recursive: true });
  });
}

test('export reads a file as Windows saves it, and masks what another recorder did not', async () => {
  const original = JSON.stringify({
    version: 1,
    entries: [{ id: 'a', tool: 'login', params: { password: 'hunter2!' } }],
  });
  const path = file('utf16.json', Buffer.from(`\ufeff${original}\r\n`, 'utf16le'));
  for (const format of ['json', 'html', 'markdown', 'csv', 'playwright', 'evals']) {
    const { status, stdout } = await machvive(['export', path, '--format', format]);
    expect(stdout).toContain('login');
    expect(stdout).not.toContain('hunter2');
    expect(status).toBe(0);
  }
});
