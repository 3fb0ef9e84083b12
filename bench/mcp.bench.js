// One call of a page's tool through `machvive mcp`, beside @playwright/mcp. One client times both, on an open page.

import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { launchOptions as chromiumOptions } from '../tests/support/browser.js';
import { chrome } from '../tests/support/paths.js';
import { html, startSite } from '../tests/support/site.js';
import { cli } from './support/browser.js';
import { compare } from './support/results.js';

const PAGE = `<h1>Teas</h1><script>document.modelContext.registerTool({
  name: 'search',
  description: 'Finds teas.',
  inputSchema: { type: 'object', properties: { query: { type: 'string' } } },
  execute: ({ query }) => ({ teas: [query + ' sencha'] }),
});</script>`;

async function connect(command, args, options) {
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(
    new StdioClientTransport({ command, args, env: { ...process.env, CHROME: chrome }, ...options }),
  );
  return client;
}

/** Gives a function that times one call of the page's tool, under the name that this server lists. */
async function timedSearch(client) {
  const { name } = (await client.listTools()).tools.find(({ name }) => /(^|_)search$/.test(name));
  return async () => {
    const start = performance.now();
    const result = await client.callTool({ name, arguments: { query: 'green' } });
    if (!JSON.stringify(result).includes('green sencha')) throw new Error(JSON.stringify(result));
    return performance.now() - start;
  };
}

export default async function () {
  const site = await startSite();
  const url = site.add('/', html(PAGE));
  const folder = await mkdtemp(join(tmpdir(), 'machvive-bench-'));
  const launchOptions = { ...chromiumOptions(true), headless: true, chromiumSandbox: false };
  await writeFile(
    join(folder, 'config.json'),
    JSON.stringify({ browser: { browserName: 'chromium', isolated: true, launchOptions } }),
  );
  const peer = join(import.meta.dirname, 'node_modules/@playwright/mcp/cli.js');
  const [ours, theirs] = [
    await connect(cli, ['mcp', '--url', url]),
    await connect(process.execPath, [peer, '--config', 'config.json'], { cwd: folder }),
  ];
  try {
    await theirs.callTool({ name: 'browser_navigate', arguments: { url } });
    await compare({
      work: 'One tool call over MCP',
      peer: '@playwright/mcp',
      ours: await timedSearch(ours),
      theirs: await timedSearch(theirs),
      target: 5,
      rounds: 15,
    });
  } finally {
    await Promise.all([ours.close(), theirs.close(), site.close()]);
    await rm(folder, { recursive: true, force: true });
  }
}
