// The path of a new user: one tarball, no Rust, and nothing of the toolkit in what they ship.
import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { run, test } from '../package/support.js';
import { chrome, expect } from '../support/fixtures.js';

test.describe.configure({ timeout: 400_000 });

const hasNoCargo = (folder) => !existsSync(join(folder, 'cargo'));
const env = {
  ...process.env,
  CHROME: chrome,
  PATH: process.env.PATH.split(delimiter).filter(hasNoCargo).join(delimiter),
};

const npx = (cwd, ...args) =>
  new Promise((ended) => {
    execFile('npx', ['--no-install', 'machvive', ...args], { cwd, env }, (error, stdout, stderr) =>
      ended({ status: error?.code ?? 0, stdout, stderr }),
    );
  });

/** Runs the example's tool from the dock, and gives the recording. */
async function record(page, url) {
  await page.goto(url);
  await page.locator('machvive-webmcp-inspect [part~=launcher]').click();
  await page.locator('[part~=tool][data-tool=add_task]').click();
  await page.locator('[data-pointer="/task"]').fill('Water the fern');
  await page.locator('[part~=run]').click();
  await expect(page.locator('machvive-webmcp-inspect [part~=result]')).toContainText('Water the fern');
  return page.locator('machvive-webmcp-analytics').evaluate((panel) => panel.log.exportAsync());
}

function expectOnlyTheApp(folder) {
  const files = readdirSync(folder, { recursive: true }).filter((file) => /\.(js|html)$/.test(file));
  const shipped = files.map((file) => readFileSync(join(folder, file), 'utf8')).join('');
  expect(shipped.includes('add_task')).toBe(true);
  expect(shipped.match(/@machvive|machvive-webmcp-(inspect|analytics)|wbindgen/)?.[0]).toBeUndefined();
}

test('a Vite app records with the plugin, replays by npx, and ships none of it', async ({
  page,
  install,
  project,
  serve,
  errors,
}) => {
  await install('vite-react');
  const url = `${await serve('vite/bin/vite.js', '--host', '127.0.0.1', '--port', '0', '--base', '/app/')}/app/`;
  writeFileSync(join(project, 'flow.json'), await record(page, url));
  expect(errors).toEqual([]);

  const replay = () => npx(project, 'replay', 'flow.json', '--url', url, '--yes');
  expect(await replay()).toMatchObject({ status: 0, stdout: expect.stringContaining('1 same') });
  const source = join(project, 'src/tasks.tsx');
  writeFileSync(source, readFileSync(source, 'utf8').replace('added: task', 'added: false'));
  await expect.poll(async () => (await fetch(`${url}src/tasks.tsx`)).text()).toContain('added: false');
  expect(await replay()).toMatchObject({ status: 1, stdout: expect.stringContaining('/added') });

  await run(project, 'npm', 'run', 'build');
  expectOnlyTheApp(join(project, 'dist'));

  rmSync(join(project, 'node_modules/machvive-webmcp/pkg/bin'), { recursive: true });
  expect(await npx(project, '--version')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/has no program for \w+-\w+.*cargo install/s),
  });
});

test('a Next.js app has the toolkit in development, and ships none of it', async ({
  page,
  install,
  project,
  serve,
  errors,
}) => {
  await install('next');
  const url = await serve('next/dist/bin/next', 'dev', '--hostname', '127.0.0.1', '--port', '0');
  expect(JSON.parse(await record(page, url)).entries).toMatchObject([{ tool: 'add_task', status: 'ok' }]);
  expect(errors).toEqual([]);

  await run(project, 'npm', 'run', 'build');
  expectOnlyTheApp(join(project, '.next/static'));
});
