import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { launchOptions } from '../support/browser.js';
import { test as base, chrome, cli, html } from '../support/fixtures.js';

export const test = base.extend({
  /** A browser that runs already, as a person's does. `args` make a command use it. */
  running: [
    async ({ playwright }, use) => {
      const profile = mkdtempSync(join(tmpdir(), 'mv-'));
      const { args, ...options } = launchOptions(true);
      const context = await playwright.chromium.launchPersistentContext(profile, {
        ...options,
        args: [...args, '--remote-debugging-port=0'],
        viewport: null,
      });
      // Playwright dismisses a dialog for which nobody listens.
      context.on('dialog', () => {});
      const address = `http://127.0.0.1:${readFileSync(join(profile, 'DevToolsActivePort'), 'utf8').split('\n')[0]}`;
      await use({ address, context, args: ['--connect', address], tabs: () => context.pages().length });
      await context.close();
      rmSync(profile, { recursive: true, force: true });
    },
    { scope: 'worker' },
  ],
});

/** Starts a program. `done` gives its exit status and output. */
export function start(program, args, env = {}) {
  const child = spawn(program, args, { env: { ...process.env, CHROME: chrome, NO_COLOR: '1', ...env } });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      output[stream] += text;
    });
  }
  const done = new Promise((ended) => child.on('close', (status) => ended({ status, ...output })));
  return { child, output, done };
}

export const machvive = (args, env) => start(cli, args, env).done;

/** Saves text, or a value as JSON, in this test's own folder. */
export function file(name, content) {
  const path = test.info().outputPath(name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content));
  return path;
}

/** Serves a page without our script. `script` can use `tool(name, execute, more)`. */
export function plainPage(site, script, { path = '/', body = '' } = {}) {
  const tool = `const tool = (name, execute, more) =>
    document.modelContext.registerTool({ name, description: 'About ' + name, execute, ...more });`;
  return site.add(path, html(`${body}<script>${tool}\n${script}</script>`));
}
