import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from '@playwright/test';
import { build } from 'esbuild';
import { launchOptions } from '../../tests/support/browser.js';
import { root, target } from '../../tests/support/paths.js';
import { html, startSite } from '../../tests/support/site.js';

export { SCRIPT } from '../../tests/support/site.js';

export const cli = join(target, 'release/machvive');

/** Cross-origin isolation, for `performance.now()` in steps of 5 µs. */
const ISOLATED = { 'cross-origin-opener-policy': 'same-origin', 'cross-origin-embedder-policy': 'require-corp' };

/**
 * Runs `use` with Chromium on a new on-disk profile, where IndexedDB really writes.
 * `open(body, scripts?)` gives a new page on an origin of its own; `scripts` maps paths to their text.
 */
export async function withBrowser({ native = false }, use) {
  const profile = await mkdtemp(join(tmpdir(), 'machvive-bench-'));
  const context = await chromium.launchPersistentContext(profile, launchOptions(native));
  const sites = [];
  const open = async (body, scripts = {}) => {
    const site = await startSite();
    sites.push(site);
    for (const [path, text] of Object.entries(scripts)) site.add(path, text);
    const page = await context.newPage();
    page.on('pageerror', (error) => console.error(error));
    await page.goto(site.add('/', html(body), ISOLATED));
    return page;
  };
  try {
    return await use({ open, context });
  } finally {
    await context.close();
    await Promise.all(sites.map((site) => site.close()));
    await rm(profile, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** A peer's production build as one classic script. `source` may use JSX and the packages of bench/package.json. */
export async function bundle(source) {
  const { outputFiles } = await build({
    stdin: { contents: source, resolveDir: join(root, 'bench'), loader: 'jsx' },
    bundle: true,
    minify: true,
    write: false,
    jsx: 'automatic',
    define: { 'process.env.NODE_ENV': '"production"' },
  });
  return outputFiles[0].text;
}

/** Waits until the page has done what it put off. The recorder's longest delay is a second. */
export async function untilIdle(page) {
  await page.waitForTimeout(1200);
  await page.evaluate(() => new Promise((idle) => requestIdleCallback(idle, { timeout: 1000 })));
}

/** The milliseconds that the page's main thread is busy while `work` runs. */
export async function mainThreadTime(page, work) {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
  const busy = async () => {
    const { metrics } = await devtools.send('Performance.getMetrics');
    return metrics.find(({ name }) => name === 'TaskDuration').value * 1000;
  };
  const before = await busy();
  await work();
  const spent = (await busy()) - before;
  await devtools.detach();
  return spent;
}
