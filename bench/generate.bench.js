// `machvive generate` and `machvive dev` on GitHub's API: 13 MB, and over 1,200 operations.

import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pkg, root } from '../tests/support/paths.js';
import { cli, mainThreadTime, withBrowser } from './support/browser.js';
import { compare, reportLimit } from './support/results.js';

const SPEC = join(root, 'bench/node_modules/@octokit/openapi/generated/api.github.com.json');
const PEER = join(root, 'bench/node_modules/.bin/openapi-typescript');
const GENERATE = ['generate', '--force', '--spec', SPEC, '--out', 'out'];

/** Each run starts in an empty folder, so every file is written. */
async function inNewFolder(use) {
  const cwd = mkdtempSync(join(tmpdir(), 'machvive-bench-'));
  try {
    return await use(cwd);
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

const timed = (command, args) => () =>
  inNewFolder((cwd) => {
    const start = performance.now();
    execFileSync(command, args, { cwd, stdio: 'ignore' });
    return performance.now() - start;
  });

/** The JSON report is printed last and outgrows a pipe, so the process waits there while its peak is read. */
async function peakMegabytes(cwd) {
  const child = spawn(cli, [...GENERATE, '--json'], { cwd });
  await once(child.stdout, 'readable');
  const [, kilobytes] = readFileSync(`/proc/${child.pid}/status`, 'utf8').match(/VmHWM:\s*(\d+)/);
  child.kill();
  return kilobytes / 1024;
}

async function dashboard(cwd) {
  mkdirSync(join(cwd, 'node_modules/machvive-webmcp'), { recursive: true });
  symlinkSync(pkg, join(cwd, 'node_modules/machvive-webmcp/pkg'));
  const child = spawn(cli, ['dev', '--json', '--port', '0', '--spec', SPEC], { cwd });
  try {
    const { url } = JSON.parse(await once(child.stdout, 'data'));
    await withBrowser({}, async ({ context }) => {
      const page = await context.newPage();
      await page.goto(url);
      await page.getByLabel('Search tools').focus();
      const keys = [...'repos', ...Array(5).fill('Backspace')];
      const spent = await mainThreadTime(page, async () => {
        for (const key of keys) {
          await page.keyboard.press(key);
          await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn))));
        }
      });
      reportLimit({
        work: "A keystroke in the dashboard's search, GitHub's API",
        value: spent / keys.length,
        limit: 50,
        unit: 'ms',
      });
    });
  } finally {
    child.kill();
  }
}

export default async function () {
  await compare({
    work: "`generate` on GitHub's API",
    peer: 'openapi-typescript',
    ours: timed(cli, GENERATE),
    theirs: timed(PEER, [SPEC, '--output', 'out.ts']),
    target: 5,
    rounds: 3,
  });
  if (process.platform === 'linux') {
    reportLimit({
      work: "`generate` on GitHub's API: peak memory",
      value: await inNewFolder(peakMegabytes),
      limit: 500,
      unit: 'MB',
    });
  }
  await inNewFolder(dashboard);
}
