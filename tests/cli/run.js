import { spawn } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { chrome, cli, html, test } from '../support/fixtures.js';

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
