import { execFile, spawn } from 'node:child_process';
import { cp, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify, stripVTControlCharacters } from 'node:util';
import { test as base, expect, root } from '../support/fixtures.js';

const env = { ...process.env, NEXT_TELEMETRY_DISABLED: '1' };

/** Runs a command to its end and gives its output, which a failure's message includes. */
export async function run(cwd, command, ...args) {
  const finished = promisify(execFile)(command, args, { cwd, env, maxBuffer: 2 ** 26 });
  const { stdout } = await finished.catch((error) => Promise.reject(new Error(`${error.message}\n${error.stdout}`)));
  return stdout;
}

async function scratchFolder(use) {
  const folder = await mkdtemp(join(tmpdir(), 'machvive-user-'));
  await use(folder);
  await rm(folder, { recursive: true, force: true, maxRetries: 5 });
}

export const test = base.extend({
  /** The package as `npm pack` makes it. */
  tarball: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    ({}, use) =>
      scratchFolder(async (folder) => {
        const packed = await run(root, 'npm', 'pack', '--ignore-scripts', '--silent', '--pack-destination', folder);
        await use(join(folder, packed.trim().split('\n').at(-1)));
      }),
    { scope: 'worker' },
  ],

  /** An empty folder outside the checkout. */
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  project: ({}, use) => scratchFolder(use),

  /** `install(example?)` copies that example into `project`, and installs the tarball there. */
  install: ({ project, tarball }, use) =>
    use(async (example) => {
      const filter = (path) => !/[\\/](node_modules|\.next|dist|package-lock\.json)$/.test(path);
      if (example) await cp(join(root, 'examples', example), project, { recursive: true, filter });
      await run(project, 'npm', 'install', '--prefix', project, '--prefer-offline', '--ignore-scripts', tarball);
    }),

  /** `serve(script, ...args)` starts a server of the project's, and gives the URL that it prints. */
  serve: async ({ project }, use) => {
    const servers = [];
    await use((script, ...args) => {
      const server = spawn(process.execPath, [join('node_modules', script), ...args], { cwd: project, env });
      servers.push(server);
      return new Promise((resolve, reject) => {
        let printed = '';
        const read = (chunk) => {
          printed += stripVTControlCharacters(String(chunk));
          const [url] = printed.match(/http:\/\/127\.0\.0\.1:\d+(?=\D)/) ?? [];
          if (url) resolve(url);
        };
        server.stdout.on('data', read);
        server.stderr.on('data', read);
        server.on('exit', () => reject(new Error(printed)));
      });
    });
    for (const server of servers) server.kill();
  },
});

/** A page's script that registers the examples' tool with no SDK. */
export const ADD_TASK = `document.modelContext.registerTool({
  name: 'add_task',
  description: 'Adds a task.',
  inputSchema: { type: 'object', properties: { task: { type: 'string', minLength: 2 } } },
  execute: ({ task }) => ({ added: task }),
});`;

export const PANELS = `<machvive-webmcp-inspect></machvive-webmcp-inspect>
  <machvive-webmcp-analytics floating></machvive-webmcp-analytics>`;

/** Does the main job on a page with `add_task`, which takes every lazy part. */
export async function expectMainJob(page, url) {
  await page.goto(url);
  await page.locator('[part~=tool][data-tool=add_task]').click();
  const field = page.locator('[data-pointer="/task"]');
  await field.fill('x');
  await expect(field).toHaveAttribute('aria-invalid', 'true');
  await field.fill('Water the fern');
  await page.locator('[part~=run]').click();
  await expect(page.locator('machvive-webmcp-inspect [part~=result]')).toContainText('Water the fern');

  await page.locator('machvive-webmcp-analytics [part~=launcher]').click();
  await expect(page.locator('[part~=call]')).toHaveCount(1);
  const { steps } = await page.locator('machvive-webmcp-analytics').evaluate((panel) => panel.log.replayAll());
  expect(steps.map(({ outcome }) => outcome)).toEqual(['same']);
}
