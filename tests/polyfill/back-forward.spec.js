// Automation turns the back/forward cache off, so this browser drives itself and reports to the server.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { launchOptions } from '../support/browser.js';
import { expect, html, SCRIPT, test } from '../support/fixtures.js';

const APP = `${SCRIPT}<machvive-webmcp-inspect></machvive-webmcp-inspect>
<machvive-webmcp-analytics></machvive-webmcp-analytics><script>
  const context = document.modelContext;
  const define = (name) => ({ name, description: 'D', execute: () => name });
  const call = async () => context.executeTool((await context.getTools())[0]);
  const isDrawn = (tag, part) => document.querySelector(tag).shadowRoot?.querySelector('[part~=' + part + ']');

  // A page that is still fetching a script is not cached, with or without us.
  async function partsLoaded() {
    const parts = () => [...window[Symbol.for('machvive.webmcp')].values()].filter((shared) => shared?.part);
    for (let known = 0; known < parts().length; await new Promise((later) => setTimeout(later, 500))) {
      known = parts().length;
      await Promise.all(parts().map(({ part }) => part));
    }
  }

  async function leave() {
    sessionStorage.hasLeft = true;
    await context.registerTool(define('kept'));
    await call();
    while (!isDrawn('machvive-webmcp-inspect', 'run') || !isDrawn('machvive-webmcp-analytics', 'call'))
      await new Promise((later) => setTimeout(later, 50));
    await partsLoaded();
    // It leaves garbage that wasm has to free.
    const lifetime = new AbortController();
    await context.registerTool(define('passing'), lifetime);
    lifetime.abort();
    setTimeout(() => location.assign('/away'), 100);
  }

  addEventListener('pageshow', async ({ persisted }) => {
    if (!sessionStorage.hasLeft) return leave();
    const reasons = performance.getEntriesByType('navigation')[0].notRestoredReasons?.reasons.map((it) => it.reason);
    fetch('/report/' + (persisted ? ['restored', await call(), machvive.callLog.size] : ['reloaded', reasons]).join('/'));
  });
</script>`;

const AWAY = '<script>setTimeout(gc, 200); setTimeout(() => history.back(), 800)</script>';

test('Back restores a page that has our script and panels, and its tools still run', async ({ site, native }) => {
  site.add('/away', html(AWAY));
  const { executablePath, args } = launchOptions(native);
  const options = ['--headless', '--no-sandbox', '--no-first-run', '--js-flags=--expose-gc'];
  const profile = `--user-data-dir=${test.info().outputPath('profile')}`;
  const browser = spawn(executablePath, [...args, ...options, profile, site.add('/', html(APP))], { stdio: 'ignore' });
  try {
    const report = () => site.requests.find((path) => path.startsWith('/report/'));
    await expect.poll(report, { timeout: 30_000 }).toBeDefined();
    expect(report()).toBe('/report/restored/kept/2');
  } finally {
    browser.kill();
    await once(browser, 'exit');
  }
});
