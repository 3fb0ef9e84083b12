import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, root, SCRIPT } from '../support/fixtures.js';
import { run, test } from './support.js';

const EXPORTS = {
  'webmcp-polyfill': ['MachviveWebmcpPolyfill', 'installWebmcpPolyfill', 'TOOLS_CHANGED_EVENT', 'TOOL_CHANGE_EVENT'],
  'webmcp-inspect': ['MachviveWebmcpInspect'],
  'webmcp-analytics': [
    'MachviveWebmcpAnalytics',
    'CallLog',
    'callLog',
    'installAnalytics',
    'CALL_EVENT',
    'DB_NAME',
    'STORE_NAME',
  ],
  'lorum-ipsum': ['MachviveLorumIpsum'],
  sdk: ['defineTool', 'registerTools'],
};
const EVERYTHING = Object.values(EXPORTS).flat();
const tool = (name) => join(root, 'node_modules/.bin', name);

test('on a server each entry has its names and does nothing', async ({ install, project }) => {
  await install();
  const entries = Object.entries(EXPORTS).map(([entry, names]) => [`machvive-webmcp/${entry}`, names]);
  for (const [entry, names] of [...entries, ['machvive-webmcp', EVERYTHING]]) {
    const script = `const before = Object.keys(globalThis).length;
      const names = Object.keys(await import('${entry}'));
      console.log(JSON.stringify({ names, addedGlobals: Object.keys(globalThis).length - before }));`;
    const printed = await run(project, process.execPath, '--input-type=module', '--eval', script);
    expect(JSON.parse(printed)).toEqual({ names: expect.arrayContaining(names), addedGlobals: 0 });
  }
});

test('the classic script has every name on window.machvive', async ({ page, open }) => {
  await open(SCRIPT);
  expect(await page.evaluate(() => Object.keys(machvive))).toEqual(expect.arrayContaining(EVERYTHING));
});

test('publint and attw pass', async ({ tarball }) => {
  expect(await run(root, tool('publint'), 'run', tarball, '--strict')).toContain('All good');
  const report = await run(root, tool('attw'), tarball, '--profile', 'esm-only', '--no-definitely-typed');
  expect(report).toContain('machvive-webmcp/sdk');
});

test('the types serve a strict project that has no React', async ({ install, project }) => {
  await install();
  await copyFile(join(import.meta.dirname, 'fixtures/consumer.mts'), join(project, 'consumer.mts'));
  const options = ['--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2022'];
  expect(await run(project, tool('tsc'), ...options, 'consumer.mts')).toBe('');
});

test('the types compile beside webmcp-types, whose declarations then count', async ({ install, project }) => {
  await install();
  await copyFile(join(import.meta.dirname, 'fixtures/beside-webmcp-types.mts'), join(project, 'consumer.mts'));
  const options = ['--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2022'];
  const theirs = join(root, 'node_modules/webmcp-types/index.d.ts');
  expect(await run(project, tool('tsc'), ...options, theirs, 'consumer.mts')).toBe('');
});
